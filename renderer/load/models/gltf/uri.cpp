#include "renderer/load/models/gltf/uri.h"

#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/core/values.h"

#include <array>

namespace frameproof::gltf {
namespace {

std::string base64_decoded(std::string_view text, const Field& uri) {
    static constexpr auto values = [] {
        constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        std::array<int8_t, 256> table{};
        table.fill(-1);
        for (size_t value = 0; value < digits.size(); ++value)
            table[static_cast<unsigned char>(digits[value])] = static_cast<int8_t>(value);
        return table;
    }();
    text = text.substr(0, text.find_last_not_of('=') + 1);
    std::string bytes(text.size() * 3 / 4, '\0');
    char* next = bytes.data();
    uint32_t bits = 0;
    for (size_t at = 0; at < text.size(); ++at) {
        const int8_t value = values[static_cast<unsigned char>(text[at])];
        if (value < 0) uri.fail(format_text("character {} of the data is not base64", at + 1));
        bits = bits << 6 | value;
        if (at % 4 != 0) *next++ = static_cast<char>(bits >> (6 - 2 * (at % 4)));
    }
    return bytes;
}

} // namespace

NamedFile read_uri(const Field& uri, const FileReader& files, TextureSearch* search) {
    const std::string_view text = uri.text();
    if (text.starts_with("data:")) {
        const size_t comma = text.find(',');
        if (comma == std::string_view::npos) uri.fail("the data URI has no comma");
        const std::string_view data = text.substr(comma + 1);
        return {{}, text.substr(0, comma).ends_with(";base64") ? base64_decoded(data, uri) : percent_decoded(data)};
    }
    const std::string name = percent_decoded(text);
    if (name.empty() || name.find('\0') != std::string::npos) uri.fail("this is not the name of a file");
    return blame(uri, [&] { return read_named_file(name, uri.document().path, files, false, search); });
}

} // namespace frameproof::gltf
