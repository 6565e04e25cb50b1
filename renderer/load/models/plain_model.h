#pragma once

#include "renderer/load/models/common/image_queue.h"
#include "renderer/load/models/common/plain_material.h"

namespace frameproof {

/// Builds the scene of any format but glTF.
class PlainModel {
public:
    PlainModel(const Path& model_path, const FileReader& reader, const ModelOptions& given)
        : path(model_path), files(reader), options(given), images(scene, budget, given) {}

    /// A position as the mesh holds it. Survey data lies so far from the origin that floats would lose its detail,
    /// so such a model is stored around its first point and its node is moved there.
    glm::vec3 local(const glm::dvec3& position);

    /// Queues the image that the file `referrer` names, once. `where` is the place of the name, for messages.
    Id<Image> image(std::string_view name, const Path& referrer, std::string_view where, bool look_beside = false);

    /// Checks a mesh and adds it to the scene. Without a material it gets a plain one, which shows its vertex colours.
    Part make_part(Mesh mesh, Id<Material> material);
    /// The same, unless it is empty, for the one node that finish() makes.
    void add(Mesh mesh, Id<Material> material = {});
    Scene finish();

    const Path& path;
    const FileReader& files;
    const ModelOptions& options;
    Scene scene;
    ModelBudget budget;
    ImageQueue images;

private:
    std::optional<glm::dvec3> origin_;
    std::map<std::pair<Path, std::string>, Id<Image>> image_ids_;
    std::array<Id<Material>, 2> plain_materials_; // without vertex colours, and with them
    std::vector<Part> parts_;
};

/// A name in OBJ, MTL or PLY, without the quotes that some exporters put round it.
std::string_view unquoted(std::string_view name);
/// A vertex colour, which these formats hold in sRGB from 0 to 1.
glm::vec4 vertex_color(const glm::dvec3& srgb);

} // namespace frameproof
