#pragma once

#include "renderer/core/files.h"

#include <functional>

namespace frameproof {

/// Keeps the results of slow, pure computations between runs. It is only ever an optimisation: a damaged entry is
/// rebuilt, a folder that cannot be written is passed over, and any number of processes may share one.
class DiskCache {
public:
    explicit DiskCache(std::optional<Path> folder) : folder_(std::move(folder)) {}

    /// The stored bytes, or those of `build`. `inputs` is everything that the result depends on.
    std::string get(std::string_view kind, std::string_view inputs, const std::function<std::string()>& build) const;

private:
    std::optional<Path> folder_;
};

} // namespace frameproof
