#pragma once

#include "renderer/load/models/assimp/import.h"
#include "renderer/load/models/plain_model.h"
#include "renderer/load/models/zip_archive.h"

#include <glm/gtc/type_ptr.hpp>

#include <cmath>

/// Turns Assimp's scene into ours. Nothing in it is trusted: Assimp passes a file's indices and numbers on as they are.
namespace frameproof::assimp {

struct Conversion {
    /// Throws InputError as "FILE: cause".
    [[noreturn]] void fail(std::string_view cause) const;

    /// The value, which is made of floats, unless one is not finite.
    template <class T>
    T finite(const T& value, std::string_view what) const {
        for (const float number : std::span(glm::value_ptr(value), sizeof value / sizeof(float)))
            if (!std::isfinite(number)) fail(std::string(what) + " is not finite");
        return value;
    }
    [[nodiscard]] glm::dmat4 matrix(const aiMatrix4x4& rows, std::string_view what) const {
        return glm::transpose(finite(glm::make_mat4(&rows.a1), what));
    }

    const aiScene& source;
    const Path& path;
    PlainModel& model;
    ZipArchive* archive;                                // that holds the document, if any
    std::string folder;                                 // the document's, within it
    std::map<std::string_view, Id<Node>> nodes;         // the first of each name
    std::multimap<std::string_view, Id<Node>> morphing; // our nodes that hold a named node's morphed meshes
};

/// Adds the materials that meshes use, and decodes their images. One for each of Assimp's; none for its default.
std::vector<Id<Material>> convert_materials(Conversion& conversion);
/// A mesh for each topology that the faces have.
std::vector<RawMesh> convert_mesh(Conversion& conversion, const aiMesh& source, Id<Material> material);
Animation convert_animation(Conversion& conversion, const aiAnimation& source);

} // namespace frameproof::assimp
