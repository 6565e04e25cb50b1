#include "renderer/core/trailing_commas.h"

#include <algorithm>
#include <string_view>

namespace frameproof {

std::string without_trailing_commas(std::string json) {
    const auto is_one_of = [](char letter, std::string_view letters) {
        return letters.find(letter) != std::string_view::npos;
    };
    char previous = ',';   // the last letter that is no space or comment
    char* comma = nullptr; // that letter, if it is a comma after a value
    for (size_t at = 0; at < json.size(); ++at) {
        const char letter = json[at];
        if (is_one_of(letter, " \t\r\n")) continue;
        if (letter == '/') {
            at = json[at + 1] == '*' ? std::min(json.find("*/", at + 2), json.size()) + 1
                                     : std::min(json.find_first_of("\r\n", at), json.size());
            continue;
        }
        if (comma && is_one_of(letter, "]}")) *comma = ' ';
        comma = letter == ',' && !is_one_of(previous, "[{,:") ? &json[at] : nullptr;
        previous = letter;
        if (letter == '"')
            for (++at; at < json.size() && json[at] != '"';) at += json[at] == '\\' ? 2 : 1;
    }
    return json;
}

} // namespace frameproof
