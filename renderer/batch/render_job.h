#pragma once

#include "renderer/batch/destinations.h"
#include "renderer/jobs/job_pool.h"

namespace frameproof {

/// Loads one input, and draws and encodes its frames.
struct RenderJob {
    static constexpr std::string_view name = "render";

    /// The first reply. If the input does not load, it has only `files`.
    struct Summary {
        void serialize(auto& archive) { archive(files, frames, size, fps, has_user_shaders, triangles, file_bytes); }

        std::vector<Path> files;
        int frames = 0;
        Size size;
        double fps = 0;
        bool has_user_shaders = false; // which may include more files
        double triangles = 0;          // these two only if the job `measures`
        double file_bytes = 0;
    };
    struct File {
        void serialize(auto& archive) { archive(destination, frame, bytes); }

        size_t destination = 0;
        int frame = 0;
        std::string bytes;
    };
    /// Where its shaders looked for includes, even if they did not compile.
    using Includes = std::vector<Path>;
    using Reply = std::variant<Summary, Includes, File>;

    void serialize(auto& archive) { archive(file, options, destinations, quality, measures); }
    /// Stops at a finding that fails.
    void run(Session& session, const Replies<RenderJob>& reply) const;

    Path file;
    Options options;
    std::vector<Destination> destinations;
    int quality = 90;
    bool measures = false;
};

} // namespace frameproof
