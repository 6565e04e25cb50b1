#include "renderer/load/models/classic_materials.h"

#include <algorithm>
#include <cmath>

namespace frameproof {
namespace {

/// From black to white, the surface rises by a hundredth of the image's width.
Rgba8 normal_of_heights(const Image& heights, int x, int y) {
    const auto [width, height] = heights.size;
    const auto level = [&](int across, int down) {
        return heights
            .at((x + across + heights.size.width) % heights.size.width,
                (y + down + heights.size.height) % heights.size.height)
            .r;
    };
    const glm::vec2 slope =
        glm::vec2((level(-1, 0) - level(1, 0)) * width, (level(0, 1) - level(0, -1)) * height) / (2 * 255 * 100.0F);
    const glm::vec<3, uint8_t> levels(glm::normalize(glm::vec3(slope, 1)) * 127.5F + 128.0F);
    return {levels.x, levels.y, levels.z, 255};
}

} // namespace

float roughness_of_phong(float exponent) {
    return std::pow(2 / (std::max(exponent, 0.0F) + 2), 0.25F);
}

TextureTransform flipped_transform(glm::vec2 scale, glm::vec2 offset) {
    return {.offset = {offset.x, 1 - scale.y - offset.y}, .scale = scale};
}

Id<Material> ClassicMaterials::add(ClassicMaterial classic, const Path& file) {
    for (const auto& [map, use] : classic.material.maps)
        if (map == Map::opacity || map == Map::normal) model_.images.need_pixels(use);
    for (const auto& use : {classic.roughness_map, classic.metallic_map})
        if (use) model_.images.need_pixels(*use);
    added_.push_back(
        {model_.scene.materials.add(std::move(classic.material)), classic.roughness_map, classic.metallic_map, file});
    return added_.back().id;
}

void ClassicMaterials::finish() {
    model_.images.decode();
    for (Added& added : added_) {
        for (auto* use : {&added.roughness_map, &added.metallic_map})
            if (*use && model_.images.is_left_out(**use)) use->reset();
        Material& material = model_.scene.materials[added.id];
        settle_opacity(material, added.file);
        settle_bump(material, added.file);
        pack(material, added.roughness_map, added.metallic_map, added.file);
    }
}

Id<Image>& ClassicMaterials::image_of(const TextureUse& use) {
    return model_.scene.textures[use.texture].image;
}

const ClassicMaterials::Survey& ClassicMaterials::survey(Id<Image> id) {
    const auto [entry, is_new] = surveys_.try_emplace(id);
    Survey& found = entry->second;
    if (!is_new) return found;
    constexpr int noise = 16; // of lossy compression
    const std::vector<Rgba8>& pixels = model_.scene.images[id].pixels;
    found.has_alpha = std::ranges::any_of(pixels, [](Rgba8 pixel) { return pixel.a < 255; });
    found.grey = std::ranges::all_of(pixels, [](Rgba8 pixel) { return std::abs(pixel.r - pixel.b) <= noise; });
    const auto partial = std::ranges::count_if(pixels, [&](Rgba8 pixel) {
        const int opacity = found.has_alpha ? pixel.a : pixel.r;
        return opacity > noise && opacity < 255 - noise;
    });
    found.cuts_out = static_cast<size_t>(partial) * 10 < pixels.size();
    return found;
}

Id<Image> ClassicMaterials::derive(const Recipe& recipe, Size size, const Path& file,
                                   const std::function<Rgba8(int, int)>& pixel) {
    Id<Image>& id = derived_[recipe];
    if (id) return id;
    model_.budget.texture_pixels.spend(size.area(), to_utf8(file));
    Image image(size);
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x) image.at(x, y) = pixel(x, y);
    return id = model_.scene.images.add(std::move(image));
}

void ClassicMaterials::settle_opacity(Material& material, const Path& file) {
    bool blends = material.base_color.a < 1;
    if (const auto opacity = material.maps.find(Map::opacity); opacity != material.maps.end()) {
        Id<Image>& id = image_of(opacity->second);
        const Survey found = survey(id);
        blends = blends || !found.cuts_out;
        if (!blends) material.alpha_cutoff = 0.5F;
        const Image& image = model_.scene.images[id];
        const auto color = material.maps.find(Map::base_color);
        if (color != material.maps.end() && image_of(color->second) == id) {
            // The colour map brings its own alpha.
            if (!found.has_alpha) blends = material.base_color.a < 1;
            material.maps.erase(opacity);
        } else if (found.has_alpha) {
            id = derive({Map::opacity, id, {}}, image.size, file, [&](int x, int y) {
                return Rgba8{image.at(x, y).a, 0, 0, 255};
            });
        }
    }
    if (!blends) return;
    material.state.blend.emplace();
    material.state.depth_write = false;
}

void ClassicMaterials::settle_bump(Material& material, const Path& file) {
    const auto bump = material.maps.find(Map::normal);
    if (bump == material.maps.end()) return;
    Id<Image>& id = image_of(bump->second);
    if (!survey(id).grey) return;
    const Image& heights = model_.scene.images[id];
    id = derive({Map::normal, id, {}}, heights.size, file,
                [&](int x, int y) { return normal_of_heights(heights, x, y); });
}

void ClassicMaterials::pack(Material& material, const std::optional<TextureUse>& roughness,
                            const std::optional<TextureUse>& metallic, const Path& file) {
    if (!roughness && !metallic) return;
    if (roughness) material.roughness = 1;
    if (metallic) material.metallic = 1;
    const TextureUse use = roughness ? *roughness : *metallic;
    const Id<Image> green = roughness ? image_of(*roughness) : Id<Image>();
    const Id<Image> blue = metallic ? image_of(*metallic) : Id<Image>();
    const Size size = model_.scene.images[image_of(use)].size;
    const auto level = [&](Id<Image> id, int x, int y, uint8_t Rgba8::*channel) -> uint8_t {
        if (!id) return 255;
        const Image& image = model_.scene.images[id];
        return image.at(x * image.size.width / size.width, y * image.size.height / size.height).*channel;
    };
    // Green and blue suit both a grey image and one that is already packed as glTF's are.
    image_of(use) = derive({Map::metallic_roughness, green, blue}, size, file, [&](int x, int y) {
        return Rgba8{255, level(green, x, y, &Rgba8::g), level(blue, x, y, &Rgba8::b), 255};
    });
    material.maps[Map::metallic_roughness] = use;
}

} // namespace frameproof
