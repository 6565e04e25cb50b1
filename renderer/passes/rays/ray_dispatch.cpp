#include "renderer/passes/rays/ray_dispatch.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/progress.h"
#include "renderer/core/timer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace frameproof {
namespace {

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

} // namespace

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
    tables_ = pass.builtin_tables(*program_, views, {{"panorama_sampler", {.wrap_v = Wrap::clamp}}});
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
    // A tenth of what Windows allows, which leaves room for a part of the picture that is much dearer.
    const double aim = std::min(0.2, pass_.resources.settings.device.timeout / 10);
    budget_ = std::clamp(static_cast<double>(work) * aim / std::max(timer.total(), 1e-6), 1.0, 8 * budget_);

    TraceStatus status;
    std::memcpy(&status, status_copy_.map(frame.list.last_submission()), sizeof status);
    rays_ += status.rays;
    return status.was_cut_short == 0;
}

} // namespace frameproof
