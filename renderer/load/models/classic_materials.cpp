#include "renderer/load/models/classic_materials.h"

#include "renderer/scene/images.h"

#include <algorithm>
#include <cmath>

namespace frameproof {
namespace {

/// One channel of an image. With no image, it is white.
struct ChannelPlane {
    ChannelPlane(const ImageSource* image, uint8_t Rgba8::*channel, DecodeBuffers& buffers) {
        if (!image) return;
        size = image->size;
        levels.resize(size.area());
        auto next = levels.begin();
        image->read(
            [&](std::span<const Rgba8> row) {
                next = std::ranges::transform(row, next, channel).out;
                return true;
            },
            buffers);
    }

    [[nodiscard]] uint8_t at(int x, int y) const { return levels[static_cast<size_t>(y) * size.width + x]; }
    /// Under a pixel of an image of another size.
    [[nodiscard]] uint8_t under(int x, int y, Size other) const {
        if (size == other) return at(x, y);
        return size.area() == 1 ? levels[0] : at(x * size.width / other.width, y * size.height / other.height);
    }

    Size size{1, 1};
    std::vector<uint8_t> levels{255};
};

/// From black to white, the surface rises by a hundredth of the image's width.
Rgba8 normal_of_heights(const ChannelPlane& heights, int x, int y) {
    const auto [width, height] = heights.size;
    const auto wrap = [](int at, int side) { return at < 0 ? side - 1 : at == side ? 0 : at; };
    const auto level = [&](int across, int down) {
        return heights.at(wrap(x + across, heights.size.width), wrap(y + down, heights.size.height));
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
    added_.push_back(
        {model_.scene.materials.add(std::move(classic.material)), classic.roughness_map, classic.metallic_map, file});
    return added_.back().id;
}

void ClassicMaterials::finish() {
    model_.images.decode();
    survey_on_all_cores();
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

ClassicMaterials::Survey ClassicMaterials::take_survey(const ImageSource& image, bool for_opacity,
                                                       DecodeBuffers& buffers) {
    constexpr int noise = 16; // of lossy compression
    const auto is_partial = [](int opacity) { return opacity > noise && opacity < 255 - noise; };
    Survey found;
    size_t partial_alphas = 0;
    size_t partial_greys = 0;
    image.read(
        [&](std::span<const Rgba8> row) {
            found.grey = found.grey &&
                         std::ranges::all_of(row, [](Rgba8 pixel) { return std::abs(pixel.r - pixel.b) <= noise; });
            if (!for_opacity) return found.grey;
            found.has_alpha = found.has_alpha || std::ranges::any_of(row, [](Rgba8 pixel) { return pixel.a < 255; });
            partial_alphas += std::ranges::count_if(row, is_partial, &Rgba8::a);
            partial_greys += std::ranges::count_if(row, is_partial, &Rgba8::r);
            return true;
        },
        buffers);
    found.cuts_out = (found.has_alpha ? partial_alphas : partial_greys) * 10 < image.size.area();
    return found;
}

void ClassicMaterials::survey_on_all_cores() {
    std::map<Id<Image>, bool> for_opacity;
    for (const Added& added : added_)
        for (const auto& [map, use] : model_.scene.materials[added.id].maps)
            if (map == Map::opacity || map == Map::normal) for_opacity[image_of(use)] |= map == Map::opacity;
    const std::vector wanted(for_opacity.begin(), for_opacity.end());
    for (const auto& image : wanted) surveys_[image.first] = {};
    decode_on_all_cores(wanted.size(), [&](size_t index, DecodeBuffers& buffers) {
        const auto [id, is_opacity] = wanted[index];
        surveys_.at(id) = take_survey(*source_of(model_.scene, id), is_opacity, buffers);
    });
}

const ClassicMaterials::Survey& ClassicMaterials::survey(Id<Image> id) {
    DecodeBuffers buffers;
    if (!surveys_.contains(id)) surveys_[id] = take_survey(*source_of(model_.scene, id), true, buffers);
    return surveys_[id];
}

template <class Paint>
Id<Image> ClassicMaterials::derive(const Recipe& recipe, std::array<uint8_t Rgba8::*, 2> channels, const Path& file,
                                   Paint paint) {
    Id<Image>& id = derived_[recipe];
    if (id) return id;
    Scene& scene = model_.scene;
    std::array<std::shared_ptr<const ImageSource>, 2> from;
    bool is_decoded = false;
    for (size_t index = 0; const Id<Image> image : {std::get<1>(recipe), std::get<2>(recipe)}) {
        from.at(index++) = image ? source_of(scene, image) : nullptr;
        is_decoded |= image && !scene.image_sources.contains(image);
    }
    const Size size = (from[0] ? from[0] : from[1])->size;
    model_.budget.texture_pixels.spend(size.area(), to_utf8(file));
    const auto source = std::make_shared<ImageSource>(size, [=](const RowSink& sink, DecodeBuffers& buffers) {
        const ChannelPlane first(from[0].get(), channels[0], buffers);
        const ChannelPlane second(from[1].get(), channels[1], buffers);
        std::vector<Rgba8> row(size.width);
        for (int y = 0; y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x) row[x] = paint(first, second, x, y);
            if (!sink(row)) return;
        }
    });
    DecodeBuffers buffers;
    id = scene.images.add(is_decoded ? source->decode(buffers) : Image());
    if (!is_decoded) set_source(scene, id, source);
    return id;
}

void ClassicMaterials::settle_opacity(Material& material, const Path& file) {
    bool blends = material.base_color.a < 1;
    if (const auto opacity = material.maps.find(Map::opacity); opacity != material.maps.end()) {
        Id<Image>& id = image_of(opacity->second);
        const Survey found = survey(id);
        blends = blends || !found.cuts_out;
        if (!blends) material.alpha_cutoff = 0.5F;
        const auto color = material.maps.find(Map::base_color);
        if (color != material.maps.end() && image_of(color->second) == id) {
            // The colour map brings its own alpha.
            if (!found.has_alpha) blends = material.base_color.a < 1;
            material.maps.erase(opacity);
        } else if (found.has_alpha) {
            id = derive({Map::opacity, id, {}}, {&Rgba8::a}, file, [](auto& alphas, auto& /*none*/, int x, int y) {
                return Rgba8{alphas.at(x, y), 0, 0, 255};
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
    id = derive({Map::normal, id, {}}, {&Rgba8::r}, file,
                [](auto& heights, auto& /*none*/, int x, int y) { return normal_of_heights(heights, x, y); });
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
    // Green and blue suit both a grey image and one that is already packed as glTF's are.
    image_of(use) = derive({Map::metallic_roughness, green, blue}, {&Rgba8::g, &Rgba8::b}, file,
                           [size](auto& greens, auto& blues, int x, int y) {
                               return Rgba8{255, greens.under(x, y, size), blues.under(x, y, size), 255};
                           });
    material.maps[Map::metallic_roughness] = use;
}

} // namespace frameproof
