#include "golden/compare/tolerance.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/core/values.h"

#include <array>

namespace frameproof {
namespace {

Tolerance preset_named(std::string_view name) {
    if (name == "exact") return Tolerance::exact();
    if (name == "default") return {};
    if (name == "cross-device") return Tolerance::cross_device();
    constexpr std::array<std::string_view, 3> names{"exact", "default", "cross-device"};
    throw InputError(format_text("unknown tolerance '{}'{}", name, suggest(name, names)));
}

} // namespace

Tolerance Tolerance::exact() {
    return {.levels = 0};
}

Tolerance Tolerance::cross_device() {
    return {.levels = 10, .edges = true, .specks = 3, .drift = 1.5};
}

Tolerance Tolerance::parse(std::string_view text) {
    Tolerance tolerance;
    const std::string lower = to_lower(text);
    bool first = true;
    for (const std::string_view part : split(lower, ',')) {
        const size_t equals = part.find('=');
        if (equals != std::string_view::npos)
            adjust_tolerance(tolerance, trim(part.substr(0, equals)), trim(part.substr(equals + 1)));
        else if (first)
            tolerance = preset_named(trim(part));
        else
            throw InputError(format_text("expected KEY=VALUE, found '{}'", part));
        first = false;
    }
    return tolerance;
}

void adjust_tolerance(Tolerance& tolerance, std::string_view key, std::string_view value) {
    const auto count = [&](int64_t most) { return blame(key, [&] { return whole_number_in(value, 0, most); }); };
    const auto limit = [&](double most) {
        return value == "none" ? std::nullopt : std::optional(blame(key, [&] { return number_in(value, 0, most); }));
    };
    constexpr double largest_float = 3.5e38;
    if (key == "levels") {
        tolerance.levels = static_cast<int>(count(255));
    } else if (key == "edges") {
        if (value != "true" && value != "false")
            throw InputError(format_text("edges must be true or false, found '{}'", value));
        tolerance.edges = value == "true";
    } else if (key == "specks") {
        tolerance.specks = static_cast<int>(count(24));
    } else if (key == "pixels") {
        tolerance.pixels = static_cast<size_t>(count(limits::image_pixels));
    } else if (key == "alpha") {
        if (value != "data" && value != "opacity")
            throw InputError(format_text("alpha must be data or opacity, found '{}'", value));
        tolerance.alpha = value == "data" ? Tolerance::Alpha::data : Tolerance::Alpha::opacity;
    } else if (key == "absolute") {
        tolerance.absolute = limit(largest_float);
    } else if (key == "relative") {
        tolerance.relative = limit(largest_float);
    } else if (key == "ulps") {
        tolerance.ulps = value == "none" ? std::nullopt : std::optional(static_cast<double>(count(UINT32_MAX)));
    } else if (key == "drift") {
        tolerance.drift = limit(255);
    } else if (key == "flip") {
        tolerance.flip = limit(1);
    } else if (key == "ssim") {
        tolerance.ssim = limit(1);
    } else if (key == "psnr") {
        tolerance.psnr = limit(200);
    } else {
        constexpr std::array<std::string_view, 12> keys{"levels", "edges", "specks", "pixels",   "drift",    "flip",
                                                        "ssim",   "psnr",  "alpha",  "absolute", "relative", "ulps"};
        throw InputError(format_text("unknown key '{}'{}", key, suggest(key, keys)));
    }
}

std::string to_text(const Tolerance& tolerance) {
    std::string text = tolerance.edges ? "cross-device" : tolerance.levels == 0 ? "exact" : "default";
    const Tolerance preset = preset_named(text);
    const auto add_count = [&](const char* key, auto member) {
        if (tolerance.*member != preset.*member) text += format_text(",{}={}", key, tolerance.*member);
    };
    const auto add_limit = [&](const char* key, auto member) {
        const std::optional<double>& limit = tolerance.*member;
        if (limit != preset.*member) text += format_text(",{}={}", key, limit ? format_text("{}", *limit) : "none");
    };
    add_count("levels", &Tolerance::levels);
    add_count("specks", &Tolerance::specks);
    add_count("pixels", &Tolerance::pixels);
    add_limit("drift", &Tolerance::drift);
    add_limit("flip", &Tolerance::flip);
    add_limit("ssim", &Tolerance::ssim);
    add_limit("psnr", &Tolerance::psnr);
    if (tolerance.alpha != Tolerance::Alpha::unstated)
        text += tolerance.alpha == Tolerance::Alpha::data ? ",alpha=data" : ",alpha=opacity";
    add_limit("absolute", &Tolerance::absolute);
    add_limit("relative", &Tolerance::relative);
    add_limit("ulps", &Tolerance::ulps);
    return text;
}

bool has_float_limit(const Tolerance& tolerance) {
    return tolerance.absolute || tolerance.relative || tolerance.ulps;
}

Tolerance with_float_limits(Tolerance tolerance) {
    if (has_float_limit(tolerance)) return tolerance;
    if (tolerance.edges) {
        // Direct3D lets sin and cos be 0.0008 off, and filtering weights have 8 bits.
        tolerance.absolute = 0.001;
        tolerance.relative = 0.01;
    }
    tolerance.ulps = tolerance.levels > 0 ? 1 : 0;
    return tolerance;
}

bool lies_within(const Region& region, Size size) {
    return region.x >= 0 && region.y >= 0 && region.width > 0 && region.height > 0 &&
           region.width <= size.width - region.x && region.height <= size.height - region.y;
}

std::string to_text(const Region& region) {
    return format_text("{}x{} at ({}, {})", region.width, region.height, region.x, region.y);
}

std::string to_text(Rgba8 color) {
    const std::string opaque = format_text("#{:02X}{:02X}{:02X}", color.r, color.g, color.b);
    return color.a == 255 ? opaque : format_text("{}{:02X}", opaque, color.a);
}

} // namespace frameproof
