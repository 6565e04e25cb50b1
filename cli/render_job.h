#pragma once

#include "cli/render_frames.h"
#include "cli/render_results.h"

namespace frameproof::cli {

struct RenderJob {
    InputFiles inputs;
    RenderSpec spec;
    bool keep_going = false;
    bool incremental = false;
    int jobs = 0;                              // inputs in flight; 0 chooses by the cores and the pictures' size
    uint64_t memory_limit = uint64_t{4} << 30; // of each worker process
    std::optional<Path> sheet;
};

/// Several inputs are loaded, drawn and encoded at once. Without `keep_going` it writes every file of the job or none,
/// and throws the error of the first input that fails. With it, each input is all or nothing, in a worker process.
RenderResults run_render_job(RenderJob job);

} // namespace frameproof::cli
