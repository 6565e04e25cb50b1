#include "renderer/core/values.h"

#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <cmath>

namespace frameproof {

std::string typed_text(const Field& value, std::string_view separator) {
    const auto scalar_text = [](const Field& field) -> std::string {
        if (field.is<bool>()) return field.boolean() ? "true" : "false";
        return field.is<double>() ? format_text("{}", field.number()) : field.text();
    };
    if (!value.is<Json::Array>()) return scalar_text(value);
    std::vector<std::string> parts;
    for (const Field& item : value.items()) parts.push_back(scalar_text(item));
    return join(parts, separator);
}

std::optional<int64_t> parse_whole_number(std::string_view text, int64_t least, int64_t most) {
    const auto number = parse_number(text);
    if (!number || *number < static_cast<double>(least) || *number > static_cast<double>(most) ||
        *number != std::trunc(*number))
        return std::nullopt;
    return static_cast<int64_t>(*number);
}

int64_t whole_number_in(std::string_view text, int64_t least, int64_t most) {
    if (const auto number = parse_whole_number(text, least, most)) return *number;
    throw InputError(format_text("expected a whole number from {} to {}, found '{}'", least, most, text));
}

double number_in(std::string_view text, double least, double most) {
    if (const auto number = parse_number(text); number && *number >= least && *number <= most) return *number;
    throw InputError(format_text("expected a number from {} to {}, found '{}'", least, most, text));
}

bool for_each_combination(std::span<const size_t> sizes, size_t most,
                          const std::function<void(std::span<const size_t>)>& visit) {
    size_t count = 1;
    for (const size_t size : sizes)
        if ((count *= size) > most) return false;
    std::vector<size_t> picks(sizes.size());
    for (; count > 0; --count) {
        visit(picks);
        for (size_t axis = picks.size(); axis-- > 0;) {
            picks[axis] = (picks[axis] + 1) % sizes[axis];
            if (picks[axis] != 0) break;
        }
    }
    return true;
}

} // namespace frameproof
