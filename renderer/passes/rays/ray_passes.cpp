#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/log.h"
#include "renderer/core/progress.h"
#include "renderer/core/timer.h"
#include "renderer/passes/frame/fullscreen.h"
#include "renderer/passes/frame/pass.h"
#include "renderer/passes/rays/traced_scene.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace frameproof {
namespace {

/// Runs a compute shader of tiles.hlsli over all the samples of a picture, in submissions of a fraction of a second.
/// A pixel's samples are added in order, so the sums do not depend on where the work is cut.
class RayDispatch {
public:
    /// The scene's macros are added to the shader's.
    RayDispatch(Pass& pass, const TracedScene& scene, BuiltinShader shader, Size size, int samples);

    /// Waits for the sums. Returns the constants that a shader which reads them needs. Throws DeviceError when the
    /// device cannot trace a single sample to its end.
    D3D12_GPU_VIRTUAL_ADDRESS record(const FrameContext& frame);
    /// For shaders that declare `finished_sums`.
    [[nodiscard]] std::map<std::string, gpu::View> results() const;

private:
    /// Both return false when the device cut a loop short.
    bool trace_all(const FrameContext& frame, hlsl::TraceConstants constants);
    bool submit(const FrameContext& frame, uint64_t work);
    void begin_submission(const FrameContext& frame);

    Pass& pass_;
    const TracedScene& scene_;
    Size size_;
    uint32_t samples_;
    gpu::Buffer& sums_;
    gpu::Buffer& status_;
    gpu::Readback status_copy_;
    std::shared_ptr<const gpu::Program> program_;
    gpu::Pipeline pipeline_;
    gpu::ResourceTables tables_;

