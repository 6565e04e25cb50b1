#pragma once

#include "renderer/gpu/descriptors.h"
#include "renderer/image/pixels.h"

namespace frameproof {

struct SceneResources;

/// A target or buffer that each frame reads back.
struct NamedOutput {
    /// Gives the bytes of its readback their type.
    [[nodiscard]] Pixels with_contents(std::string bytes) const;

    std::string name;
    gpu::View view;
    std::vector<Pixels::Channel> fields; // of a buffer
};

/// Those that the settings name. Throws InputError for a name that is not there.
std::vector<NamedOutput> find_outputs(SceneResources& resources);

} // namespace frameproof
