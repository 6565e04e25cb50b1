#include "renderer/core/text.h"

#include "renderer/core/format.h"
#include "renderer/core/utf8.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <system_error>

namespace frameproof {
namespace {

/// The optimal string alignment distance.
size_t edit_distance(std::string_view a, std::string_view b) {
    std::array<std::vector<size_t>, 3> rows; // this one, and the two before it
    rows.fill(std::vector<size_t>(b.size() + 1));
    auto& [row, last, before] = rows;
    std::iota(row.begin(), row.end(), size_t{0});
    for (size_t i = 1; i <= a.size(); ++i) {
        std::rotate(rows.begin(), rows.end() - 1, rows.end());
        row[0] = i;
        for (size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], before[j - 2] + 1);
        }
    }
    return row.back();
}

bool is_control(char letter) {
    return static_cast<unsigned char>(letter) < 0x20;
}

} // namespace

std::string to_lower(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower)
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    return lower;
}

std::string_view trim(std::string_view text) {
    const auto is_blank = [](char letter) {
        return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
    };
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1))
        parts.push_back(text.substr(0, end));
    parts.push_back(text);
    return parts;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
    std::string joined;
    for (const std::string& part : parts) {
        if (&part != parts.data()) joined += separator;
        joined += part;
    }
    return joined;
}

std::string first_few(std::span<const std::string> parts, size_t most, std::string_view separator) {
    const std::string list = join(parts.first(std::min(parts.size(), most)), separator);
    return parts.size() > most ? format_text("{} and {} more", list, parts.size() - most) : list;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (size_t at = 0; (at = text.find(from)) != std::string_view::npos; text.remove_prefix(at + from.size()))
        result.append(text.substr(0, at)).append(to);
    return result.append(text);
}

std::string percent_decoded(std::string_view text) {
    std::string decoded;
    for (size_t at = 0; at < text.size(); ++at) {
        const char* digits = text.data() + at + 1;
        unsigned char byte = 0;
        const bool escape =
            text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        decoded += escape ? static_cast<char>(byte) : text[at];
        if (escape) at += 2;
    }
    return decoded;
}

std::string_view without_byte_order_mark(std::string_view text) {
    return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::optional<double> parse_number(std::string_view text) {
    text = trim(text);
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
    return value;
}

std::optional<std::string_view> nearest_name(std::string_view name, std::span<const std::string_view> known,
                                             size_t most_edits) {
    const std::string lower = to_lower(name);
    std::optional<std::string_view> nearest;
    size_t least = most_edits + 1;
    for (const std::string_view candidate : known) {
        const size_t distance = edit_distance(lower, to_lower(candidate));
        if (distance < least && distance < candidate.size()) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

std::string suggest(std::string_view name, std::span<const std::string_view> known) {
    constexpr size_t longest_list = 24;
    if (const auto nearest = nearest_name(name, known, std::max<size_t>(2, name.size() / 3)))
        return format_text("; did you mean '{}'?", *nearest);
    if (known.empty() || known.size() > longest_list) return "";
    return "; expected one of: " + join(std::vector<std::string>(known.begin(), known.end()), ", ");
}

std::string escape_markup(std::string_view text) {
    constexpr std::string_view replacement = "\xEF\xBF\xBD";
    std::string escaped;
    for (const char letter : to_valid_utf8(text)) {
        if (std::string_view("&<>\"'\t\n\r").find(letter) != std::string_view::npos)
            escaped += format_text("&#{};", static_cast<int>(letter));
        else if (is_control(letter))
            escaped += replacement; // XML has no spelling for the other control characters
        else
            escaped += letter;
    }
    // Nor for U+FFFE and U+FFFF.
    return replace_all(replace_all(escaped, "\xEF\xBF\xBE", replacement), "\xEF\xBF\xBF", replacement);
}

std::string escape_markdown(std::string_view text) {
    std::string escaped;
    for (const char letter : to_valid_utf8(text)) {
        if (std::string_view("\\`*_[]<>|~#!&@$").find(letter) != std::string_view::npos) escaped += '\\';
        escaped += is_control(letter) ? ' ' : letter;
    }
    return escaped;
}

} // namespace frameproof
