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

Pixels Drawing::contents_at_start(const Scene& scene, const std::string& name) const {
    const auto bare = std::make_shared<Scene>();
    bare->conventions = scene.conventions;
    const ShaderResource resource = find_resource(scene, name).value();
    if (const auto* id = std::get_if<Id<Target>>(&resource)) {
        Target target = scene.targets[*id];
        if (target.start) target.start = bare->texture_data.add(scene.texture_data[target.start]);
        bare->targets.add(std::move(target));
    } else {
        bare->buffers.add(scene.buffers[std::get<Id<Buffer>>(resource)]);
    }
    Settings settings{.device = input_.settings.device, .size = {1, 1}, .msaa = 1, .env = "none"};
    settings.outputs = {name};
    return variant({bare, std::move(settings)}).submit({}).output(name);
}

Frame Drawing::submit(const FrameRequest& request) {
    throw_if_interrupted();
    return shot_.submit(request);
}

/// Whether users' passes left the picture or a target as it started. A shader may well write the colour that was there,
/// so where that is all there is, it draws again from another colour.
bool Drawing::is_untouched(Frame& frame, int index, const std::string& output) {
    if (!last_writer(output.empty() ? picture_resource : output)) return false;
    const DiagnosticLog repeated({}, DiagnosticLog::Mode::silent);
    const auto is_as_cleared = [&](Frame& drawn, const Input& input) {
        if (output.empty())
            return drawn.pixels().row(0)[0] == input.settings.background && uniform_pixel(drawn.picture());
        const std::optional<std::string> found = uniform_pixel(drawn.output(output));
        return found && found == uniform_pixel(contents_at_start(*input.scene, std::string(without_mip(output))));
    };
    if (!is_as_cleared(frame, input_)) return false;

    Input other = input_;
    if (output.empty()) {
        other.settings.background = {static_cast<uint8_t>(input_.settings.background.r ^ 0x80), 0x40, 0xC0, 255};
    } else {
        const auto scene = std::make_shared<Scene>(*input_.scene);
        Target& target = scene->targets[std::get<Id<Target>>(find_resource(*scene, output).value())];
        if (target.start) return false;
        const bool starts_at_one = target.clear && target.clear->x == 1;
        target.clear = glm::dvec4(format_info(target.format).is_depth() ? 0.375 : starts_at_one ? 0 : 1);
        other.scene = scene;
    }
    Frame again = variant(other).submit({.index = index});
    return is_as_cleared(again, other);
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
         format_text(
             "{} is blank: the pass '{}' discards or misses every pixel{} (--allow-blank accepts that)",
             output.empty() ? "the picture" : format_text("'{}'", output), writer->name,
             std::ranges::any_of(input_.scene->passes, [](const UserPass& pass) { return pass.geometry.has_value(); })
                 ? ", or 'cull' drops its triangles"
                 : ""));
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
