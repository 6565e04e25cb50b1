#include "renderer/load/container/wiring/assembly.h"

#include "renderer/core/interrupt.h"
#include "renderer/core/parallel.h"
#include "renderer/image/dds.h"
#include "renderer/scene/images.h"

namespace frameproof {
namespace {

std::string label_of(const Component& component) {
    if (!component.id.empty()) return component.id;
    const uint32_t line = component.source.json().place.line; // an inline scene has none
    return line > 0 ? format_text("{} at line {}", component.type->name, line) : std::string(component.type->name);
}

} // namespace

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
    if (auto* prefab = std::get_if<SharedPrefab>(&made)) {
        (*prefab)->cost.check(component.source);
        if (!component.id.empty() || !(*prefab)->node.parts.empty()) {
            auto named = std::make_shared<Prefab>(**prefab);
            named->node.name = label_of(component);
            *prefab = std::move(named);
        }
    }
    if (const auto* material = std::get_if<Id<Material>>(&made)) scene.materials[*material].name = label_of(component);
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
    std::string bytes = blame(file.source, [&] { return files_.read(file.path); });
    if (bytes.starts_with(dds_signature)) { // its texels are stored as they are used
        blame(file.source, [&] { texture.data = scene.texture_data.add(decode_dds(bytes, name)); });
        charge({.pixels = static_cast<double>(scene.texture_data[texture.data].bytes.size()) / sizeof(Rgba8)},
               file.source);
        texture.srgb = format_info(scene.texture_data[texture.data].format).kind == NumberKind::srgb;
        return texture;
    }
    const Size size = blame(file.source, [&] { return image_size(bytes, name); });
    auto pixels = static_cast<double>(size.area());
    // The file is read again then, since the files of a scene together have no limit.
    if (is_float_image(bytes)) {
        pixels *= 4 * 4.0 / 3; // four floats each, and the mips
        texture = {.data = scene.texture_data.add({}), .srgb = false};
        decoders_.emplace_back(file.source, [=, this] {
            scene.texture_data[texture.data] = decode_float_texture(files_.read(file.path), name);
        });
    } else {
        texture.image = scene.images.add({});
        set_source(scene, texture.image, ImageSource::of({std::move(bytes), name, file.path}, size));
        decode_later(file.source, texture.image);
    }
    charge({.pixels = pixels}, file.source);
    return texture;
}

void Assembly::decode_images() {
    if (spent_.pixels <= static_cast<double>(decoded_pixels)) {
        decode_on_all_cores(images_.size(), [&](size_t index, DecodeBuffers& buffers) {
            const Id<Image> id = images_[index].second;
            blame(images_[index].first, [&] { scene.images[id] = scene.image_sources.at(id)->decode(buffers); });
        });
        scene.image_sources.clear();
    }
    parallel_for(decoders_.size(), [&](size_t index) {
        throw_if_interrupted();
        blame(decoders_[index].first, std::exchange(decoders_[index].second, {}));
    });
}

} // namespace frameproof