    uint32_t samples_per_dispatch_;
    double budget_; // for one submission, in tiles times samples
    uint64_t rays_ = 0;
};

struct TraceStatus {
    uint32_t rays = 0;
    uint32_t was_cut_short = 0;
};

bool is_software(const Pass& pass) {
    return pass.resources.context.device.adapter().kind == AdapterInfo::Kind::software;
}

uint32_t tiles_along(int side) {
    return static_cast<uint32_t>(side + TILE_SIDE - 1) / TILE_SIDE;
}

/// No count of tiles is large enough to be a multiple of all three primes.
uint32_t stride_for(uint32_t tile_count) {
    return tile_count % 1021 != 0 ? 1021 : tile_count % 1019 != 0 ? 1019 : 1013;
}

RayDispatch::RayDispatch(Pass& pass, const TracedScene& scene, BuiltinShader shader, Size size, int samples)
    : pass_(pass), scene_(scene), size_(size), samples_(static_cast<uint32_t>(samples)),
      sums_(pass.resources.storage.create_buffer(pass.name + "_sums", size.area() * sizeof(glm::vec4))),
      status_(pass.resources.storage.create_buffer(pass.name + "_status", sizeof(TraceStatus))),
      status_copy_(pass.resources.context.device, status_), samples_per_dispatch_(is_software(pass) ? 16 : 32),
      budget_(is_software(pass) ? 1024 : 8192) {
    RenderContext& context = pass.resources.context;
    shader.macros.insert(scene.macros().begin(), scene.macros().end());
    program_ = context.pipelines.program({context.shaders.builtin(shader)}, pass.name);
    pipeline_ = context.pipelines.compute(program_, pass.name);
    std::map<std::string, gpu::View> views = scene.views();
    views["sums"] = gpu::BufferView{&sums_, sizeof(glm::vec4), true, DXGI_FORMAT_UNKNOWN, true};
    views["status"] = gpu::BufferView{&status_, sizeof(uint32_t), true, DXGI_FORMAT_UNKNOWN, true};
    tables_ = pass.builtin_tables(*program_, views);
}

std::map<std::string, gpu::View> RayDispatch::results() const {
    return {{"finished_sums", gpu::BufferView{&sums_, sizeof(glm::vec4), true}}};
}

D3D12_GPU_VIRTUAL_ADDRESS RayDispatch::record(const FrameContext& frame) {
    hlsl::TraceConstants constants = scene_.constants(frame);
    constants.size = {size_.width, size_.height};
    constants.tiles_across = tiles_along(size_.width);
    constants.tile_count = constants.tiles_across * tiles_along(size_.height);
    constants.tile_stride = stride_for(constants.tile_count);
    constants.sample_count = samples_;
    constants.sample_bits = static_cast<uint32_t>(std::bit_width(samples_ - 1));
    while (!trace_all(frame, constants)) {
        if (samples_per_dispatch_ == 1)
            throw DeviceError(to_utf8(pass_.resources.scene.file),
                              format_text("one path takes more steps than {} allows a shader; use a GPU, fewer "
                                          "--bounces, or fewer triangles that overlap",
                                          pass_.resources.context.device.adapter().name));
        samples_per_dispatch_ = std::max(samples_per_dispatch_ / 4, 1U);
    }
    return frame.list.upload().push(&constants, sizeof constants);
}

bool RayDispatch::trace_all(const FrameContext& frame, hlsl::TraceConstants constants) {
    constexpr double most_groups = D3D12_CS_DISPATCH_MAX_THREAD_GROUPS_PER_DIMENSION;
    const uint64_t all_work = uint64_t{constants.tile_count} * samples_;
    Progress progress(pass_.name);
    uint64_t done = 0;
    rays_ = 0;
    while (done < all_work) {
        begin_submission(frame);
        uint64_t work = 0;
        do {
            constants.end_sample = std::min(constants.first_sample + samples_per_dispatch_, samples_);
            const uint32_t samples = constants.end_sample - constants.first_sample;
            const double affordable = std::clamp((budget_ - static_cast<double>(work)) / samples, 1.0, most_groups);
            const uint32_t tiles =
                std::min(static_cast<uint32_t>(std::ceil(affordable)), constants.tile_count - constants.first_tile);
            tables_.bind(frame.list);
            frame.set_constants(*program_, frame.list.upload().push(&constants, sizeof constants));
            frame.list.dispatch(tiles, 1, 1);
            work += uint64_t{tiles} * samples;
            constants.first_tile = (constants.first_tile + tiles) % constants.tile_count;
            if (constants.first_tile == 0) constants.first_sample = constants.end_sample;
        } while (static_cast<double>(work) < budget_ && done + work < all_work);
        if (!submit(frame, work)) return false;
        done += work;
        progress.report(static_cast<double>(done) / static_cast<double>(all_work), rays_);
    }
    return true;
}

void RayDispatch::begin_submission(const FrameContext& frame) {
    const gpu::UploadArena::Allocation zeros = frame.list.upload().allocate(sizeof(TraceStatus));
    std::memset(zeros.data, 0, sizeof(TraceStatus));
    frame.list.copy(zeros, status_, 0, sizeof(TraceStatus));
    frame.list->SetPipelineState(pipeline_.Get());
    program_->bind(frame.list);
}

bool RayDispatch::submit(const FrameContext& frame, uint64_t work) {
    status_copy_.record(frame.list);
    const Timer timer(os::performance_counter());
    frame.flush();
    // A tenth of what Windows allows, which leaves room for a part of the picture that is much slower.
    const double aim = std::min(0.2, pass_.resources.settings.device.timeout / 10);
    budget_ = std::clamp(static_cast<double>(work) * aim / std::max(timer.total(), 1e-6), 1.0, 8 * budget_);

    TraceStatus status;
    std::memcpy(&status, status_copy_.map(frame.list.last_submission()), sizeof status);
    rays_ += status.rays;
    return status.was_cut_short == 0;
}

constexpr Blend premultiplied_over{.color = {BlendFactor::one, BlendFactor::inv_src_alpha}};

/// Soft shadows need few pixels, so the rasteriser's cost stops growing with the picture.
Size visibility_size(const SceneResources& resources) {
    const Size picture = resources.targets.size();
    if (resources.settings.traces_paths()) return picture;
    constexpr double most_pixels = 512 * 512;
    const double scale = std::min(1.0, std::sqrt(most_pixels / static_cast<double>(picture.area())));
    return {static_cast<int>(std::ceil(picture.width * scale)), static_cast<int>(std::ceil(picture.height * scale))};
}

/// Traces how much of their light the ground or the surfaces in view get, into the texture NAME_visibility.
class VisibilityPass : public Pass {
public:
    VisibilityPass(SceneResources& shared, const TracedScene& scene, std::string label, const Macros& macros)
        : Pass(shared, std::move(label)), size_(visibility_size(resources)),
          rays_(*this, scene, {"visibility.hlsl", "trace_visibility", ShaderStage::compute, macros}, size_,
                resources.settings.traces_paths() ? std::clamp(resources.settings.samples / 4, 16, 256) : 16),
          denoise_(*this, {"ray_filters.hlsl", "denoise", ShaderStage::pixel, macros},
                   resources.storage
                       .create(name + "_visibility",
                               {.size = size_, .format = DXGI_FORMAT_R32G32B32A32_FLOAT, .render_target = true})
                       .view,
                   rays_.results()) {}

    void record(const FrameContext& frame) override { denoise_(frame, rays_.record(frame)); }

private:
    Size size_;
    RayDispatch rays_;
    FullscreenStep denoise_;
};

/// Darkens the background where the ground is in shadow, before the scene is drawn over it.
class GroundPass final : public VisibilityPass {
public:
    GroundPass(SceneResources& shared, const TracedScene& scene)
        : VisibilityPass(shared, scene, "ground", {{"GROUND", "1"}}) {
        BuiltinShader shader{"ray_filters.hlsl", "ground_shadow"};
        if (resources.settings.is_transparent()) shader.macros["FADES_AT_EDGES"] = "1";
        for (const SceneTarget& target : resources.targets.scene_targets())
            shadows_.push_back({*this, shader, target.color.view, {}, premultiplied_over});
    }

