#include "renderer/passes/frame/named_outputs.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/core/values.h"
#include "renderer/passes/frame/scene_resources.h"

#include <algorithm>

namespace frameproof {
namespace {

NamedOutput find_output(SceneResources& resources, const std::string& name) {
    const Scene& scene = resources.scene;
    const size_t at = find_resource(scene, name) ? std::string::npos : name.rfind('@');
    const std::string id = name.substr(0, at);
    const std::optional<ShaderResource> resource = find_resource(scene, id);
    if (!resource)
        throw InputError(format_text("there is no target or buffer '{}'{}", id, suggest(id, resource_names(scene))));
    if (resources.settings.channel != OutputChannel::color)
        throw InputError(format_text("--channel runs no pass, so '{}' would hold nothing", id));
    if (const auto* buffer = std::get_if<Id<Buffer>>(&*resource)) {
        if (at != std::string::npos) throw InputError(format_text("'{}' is a buffer, and has no mip levels", id));
        return {
            name, gpu::BufferView{&resources.storage.buffer(*buffer)}, {{"", word_type(scene.buffers[*buffer].kind)}}};
    }
    gpu::Texture& texture = resources.texture(*resource);
    if (texture.shape().format == DXGI_FORMAT_D32_FLOAT_S8X24_UINT)
        throw InputError("depth cannot be saved beside a stencil buffer without MSAA; copy it to a target in a pass");
    if (texture.shape().samples > 1)
        throw InputError(format_text("'{}' is multisampled; copy its samples to another target in a pass", id));
    const auto mip = at == std::string::npos ? 0 : blame(name, [&] {
        return whole_number_in(name.substr(at + 1), 0, texture.shape().mips - 1);
    });
    return {name, gpu::TextureView{&texture, static_cast<int>(mip)}};
}

} // namespace

Pixels NamedOutput::with_contents(std::string bytes) const {
    const auto* level = std::get_if<gpu::TextureView>(&view);
    if (!level) return make_buffer(fields, std::move(bytes));
    const gpu::Texture& texture = *level->texture;
    const int mip = level->mip.value_or(0);
    const Size size = texture.mip_size(mip);
    const FormatInfo& format = texture.format();
    return make_pixels(format.is_depth() ? PixelFormat{format.sampled_as} : format.format,
                       {size.width, size.height * texture.slices(mip)}, std::move(bytes));
}

std::vector<NamedOutput> find_outputs(SceneResources& resources) {
    std::vector<NamedOutput> outputs;
    const auto add = [&](const std::string& name) {
        NamedOutput output = blame(to_utf8(resources.scene.file), [&] { return find_output(resources, name); });
        if (std::ranges::count(outputs, name, &NamedOutput::name) == 0) outputs.push_back(output);
        const auto* level = std::get_if<gpu::TextureView>(&output.view);
        return level ? level->texture->shape().mips : 1;
    };
    for (const std::string& name : resources.settings.outputs) {
        const std::string id = name.substr(0, name.size() - (name.ends_with("@*") ? 2 : 0));
        for (int mip = 1, mips = add(id); id != name && mip < mips; ++mip) add(format_text("{}@{}", id, mip));
    }
    return outputs;
}

} // namespace frameproof
