#include "renderer/jobs/drawing.h"

#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/log.h"
#include "renderer/jobs/non_finite.h"
#include "renderer/jobs/shader_debug.h"
#include "renderer/scene/scene.h"

#include <algorithm>

namespace frameproof {
namespace {

/// The bytes of a pixel, if all are alike.
std::optional<std::string> uniform_pixel(const Pixels& pixels) {
    const std::string_view bytes = pixels.bytes;
    const size_t size = pixels.element_bytes();
    return bytes.starts_with(bytes.substr(size)) ? std::optional(std::string(bytes.substr(0, size))) : std::nullopt;
}

/// The resources that are checked, and those on which they depend, in this frame or through one that persists.
std::set<std::string> needed_resources(const Scene& scene, const std::vector<PassInfo>& passes,
                                       std::set<std::string> needed) {
    std::set<std::string> lasting;
    for (const Target& target : scene.targets)
        if (target.persist) lasting.insert(target.name);
    for (const Buffer& buffer : scene.buffers)
        if (buffer.persist) lasting.insert(buffer.name);
    for (size_t known = 0; std::exchange(known, needed.size()) != needed.size();) {
        // A pass may read through a UAV what another frame or pass has left there.
        std::set<std::string> filled = lasting;
        for (const PassInfo& pass : passes) {
            const bool counts =
                std::ranges::any_of(pass.writes, [&](const auto& name) { return needed.contains(name); });
            if (counts) needed.insert(pass.reads.begin(), pass.reads.end());
            for (const std::string& name : pass.writes)
                if (!filled.insert(name).second && counts) needed.insert(name);
        }
    }
    return needed;
}

} // namespace

Drawing::Drawing(std::shared_ptr<Renderer> device, Input input, std::vector<Path>* includes)
    : device_(std::move(device)), input_(std::move(input)), shot_(prepare(includes)), user_passes_(shot_.passes()) {
    std::erase_if(user_passes_, [](const PassInfo& pass) { return pass.kind != PassKind::user; });
}

Shot Drawing::prepare(std::vector<Path>* includes) {
    std::vector<Path> own;
    std::vector<Path>& included = includes ? *includes : own;
    Shot shot = device_->prepare(input_, &included);
    may_assert_ = std::ranges::any_of(included, is_builtin_header);
    return shot;
}

Drawing::Drawing(Drawing&&) noexcept = default;
Drawing::~Drawing() = default;

const PassInfo* Drawing::last_writer(std::string_view output) const {
    const auto last = std::find_if(user_passes_.rbegin(), user_passes_.rend(), [&](const PassInfo& pass) {
        return std::ranges::count(pass.writes, output) + std::ranges::count(pass.writes, without_mip(output)) > 0;
    });
    return last == user_passes_.rend() ? nullptr : &*last;
}

std::vector<std::pair<std::string, std::string>> Drawing::unchecked_writes(bool with_picture) const {
    const Scene& scene = *input_.scene;
    const std::vector<PassInfo> passes = shot_.passes();
    std::set<std::string> checked;
    for (const std::string& output : shot_.outputs()) checked.insert({output, std::string(without_mip(output))});
    if (with_picture) checked.insert(passes.back().reads.begin(), passes.back().reads.end()); // the readback's
    const std::set<std::string> needed = needed_resources(scene, passes, std::move(checked));
    std::vector<std::pair<std::string, std::string>> writes;
    for (const PassInfo& pass : user_passes_)
        for (const std::string& name : pass.writes) {
            const std::optional<ShaderResource> resource = find_resource(scene, name);
            const auto* target = resource ? std::get_if<Id<Target>>(&*resource) : nullptr;
            // A depth buffer, and a counter that has no id, do their work within the pass.
            if (resource && !needed.contains(name) &&
                !(target && format_info(scene.targets[*target].format).is_depth()))
                writes.emplace_back(pass.name, name);
        }
    return writes;
}

Frame Drawing::submit(const FrameRequest& request) {
    throw_if_interrupted();
    return shot_.submit(request);
}

/// Whether users' passes left the picture or a target as it started. A shader may well write the colour that was there,
/// so where that is all there is, it draws again from another colour.
bool Drawing::is_untouched(Frame& frame, int index, const std::string& output) {
    if (!last_writer(output.empty() ? picture_resource : output)) return false;
    if (output.empty() && frame.pixels().row(0)[0] != input_.settings.background) return false;
    const auto uniform_in = [&](Frame& drawn) {
        return uniform_pixel(output.empty() ? drawn.picture() : drawn.output(output));
    };
    const std::optional<std::string> found = uniform_in(frame);
    if (!found) return false;

    Input other = input_;
    if (output.empty()) {
        other.settings.background = {static_cast<uint8_t>(input_.settings.background.r ^ 0x80), 0x40, 0xC0, 255};
    } else {
        const auto id = std::get<Id<Target>>(find_resource(*input_.scene, output).value());
        const Target& usual = input_.scene->targets[id];
        const bool is_depth = format_info(usual.format).is_depth();
        if (!usual.clear && !is_depth && found->find_first_not_of('\0') != std::string::npos) return false;
        const auto scene = std::make_shared<Scene>(*input_.scene);
        const float start = usual.clear ? usual.clear->x : 0;
        scene->targets[id].clear = glm::vec4(is_depth ? 0.375F : start == 1 ? 0.0F : 1.0F);
        other.scene = scene;
    }
    const DiagnosticLog repeated({}, DiagnosticLog::Mode::silent);
    Frame again = variant(std::move(other)).submit({.index = index});
    const std::optional<std::string> then = uniform_in(again);
    return then && then != found;
}

/// Some views of a turntable may well be empty; only what never shows is refused. It looks at the other frames itself,
/// since they may belong to another shard.
void Drawing::check_blank(Frame& frame, int index, const std::string& output) {
    const auto is_blank = [&](Frame& drawn, int at) {
        return (output.empty() && drawn.is_blank()) || is_untouched(drawn, at, output);
    };
    if (!shows_.contains(output)) {
        bool shows = !is_blank(frame, index);
        for (int at = 0; !shows && at < input_.settings.frame_count(); ++at) {
            if (at == index) continue;
            Frame other = submit({.index = at});
            shows = !is_blank(other, at);
        }
        shows_[output] = shows;
    }
    if (shows_[output]) return;
    const PassInfo* writer = last_writer(output.empty() ? picture_resource : output);
    if (!writer || (output.empty() && frame.is_blank())) return shot_.refuse_blank();
    warn(DiagnosticKind::blank, to_utf8(input_.scene->file),
         format_text("{} is blank: the pass '{}' discards or misses every pixel (--allow-blank accepts that)",
                     output.empty() ? "the picture" : format_text("'{}'", output), writer->name));
}

void Drawing::check_assertions(int index) {
    try {
        if (!debug_) debug_ = std::make_unique<ShaderDebug>(input_);
        debug_->check(*this, index);
    } catch (const InputError& error) {
        warn(DiagnosticKind::unchecked, to_utf8(input_.scene->file),
             format_text("ASSERT and PRINT cannot run: {}", error.what()));
    }
}

Frame Drawing::draw(int index, const FrameUse& use) {
    const DiagnosticLog log(input_.settings.policy());
    Frame frame = submit({.index = index});
    if (may_assert_ && use.runs_assertions) check_assertions(index);
    if (use.has_picture && !use.may_be_blank) check_blank(frame, index, "");
    for (const std::string& output : use.may_be_blank ? std::vector<std::string>() : shot_.outputs())
        if (const auto resource = find_resource(*input_.scene, output);
            resource && std::holds_alternative<Id<Target>>(*resource) &&
            (!use.stated || use.stated(output, frame.output(output)).empty()))
            check_blank(frame, index, output);
    if (!non_finite_) non_finite_ = std::make_unique<NonFiniteCheck>();
    non_finite_pixels_ = non_finite_->check(*this, frame, index, use);
    return frame;
}

} // namespace frameproof
