#pragma once

#include "renderer/load/models/plain_model.h"

#include <tuple>

namespace frameproof {

/// A material as MTL, FBX and COLLADA state it.
struct ClassicMaterial {
    Material material;
    std::optional<TextureUse> roughness_map;
    std::optional<TextureUse> metallic_map;
};

/// A Phong exponent n matches a microfacet width of sqrt(2 / (n + 2)).
float roughness_of_phong(float exponent);
/// A map's placement in a format whose V runs up the image.
TextureTransform flipped_transform(glm::vec2 scale, glm::vec2 offset);

/// Turns their maps into glTF's. These formats do not say what kind a map is, so its pixels decide.
class ClassicMaterials {
public:
    explicit ClassicMaterials(PlainModel& model) : model_(model) {}

    /// Adds it to the scene. `file` defines it, and is for messages.
    Id<Material> add(ClassicMaterial classic, const Path& file);
    /// Decodes the images, and settles what depends on their pixels.
    void finish();

private:
    struct Added {
        Id<Material> id;
        std::optional<TextureUse> roughness_map;
        std::optional<TextureUse> metallic_map;
        Path file;
    };

    /// An opacity map is its alpha channel, or else its grey. One that is nearly all clear or solid cuts out;
    /// any other blends.
    void settle_opacity(Material& material, const Path& file);
    /// A bump map is heights when it is grey, and otherwise normals.
    void settle_bump(Material& material, const Path& file);
    void pack(Material& material, const std::optional<TextureUse>& roughness, const std::optional<TextureUse>& metallic,
              const Path& file);

    struct Survey {
        bool grey = true;
        bool has_alpha = false;
        bool cuts_out = false;
    };
    using Recipe = std::tuple<Map, Id<Image>, Id<Image>>;

    Id<Image>& image_of(const TextureUse& use);
    /// Without `for_opacity`, it finds only whether the image is grey.
    static Survey take_survey(const ImageSource& image, bool for_opacity, DecodeBuffers& buffers);
    void survey_on_all_cores();
    const Survey& survey(Id<Image> id);
    /// An image of the size of the recipe's first, made once for each recipe. `paint` makes a pixel from one channel of
    /// each of the recipe's images.
    template <class Paint>
    Id<Image> derive(const Recipe& recipe, std::array<uint8_t Rgba8::*, 2> channels, const Path& file, Paint paint);

    PlainModel& model_;
    std::vector<Added> added_;
    std::map<Id<Image>, Survey> surveys_;
    std::map<Recipe, Id<Image>> derived_;
};

} // namespace frameproof
