#include "renderer/image/npy.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/core/values.h"

#include <algorithm>
#include <climits>
#include <cmath>

namespace frameproof {
namespace {

/// In the order of NumberType.
constexpr std::array<std::string_view, 13> npy_type_codes{"f2", "f4", "f8", "u1", "u2", "u1", "u2",
                                                          "u4", "u8", "i1", "i2", "i4", "i8"};
constexpr std::string_view npy_record_mark = "# frameproof ";
/// NumPy refuses a header of more than 10,000 bytes, and ignores what follows the values. A longer record goes there.
constexpr size_t longest_npy_header = 9900;
constexpr std::string_view npy_trailer_mark = "# frameproof: trailing bytes ";

std::string quoted_type(NumberType type) {
    return format_text("'{}{}'", size_of(type) == 1 ? '|' : '<', npy_type_codes.at(static_cast<size_t>(type)));
}

/// Reads the Python dictionary that heads a file.
class NpyHeader {
public:
    explicit NpyHeader(std::string_view bytes) {
        if (!bytes.starts_with(npy_signature) || bytes.size() < 12) throw InputError("it is not a .npy file");
        if (bytes[6] < 1 || bytes[6] > 3) throw InputError(format_text("version {} is not supported", int{bytes[6]}));
        const size_t start = bytes[6] == 1 ? 10 : 12;
        uint32_t length = 0;
        bytes.copy(reinterpret_cast<char*>(&length), start - 8, 8);
        if (length > bytes.size() - start) throw InputError("the file is cut short");
        rest = bytes.substr(start, length);
        data = bytes.substr(start + length);
        read_list('{', '}', [&] { read_member(); });
        if (fields.empty() || !has_shape_) refuse();
        rest = trim(rest);
        if (rest.starts_with(npy_record_mark)) record = rest.substr(npy_record_mark.size());
        if (!rest.starts_with(npy_trailer_mark)) return;
        const auto trailing = parse_whole_number(rest.substr(npy_trailer_mark.size()), 0, std::ssize(data));
        if (!trailing) refuse();
        record = data.substr(data.size() - *trailing);
        data.remove_suffix(record->size());
    }

    std::vector<Pixels::Channel> fields;
    std::vector<bool> is_big_endian; // for each field
    std::vector<uint64_t> shape;
    bool is_structured = false;
    bool is_fortran_order = false;
    std::string_view rest;
    std::string_view data;
    std::optional<std::string_view> record;

private:
    [[noreturn]] static void refuse() { throw InputError("its header is damaged, or nests structures"); }

    bool take(std::string_view token) {
        rest = trim(rest);
        if (!rest.starts_with(token)) return false;
        rest.remove_prefix(token.size());
        return true;
    }

    template <class Item>
    void read_list(char open, char close, Item item) {
        if (!take({&open, 1})) refuse();
        while (!take({&close, 1})) {
            item();
            take(",");
        }
    }

    std::string_view read_text() {
        const size_t end = take("'") ? rest.find('\'') : take("\"") ? rest.find('"') : std::string_view::npos;
        if (end == std::string_view::npos) refuse();
        const std::string_view text = rest.substr(0, end);
        rest.remove_prefix(end + 1);
        return text;
    }

    std::vector<uint64_t> read_shape() {
        std::vector<uint64_t> sides;
        read_list('(', ')', [&] {
            const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789"));
            const auto side = parse_whole_number(digits, 0, INT_MAX);
            if (!side || sides.size() == 32) refuse();
            if (*side == 0) throw InputError("it holds no values");
            sides.push_back(static_cast<uint64_t>(*side));
            rest.remove_prefix(digits.size());
        });
        return sides;
    }

    void add_field(std::string name, std::string_view code) {
        if (fields.size() == limits::channels)
            throw InputError(format_text("it has more fields than the limit of {}", limits::channels));
        const std::string_view kind = code == "|b1" ? "u1" : code.substr(code.find_first_of("<>|=") == 0 ? 1 : 0);
        // From the end, where the integers are: a file does not say that one is a unorm.
        const auto found = std::find(npy_type_codes.rbegin(), npy_type_codes.rend(), kind);
        if (found == npy_type_codes.rend())
            throw InputError(format_text("its type is '{}', and only floats and integers are supported", code));
        fields.push_back({std::move(name), static_cast<NumberType>(npy_type_codes.rend() - found - 1)});
        is_big_endian.push_back(code.starts_with('>'));
    }

    /// ('name', '<f4') or ('name', '<f4', (3,)).
    void read_field() {
        if (!take("(")) refuse();
        const std::string name(read_text());
        take(",");
        const std::string_view code = read_text();
        uint64_t count = 1;
        if (take(","))
            for (const uint64_t side : read_shape()) count = std::min<uint64_t>(count * side, INT_MAX);
        if (!take(")")) refuse();
        for (uint64_t i = 0; i < count; ++i) add_field(count == 1 ? name : format_text("{}[{}]", name, i), code);
    }

