#pragma once

#include "cli/output_names.h"
#include "renderer/scene/options.h"

namespace frameproof::cli {

struct RenderJob {
    std::vector<std::string> inputs;
    std::vector<Destination> destinations;
    Options options;
    bool strict = false;
};

/// Writes every picture of the job, or none. The next input loads while this one renders, and frames are encoded on
/// all cores, straight from their readback heaps, while later ones are drawn.
void run_render_job(const RenderJob& job);

} // namespace frameproof::cli
