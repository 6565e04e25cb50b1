#include "golden/run/check.h"

#include "golden/compare/comparison_json.h"
#include "golden/compare/differences.h"
#include "golden/compare/tolerance.h"
#include "renderer/core/format.h"
#include "renderer/core/output.h"
#include "renderer/image/png.h"

namespace frameproof {
namespace {

void check_expectation(const Expectation& expected, const PixelView& picture, int levels, CaseResult& result) {
    const Region& region = expected.region;
    if (!lies_within(region, picture.size))
        throw InputError(format_text("the expectation of {} lies outside the {}x{} picture", to_text(region),
                                     picture.size.width, picture.size.height));
    const Image part =
        to_image({picture.row(region.y) + region.x, {region.width, region.height}, picture.stride, picture.alpha});
    const int within = expected.within.value_or(levels);
    WrongPixels wrong;
    for (int y = 0; y < region.height; ++y)
        for (int x = 0; x < region.width; ++x)
            if (const int error = pixel_error(expected.color, part.at(x, y), false); error > within)
                wrong.add(x, y, error);
    if (wrong.count == 0) return;
    result.where = region;
    result.reasons.push_back(
        format_text("expected {} within {} at ({}, {}), found {}{}", to_text(expected.color), within,
                    region.x + wrong.worst_x, region.y + wrong.worst_y, to_text(part.at(wrong.worst_x, wrong.worst_y)),
                    wrong.count > 1 ? format_text("; {} pixels of {} are wrong", wrong.count, to_text(region)) : ""));
}

/// A sentence, when it is known that another adapter or driver rendered the golden.
std::optional<std::string> device_change(const std::optional<AdapterRecord>& then,
                                         const std::optional<AdapterRecord>& now) {
    if (then && now && then->name != now->name)
        return format_text("the adapter has changed: the golden is from {} ({}), this from {} ({})", then->name,
                           then->driver, now->name, now->driver);
    if (then && now && then->driver != now->driver)
        return format_text("the driver has changed: the golden is from {}, this from {}", then->driver, now->driver);
    return std::nullopt;
}

/// A driver may put its version in the adapter's name, and the variant leaves that out.
bool is_same_adapter(const std::optional<AdapterRecord>& then, const std::optional<AdapterRecord>& now) {
    return then && now && then->variant() == now->variant();
}

/// Returns the heat map of a picture that does not match.
std::optional<Image> compare_with_golden(const Case& item, const PixelView& picture, const Golden& golden,
                                         const Tolerance& tolerance, bool with_heat_map, CaseResult& result) {
    CompareOptions options{.tolerance = tolerance, .ignore = item.ignore};
    if (item.mask) options.mask = read_case_png(item, *item.mask);
    Comparison comparison = compare_images(golden.image, picture, options);
    if (!comparison.passed() && with_heat_map) {
        options.heat_map = options.ssim = options.flip = true;
        comparison = compare_images(golden.image, picture, options);
    }
    if (comparison.metrics) result.metrics = to_json(*comparison.metrics);
    if (comparison.passed()) return std::nullopt;

    if (comparison.where) result.where = comparison.where;
    result.reasons.insert(result.reasons.end(), comparison.reasons.begin(), comparison.reasons.end());
    if (auto change = device_change(golden.adapter, result.adapter)) result.reasons.push_back(std::move(*change));
    if (golden.adapter && result.adapter)
        for (std::string& change : result.adapter->version_changes(*golden.adapter))
            result.reasons.push_back(std::move(change));
    return std::move(comparison.heat_map);
}

void keep_picture(Picture kind, const std::string& png, const RunOptions& options, CaseResult& result) {
    write_file(options.results / picture_path(result.name, kind), png);
    result.pictures.push_back(kind);
}

} // namespace

Image read_case_png(const Case& item, const Path& path) {
    return decode_png(FileReader(item.options.settings().confine).read(path), to_utf8(path));
}

void check_picture(const Case& item, const PixelView& picture, std::optional<Golden> golden,
                   const GoldenFolder& goldens, const RunOptions& options, CaseResult& result) {
    if (item.has_golden) result.variant = goldens.variant_for(item.name, result.adapter);
    const Path path = goldens.path_of(item.name, result.variant);
    if (golden && golden->path != path) golden.reset();
    if (!golden && item.has_golden && exists(path)) golden = read_golden(path);

    const bool is_elsewhere = item.tolerance_elsewhere && golden && device_change(golden->adapter, result.adapter);
    const Tolerance own_tolerance = item.tolerance.under(options.tolerance);
    const Tolerance tolerance = is_elsewhere ? item.tolerance_elsewhere->under(options.tolerance) : own_tolerance;
    result.tolerance = to_text(tolerance);
    result.elsewhere = tolerance != own_tolerance;
    for (const Expectation& expected : item.expectations)
        check_expectation(expected, picture, tolerance.levels, result);
    // A picture that breaks an expectation is known to be wrong, and so is never made a golden.
    const bool is_sound = result.reasons.empty();
    const bool may_update = options.update && is_sound;

    std::optional<Image> heat_map;
    if (golden)
        heat_map = compare_with_golden(item, picture, *golden, tolerance, !may_update, result);
    else if (item.has_golden)
        result.reasons.push_back(format_text("there is no golden at {}", to_utf8(path)));
    // Left with its old record, a golden would be held to the looser tolerance for good after a driver update.
    const bool renews = may_update && is_elsewhere && is_same_adapter(golden->adapter, result.adapter);
    if (result.reasons.empty() && !renews) return;

    const std::string candidate = encode_golden(picture, result.adapter);
    if (may_update) {
        result.variant = result.variant_to_write(options.per_adapter);
        write_file(goldens.path_of(item.name, result.variant), candidate);
        result.status = Status::updated;
        result.elsewhere = false;
        result.reasons = {format_text("wrote {}", to_utf8(goldens.path_of(item.name, result.variant)))};
        return;
    }
    result.status = is_sound && !golden ? Status::missing : Status::failed;
    result.exit_code = ExitCode::check_failed;
    result.approvable = is_sound;
    // Encoded afresh, a golden of any origin is a plain 8-bit PNG that shows exactly what was compared.
    if (golden) keep_picture(Picture::golden, encode_png(golden->image), options, result);
    keep_picture(Picture::candidate, candidate, options, result);
    if (heat_map) keep_picture(Picture::diff, encode_png(*heat_map), options, result);
}

} // namespace frameproof
