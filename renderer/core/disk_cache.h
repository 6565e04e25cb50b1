#pragma once

#include "renderer/core/files.h"

#include <functional>

namespace frameproof {

/// Keeps the results of slow, pure computations between runs. It is only ever an optimisation: a damaged entry is
/// rebuilt, a folder that cannot be written is passed over, and any number of processes may share one.
class DiskCache {
public:
    /// Beyond about `capacity` bytes, the entries that were used longest ago are removed.
    explicit DiskCache(std::optional<Path> folder, uint64_t capacity = 256 << 20)
        : folder_(std::move(folder)), capacity_(capacity) {}

    /// The stored bytes, or those of `build`. `inputs` is everything that the result depends on, unless the result
    /// itself lists more, which `is_current` then checks.
    std::string get(std::string_view kind, std::string_view inputs, const std::function<std::string()>& build,
                    const std::function<bool(const std::string&)>& is_current = {}) const;

private:
    std::optional<Path> folder_;
    uint64_t capacity_;
};

} // namespace frameproof
