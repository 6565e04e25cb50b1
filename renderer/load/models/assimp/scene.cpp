#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/load/models/assimp/conversion.h"
#include "renderer/load/models/common/nodes.h"
#include "renderer/load/models/formats.h"

#include <glm/ext/matrix_transform.hpp>

namespace frameproof {
namespace assimp {
namespace {

template <class T>
T stated(const aiScene& source, const std::string& key, T value) {
    if (source.mMetaData) source.mMetaData->Get(key, value);
    return value;
}

/// Its rows are the axes that an FBX file calls right, up and front.
glm::dmat4 fbx_axes(const Conversion& conversion) {
    glm::dmat3 axes(0);
    int row = 0;
    for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        const int32_t axis = stated(conversion.source, name, row);
        if (axis >= 0 && axis < 3) axes[axis][row] = stated(conversion.source, name + "Sign", 1) < 0 ? -1 : 1;
        ++row;
    }
    if (glm::determinant(axes) == 0) conversion.fail("its up, front and right axes are not three; --up replaces them");
    return {axes};
}

/// To +Y up, and to metres where the format has a unit. Assimp does both itself for COLLADA.
glm::dmat4 root_matrix(const Conversion& conversion) {
    const bool own_axis = !conversion.model.options.up;
    if (conversion.format != Format::fbx)
        return (own_axis && conversion.format == Format::three_mf ? z_up_to_y_up : glm::dmat4(1)) *
               conversion.matrix(conversion.source.mRootNode->mTransformation, "the unit");
    const glm::vec3 centimetres(stated(conversion.source, "UnitScaleFactor", 1.0F));
    return glm::scale(own_axis ? fbx_axes(conversion) : glm::dmat4(1),
                      glm::dvec3(conversion.finite(centimetres, "the unit")) / 100.0);
}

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
             .matrix =
                 parent ? conversion.matrix(source->mTransformation, "a node's transform") : root_matrix(conversion)});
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
        if (bone->mOffsetMatrix.d4 == 0) {
            tolerate(to_utf8(conversion.path),
                     "Assimp has lost the bind pose of a skin; a COLLADA skin needs its <bind_shape_matrix>",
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
    // Assimp gives FBX's blend shapes a weight of 1, whatever the file says.
    for (const aiAnimMesh* target : array_of(source.mAnimMeshes, source.mNumAnimMeshes))
        node.weights.push_back(conversion.format == Format::fbx || !std::isfinite(target->mWeight) ? 0
                                                                                                   : target->mWeight);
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

} // namespace

void Conversion::fail(std::string_view cause) const {
    throw InputError(to_utf8(path), cause);
}

} // namespace assimp

Scene parse_with_assimp(std::string_view bytes, const Path& path, const FileReader& files,
                        const ModelOptions& options) {
    using enum assimp::Format;
    const std::string extension = lower_extension(path);
    const assimp::ImportedScene source = assimp::import_scene(bytes, path, options);
    PlainModel model(path, files, options);
    assimp::Conversion conversion{*source, path,
                                  extension == ".fbx"   ? fbx
                                  : extension == ".3mf" ? three_mf
                                                        : collada,
                                  model};
    if (source->mRootNode) assimp::convert_scene(conversion);
    return std::move(model.scene);
}

} // namespace frameproof
