#include "bench/run/file_watch.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"

namespace frameproof::bench {

FileWatch::Stamp FileWatch::stamp_of(const Path& file) {
    std::error_code absent; // then both calls return a fixed value
    return {file_size(file, absent), last_write_time(file, absent)};
}

void FileWatch::add(const Path& file) {
    stamps_.try_emplace(file, stamp_of(file));
}

void FileWatch::refuse_changes() const {
    for (const auto& [file, stamp] : stamps_)
        if (stamp_of(file) != stamp)
            throw InputError(format_text("{}: it was changed during the benchmark; run it again", to_utf8(file)));
}

} // namespace frameproof::bench
