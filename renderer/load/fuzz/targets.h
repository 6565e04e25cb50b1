#pragma once

#include "renderer/core/files.h"
#include "renderer/scene/scene.h"

namespace frameproof {

/// The models come first.
enum class FuzzTarget {
    gltf,
    mesh,
    three_mf,
    fbx,
    collada,
    scene,
    png,
    radiance,
    capture,
    numbers,
    dds,
    bytecode,
    hlsl
};

/// A folder to which fuzzed input is confined. It holds a few sound files for that input to name.
class FuzzFolder {
public:
    explicit FuzzFolder(const Path& path);

    /// Loads the bytes as the format that they look like, and checks the result. Returns the loader's refusal, if any.
    /// An exception is a fault of ours.
    std::optional<std::string> feed(FuzzTarget target, std::string_view bytes) const;

private:
    Path write(std::string_view name, std::string_view bytes) const;

    Path path_;
    FileReader files_;
};

/// Throws std::logic_error when a scene breaks a promise that the renderer relies on.
void check_invariants(const Scene& scene);

} // namespace frameproof