    void record(const FrameContext& frame) override {
        VisibilityPass::record(frame);
        for (const FullscreenStep& shadow : shadows_) {
            if (!resources.settings.skybox) frame.list.clear(shadow.target());
            shadow(frame);
        }
    }

private:
    std::vector<FullscreenStep> shadows_;
};

/// Its macros choose what glass shows where there is nothing behind it.
BuiltinShader path_shader(SceneResources& resources) {
    const Settings& settings = resources.settings;
    BuiltinShader shader{"path.hlsl", "trace_paths", ShaderStage::compute,
                         resources.targets.scene_targets().front().macros};
    if (settings.has_translucent_glass())
        shader.macros["TRANSLUCENT_GLASS"] = "1";
    else if (settings.skybox || settings.is_transparent())
        shader.macros["SEES_ENVIRONMENT"] = "1";
    // The tone map matters only to colours that are given as they are shown.
    const auto is_glass = [](const Material& material) { return material.transmission > 0; };
    if (resources.scene.fog.color.a == 0 && std::ranges::none_of(resources.scene.materials, is_glass))
        shader.macros = {{"SEES_ENVIRONMENT", "1"}};
    return shader;
}

/// Takes the place of the passes that rasterise the scene.
class PathPass final : public Pass {
public:
    PathPass(SceneResources& shared, const TracedScene& scene)
        : Pass(shared, "path"),
          rays_(*this, scene, path_shader(resources), resources.targets.size(), resources.settings.samples) {
        for (const SceneTarget& target : resources.targets.scene_targets()) {
            BuiltinShader shader{"ray_filters.hlsl", "average_paths", ShaderStage::pixel, target.macros};
            if (resources.settings.has_translucent_glass()) shader.macros["TRANSLUCENT_GLASS"] = "1";
            averages_.emplace_back(*this, shader, target.color.view, rays_.results(), premultiplied_over);
        }
    }

    void record(const FrameContext& frame) override {
        const D3D12_GPU_VIRTUAL_ADDRESS constants = rays_.record(frame);
        for (const FullscreenStep& average : averages_) {
            if (!resources.draws_background()) frame.list.clear(average.target());
            average(frame, constants);
        }
    }

private:
    RayDispatch rays_;
    std::vector<FullscreenStep> averages_;
};

void check_path_input(const SceneResources& resources) {
    const Scene& scene = resources.scene;
    const std::string file = to_utf8(scene.file);
    if (const Size size = resources.targets.size(); size.area() > limits::traced_pixels)
        throw InputError(format_text("{}x{} is more than the {} pixels that --renderer path takes", size.width,
                                     size.height, limits::traced_pixels));
    if (resources.targets.has(FrameTexture::depth))
        throw InputError(file, "it reads 'depth', which --renderer path does not fill");
    bool has_strokes = false;
    bool has_raster_state = false;
    for (const Batch& batch : resources.draws.batches()) {
        const Material& material = scene.materials[batch.part.material];
        if (material.shaders)
            throw InputError(file, format_text("--renderer path cannot run the custom material of {}",
                                               to_utf8(material.shaders->pixel.file)));
        const RenderState& state = material.state;
        has_strokes |= state.wireframe || scene.meshes[batch.part.mesh].topology != Topology::triangles;
        has_raster_state |=
            state.stencil || state.blend.value_or(Blend{}) != Blend{} || state.write_mask != 0xF || state.depth_compare;
    }
    if (has_strokes) tolerate(file, "--renderer path cannot draw its points, lines and wireframes", "leaves them out");
    if (has_raster_state)
        tolerate(file, "--renderer path cannot apply its stencil, depth, write mask and blend states", "ignores them");
}

} // namespace

void add_ray_passes(SceneResources& resources, Passes& passes) {
    const Settings& settings = resources.settings;
    const bool paths = resources.settings.traces_paths();
    if (!resources.shades() || !(paths || settings.ground || settings.occlusion)) return;
    if (paths && resources.draws.batches().empty() && !resources.scene.passes.empty())
        throw InputError(to_utf8(resources.scene.file), "it has no geometry for --renderer path");
    if (paths)
        check_path_input(resources);
    else if (has_user_materials(resources.scene))
        tolerate(to_utf8(resources.scene.file), "custom materials can take no part in --ground and --occlusion",
                 "leaves them out of those");

    auto owned = std::make_unique<TracedScene>(resources, paths);
    const TracedScene& scene = *owned;
    passes.push_back(std::move(owned));
    if (settings.ground) passes.push_back(std::make_unique<GroundPass>(resources, scene));
    if (paths)
        passes.push_back(std::make_unique<PathPass>(resources, scene));
    else if (settings.occlusion)
        passes.push_back(std::make_unique<VisibilityPass>(resources, scene, "occlusion", Macros{}));
}

} // namespace frameproof
