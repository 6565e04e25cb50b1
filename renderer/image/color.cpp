#include "renderer/image/color.h"

#include "renderer/core/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace frameproof {
namespace {

struct SrgbTables {
    // The curve's steepest slope is 12.92 * 255 levels, so each bucket holds at most one step between levels.
    static constexpr size_t buckets = 4096;

    SrgbTables() {
        for (size_t level = 0; level < 256; ++level) {
            linear[level] = srgb_to_linear(static_cast<float>(level) / 255);
            next_level_from[level] = srgb_to_linear((static_cast<float>(level) + 0.5F) / 255);
        }
        uint8_t level = 0;
        for (size_t bucket = 0; bucket <= buckets; ++bucket) {
            if (static_cast<float>(bucket) / buckets >= next_level_from[level]) ++level;
            lowest_level[bucket] = level;
        }
    }

    std::array<float, 256> linear{};
    std::array<float, 256> next_level_from{};
    std::array<uint8_t, buckets + 1> lowest_level{};
};

const SrgbTables& srgb_tables() {
    static const SrgbTables tables;
    return tables;
}

} // namespace

float srgb_to_linear(float encoded) {
    return encoded <= 0.04045F ? encoded / 12.92F : std::pow((encoded + 0.055F) / 1.055F, 2.4F);
}

float from_srgb8(uint8_t level) {
    return srgb_tables().linear[level];
}

uint8_t to_srgb8(float linear) {
    const SrgbTables& tables = srgb_tables();
    linear = linear > 0 ? std::min(linear, 1.0F) : 0;
    const uint8_t level = tables.lowest_level[static_cast<size_t>(linear * SrgbTables::buckets)];
    return static_cast<uint8_t>(level + (linear >= tables.next_level_from[level] ? 1 : 0));
}

std::optional<Rgba8> parse_hex_color(std::string_view text) {
    std::string doubled = "#";
    if (text.starts_with('#') && (text.size() == 4 || text.size() == 5)) {
        for (const char digit : text.substr(1)) doubled.append(2, digit);
        text = doubled;
    }
    if (!text.starts_with('#') || (text.size() != 7 && text.size() != 9)) return std::nullopt;
    uint32_t bits = 0;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data() + 1, end, bits, 16).ptr != end) return std::nullopt;
    if (text.size() == 7) bits = bits << 8 | 0xFF;
    const auto byte = [&](int shift) { return static_cast<uint8_t>(bits >> shift); };
    return Rgba8{byte(24), byte(16), byte(8), byte(0)};
}

std::optional<Rgba8> parse_color(std::string_view text) {
    constexpr std::pair<std::string_view, std::string_view> names[] = {
        {"black", "#000"},     {"silver", "#c0c0c0"}, {"gray", "#808080"},   {"grey", "#808080"}, {"white", "#fff"},
        {"maroon", "#800000"}, {"red", "#f00"},       {"purple", "#800080"}, {"fuchsia", "#f0f"}, {"green", "#008000"},
        {"lime", "#0f0"},      {"olive", "#808000"},  {"yellow", "#ff0"},    {"navy", "#000080"}, {"blue", "#00f"},
        {"teal", "#008080"},   {"aqua", "#0ff"},      {"magenta", "#f0f"},   {"cyan", "#0ff"}};
    const std::string lower = to_lower(text);
    for (const auto& [name, hex] : names)
        if (name == lower) return parse_hex_color(hex);
    return parse_hex_color(text);
}

} // namespace frameproof
