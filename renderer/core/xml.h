#pragma once

#include "renderer/core/json.h"
#include "renderer/core/limits.h"

#include <forward_list>
#include <optional>
#include <span>

namespace frameproof {

/// Reads UTF-8 XML tag by tag and keeps no tree, which for a mesh would be several times the size of its text. A
/// DOCTYPE is skipped, so no entity is ever defined or fetched. Throws InputError as "NAME:LINE:COLUMN: cause".
///
///     XmlReader xml(text, "list.xml");
///     xml.for_each_child([&] { if (xml.name() == "item") use(xml.attribute("id")); });
class XmlReader {
public:
    struct Attribute {
        std::string_view name;
        std::string_view value;
    };

    /// Starts at the root element. The text must outlive the reader.
    XmlReader(std::string_view text, std::string name, size_t deepest = limits::nesting);

    /// Calls `visit` at the start tag of each child of the current element, and skips what it leaves unread. Appends
    /// the text between them to `text`, if given.
    void for_each_child(const auto& visit, std::string* text = nullptr) {
        for (const size_t depth = open_.size(); next_child(depth, text);) visit();
    }

    // These describe the last start tag. Names view the text, and values last until the next tag.
    [[nodiscard]] std::string_view name() const { return element_; }
    [[nodiscard]] std::span<const Attribute> attributes() const { return attributes_; }
    [[nodiscard]] std::optional<std::string_view> attribute(std::string_view name) const;
    [[nodiscard]] Place place() const { return place_of(element_.data() - 1); }
    [[nodiscard]] std::string where() const;
    [[noreturn]] void fail(std::string_view cause) const;

    /// The first letter that has not been read.
    [[nodiscard]] const char* position() const { return text_.data() + at_; }
    /// Fast for letters in ascending order.
    [[nodiscard]] Place place_of(const char* letter) const;

private:
    bool next_child(size_t depth, std::string* text);
    void read_text(std::string* text);
    void skip_declaration(std::string* text);
    void read_start_tag();
    void read_attribute();
    std::string_view read_name();
    std::string_view read_until(std::string_view end);
    void skip_spaces();
    void expect(char letter);
    [[nodiscard]] char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }
    [[noreturn]] void fail_here(std::string_view cause) const;

    std::string_view text_;
    std::string name_;
    size_t deepest_;
    size_t at_ = 0;
    std::vector<std::string_view> open_; // the names of the elements that have not ended
    bool is_empty_tag_ = false;
    std::string_view element_;
    std::vector<Attribute> attributes_;
    std::forward_list<std::string> decoded_; // the values that had references in them
    mutable size_t counted_ = 0;
    mutable Place counted_place_{1, 1};
};

struct XmlAttribute {
    std::string name;
    std::string value;
    Place place;
};

struct XmlElement {
    /// Null when it has no such attribute.
    [[nodiscard]] const XmlAttribute* find(std::string_view attribute) const;

    std::string name;
    std::vector<XmlAttribute> attributes;
    std::vector<XmlElement> children;
    std::string text;
    Place place;
    std::string_view source; // from its start tag to its end tag, within the text that was parsed
};

/// The whole tree that XmlReader finds.
XmlElement parse_xml(std::string_view text, std::string_view name, size_t deepest = limits::nesting);

/// "NAME:LINE:COLUMN".
std::string where_in(std::string_view name, Place place);
[[noreturn]] void fail_at(std::string_view name, Place place, std::string_view cause);

} // namespace frameproof
