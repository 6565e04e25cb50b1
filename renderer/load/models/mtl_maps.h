#pragma once

#include "renderer/load/models/plain_model.h"

#include <tuple>

namespace frameproof {

/// Turns MTL's maps into glTF's. MTL does not say what kind a map is, so its decoded pixels decide.
/// In each of these, `file` is the MTL file, for messages.
class MtlMaps {
public:
    explicit MtlMaps(PlainModel& model) : model_(model) {}

    /// An opacity map is its alpha channel, or else its grey. One that is nearly all clear or solid cuts out;
    /// any other blends.
    void settle_opacity(Material& material, const Path& file);
    /// A bump map is heights when it is grey, and otherwise normals.
    void settle_bump(Material& material, const Path& file);
    void pack(Material& material, const std::optional<TextureUse>& roughness, const std::optional<TextureUse>& metallic,
              const Path& file);

private:
    struct Survey {
        bool grey = true;
        bool has_alpha = false;
        bool cuts_out = false;
    };
    using Recipe = std::tuple<Map, Id<Image>, Id<Image>>;

    Id<Image>& image_of(const TextureUse& use);
    const Survey& survey(Id<Image> id);
    /// Makes an image pixel by pixel, once for each recipe.
    Id<Image> derive(const Recipe& recipe, Size size, const Path& file, const std::function<Rgba8(int, int)>& pixel);

    PlainModel& model_;
    std::map<Id<Image>, Survey> surveys_;
    std::map<Recipe, Id<Image>> derived_;
};

} // namespace frameproof
