#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/core/utf8.h"
#include "renderer/core/xml.h"
#include "renderer/load/models/assimp/collada_text.h"
#include "renderer/load/models/assimp/conversion.h"
#include "renderer/load/models/formats.h"

namespace frameproof {
namespace assimp {
namespace {

using PlacedNode = std::pair<const aiNode*, Id<Node>>;

std::vector<PlacedNode> add_nodes(Conversion& conversion) {
    std::vector<PlacedNode> added;
    std::vector<PlacedNode> pending{{conversion.source.mRootNode, {}}}; // each with its parent
    while (!pending.empty()) {
        const auto [source, parent] = pending.back();
        pending.pop_back();
        conversion.model.budget.nodes.spend(1, conversion);
        const Id<Node> id = conversion.model.scene.nodes.add(
            {.parent = parent,
             .matrix = conversion.matrix(source->mTransformation, "a node's transform"),
             .name = std::string(text_of(source->mName))});
        conversion.nodes.try_emplace(text_of(source->mName), id);
        added.emplace_back(source, id);
        for (unsigned child = source->mNumChildren; child-- > 0;) pending.emplace_back(source->mChildren[child], id);
    }
    return added;
}

Id<Skin> add_skin(Conversion& conversion, const aiMesh& mesh) {
    conversion.model.budget.key_numbers.spend(16 * uint64_t{mesh.mNumBones}, conversion);
    Skin skin;
    for (const aiBone* bone : array_of(mesh.mBones, mesh.mNumBones)) {
        const auto joint = conversion.nodes.find(text_of(bone->mName));
        if (joint == conversion.nodes.end()) {
            conversion.model.options.tolerate(to_utf8(conversion.path),
                                              format_text("the bone '{}' is no node", text_of(bone->mName)),
                                              "draws the mesh without its skin");
            return {};
        }
        skin.joints.push_back(joint->second);
        skin.inverse_binds.push_back(conversion.matrix(bone->mOffsetMatrix, "a bone's bind pose"));
    }
    return skin.joints.empty() ? Id<Skin>() : conversion.model.scene.skins.add(std::move(skin));
}

/// A node with the skin and the morph weights of one of Assimp's meshes.
Node holder_of(Conversion& conversion, const aiMesh& source) {
    Node node;
    node.skin = add_skin(conversion, source);
    for (const aiAnimMesh* target : array_of(source.mAnimMeshes, source.mNumAnimMeshes))
        node.weights.push_back(std::isfinite(target->mWeight) ? target->mWeight : 0);
    return node;
}

/// Adds those of a node's meshes that have no holder yet. They go together, since their faces may be back to back.
void add_meshes(Conversion& conversion, const aiNode& node, std::span<const Id<Material>> materials,
                std::map<unsigned, Node>& holders) {
    std::vector<RawMesh> meshes;
    std::vector<Node*> owners;
    for (const unsigned index : array_of(node.mMeshes, node.mNumMeshes)) {
        if (index >= conversion.source.mNumMeshes) conversion.fail(format_text("there is no mesh {}", index));
        if (holders.contains(index)) continue;
        const aiMesh& source = *conversion.source.mMeshes[index];
        Node& holder = holders[index] = holder_of(conversion, source);
        conversion.model.options.attempt("leaves the mesh out", [&] {
            for (RawMesh& mesh : convert_mesh(conversion, source, materials[source.mMaterialIndex]))
                meshes.push_back(std::move(mesh));
        });
        owners.resize(meshes.size(), &holder);
    }
    auto owner = owners.begin();
    for (const std::vector<Part>& parts : conversion.model.add_meshes(std::move(meshes))) {
        std::vector<Part>& held = (*owner++)->parts;
        held.insert(held.end(), parts.begin(), parts.end());
    }
}

void convert_scene(Conversion& conversion) {
    const aiScene& source = conversion.source;
    Scene& scene = conversion.model.scene;
    const std::vector<Id<Material>> materials = convert_materials(conversion);
    std::map<unsigned, Node> holders;
    for (const auto& [node, id] : add_nodes(conversion)) {
        add_meshes(conversion, *node, materials, holders);
        for (const unsigned index : array_of(node->mMeshes, node->mNumMeshes)) {
            // Each mesh has a skin and weights of its own, and so needs a node of its own.
            Node holder = holders[index];
            conversion.model.budget.nodes.spend(1, conversion);
            conversion.model.budget.key_numbers.spend(holder.weights.size(), conversion);
            holder.parent = id;
            const Id<Node> held = scene.nodes.add(std::move(holder));
            if (!scene.nodes[held].weights.empty()) conversion.morphing.emplace(text_of(node->mName), held);
        }
    }
    for (const aiAnimation* animation : array_of(source.mAnimations, source.mNumAnimations))
        conversion.model.options.attempt("leaves the animation out",
                                         [&] { scene.animations.add(convert_animation(conversion, *animation)); });
}

/// The document of a ZAE archive: the one that its manifest names, or else its first.
std::string document_in(ZipArchive& archive, const Path& path) {
    if (constexpr std::string_view manifest = "manifest.xml"; archive.has(manifest)) {
        const std::string text = decode_text(archive.read(manifest), archive.where(manifest));
        std::string url;
        XmlReader(text, archive.where(manifest)).for_each_child([] {}, &url);
        return std::string(trim(url.substr(0, url.find('#'))));
    }
    for (const std::string& name : archive.names())
        if (name.ends_with(".dae")) return name;
    throw InputError(to_utf8(path), "the archive holds no .dae file");
}

} // namespace

void Conversion::fail(std::string_view cause) const {
    throw InputError(to_utf8(path), cause);
}

} // namespace assimp

Scene parse_collada(std::string_view bytes, const Path& path, const FileReader& files, const ModelOptions& options) {
    std::optional<ZipArchive> archive;
    if (lower_extension(path) == ".zae") archive.emplace(bytes, path);
    const std::string document = archive ? assimp::document_in(*archive, path) : "";
    const std::string name = archive ? archive->where(document) : to_utf8(path);
    const std::string text = assimp::prepare_collada(
        decode_text(archive ? archive->read(document) : std::string(bytes), name), name, options);
    const assimp::ImportedScene source = assimp::import_scene(text, name, options);
    PlainModel model(path, files, options);
    assimp::Conversion conversion{*source, path, model, archive ? &*archive : nullptr,
                                  document.substr(0, document.rfind('/') + 1)};
    if (source->mRootNode) assimp::convert_scene(conversion);
    return std::move(model.scene);
}

} // namespace frameproof
