#include "renderer/core/utf8.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <utf8/checked.h>

#include <iterator>

namespace frameproof {
namespace {

std::string from_utf16(std::string_view bytes, std::string_view name) try {
    const size_t high = bytes.front() == '\xFF' ? 1 : 0;
    if (bytes.size() % 2 != 0) throw InputError(name, "the UTF-16 text is cut short");
    std::u16string units;
    for (size_t at = 0; at < bytes.size(); at += 2)
        units += static_cast<char16_t>(static_cast<uint8_t>(bytes[at + high]) << 8 |
                                       static_cast<uint8_t>(bytes[at + 1 - high]));
    std::string text;
    utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
    return text;
} catch (const utf8::invalid_utf16&) {
    throw InputError(name, "the UTF-16 text is damaged: it has half of a surrogate pair");
}

} // namespace

std::string to_valid_utf8(std::string_view text) {
    std::string valid;
    utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));
    return valid;
}

bool is_utf16(std::string_view bytes) {
    return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

std::string decode_text(std::string bytes, std::string_view name) {
    if (is_utf16(bytes)) bytes = from_utf16(bytes, name);
    bytes.erase(0, bytes.size() - without_byte_order_mark(bytes).size());
    bytes.erase(bytes.find_last_not_of('\0') + 1); // some programs write their string's terminator
    if (const size_t zero = bytes.find('\0'); zero != std::string::npos)
        throw InputError(name, format_text("this is not text: it has a zero byte at {}; save it as UTF-8", zero));
    return bytes;
}

std::string read_text(const Path& path, const FileReader& files) {
    return decode_text(files.read(path), to_utf8(path));
}

} // namespace frameproof
