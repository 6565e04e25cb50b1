#pragma once

#include "renderer/renderer.h"

#include <map>

namespace frameproof {

/// The renderers of a run: one, unless its cases name different adapters.
class Devices {
public:
    /// Makes the renderer on first use. One that cannot be made is not tried again: each use throws the DeviceError.
    Renderer& get(const DeviceSettings& settings);
    /// Drops a renderer that has thrown a DeviceError, so that the next case gets a new one.
    void discard(const DeviceSettings& settings, std::string_view failed_case);

private:
    struct Slot {
        std::optional<Renderer> renderer;
        std::string failure;
        std::string lost_in;
    };

    std::map<std::pair<std::string, bool>, Slot> slots_; // by adapter and debug layer
};

} // namespace frameproof
