#include "renderer/passes/frame/environment_textures.h"

#include "renderer/core/format.h"
#include "renderer/core/hash.h"
#include "renderer/core/timings.h"
#include "renderer/image/decode.h"
#include "renderer/lighting/image_based.h"
#include "renderer/scene/options.h"
#include "renderer/shaders/constants.h"

namespace frameproof {
namespace {

/// Part of each cache key: raise it when a table's contents change.
constexpr int table_revision = 3;

gpu::TextureDesc cube_desc(int side, int mips) {
    return {.size = {side, side}, .shape = TextureShape::cube, .layers = 6, .mips = mips};
}

} // namespace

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
