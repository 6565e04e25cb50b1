#include "renderer/core/xml.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <utf8/unchecked.h>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <utility>

namespace frameproof {
namespace {

bool is_xml_space(char letter) {
    return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
}

/// The character that "&NAME;" stands for, or 0.
uint32_t referenced_character(std::string_view name) {
    constexpr std::pair<std::string_view, char> named[] = {
        {"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}};
    for (const auto& [known, letter] : named)
        if (name == known) return letter;
    if (!name.starts_with('#')) return 0;
    const bool is_hex = name.starts_with("#x");
    const char* end = name.data() + name.size();
    uint32_t code = 0;
    return std::from_chars(name.data() + (is_hex ? 2 : 1), end, code, is_hex ? 16 : 10).ptr == end && code <= 0x10FFFF
               ? code
               : 0;
}

/// An unknown reference stays as it is written.
void append_decoded(std::string& out, std::string_view text) {
    constexpr size_t longest_reference = 16;
    for (size_t at = 0; (at = text.find('&')) != std::string_view::npos;) {
        out += text.substr(0, at);
        text.remove_prefix(at + 1);
        const size_t length = text.substr(0, longest_reference).find(';');
        const uint32_t code = length == std::string_view::npos ? 0 : referenced_character(text.substr(0, length));
        utf8::unchecked::append(code != 0 ? code : uint32_t{'&'}, std::back_inserter(out));
        if (code != 0) text.remove_prefix(length + 1);
    }
    out += text;
}

XmlElement read_element(XmlReader& xml) {
    XmlElement element{.name = std::string(xml.name()), .place = xml.place()};
    const char* start = xml.name().data() - 1;
    for (const auto& [name, value] : xml.attributes())
        element.attributes.push_back({std::string(name), std::string(value), xml.place_of(name.data())});
    xml.for_each_child([&] { element.children.push_back(read_element(xml)); }, &element.text);
    element.source = {start, xml.position()};
    return element;
}

} // namespace

XmlReader::XmlReader(std::string_view text, std::string name, size_t deepest)
    : text_(without_byte_order_mark(text)), name_(std::move(name)), deepest_(deepest) {
    if (!next_child(0, nullptr)) fail_at(name_, {1, 1}, "the file has no XML element");
}

std::optional<std::string_view> XmlReader::attribute(std::string_view name) const {
    // The names in a mesh differ in their last letter, which is far quicker to compare.
    for (const Attribute& known : attributes_)
        if (name.ends_with(known.name.back()) && known.name == name) return known.value;
    return std::nullopt;
}

Place XmlReader::place_of(const char* letter) const {
    const auto offset = static_cast<size_t>(letter - text_.data());
    if (offset < counted_) {
        counted_ = 0;
        counted_place_ = {1, 1};
    }
    std::string_view passed = text_.substr(counted_, offset - counted_);
    for (size_t end = 0; (end = passed.find('\n')) != std::string_view::npos; passed.remove_prefix(end + 1))
        counted_place_ = {counted_place_.line + 1, 1};
    counted_place_.column += static_cast<uint32_t>(passed.size());
    counted_ = offset;
    return counted_place_;
}

std::string XmlReader::where() const {
    return where_in(name_, place());
}

void XmlReader::fail(std::string_view cause) const {
    throw InputError(where(), cause);
}

void XmlReader::fail_here(std::string_view cause) const {
    fail_at(name_, place_of(position()), format_text("broken XML: {}", cause));
}

bool XmlReader::next_child(size_t depth, std::string* text) {
    while (true) {
        if (std::exchange(is_empty_tag_, false)) open_.pop_back();
        if (open_.size() < depth) {
            const size_t end = at_;
            if (open_.empty() && next_child(0, nullptr)) fail("an XML file has only one root element");
            at_ = end;
            return false;
        }
        std::string* own_text = open_.size() == depth ? text : nullptr;
        read_text(own_text);
        if (at_ == text_.size()) {
            if (open_.empty()) return false;
            fail_here(format_text("the text ends within <{}>", open_.back()));
        }
        ++at_;
        if (peek() == '!' || peek() == '?') {
            skip_declaration(own_text);
        } else if (peek() == '/') {
            ++at_;
            if (const std::string_view name = read_name(); open_.empty() || name != open_.back())
                fail_here(format_text("</{}> does not end <{}>", name, open_.empty() ? "" : open_.back()));
            expect('>');
            open_.pop_back();
        } else {
            read_start_tag();
            if (open_.size() == depth + 1) return true;
        }
    }
}

/// Spaces alone are no text.
void XmlReader::read_text(std::string* text) {
    const size_t start = at_;
    skip_spaces();
    if (at_ == text_.size() || peek() == '<') return;
    if (open_.empty()) fail_here("expected <");
    at_ = std::min(text_.find('<', at_), text_.size());
    if (text) append_decoded(*text, text_.substr(start, at_ - start));
}

void XmlReader::skip_declaration(std::string* text) {
    const auto take = [&](std::string_view start) {
        const bool found = text_.substr(at_).starts_with(start);
        if (found) at_ += start.size();
        return found;
    };
    if (take("?")) {
        read_until("?>");
    } else if (take("!--")) {
        read_until("-->");
    } else if (take("![CDATA[")) {
        const std::string_view data = read_until("]]>");
        if (text) *text += data;
    } else {
        for (int brackets = 0; at_ < text_.size() && (peek() != '>' || brackets > 0); ++at_)
            brackets += peek() == '[' ? 1 : peek() == ']' ? -1 : 0;
        expect('>');
    }
}

void XmlReader::read_start_tag() {
    element_ = read_name();
    if (open_.size() >= deepest_) fail(format_text("elements nest more than {} deep", deepest_));
    open_.push_back(element_);
    attributes_.clear();
    decoded_.clear();
    for (skip_spaces(); peek() != '/' && peek() != '>'; skip_spaces()) read_attribute();
    is_empty_tag_ = peek() == '/';
    if (is_empty_tag_) ++at_;
    expect('>');
}

void XmlReader::read_attribute() {
    const std::string_view name = read_name();
    expect('=');
    skip_spaces();
    const char quote = peek();
    if (quote != '"' && quote != '\'') fail_here("expected a quote");
    const size_t start = ++at_;
    bool has_reference = false;
    size_t end = start;
    for (; end < text_.size() && text_[end] != quote; ++end) has_reference |= text_[end] == '&';
    at_ = end;
    std::string_view value = text_.substr(start, at_ - start);
    expect(quote);
    if (has_reference) {
        append_decoded(decoded_.emplace_front(), value);
        value = decoded_.front();
    }
    attributes_.emplace_back() = {name, value};
}

std::string_view XmlReader::read_name() {
    const auto ends_name = [](char letter) {
        return static_cast<unsigned char>(letter) <= ' ' || letter == '/' || (letter >= '<' && letter <= '?');
    };
    const size_t start = at_;
    at_ = static_cast<size_t>(std::find_if(text_.begin() + at_, text_.end(), ends_name) - text_.begin());
    if (at_ == start) fail_here("expected a name");
    return text_.substr(start, at_ - start);
}

std::string_view XmlReader::read_until(std::string_view end) {
    const size_t found = text_.find(end, at_);
    if (found == std::string_view::npos) fail_here(format_text("the text ends before {}", end));
    const size_t start = std::exchange(at_, found + end.size());
    return text_.substr(start, found - start);
}

void XmlReader::skip_spaces() {
    while (is_xml_space(peek())) ++at_;
}

void XmlReader::expect(char letter) {
    skip_spaces();
    if (peek() != letter) fail_here(format_text("expected {}", letter));
    ++at_;
}

const XmlAttribute* XmlElement::find(std::string_view attribute) const {
    const auto found = std::ranges::find(attributes, attribute, &XmlAttribute::name);
    return found == attributes.end() ? nullptr : &*found;
}

XmlElement parse_xml(std::string_view text, std::string_view name, size_t deepest) {
    XmlReader xml(text, std::string(name), deepest);
    return read_element(xml);
}

std::string where_in(std::string_view name, Place place) {
    return format_text("{}:{}:{}", name, place.line, place.column);
}

void fail_at(std::string_view name, Place place, std::string_view cause) {
    throw InputError(where_in(name, place), cause);
}

} // namespace frameproof
