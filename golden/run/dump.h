#pragma once

#include "renderer/jobs/job_pool.h"

namespace frameproof {

/// A file of a dump: a mip level or a buffer, as a pass left it.
struct DumpedWrite {
    void serialize(auto& archive) { archive(pass, resource, mip, format, samples, file); }

    std::string pass;
    std::string resource;
    int mip = 0;
    std::string format; // empty for a buffer
    int samples = 1;    // of which the file has the first
    std::string file;
};

/// Draws the last frame of an input, and gives the files that it has read and then each write.
struct DumpJob {
    static constexpr std::string_view name = "dump";
    using Reply = std::variant<std::vector<Path>, std::pair<DumpedWrite, std::string>>;

    void serialize(auto& archive) { archive(file, options); }
    void run(Session& session, const Replies<DumpJob>& reply) const;

    Path file;
    Options options;
};

inline constexpr std::string_view dump_page_file = "index.html";

/// Writes a file for each write, the page that `make_page` makes of them, and dump.json, which lists all of those. It
/// replaces an earlier dump's files unless they have been edited, and throws OutputError rather than replace any other.
/// Returns the number of writes.
size_t write_dump(const DumpJob& job, const Path& folder,
                  const std::function<std::string(const std::vector<DumpedWrite>&)>& make_page);

} // namespace frameproof
