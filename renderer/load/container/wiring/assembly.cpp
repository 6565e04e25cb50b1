#include "renderer/load/container/wiring/assembly.h"

#include "renderer/core/interrupt.h"
#include "renderer/image/decode.h"

namespace frameproof {

void Prefab::add_child(SharedPrefab child) {
    cost.add(child->cost);
    children.push_back(std::move(child));
}

Assembly::Assembly(const Container& container, const FileReader& files, const Cost& declared)
    : container_(container), files_(files), spent_(declared), singletons_(container.components().size()) {}

Product Assembly::product(Ref reference) {
    const Id<Component> id = container_.target(reference);
    if (const std::optional<Product>& built = singletons_[id.index]) return *built;
    const Component& component = container_.components()[id];
    if (!component.enabled) return singletons_[id.index].emplace(std::make_shared<const Prefab>());

    throw_if_interrupted();
    const Component* outer = std::exchange(building_, &component);
    Product made = component.recipe(*this);
    building_ = outer;
    if (const auto* prefab = std::get_if<SharedPrefab>(&made)) (*prefab)->cost.check(component.source);
    if (!component.prototype) singletons_[id.index] = made;
    return made;
}

TextureUse Assembly::texture(Ref reference) {
    const Product made = product(reference);
    if (const auto* use = std::get_if<TextureUse>(&made)) return *use;
    const bool has_mips = scene.targets[std::get<Id<Target>>(made)].mips > 1;
    const Sampler sampler{
        .mip = has_mips ? MipFilter::linear : MipFilter::none, .wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp};
    return {scene.textures.add({.target = std::get<Id<Target>>(made), .sampler = sampler, .srgb = false})};
}

Id<Node> Assembly::place(const Prefab& prefab, Id<Node> parent) {
    const Id<Node> id = scene.nodes.add(prefab.node);
    scene.nodes[id].parent = parent;
    for (const SharedPrefab& child : prefab.children) place(*child, id);
    for (const Prefab::Action& action : prefab.actions) action(*this, id);
    return id;
}

void Assembly::charge(const Cost& cost, const Field& source) {
    spent_.add(cost);
    spent_.check(source);
}

Texture Assembly::texture_file(const values::FileName& file) {
    Texture& texture = texture_files_[file.path];
    if (texture.image || texture.data) return texture;
    const std::string name = to_utf8(file.path);
    std::string bytes;
    std::optional<TextureData> data;
    double pixels = 0;
    blame(file.source, [&] {
        bytes = files_.read(file.path);
        data = decode_texture_data(bytes, name);
        pixels = static_cast<double>(data ? data->bytes.size() / sizeof(Rgba8) : image_size(bytes, name).area());
    });
    charge({.pixels = pixels}, file.source);
    if (data) {
        texture.srgb = format_info(data->format).kind == NumberKind::srgb;
        texture.data = scene.texture_data.add(std::move(*data));
    } else {
        blame(file.source, [&] { texture.image = scene.images.add(decode_image(bytes, name)); });
    }
    return texture;
}

} // namespace frameproof
