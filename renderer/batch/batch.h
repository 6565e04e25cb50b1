#pragma once

#include "renderer/batch/render_job.h"
#include "renderer/batch/results.h"

namespace frameproof {

class Watch;

/// What `render` is asked to do.
struct RenderBatch {
    InputFiles inputs;
    RenderJob job; // for each of them
    bool keep_going = false;
    bool incremental = false;
    int jobs = 0;
    std::optional<uint64_t> memory_limit;
    std::optional<Path> sheet;
    Watch* watch = nullptr;                            // skips the inputs that no saved file affects
    std::function<void(std::string_view)> on_progress; // on any thread
};

/// Without `keep_going` it writes every file of the batch or none, and throws the error of the first input that fails.
/// With it, each input is all or nothing, and each error is passed to relay().
RenderResults render_batch(const RenderBatch& batch);
/// With RenderBatch::watch, call this first. False if the run would only repeat the last.
bool begin_watched_run(const RenderBatch& batch);

} // namespace frameproof
