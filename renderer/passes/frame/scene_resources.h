#pragma once

#include "renderer/gpu/descriptors.h"
#include "renderer/image/pixels.h"
#include "renderer/passes/frame/frame_targets.h"
#include "renderer/passes/frame/geometry.h"
#include "renderer/passes/frame/lights.h"
#include "renderer/passes/frame/textures.h"

namespace frameproof {

/// A target or buffer that each frame reads back.
struct NamedOutput {
    std::string name;
    gpu::View view;
};

/// Where the camera and the objects were one frame ago. The first frame is its own previous one.
struct PreviousFrame {
    Viewpoint viewpoint;
    std::vector<Instance> instances;
};

/// One input on the GPU: all that its passes are assembled from.
struct SceneResources {
    /// `earlier` is null, or holds the same scene.
    SceneResources(RenderContext& shared, const DrawList& list, const Settings& chosen, const SceneResources* earlier);

    /// Of any resource but a buffer. With `is_color`, an sRGB image is decoded when it is read. For `as_map`, see
    /// ImageTextures::get.
    gpu::Texture& texture(const ShaderResource& resource, bool is_color = true, bool as_map = false);
    /// Gives the bytes of a readback their type.
    [[nodiscard]] Pixels contents_of(const gpu::View& view, std::string bytes) const;
    /// Throws InputError when it does not compile, or the device cannot run it.
    SharedShader compile(const ShaderCode& code, ShaderStage stage);
    /// Whether the picture shows light, and not a channel of data.
    [[nodiscard]] bool shades() const { return settings.channel == OutputChannel::color; }
    /// Whether the sky or the ground has filled the scene's targets before the scene is drawn.
    [[nodiscard]] bool draws_background() const { return shades() && (settings.skybox || settings.ground); }
    /// Call it once, when every pass has asked for what it uses.
    void finish_uploads();

    RenderContext& context;
    const DrawList& draws;
    const Scene& scene;
    const Settings& settings;

    gpu::Descriptors descriptors;
    gpu::UploadBatch uploads;
    FrameStorage storage;
    FrameTargets targets;
    Lights lights;
    Geometry geometry;
    ImageTextures images;
    EnvironmentTextures environment;
    std::vector<NamedOutput> outputs;
    std::map<const gpu::Buffer*, std::vector<Pixels::Channel>>
        buffer_fields;                         // as a shader that writes it declares them
    std::set<std::string> compilers;           // of the user's shaders
    std::set<std::string> constant_names;      // that those declare
    std::set<std::string> defaulted_constants; // that are read, and keep their initialisers
    std::optional<PreviousFrame> previous;     // kept once a pass has asked for it
    bool draws_outside_bounds;                 // as the sky, the ground and custom materials may
};

} // namespace frameproof
