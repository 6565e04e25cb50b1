#include "renderer/core/quantity.h"

#include "renderer/core/text.h"

#include <cmath>

namespace frameproof {
namespace {

struct UnitSuffix {
    Unit unit;
    std::string_view text; // in lower case
    double factor;
};

constexpr UnitSuffix unit_suffixes[] = {{Unit::count, "k", 1e3},          {Unit::count, "m", 1e6},
                                        {Unit::count, "g", 1e9},          {Unit::bytes, "b", 1},
                                        {Unit::bytes, "k", 1e3},          {Unit::bytes, "kb", 1e3},
                                        {Unit::bytes, "m", 1e6},          {Unit::bytes, "mb", 1e6},
                                        {Unit::bytes, "g", 1e9},          {Unit::bytes, "gb", 1e9},
                                        {Unit::bytes, "kib", 1 << 10},    {Unit::bytes, "mib", 1 << 20},
                                        {Unit::bytes, "gib", 1 << 30},    {Unit::milliseconds, "s", 1e3},
                                        {Unit::milliseconds, "ms", 1},    {Unit::milliseconds, "us", 1e-3},
                                        {Unit::milliseconds, "ns", 1e-6}, {Unit::milliseconds, "\xC2\xB5s", 1e-3}};

} // namespace

Unit unit_of(std::string_view measure) {
    const std::string_view name = measure.starts_with("counter/") ? measure : measure.substr(0, measure.find('/'));
    return name.ends_with("_ms") ? Unit::milliseconds : name.ends_with("_bytes") ? Unit::bytes : Unit::count;
}

std::optional<double> parse_quantity(std::string_view text, Unit unit) {
    const size_t digits_end = text.find_last_of("0123456789.") + 1;
    const auto number = parse_number(trim(text.substr(0, digits_end)));
    if (!number || *number < 0) return std::nullopt;
    const std::string suffix = to_lower(trim(text.substr(digits_end)));
    if (suffix.empty()) return number;
    for (const UnitSuffix& known : unit_suffixes) {
        if (known.unit != unit || known.text != suffix) continue;
        // 4.1 * 1e6 is a little under 4100000.
        return unit == Unit::milliseconds ? *number * known.factor : std::round(*number * known.factor);
    }
    return std::nullopt;
}

std::string_view quantity_examples(Unit unit) {
    return unit == Unit::count   ? R"(50000 or "50k")"
           : unit == Unit::bytes ? R"(5000000, "5MB" or "4MiB")"
                                 : R"(4, "4ms" or "250us")";
}

} // namespace frameproof
