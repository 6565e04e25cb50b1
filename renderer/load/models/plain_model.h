#pragma once

#include "renderer/load/models/back_to_back.h"
#include "renderer/load/models/common/image_queue.h"
#include "renderer/load/models/common/mesh_repair.h"
#include "renderer/load/models/common/model_options.h"
#include "renderer/load/models/common/named_file.h"

namespace frameproof {

/// Builds the scene of any format but glTF.
class PlainModel {
public:
    PlainModel(const Path& model_path, const FileReader& reader, const ModelOptions& given)
        : path(model_path), files(reader), options(given), images(scene, budget, given) {}

    /// A position as the mesh holds it. Survey data lies so far from the origin that floats would lose its detail,
    /// so such a model is stored around its first point and its node is moved there.
    /// `place.where()` is kept for the first that is not finite.
    glm::vec3 local(const glm::dvec3& position, const auto& place) {
        // NaN fails this test too.
        const bool fits = glm::dot(position, position) < 1e76;
        if (fits && is_near_origin_) return position;
        if (fits || is_finite_vector(position)) return finite_local(position);
        if (non_finite_place_.empty()) non_finite_place_ = place.where();
        return position;
    }
    /// Queues the image that the file `referrer` names, once. `where` is the place of the name, for messages.
    Id<Image> image(std::string_view name, const Path& referrer, std::string_view where, bool look_beside = false);

    /// Checks the meshes of one object and adds them to the scene, once the images are decoded. Returns the parts that
    /// each became. One without a material gets a plain one, which shows its vertex colours.
    std::vector<std::vector<Part>> add_meshes(std::vector<RawMesh> meshes);
    /// The scene of a format that has no hierarchy.
    Scene finish(std::vector<RawMesh> meshes);
    Scene finish(RawMesh mesh);

    const Path& path;
    const FileReader& files;
    const ModelOptions& options;
    Scene scene;
    ModelBudget budget;
    ImageQueue images;

private:
    glm::vec3 finite_local(const glm::dvec3& position);
    void mend(RawMesh& raw);
    Part add_part(Mesh mesh, Id<Material> material);
    Id<Material> one_sided(Id<Material> material);

    TextureSearch texture_search_{path};
    std::string non_finite_place_;
    std::optional<glm::dvec3> origin_;
    bool is_near_origin_ = false;
    std::map<std::pair<Path, std::string>, Id<Image>> image_ids_;
    std::array<Id<Material>, 2> plain_materials_; // without vertex colours, and with them
    std::map<Id<Material>, Id<Material>> one_sided_;
};

/// A name in OBJ, MTL or PLY, without the quotes that some exporters put round it.
std::string_view unquoted(std::string_view name);
/// A vertex colour, which these formats hold in sRGB from 0 to 1.
glm::vec4 vertex_color(const glm::dvec3& srgb);

} // namespace frameproof
