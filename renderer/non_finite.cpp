#include "renderer/non_finite.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"
#include "renderer/scene/draw_list.h"
#include "renderer/scene/scene.h"

#include <algorithm>
#include <cstring>
#include <set>

namespace frameproof {
namespace {

constexpr std::string_view picture_resource = "output";
constexpr std::string_view scene_resource = "scene_hdr";
constexpr size_t most_checked_pixels = size_t{1} << 25; // 8K, which takes 512 MiB as floats

struct NonFiniteCount {
    size_t nans = 0; // pixels, each counted once
    size_t infinities = 0;
    size_t first = 0;
    Size size;
    std::vector<uint8_t> map;
};

NonFiniteCount count_non_finite(Pixels pixels) {
    if (!is_float(pixels.channels.front().type)) return {};
    if (!pixels.is_all(NumberType::float32)) pixels = float_pixels(pixels.size, to_floats(pixels));
    const size_t channels = pixels.channels.size();
    constexpr uint32_t infinity = 0x7F800000;
    NonFiniteCount count{.size = pixels.size};
    for (size_t pixel = 0; pixel < pixels.size.area(); ++pixel) {
        uint32_t largest = 0; // by their bits, NaN is above infinity
        for (size_t c = 0; c < channels; ++c) {
            uint32_t bits = 0;
            std::memcpy(&bits, &pixels.bytes[(pixel * channels + c) * sizeof bits], sizeof bits);
            largest = std::max(largest, bits & 0x7FFFFFFF);
        }
        if (largest < infinity) continue;
        if (count.map.empty()) count.first = pixel;
        count.map.resize(pixels.size.area());
        count.map[pixel] = 1;
        ++(largest == infinity ? count.infinities : count.nans);
    }
    return count;
}

NonFiniteCount count_in(Frame& frame, std::string_view name) {
    return count_non_finite(name == picture_resource ? frame.picture() : frame.output(name));
}

std::string describe_count(const NonFiniteCount& count, std::string_view name) {
    std::vector<std::string> parts;
    for (const auto& [pixels, kind] : {std::pair{count.nans, "NaN"}, {count.infinities, "infinite"}})
        if (pixels > 0) parts.push_back(format_text("{} {} {}", pixels, pixels == 1 ? "pixel is" : "pixels are", kind));
    const auto width = static_cast<size_t>(count.size.width);
    return format_text("{} in {}, the first at ({}, {})", join(parts, " and "),
                       name == picture_resource ? "the picture"
                       : name == scene_resource ? "the scene"
                                                : format_text("'{}'", name),
                       count.first % width, count.first / width);
}

const Target* target_named(const Scene& scene, std::string_view name) {
    const auto found = std::find_if(scene.targets.begin(), scene.targets.end(),
                                    [&](const Target& target) { return target.name == name; });
    return found == scene.targets.end() ? nullptr : &*found;
}

bool loses_non_finite(const Target* target) {
    if (!target) return false;
    const FormatInfo& format = format_info(target->format);
    return format.kind != NumberKind::floating && !format.is_integer();
}

bool has_history(const Scene& scene) {
    const auto persists = [](const auto& resource) { return resource.persist; };
    return std::any_of(scene.targets.begin(), scene.targets.end(), persists) ||
           std::any_of(scene.buffers.begin(), scene.buffers.end(), persists);
}

} // namespace

std::vector<PassInfo> user_passes(std::vector<PassInfo> passes) {
    std::erase_if(passes, [](const PassInfo& pass) { return pass.kind != PassKind::user; });
    return passes;
}

NonFiniteCheck::NonFiniteCheck(Renderer& renderer, Input input, std::vector<PassInfo> passes, bool checks_picture)
    : renderer_(renderer), input_(std::move(input)), passes_(user_passes(std::move(passes))) {
    if (input_.settings.channel != OutputChannel::color) return;
    std::set<std::string> written;
    for (const PassInfo& pass : passes_) written.insert(pass.writes.begin(), pass.writes.end());
    const bool writes_picture = written.contains(std::string(picture_resource));
    if (checks_picture && (writes_picture || has_user_materials(*input_.scene)))
        watched_.emplace_back(picture_resource);
    if (checks_picture && writes_picture && has_user_materials(*input_.scene)) watched_.emplace_back(scene_resource);
    for (const std::string& name : written)
        if (loses_non_finite(target_named(*input_.scene, name))) watched_.push_back(name);
}

/// The input with only its first passes, and with those resources read back as floats.
Input NonFiniteCheck::in_floats(size_t pass_count, const std::vector<std::string>& names) const {
    Input input = input_;
    input.settings.bit_depth = 32;
    input.settings.outputs = names;
    std::erase(input.settings.outputs, picture_resource);
    if (pass_count == passes_.size() && input.settings.outputs.empty()) return input;
    auto scene = std::make_shared<Scene>(*input.scene);
    std::ranges::stable_sort(scene->passes, {}, &UserPass::stage);
    scene->passes.resize(std::min(pass_count, scene->passes.size()));
    for (Target& target : scene->targets)
        if (loses_non_finite(&target) && std::ranges::count(names, target.name) > 0)
            target.format = PixelFormat::rgba32f;
    input.scene = std::move(scene);
    return input;
}

/// Draws one more pass at a time. Only that pass's targets are floats, so none is found that their clamping prevents.
std::optional<std::string> NonFiniteCheck::find_source(int frame) {
    const Scene& scene = *input_.scene;
    const auto early =
        static_cast<size_t>(std::ranges::count(scene.passes, UserPass::Stage::before_scene, &UserPass::stage));
    for (size_t count = 0; count <= passes_.size(); ++count) {
        if (count > 0) {
            std::vector<std::string> written = passes_[count - 1].writes;
            std::erase_if(written, [&](const std::string& name) {
                return name != picture_resource && !target_named(scene, name);
            });
            Frame drawn = renderer_.prepare(in_floats(count, written)).submit({.index = frame});
            for (const std::string& name : written)
                if (const NonFiniteCount found = count_in(drawn, name); // a float target may hold infinity on purpose
                    found.nans > 0 || (found.infinities > 0 && std::ranges::count(watched_, name) > 0))
                    return format_text("the pass '{}'", passes_[count - 1].name);
        }
        if (count == early && has_user_materials(scene)) {
            Frame drawn = renderer_.prepare(in_floats(count, {})).submit({.index = frame});
            if (!count_in(drawn, picture_resource).map.empty()) return "a custom material, in the scene's own passes";
        }
    }
    return std::nullopt;
}

std::optional<NonFinitePixels> NonFiniteCheck::find(int frame) {
    if (watched_.empty()) return std::nullopt;
    const TimedPhase phase("look for NaN");
    const std::string file = to_utf8(input_.scene->file);
    const auto factor = static_cast<size_t>(input_.settings.supersample);
    try {
        if (input_.settings.size.area() * factor * factor > most_checked_pixels)
            throw InputError(format_text("the frame has more than {} pixels", most_checked_pixels));
        const DiagnosticLog repeated({}, DiagnosticLog::Mode::silent); // the frame itself has given them
        if (!shot_) shot_ = renderer_.prepare(in_floats(passes_.size(), watched_));
        Frame drawn = shot_->submit({.index = frame});
        for (const std::string& name : watched_) {
            NonFiniteCount count = count_in(drawn, name);
            if (count.map.empty()) continue;
            const bool has_one_source = passes_.size() == 1 && !has_user_materials(*input_.scene);
            // With history, the search runs every earlier frame again, and would find only where the fault has spread.
            if (!source_ || !has_history(*input_.scene))
                source_ = has_one_source ? format_text("the pass '{}'", passes_[0].name) : find_source(frame);
            if (!source_) return std::nullopt;
            const bool is_picture =
                count.size == input_.settings.size && (name == picture_resource || name == scene_resource);
            return NonFinitePixels{
                format_text("{}: {}{}; they come from {}", file,
                            input_.settings.frame_count() > 1 ? format_text("frame {}: ", frame) : "",
                            describe_count(count, name), *source_),
                is_picture ? std::move(count.map) : std::vector<uint8_t>()};
        }
    } catch (const InputError& error) {
        watched_.clear();
        advise(file, format_text("NaN and infinities are not looked for: {}", error.what()));
    }
    return std::nullopt;
}

} // namespace frameproof
