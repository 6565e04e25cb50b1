#include "renderer/load/models/ply_reader.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/load/models/common/bytes.h"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>

namespace frameproof {
namespace {

struct PlyTypeInfo {
    std::string_view name;
    std::string_view sized_name;
    size_t size;
    double (*load)(const char*);
};

template <class T>
constexpr PlyTypeInfo describe(std::string_view name, std::string_view sized_name) {
    return {name, sized_name, sizeof(T),
            [](const char* bytes) { return static_cast<double>(load_unaligned<T>(bytes)); }};
}

constexpr std::array ply_types{describe<int8_t>("char", "int8"),    describe<uint8_t>("uchar", "uint8"),
                               describe<int16_t>("short", "int16"), describe<uint16_t>("ushort", "uint16"),
                               describe<int32_t>("int", "int32"),   describe<uint32_t>("uint", "uint32"),
                               describe<float>("float", "float32"), describe<double>("double", "float64")};

const PlyTypeInfo& info_of(PlyType type) {
    return ply_types[static_cast<size_t>(type)];
}

PlyType type_named(std::string_view name, const LineReader& lines) {
    for (size_t type = 0; type < ply_types.size(); ++type)
        if (name == ply_types[type].name || name == ply_types[type].sized_name) return static_cast<PlyType>(type);
    lines.fail_expecting("a type such as float or uchar", name);
}

} // namespace

std::optional<size_t> PlyElement::find(std::initializer_list<std::string_view> names, bool list) const {
    for (const std::string_view wanted : names)
        for (size_t at = 0; at < properties.size(); ++at)
            if (properties[at].name == wanted && properties[at].length_type.has_value() == list) return at;
    return std::nullopt;
}

PlyReader::PlyReader(std::string_view bytes, const Path& path, const ModelOptions& options)
    : path_(path), options_(options), file_size_(bytes.size()), lines_(bytes, path) {
    read_header();
    std::erase_if(elements_, [&](const PlyElement& element) {
        if (element.count > 0 && element.properties.empty())
            warn(DiagnosticKind::fallback, to_utf8(path),
                 format_text("skipping '{}', which has no properties", element.name));
        return element.count == 0 || element.properties.empty();
    });
    size_t room = lines_.unread().size();
    for (PlyElement& element : elements_) {
        size_t least_row_size = 0;
        for (const PlyProperty& property : element.properties)
            least_row_size += binary_ ? info_of(property.length_type.value_or(property.type)).size : 1;
        if (element.count > room / least_row_size) {
            options.tolerate(
                where(),
                format_text("the file is cut short: its header promises {} of '{}'", element.count, element.name),
                "draws what is there");
            element.count = room / least_row_size;
        }
        room -= element.count * least_row_size;
    }
    if (binary_) unread_binary_ = lines_.unread();
}

void PlyReader::read_header() {
    lines_.next_line();
    if (to_lower(lines_.word()) != "ply") fail("not a PLY file: it does not begin with 'ply'");
    bool has_format = false;
    while (lines_.next_line()) {
        const std::string keyword = header_keyword();
        if (keyword == "format") {
            const std::string_view format = lines_.word();
            big_endian_ = format == "binary_big_endian";
            binary_ = big_endian_ || format == "binary_little_endian";
            if (!binary_ && format != "ascii")
                lines_.fail_expecting("ascii, binary_little_endian or binary_big_endian", format);
            has_format = true;
        } else if (keyword == "element") {
            PlyElement& element = elements_.emplace_back();
            element.name = to_lower(lines_.word());
            const int64_t count = lines_.to_integer(lines_.word());
            if (count < 0) fail("the count is negative");
            element.count = count;
        } else if (keyword == "property") {
            read_property();
        } else if (keyword == "comment" && to_lower(lines_.word()) == "texturefile") {
            texture_files_.emplace_back(lines_.rest());
        } else if (keyword == "end_header") {
            if (!has_format) fail("the header has no 'format' line");
            return;
        }
    }
    lines_.fail_expecting("'end_header'", "");
}

// Old versions of Blender write a comment without its keyword, so only the words that follow tell a misspelling.
std::string PlyReader::header_keyword() {
    const std::string_view written = lines_.word();
    std::string keyword = to_lower(written);
    for (const char* known : {"format", "element", "property", "comment", "obj_info", "end_header"})
        if (keyword == known) return keyword;
    const std::string_view next = lines_.peek();
    const bool is_type = std::ranges::any_of(
        ply_types, [&](const PlyTypeInfo& type) { return next == type.name || next == type.sized_name; });
    keyword = is_type || next == "list" ? "property" : "";
    for (const char* element : {"vertex", "face", "edge", "tristrips"})
        if (next == element) keyword = "element";
    if (!keyword.empty())
        options_.tolerate(where(), format_text("expected '{}', found '{}'", keyword, written.substr(0, 20)),
                          "reads it as that");
    return keyword;
}

void PlyReader::read_property() {
    if (elements_.empty()) fail("a property comes before any element");
    PlyProperty& property = elements_.back().properties.emplace_back();
    std::string_view type = lines_.word();
    if (type == "list") {
        property.length_type = type_named(lines_.word(), lines_);
        type = lines_.word();
    }
    property.type = type_named(type, lines_);
    property.name = to_lower(lines_.word());
}

double PlyReader::read_number(PlyType type) {
    if (!unread_binary_) return lines_.number_or_nan();
    const PlyTypeInfo& info = info_of(type);
    if (unread_binary_->size() < info.size) fail("the file is cut short");
    const char* bytes = unread_binary_->data();
    unread_binary_->remove_prefix(info.size);
    std::array<char, sizeof(double)> reversed{};
    if (big_endian_) std::reverse_copy(bytes, bytes + info.size, reversed.data());
    const double value = info.load(big_endian_ ? reversed.data() : bytes);
    return std::abs(value) <= FLT_MAX ? value : NAN;
}

void PlyReader::read_row(const PlyElement& element) {
    if (!binary_ && !lines_.next_line())
        lines_.fail_expecting(format_text("{} of '{}'", element.count, element.name), "");
    row_.clear();
    starts_.assign(1, 0);
    for (const PlyProperty& property : element.properties) {
        const double length = property.length_type ? read_number(*property.length_type) : 1;
        if (!(length >= 0 && length <= static_cast<double>(file_size_)) || length != std::trunc(length))
            fail(format_text("{} is not the length of a list in this file", length));
        for (auto left = static_cast<size_t>(length); left > 0; --left) row_.push_back(read_number(property.type));
        starts_.push_back(row_.size());
    }
    if (!binary_ && !lines_.at_line_end())
        fail(format_text("the line has more numbers than the header gives a '{}'", element.name));
}

std::span<const double> PlyReader::list(size_t property) const {
    return std::span(row_).subspan(starts_[property], starts_[property + 1] - starts_[property]);
}

void PlyReader::check_end() {
    const bool goes_on = unread_binary_ ? !trim(*unread_binary_).empty() : lines_.next_line();
    if (goes_on) tolerate(where(), "the file goes on past what its header counts", "skips the rest");
}

std::string PlyReader::where() const {
    return unread_binary_ ? BytePlace{path_, file_size_ - unread_binary_->size()}.where() : lines_.where();
}

void PlyReader::fail(std::string_view cause) const {
    throw InputError(where(), cause);
}

} // namespace frameproof
