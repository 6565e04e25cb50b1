#include "renderer/load/container/xml.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"

#include <rapidxml/rapidxml.hpp>

#include <algorithm>
#include <memory>

namespace frameproof {
namespace {

class XmlReader {
public:
    XmlReader(std::string_view text, std::string_view name) : text_(text), name_(name), buffer_(text) {
        for (size_t at = 0; (at = text.find('\n', at)) != std::string_view::npos;) line_starts_.push_back(++at);
    }

    XmlElement read() {
        if (const size_t zero = text_.find('\0'); zero != std::string_view::npos)
            fail(zero, "this is not UTF-8 text; if it is UTF-16, save it as UTF-8");
        refuse_deep_nesting();
        const auto document = std::make_unique<rapidxml::xml_document<>>();
        try {
            document->parse<rapidxml::parse_validate_closing_tags | rapidxml::parse_no_string_terminators>(
                buffer_.data());
        } catch (const rapidxml::parse_error& error) {
            fail(offset_of(error.where<char>()), format_text("broken XML: {}", error.what()));
        }
        const rapidxml::xml_node<>* root = document->first_node();
        if (!root || root->type() != rapidxml::node_element) fail(0, "the file has no XML element");
        if (const auto* more = root->next_sibling(); more && more->type() == rapidxml::node_element)
            fail(offset_of(more->name()), "an XML file has only one root element");
        return convert(*root);
    }

private:
    [[nodiscard]] size_t offset_of(const char* in_buffer) const {
        return static_cast<size_t>(in_buffer - buffer_.data());
    }

    [[nodiscard]] Place place_of(size_t offset) const {
        const auto next_line = std::ranges::upper_bound(line_starts_, offset);
        return {static_cast<uint32_t>(next_line - line_starts_.begin()),
                static_cast<uint32_t>(offset - next_line[-1] + 1)};
    }

    [[noreturn]] void fail(size_t offset, std::string_view cause) const { fail_at(name_, place_of(offset), cause); }

    /// The offset of the '>' that closes a tag or a declaration, outside quotes or brackets as the case may be.
    [[nodiscard]] size_t end_of_markup(size_t at, bool doctype) const {
        for (int brackets = 0; at < text_.size() && (text_[at] != '>' || brackets > 0); ++at) {
            const char letter = text_[at];
            if (doctype && (letter == '[' || (letter == ']' && brackets > 0))) brackets += letter == '[' ? 1 : -1;
            if (!doctype && (letter == '"' || letter == '\'') && trim(text_.substr(0, at)).ends_with('='))
                at = std::min(text_.find(letter, at + 1), text_.size() - 1);
        }
        return at;
    }

    /// RapidXML recurses without a limit, so the depth is measured before it runs.
    void refuse_deep_nesting() const {
        int depth = 0;
        for (size_t at = 0; (at = text_.find('<', at)) != std::string_view::npos;) {
            const std::string_view rest = text_.substr(at);
            if (rest.starts_with("<!--")) {
                at = text_.find("-->", at + 4);
            } else if (rest.starts_with("<![CDATA[")) {
                at = text_.find("]]>", at);
            } else if (rest.starts_with("<?")) {
                at = text_.find("?>", at + 2);
            } else if (rest.starts_with("<!") || rest.starts_with("</")) {
                if (rest[1] == '/') --depth;
                at = rest.starts_with("<!DOCTYPE") ? end_of_markup(at, true) : text_.find('>', at);
            } else {
                if (depth >= limits::nesting) fail(at, format_text("elements nest more than {} deep", limits::nesting));
                at = end_of_markup(at, false);
                if (text_[at - 1] != '/') ++depth;
            }
        }
    }

    [[nodiscard]] XmlElement convert(const rapidxml::xml_node<>& node) const {
        XmlElement element{.name = {node.name(), node.name_size()}, .place = place_of(offset_of(node.name()) - 1)};
        for (const auto* attribute = node.first_attribute(); attribute; attribute = attribute->next_attribute())
            element.attributes.push_back({{attribute->name(), attribute->name_size()},
                                          {attribute->value(), attribute->value_size()},
                                          place_of(offset_of(attribute->name()))});
        for (const auto* child = node.first_node(); child; child = child->next_sibling()) {
            if (child->type() == rapidxml::node_element)
                element.children.push_back(convert(*child));
            else
                element.text.append(child->value(), child->value_size());
        }
        return element;
    }

    std::string_view text_;
    std::string_view name_;
    std::string buffer_; // RapidXML expands character references in place
    std::vector<size_t> line_starts_{0};
};

} // namespace

const XmlAttribute* XmlElement::find(std::string_view attribute) const {
    const auto found = std::ranges::find(attributes, attribute, &XmlAttribute::name);
    return found == attributes.end() ? nullptr : &*found;
}

XmlElement parse_xml(std::string_view text, std::string_view name) {
    return XmlReader(without_byte_order_mark(text), name).read();
}

void fail_at(std::string_view name, Place place, std::string_view cause) {
    throw InputError(format_text("{}:{}:{}", name, place.line, place.column), cause);
}

} // namespace frameproof
