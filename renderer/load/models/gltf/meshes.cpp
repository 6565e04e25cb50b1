#include "renderer/load/models/gltf/meshes.h"

#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/load/models/common/model_options.h"

#include <algorithm>

namespace frameproof::gltf {

std::vector<float> morph_weights(const Field& owner, size_t target_count) {
    std::vector<float> weights;
    for (const Field& weight : items_of(owner, "weights")) weights.push_back(static_cast<float>(real(weight)));
    weights.resize(target_count);
    return weights;
}

Meshes::Meshes(Asset& asset, Scene& scene)
    : asset_(asset), scene_(scene), images_(scene, asset.budget, asset.options()), textures_(asset, scene, images_) {
    const auto listed = extension(asset.root(), "KHR_materials_variants");
    const std::vector<Field> variants = listed ? items_of(*listed, "variants") : std::vector<Field>();
    std::vector<std::string>& names = scene.variants.emplace();
    for (const Field& variant : variants)
        names.push_back(name_of(variant).empty() ? std::to_string(names.size()) : name_of(variant));
    if (const auto& name = asset.options().variant) variant_ = choose(variants, *name, "variant", asset.path());
}

const Meshes::KnownMesh& Meshes::mesh(const Item& item) {
    const auto [entry, is_new] = meshes_.try_emplace(item.index);
    if (!is_new) return entry->second;
    size_t skipped = 0;
    size_t target_count = 0;
    for (const Field& primitive : item.at("primitives").items()) {
        if (!primitive.at("attributes").find("POSITION")) {
            ++skipped;
            continue;
        }
        const KnownMaterial known = material(primitive);
        waiting_.push_back({primitive, known.needs, scene_.meshes.add({})});
        entry->second.parts.push_back({waiting_.back().id, known.id});
        target_count = std::max(target_count, items_of(primitive, "targets").size());
    }
    entry->second.weights = morph_weights(item, target_count);
    if (skipped > 0)
        tolerate(format_text("{}: meshes[{}]", to_utf8(asset_.path()), item.index), "a primitive has no POSITION",
                 "skips it");
    return entry->second;
}

std::optional<Field> Meshes::material_reference(const Field& primitive) const {
    if (const auto variants = variant_ ? extension(primitive, "KHR_materials_variants") : std::nullopt)
        for (const Field& mapping : items_of(*variants, "mappings"))
            for (const Field& variant : mapping.at("variants").items())
                if (static_cast<size_t>(variant.integer(0, UINT32_MAX)) == variant_) return mapping.at("material");
    return primitive.find("material");
}

Meshes::KnownMaterial Meshes::material(const Field& primitive) {
    const auto reference = material_reference(primitive);
    const auto item = reference ? std::optional(asset_.item("materials", *reference)) : std::nullopt;
    const bool painted = !item && asset_.options().color && !primitive.at("attributes").find("COLOR_0");
    const auto [entry, is_new] = materials_.try_emplace(item ? item->index : painted ? SIZE_MAX - 1 : SIZE_MAX);
    if (is_new) {
        ReadMaterial read;
        const bool failed = item && !asset_.options().attempt("draws the material plain",
                                                              [&] { read = read_material(*item, textures_); });
        if (painted || failed) read.material = default_material(asset_.options());
        if (item) read.material.name = name_of(*item);
        entry->second = {scene_.materials.add(std::move(read.material)), read.needs};
    }
    return entry->second;
}

Id<Material> Meshes::find_material(size_t index) const {
    const auto found = materials_.find(index);
    return found == materials_.end() ? Id<Material>() : found->second.id;
}

void Meshes::read_all() {
    images_.decode(waiting_.size(), [&](size_t index) {
        const WaitingPrimitive& primitive = waiting_[index];
        asset_.options().attempt("leaves the primitive out", [&] {
            scene_.meshes[primitive.id] = read_primitive(asset_, primitive.field, primitive.needs);
        });
    });

    Table<Mesh> kept;
    std::vector<Id<Mesh>> new_ids;
    for (Mesh& mesh : scene_.meshes)
        new_ids.push_back(mesh.vertices.positions.empty() ? Id<Mesh>() : kept.add(std::move(mesh)));
    scene_.meshes = std::move(kept);
    for (Node& node : scene_.nodes) {
        for (Part& part : node.parts) part.mesh = new_ids[part.mesh.index];
        std::erase_if(node.parts, [](const Part& part) { return !part.mesh; });
    }
}

} // namespace frameproof::gltf
