#include "renderer/passes/frame/textures.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/hash.h"
#include "renderer/core/timings.h"
#include "renderer/image/decode.h"
#include "renderer/image/texture_data.h"
#include "renderer/lighting/image_based.h"
#include "renderer/scene/images.h"
#include "renderer/scene/options.h"
#include "renderer/shaders/constants.h"

namespace frameproof {
namespace {

/// Part of each cache key: raise it when a table's contents change.
constexpr int table_revision = 3;

gpu::TextureDesc cube_desc(int side, int mips) {
    return {.size = {side, side}, .shape = TextureShape::cube, .layers = 6, .mips = mips};
}

/// Writes the tiles of a band of rows that are in the set, neighbours together.
void write_tiles(gpu::UploadBatch& uploads, gpu::Texture& texture, int mip, int top, const PixelView& band,
                 uint64_t tiles) {
    while (tiles != 0) {
        const int first = std::countr_zero(tiles);
        const int left = first * MipTiles::tile.width;
        const int width = std::min(std::countr_one(tiles >> first) * MipTiles::tile.width, band.size.width - left);
        uploads.write(texture, mip, left, top,
                      {band.pixels + left, {width, band.size.height}, band.stride, band.alpha});
        tiles &= tiles + (uint64_t{1} << first); // the carry clears that run of bits
    }
}

} // namespace

gpu::Texture& ImageTextures::get(Id<Image> image, bool srgb, bool as_map) {
    const Key key{image, srgb, as_map && scene_.image_sources.contains(image)};
    const Size size = scene_.images[image].size;
    const bool is_limited = key.is_limited && sampled_.contains(image);
    MipTiles tiles = is_limited ? sampled_.at(image) : MipTiles(size);
    if (!is_limited) tiles.add_levels(0);
    if (const auto known = textures_.find(key); known != textures_.end()) {
        if (known->second.tiles->contains(tiles)) return *known->second.texture;
        // More views are likely to follow this second one, and each would decode the image for a few more tiles.
        tiles.add_levels(std::min(tiles.top_mip(), known->second.tiles->top_mip()));
    }
    const Size top = mip_size(size, tiles.top_mip());
    return create(key,
                  {.size = top,
                   .format = srgb ? DXGI_FORMAT_R8G8B8A8_UNORM_SRGB : DXGI_FORMAT_R8G8B8A8_UNORM,
                   .mips = mip_count(top)},
                  std::move(tiles));
}

gpu::Texture& ImageTextures::get(Id<TextureData> data, bool srgb) {
    if (const auto known = textures_.find({data, srgb}); known != textures_.end()) return *known->second.texture;
    const TextureData& texture = scene_.texture_data[data];
    const std::string_view name = format_info(texture.format).name;
    const FormatInfo* format = find_format(std::string(name.substr(0, name.find("_srgb"))) + (srgb ? "_srgb" : ""));
    if (!format)
        throw InputError(to_utf8(scene_.file),
                         format_text("a texture in the format {} cannot be decoded from sRGB", name));
    const gpu::TextureDesc desc{texture.size, gpu::dxgi_format(format->format), texture.shape, texture.layers,
                                texture.mips};
    if (!device_.supports(desc.format, D3D12_FORMAT_SUPPORT1_SHADER_LOAD))
        throw InputError(to_utf8(scene_.file),
                         format_text("{} cannot read textures in the format {}", device_.adapter().name, format->name));
    return create({data, srgb}, desc, std::nullopt);
}

gpu::Texture& ImageTextures::create(const Key& key, const gpu::TextureDesc& desc, std::optional<MipTiles> tiles) {
    Uploaded made{std::make_shared<gpu::Texture>(device_, "a texture", desc), std::move(tiles)};
    return *(textures_[waiting_.emplace_back(key)] = std::move(made)).texture;
}

void ImageTextures::upload(gpu::UploadBatch& uploads) {
    if (waiting_.empty() && scene_.image_sources.empty()) return;
    const TimedPhase phase("upload textures");
    std::mutex one_writer;
    decode_on_all_cores(waiting_.size(), [&](size_t index, DecodeBuffers& buffers) {
        const Key& key = waiting_[index];
        const Uploaded& made = textures_.at(key);
        if (const auto* data = std::get_if<Id<TextureData>>(&key.texels)) {
            const std::scoped_lock lock(one_writer);
            return uploads.write(*made.texture, scene_.texture_data[*data].bytes);
        }
        const int top_mip = made.tiles->top_mip();
        MipChain mips(made.tiles->size(), key.srgb, [&](int mip, int top, const PixelView& band) {
            const uint64_t tiles = made.tiles->tiles_at(mip, top);
            if (tiles == 0) return;
            const std::scoped_lock lock(one_writer);
            write_tiles(uploads, *made.texture, mip - top_mip, top, band, tiles);
        });
        const auto add_row = [&](std::span<const Rgba8> row) {
            mips.add(row);
            return true;
        };
        source_of(scene_, std::get<Id<Image>>(key.texels))->read(add_row, buffers);
    });
    check_images(scene_);
}

EnvironmentTextures::EnvironmentTextures(RenderContext& context, gpu::UploadBatch& uploads, const Settings& settings)
    : context_(context), uploads_(uploads), settings_(settings) {
    if (!settings.has_env_file()) return;
    const TimedPhase phase("environment");
    const std::string file = reader_for(settings).read(utf8_path(settings.env));
    std::optional<Pixels> image;
    const auto decoded = [&]() -> const Pixels& {
        return image ? *image : image.emplace(decode_environment(file, settings.env));
    };

    std::string_view rest;
    if (!settings.traces_paths()) {
        const std::string cubes =
            context.cache.get("environments", format_text("{} {}", table_revision, hash_bytes(file)),
                              [&] { return prefilter_environment(decoded()); });
        add("radiance_map", cube_desc(radiance_side, radiance_mips), rest = cubes);
        add("irradiance_map", cube_desc(irradiance_side, 1), rest);
    }
    const bool is_sampled = settings.traces_paths() || settings.ground || settings.occlusion;
    if (is_sampled) cut_ = median_cut(decoded(), ENVIRONMENT_CELL_BITS);
    if (!settings.skybox && !is_sampled) return;
    const std::string panorama = to_half_texels(decoded());
    add("panorama", {.size = decoded().size}, rest = panorama);
}

Macros EnvironmentTextures::macros() const {
    if (settings_.env == "none") return {};
    if (settings_.env == "product") return {{"ENVIRONMENT_STUDIO", "1"}, {"PRODUCT_STUDIO", "1"}};
    return {{settings_.env == "studio" ? "ENVIRONMENT_STUDIO" : "ENVIRONMENT_MAPS", "1"}};
}

gpu::Texture& EnvironmentTextures::get(const std::string& name) {
    if (name == "albedo_table" && !textures_.contains(name)) {
        const std::string table =
            context_.cache.get("tables", format_text("{} {}", table_revision, name), compute_albedo_table);
        std::string_view texels = table;
        add(name, {.size = {albedo_table_side, albedo_table_side}}, texels);
    }
    return textures_.at(name);
}

void EnvironmentTextures::add(const std::string& name, gpu::TextureDesc desc, std::string_view& texels) {
    desc.format = DXGI_FORMAT_R16G16B16A16_FLOAT;
    gpu::Texture& texture = textures_.try_emplace(name, context_.device, name, desc).first->second;
    for (int mip = 0; mip < desc.mips; ++mip) {
        for (int layer = 0; layer < desc.layers; ++layer)
            texels.remove_prefix(uploads_.write(texture, texture.subresource(mip, layer), texels.data()));
    }
}

} // namespace frameproof