    void read_member() {
        const std::string_view key = read_text();
        if (!take(":")) refuse();
        if (key == "shape") {
            shape = read_shape();
            has_shape_ = true;
        } else if (key == "fortran_order") {
            is_fortran_order = take("True");
            if (!is_fortran_order && !take("False")) refuse();
        } else if (key != "descr" || !fields.empty()) {
            refuse();
        } else if (trim(rest).starts_with('[')) {
            is_structured = true;
            read_list('[', ']', [&] { read_field(); });
        } else {
            add_field("", read_text());
        }
    }

    bool has_shape_ = false;
};

/// The items of a file with the last axis turning fastest, and in little-endian order.
std::string npy_items(const NpyHeader& header) {
    const Pixels item{.channels = header.fields};
    const size_t size = item.element_bytes();
    uint64_t total = size;
    for (const uint64_t side : header.shape) {
        if (side > header.data.size() / total) throw InputError("the file is cut short");
        total *= side;
    }
    if (total != header.data.size()) throw InputError("its header does not match its length");
    std::string items(header.data);
    if (header.is_fortran_order)
        for (size_t from = 0; from < total / size; ++from) {
            size_t to = 0;
            size_t left = from;
            for (const uint64_t side : header.shape) {
                to = to * side + left % side;
                left /= side;
            }
            header.data.copy(&items[to * size], size, from * size);
        }
    for (size_t field = 0; field < header.fields.size(); ++field)
        for (size_t at = item.offset_of(field); header.is_big_endian[field] && at < total; at += size)
            std::reverse(&items[at], &items[at] + size_of(header.fields[field].type));
    return items;
}

void refuse_inexact_integers(const Pixels& array) {
    for (size_t c = 0; c < array.channels.size(); ++c) {
        if (!is_integer(array.channels[c].type) || size_of(array.channels[c].type) < 8) continue;
        for (size_t i = 0; i < array.count(); ++i)
            if (std::abs(array.at(i, c)) >= 0x1p53)
                throw InputError("it holds an integer of more than 53 bits; save it with .view('uint32')");
    }
}

Pixels read_npy(std::string_view bytes) {
    const NpyHeader header(bytes);
    Pixels array{.channels = header.fields, .bytes = npy_items(header)};
    std::vector<uint64_t> shape = header.shape;
    const bool is_long_table = shape.size() == 2 && shape[0] > limits::image_side && shape[1] <= limits::channels;
    if (!header.is_structured && (shape.size() > 2 || is_long_table)) {
        if (shape.back() > limits::channels)
            throw InputError(
                format_text("its last axis has {} channels; the limit is {}", shape.back(), limits::channels));
        array.channels.resize(shape.back(), header.fields.front());
        shape.pop_back();
    }
    const uint64_t count = array.bytes.size() / array.element_bytes();
    const uint64_t width = shape.empty() ? 1 : shape.back();
    array.is_buffer = shape.size() < 2 || std::max(width, count / width) > limits::image_side;
    array.size = {static_cast<int>(array.is_buffer ? count : width),
                  static_cast<int>(array.is_buffer ? 1 : count / width)};
    refuse_inexact_integers(array);
    return array;
}

} // namespace

std::string encode_npy(const Pixels& array, std::string_view record) {
    std::string shape = array.is_buffer ? format_text("{},", array.count())
                                        : format_text("{}, {},", array.size.height, array.size.width);
    const NumberType first = array.channels.at(0).type;
    std::string type = quoted_type(first);
    if (!array.is_all(first)) {
        std::vector<std::string> fields;
        fields.reserve(array.channels.size());
        for (const Pixels::Channel& field : array.channels)
            fields.push_back(format_text("('{}', {})", replace_all(field.name, "'", "_"), quoted_type(field.type)));
        type = format_text("[{}]", join(fields, ", "));
    } else if (array.channels.size() > 1) {
        shape += format_text(" {},", array.channels.size());
    }
    std::string header = format_text("{{'descr': {}, 'fortran_order': False, 'shape': ({}), }}", type, shape);
    const bool trails = !record.empty() && header.size() + record.size() > longest_npy_header;
    if (trails)
        header += format_text(" {}{}", npy_trailer_mark, record.size());
    else if (!record.empty())
        header.append(" ").append(npy_record_mark).append(record);

    // Version 1 is the one that every reader knows. Its length has two bytes, and the data starts at a multiple of 64.
    const size_t start = header.size() < 65'000 ? 10 : 12;
    header.append(63 - (start + header.size()) % 64, ' ').append("\n");
    const auto length = static_cast<uint32_t>(header.size());
    std::string file(npy_signature);
    file.append(1, start == 10 ? '\1' : '\2').append(1, '\0').append(reinterpret_cast<const char*>(&length), start - 8);
    return file.append(header).append(array.bytes).append(trails ? record : "");
}

Pixels decode_npy(std::string_view bytes, std::string_view name) {
    return blame(format_text("{}: cannot decode the array", name), [&] { return read_npy(bytes); });
}

std::optional<std::string> find_npy_record(std::string_view bytes, std::string_view name) {
    return std::optional<std::string>(blame(name, [&] { return NpyHeader(bytes).record; }));
}

} // namespace frameproof
