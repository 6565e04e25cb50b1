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

} // namespace frameproof
