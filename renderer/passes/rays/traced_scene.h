#pragma once

#include "renderer/passes/frame/pass.h"
#include "renderer/shaders/constants.h"

namespace frameproof {

/// The materials that rays can hit, and their images, as material_table.hlsli reads them.
class MaterialTable {
public:
    /// Without `shading`, only the maps that decide what light gets past a surface are kept. Throws InputError for a
    /// map that is not an image, and for too many texels.
    MaterialTable(const DrawList& draws, bool shading);

    /// By the index of the material.
    [[nodiscard]] std::vector<hlsl::MaterialConstants> constants(const Pose& pose, double time) const;
    [[nodiscard]] uint32_t flags(uint32_t material) const { return flags_[material]; }
    [[nodiscard]] const std::vector<glm::uvec4>& maps() const { return maps_; }

    /// Where each image begins among the texels.
    [[nodiscard]] const std::map<Id<Image>, uint32_t>& images() const { return images_; }
    [[nodiscard]] uint64_t texel_count() const { return texel_count_; }
    [[nodiscard]] const Macros& macros() const { return macros_; }

private:
    void add_map(Id<Material> material, Map map, const TextureUse& use);

    const Scene& scene_;
    std::vector<uint32_t> flags_;
    std::vector<glm::uvec4> maps_;
    std::map<Id<Image>, uint32_t> images_;
    uint64_t texel_count_ = 0;
    Macros macros_;
};

/// The posed scene in the buffers that traced_scene.hlsli reads. As a pass, it builds the BVH again when the scene
/// has moved.
class TracedScene final : public Pass {
public:
    /// Without `shading`, rays can only ask what is in their way.
    TracedScene(SceneResources& shared, bool shading);

    [[nodiscard]] bool runs_in(const FrameContext& frame) const override {
        return changes_ && resources.settings.time_of(frame.index) != time_;
    }
    void record(const FrameContext& frame) override;

    /// What the scene's materials, meshes and lights need between them.
    [[nodiscard]] const Macros& macros() const { return macros_; }
    /// By their names in the shaders.
    [[nodiscard]] const std::map<std::string, gpu::View>& views() const { return views_; }
    /// Those that describe the scene and the frame's camera.
    [[nodiscard]] hlsl::TraceConstants constants(const FrameContext& frame) const;

private:
    /// Takes the name of a buffer, its contents, and the most bytes that they can have at any time.
    using Writer = std::function<void(const std::string&, std::span<const std::byte>, uint64_t)>;
    void write_geometry(const Writer& write);
    gpu::Buffer& create(const std::string& view_name, uint64_t bytes);

    MaterialTable materials_;
    bool changes_;
    std::optional<double> time_ = resources.draws.time(); // of what the buffers hold
    Macros macros_;
    std::map<std::string, gpu::View> views_;
    hlsl::TraceConstants constants_{};
};

} // namespace frameproof
