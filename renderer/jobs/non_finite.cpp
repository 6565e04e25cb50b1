#include "renderer/jobs/non_finite.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"
#include "renderer/scene/draw_list.h"

#include <algorithm>
#include <cmath>

namespace frameproof {
namespace {

constexpr std::string_view scene_resource = "scene_hdr";
constexpr size_t most_redrawn_pixels = size_t{1} << 25; // 8K, which takes 512 MiB as floats

template <class Resource>
std::optional<Id<Resource>> id_of(const Scene& scene, std::string_view name) {
    const std::optional<ShaderResource> resource = find_resource(scene, name);
    const auto* id = resource ? std::get_if<Id<Resource>>(&*resource) : nullptr;
    return id ? std::optional(*id) : std::nullopt;
}

bool is_normalised(const Target& target) {
    const FormatInfo& format = format_info(target.format);
    return format.kind != NumberKind::floating && !format.is_integer() && !format.is_depth();
}

/// Whether NaN and infinity would not show in it.
bool clamps(const Scene& scene, std::string_view output) {
    const auto target = id_of<Target>(scene, without_mip(output));
    return output == picture_resource || output == scene_resource || (target && is_normalised(scene.targets[*target]));
}

/// Those of a pass's resources that can be read back and may hold such values.
std::vector<std::string> watchable_writes(const Scene& scene, const PassInfo& pass) {
    std::vector<std::string> names = pass.writes;
    std::erase_if(names, [&](const std::string& name) {
        const auto id = id_of<Target>(scene, name);
        if (!id) return name != picture_resource && !id_of<Buffer>(scene, name);
        const FormatInfo& format = format_info(scene.targets[*id].format);
        return format.is_integer() || format.is_depth() || scene.targets[*id].samples > 1;
    });
    return names;
}

/// The input with only its first passes, and with those resources read back as floats.
Drawing in_floats(const Drawing& drawing, size_t pass_count, const std::vector<std::string>& names) {
    Input input = drawing.input();
    input.settings.bit_depth = 32;
    input.settings.outputs.clear();
    bool widens = false;
    for (const std::string& name : names) {
        if (name != picture_resource) input.settings.outputs.push_back(name + "@*");
        widens |= id_of<Target>(*input.scene, name) && clamps(*input.scene, name);
    }
    if (pass_count == drawing.user_passes().size() && !widens) return drawing.variant(std::move(input));
    auto scene = std::make_shared<Scene>(*input.scene);
    if (pass_count < scene->passes.size()) {
        std::ranges::stable_sort(scene->passes, {}, &UserPass::stage);
        scene->passes.resize(pass_count);
    }
    for (Target& target : scene->targets)
        if (is_normalised(target) && std::ranges::count(names, target.name) > 0) target.format = PixelFormat::rgba32f;
    input.scene = std::move(scene);
    return drawing.variant(std::move(input));
}

struct Fault {
    std::string text;
    std::vector<uint8_t> picture_map;
};

/// `judged` is the scene whose formats say where infinity is a fault. `picture` is the frame's, if it is to be judged.
std::optional<Fault> find_fault(const Scene& judged, const Drawing& drawing, Frame& frame,
                                std::optional<Pixels> picture, const FrameUse* use) {
    std::vector<std::string> names = drawing.shot().outputs();
    if (picture) names.insert(names.begin(), "");
    for (const std::string& name : names) {
        if (const auto id = id_of<Target>(*drawing.input().scene, without_mip(name));
            id && format_info(drawing.input().scene->targets[*id].format).kind != NumberKind::floating)
            continue;
        const Pixels array = name.empty() ? *std::exchange(picture, std::nullopt) : frame.output(name);
        NonFiniteValues found(array);
        if (!found.map.empty() && use && use->stated) found = NonFiniteValues(array, use->stated(name, array));
        const bool is_picture = name.empty() || name == scene_resource;
        found.has_finite |= !use; // what is not an output may be infinite all over
        if (auto text = found.fault(name.empty() ? "the picture"
                                    : is_picture ? "the scene"
                                                 : format_text("'{}'", name),
                                    is_picture || clamps(judged, name)))
            return Fault{std::move(*text), is_picture && found.size == drawing.input().settings.size
                                               ? std::move(found.map)
                                               : std::vector<uint8_t>()};
    }
    return std::nullopt;
}

std::optional<Pixels> picture_if_named(Frame& frame, const std::vector<std::string>& names) {
    return std::ranges::count(names, picture_resource) > 0 ? std::optional(frame.picture()) : std::nullopt;
}

/// Draws one more pass at a time. Only that pass's targets are floats, so none is found that their clamping prevents.
std::optional<std::string> find_source(const Drawing& drawing, int index) {
    const Scene& scene = *drawing.input().scene;
    const std::vector<PassInfo>& passes = drawing.user_passes();
    const auto has_fault = [&](size_t count, const std::vector<std::string>& names) {
        Drawing part = in_floats(drawing, count, names);
        Frame frame = part.submit({.index = index});
        return find_fault(scene, part, frame, picture_if_named(frame, names), nullptr).has_value();
    };
    if (passes.size() == 1 && !has_user_materials(scene)) return format_text("the pass '{}'", passes[0].name);
    const auto early =
        static_cast<size_t>(std::ranges::count(scene.passes, UserPass::Stage::before_scene, &UserPass::stage));
    for (size_t count = 0; count <= passes.size(); ++count) {
        if (count > 0 && has_fault(count, watchable_writes(scene, passes[count - 1])))
            return format_text("the pass '{}'", passes[count - 1].name);
        if (count == early && has_user_materials(scene) && has_fault(count, {std::string(picture_resource)}))
            return "a custom material, in the scene's own passes";
    }
    return std::nullopt;
}

/// What users' shaders write, and the frame itself does not show as floats.
std::vector<std::string> hidden_resources(const Drawing& drawing, bool has_picture, bool picture_has_floats) {
    const auto& [scene, settings, files] = drawing.input();
    std::set<std::string> names;
    for (const PassInfo& pass : drawing.user_passes())
        for (std::string& name : watchable_writes(*scene, pass)) names.insert(std::move(name));
    if (has_user_materials(*scene) && !names.emplace(picture_resource).second) names.emplace(scene_resource);
    if (!has_picture) names.erase(std::string(scene_resource));
    if (!has_picture || picture_has_floats) names.erase(std::string(picture_resource));
    for (const std::string& output : drawing.shot().outputs())
        if (!clamps(*scene, output)) names.erase(output);
    return {names.begin(), names.end()};
}

} // namespace

NonFiniteValues::NonFiniteValues(const Pixels& array, const std::set<size_t>& stated)
    : size(array.size), is_buffer(array.is_buffer) {
    constexpr uint8_t infinite = 1;
    constexpr uint8_t nan = 2;
    const size_t channels = array.channels.size();
    std::array<double, 1024> run{};
    for (size_t start = 0; start < array.count(); start += run.size())
        for (size_t channel = 0; channel < channels; ++channel) {
            const bool is_alpha = !is_buffer && channels == 4 && channel == 3;
            const std::span values(run.data(), std::min(run.size(), array.count() - start));
            const bool has_floats = is_float(array.channels[channel].type);
            if (has_floats) array.read(start, channel, values);
            const auto finite = std::ranges::count_if(values, [](double value) { return std::isfinite(value); });
            has_finite |= !is_alpha && (!has_floats || finite > 0);
            for (size_t at = 0; has_floats && finite < std::ssize(values) && at < values.size(); ++at) {
                if (std::isfinite(values[at]) || stated.contains((start + at) * channels + channel)) continue;
                map.resize(array.count());
                map[start + at] = std::max(map[start + at], std::isnan(values[at]) ? nan : infinite);
            }
        }
    nans = std::ranges::count(map, nan);
    infinities = std::ranges::count(map, infinite);
    std::ranges::replace(map, nan, infinite);
    first = std::ranges::find(map, infinite) - map.begin();
}

std::optional<std::string> NonFiniteValues::fault(std::string_view name, bool is_picture) const {
    if (nans == 0 && (infinities == 0 || (has_finite && !is_picture))) return std::nullopt;
    std::vector<std::string> parts;
    for (const auto& [count, kind] : {std::pair{nans, "NaN"}, {infinities, "infinite"}})
        if (count > 0)
            parts.push_back(
                format_text("{} {}{} {}", count, is_buffer ? "element" : "pixel", count == 1 ? " is" : "s are", kind));
    const auto width = static_cast<size_t>(size.width);
    return format_text("{} in {}, the first at {}", join(parts, " and "), name,
                       is_buffer ? format_text("[{}]", first) : format_text("({}, {})", first % width, first / width));
}

std::vector<uint8_t> NonFiniteCheck::check(Drawing& drawing, Frame& frame, int index, const FrameUse& use) {
    const auto& [scene, settings, files] = drawing.input();
    if (settings.channel != OutputChannel::color) return {};
    const TimedPhase phase("look for NaN");
    const std::string place =
        to_utf8(scene->file) + (settings.frame_count() > 1 ? format_text(": frame {}", index) : "");
    std::optional<Pixels> picture;
    if (use.has_picture) picture = settings.bit_depth == 32 ? frame.picture() : frame.unclamped();
    const bool picture_has_floats = picture.has_value();
    std::optional<Fault> fault = find_fault(*scene, drawing, frame, std::move(picture), &use);
    const bool is_certain = fault.has_value();
    try {
        const DiagnosticLog repeated({}, DiagnosticLog::Mode::silent); // the frame itself has given its warnings
        const std::vector<std::string> hidden = hidden_resources(drawing, use.has_picture, picture_has_floats);
        if (!fault && !hidden.empty()) {
            if (settings.size.area() * settings.supersample * settings.supersample > most_redrawn_pixels)
                throw InputError(format_text("the frame has more than {} pixels", most_redrawn_pixels));
            if (std::exchange(watched_, hidden) != hidden || !in_floats_)
                in_floats_.emplace(in_floats(drawing, drawing.user_passes().size(), hidden));
            Frame again = in_floats_->submit({.index = index});
            fault = find_fault(*scene, *in_floats_, again, picture_if_named(again, hidden), nullptr);
        }
        // With history, the search runs every earlier frame again, and would find only where the fault has spread.
        if (fault && (!source_ || !drawing.shot().has_history())) source_ = find_source(drawing, index);
    } catch (const InputError& error) {
        if (!fault)
            warn(DiagnosticKind::unchecked, to_utf8(scene->file),
                 format_text("NaN and infinities cannot be looked for: {}", error.what()));
        source_ = "one of its passes";
    }
    if (!fault || (!source_ && !is_certain)) return {};
    warn(DiagnosticKind::nan, place, fault->text + (source_ ? "; they come from " + *source_ : ""));
    return std::move(fault->picture_map);
}

} // namespace frameproof
