#pragma once

#include "renderer/image/pixels.h"

#include <string>
#include <vector>

namespace frameproof {

/// How far what a pass writes may depend on the order in which its threads run.
enum class WriteOrder : uint8_t {
    fixed,     // it only draws
    unordered, // it writes through UAVs, so its threads may race
    atomics    // they also take values from atomic operations or counters
};

/// A mip level or a buffer, as one pass leaves it.
struct WriteInfo {
    /// A write that this one may be computed from.
    struct Source {
        auto operator<=>(const Source&) const = default;

        size_t write = 0;            // its index
        bool previous_frame = false; // through a resource that persists
        /// The pass reads that very level. Otherwise it may ignore it: it is one of a chain, or is written over.
        bool is_read = true;
    };

    std::string pass;
    std::string resource;
    int mip = 0;
    std::vector<Source> sources;

    std::string format; // empty for a buffer
    int samples = 1;
    WriteOrder order = WriteOrder::fixed;
    bool is_builtin = false; // its pass
    bool can_fill = false;
    std::vector<std::string> outputs; // the Settings::outputs that end as this write; "" is the picture
};

/// A write, while its frame is stopped there.
class Write {
public:
    /// The layers of a target lie one below another.
    virtual Pixels read(int sample = 0) = 0;
    enum class Fill : uint8_t { noise, large, zero };
    /// Replaces every value. Only for a write that WriteInfo::can_fill.
    virtual void fill(Fill with) = 0;

    int frame = 0;
    size_t index = 0; // in Shot::writes()

protected:
    ~Write() = default;
};

} // namespace frameproof
