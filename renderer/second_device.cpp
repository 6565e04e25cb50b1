#include "renderer/second_device.h"

#include "renderer/core/parallel.h"
#include "renderer/core/timings.h"
#include "renderer/core/warning_log.h"
#include "renderer/shot_state.h"

namespace frameproof {
namespace {

/// Whether all its shaders are built-in ones that rasterise, and so are quick, and safe in any order.
bool only_draws_materials(const Input& input) {
    return input.scene->passes.empty() && !has_user_materials(*input.scene) && !input.settings.traces_paths() &&
           !input.settings.ground && !input.settings.occlusion;
}

void draw_backwards(Input input, bool merges_variants) {
    const TimedPhase phase("second device");
    WarningLog said_already{.is_muted = true};
    const WarningLog::Scope scope(&said_already);
    Size& size = input.settings.size;
    const int divisor = std::max(1, std::min(size.width, size.height) / 32);
    size = {size.width / divisor, size.height / divisor};
    const auto context = std::make_shared<RenderContext>(input.settings.device);
    context->merges_variants = merges_variants;
    context->draws_backwards = true;
    Shot(std::make_shared<Shot::State>(context, input)).submit({.readback = false}).wait();
}

} // namespace

std::future<void> compile_on_second_device(const RenderContext& context, const Input& input) {
    constexpr size_t fewest_shaders = 3;
    constexpr uint64_t most_bytes = 256 << 20; // the second device has its own copy of everything
    const bool helps = context.device.adapter().driver.starts_with("llvmpipe") && core_count() > 1 &&
                       os::cache_folder() && context.shaders.compiled_pixel_shaders() >= fewest_shaders &&
                       context.device.memory_bytes <= most_bytes && only_draws_materials(input);
    if (!helps) return {};
    Input copy = input;
    copy.settings.device = {.adapter = "warp", .timeout = input.settings.device.timeout};
    // A failure stays in the future: the first device then compiles everything, and reports what is wrong.
    return std::async(std::launch::async, draw_backwards, std::move(copy), context.merges_variants);
}

} // namespace frameproof
