#pragma once

#include "renderer/passes/environment_textures.h"
#include "renderer/passes/geometry.h"
#include "renderer/passes/image_textures.h"
#include "renderer/passes/lights.h"
#include "renderer/passes/user_storage.h"

namespace frameproof {

/// One input on the GPU: all that its passes are assembled from.
struct SceneResources {
    SceneResources(Workshop& shared, const DrawList& list, const Settings& chosen);

    gpu::Texture& texture(Id<Texture> id, bool is_color);
    /// The tables of a built-in program. Names that `own` lacks are the environment's.
    gpu::ResourceTables builtin_tables(const gpu::Program& program, const std::map<std::string, gpu::View>& own,
                                       const std::map<std::string, Sampler>& samplers = {});
    /// Call it once, when every pass has asked for what it uses.
    void finish_uploads();

    Workshop& workshop;
    const DrawList& draws;
    const Scene& scene;
    const Settings& settings;

    gpu::Descriptors descriptors;
    gpu::UploadBatch uploads;
    FrameTargets targets;
    Lights lights;
    Geometry geometry;
    ImageTextures images;
    EnvironmentTextures environment;
    UserStorage storage;
};

/// What the passes of one frame record with.
struct FrameContext {
    /// The same frame, with another list made ready for its draws.
    [[nodiscard]] FrameContext on(gpu::CommandList& other) const;
    /// Points the passes at another viewpoint, such as a light's.
    void look_from(const Viewpoint& from);
    /// Sets a built-in program's constant buffers.
    void set_constants(const gpu::Program& program, D3D12_GPU_VIRTUAL_ADDRESS material_constants = 0) const;

    gpu::CommandList& list;
    const SceneResources& resources;
    int index = 0;
    double time = 0;
    Lights::Placed lights;
    D3D12_GPU_VIRTUAL_ADDRESS light_constants = 0;

    Viewpoint viewpoint;
    D3D12_GPU_VIRTUAL_ADDRESS view_constants = 0;
};

} // namespace frameproof
