#include "renderer/passes/frame/image_textures.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/parallel.h"
#include "renderer/core/timings.h"
#include "renderer/image/texture_data.h"

namespace frameproof {

gpu::Texture& ImageTextures::get(Id<Image> image, bool srgb) {
    const Size size = scene_.images[image].size;
    const gpu::TextureDesc desc{.size = size,
                                .format = srgb ? DXGI_FORMAT_R8G8B8A8_UNORM_SRGB : DXGI_FORMAT_R8G8B8A8_UNORM,
                                .mips = mip_count(size)};
    return get({image, srgb}, desc);
}

gpu::Texture& ImageTextures::get(Id<TextureData> data, bool srgb) {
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
    return get({data, srgb}, desc);
}

gpu::Texture& ImageTextures::get(const Key& key, const gpu::TextureDesc& desc) {
    if (!textures_.contains(key))
        textures_[waiting_.emplace_back(key)] = std::make_shared<gpu::Texture>(device_, "a texture", desc);
    return *textures_.at(key);
}

void ImageTextures::upload(gpu::UploadBatch& uploads) {
    if (waiting_.empty()) return;
    const TimedPhase phase("upload textures");
    std::mutex one_writer;
    parallel_for(waiting_.size(), [&](size_t index) {
        const Key& key = waiting_[index];
        gpu::Texture& texture = *textures_.at(key);
        if (const auto* data = std::get_if<Id<TextureData>>(&key.first)) {
            const std::scoped_lock lock(one_writer);
            return uploads.write(texture, scene_.texture_data[*data].bytes);
        }
        const Image& image = scene_.images[std::get<Id<Image>>(key.first)];
        const std::vector<Image> mips = smaller_mips(image, key.second);
        const std::scoped_lock lock(one_writer);
        uploads.write(texture, 0, image.pixels.data());
        for (UINT mip = 0; mip < mips.size(); ++mip) uploads.write(texture, mip + 1, mips[mip].pixels.data());
    });
}

} // namespace frameproof
