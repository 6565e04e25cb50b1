#pragma once

#include "renderer/load/models/common/image_queue.h"

namespace frameproof {

/// Builds the scene of a format that has no hierarchy: OBJ, STL or PLY.
class PlainModel {
public:
    PlainModel() : images(scene, budget) {}

    /// A position as the mesh holds it. Survey data lies so far from the origin that floats would lose its detail,
    /// so such a model is stored around its first point and its node is moved there.
    glm::vec3 local(const glm::dvec3& position);

    /// Queues the image that the file `referrer` names, once. `where` is the place of the name, for messages.
    Id<Image> image(std::string_view name, const Path& referrer, std::string_view where, const FileReader& files);

    /// Adds a mesh, unless it is empty. Without a material it gets a plain one, which shows its vertex colours.
    void add(Mesh mesh, Id<Material> material = {});
    Scene finish();

    Scene scene;
    ModelBudget budget;
    ImageQueue images;

private:
    std::optional<glm::dvec3> origin_;
    std::map<std::pair<Path, std::string>, Id<Image>> image_ids_;
    std::vector<Part> parts_;
};

/// A file that `referrer` names. An absolute path that leads nowhere is its author's own: the file is looked for
/// beside `referrer`.
std::pair<Path, std::string> read_named_file(std::string_view name, const Path& referrer, std::string_view where,
                                             const FileReader& files);

/// White, matt and double-sided, since these formats promise no winding.
Material plain_material();

/// A vertex colour, which these formats hold in sRGB from 0 to 1.
glm::vec4 vertex_color(const glm::dvec3& srgb);

} // namespace frameproof
