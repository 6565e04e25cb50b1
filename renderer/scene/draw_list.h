#pragma once

#include "renderer/scene/pose.h"

#include <span>

namespace frameproof {

/// One placed copy of a mesh, as the vertex shader reads it.
struct Instance {
    [[nodiscard]] glm::dmat4 matrix() const;
    /// A scale of 0 is how glTF hides a node.
    [[nodiscard]] bool is_hidden() const { return glm::dmat3(matrix()) == glm::dmat3(0); }

    std::array<glm::vec4, 3> rows; // of the transform to the world, less DrawList::origin()
    uint32_t id_color;             // RGBA bytes that stand for its node
};

/// In the order of drawing, within a layer.
enum class DrawClass : uint8_t { opaque, alpha_tested, sorted };
DrawClass draw_class(const Material& material);

/// Instances that one draw call serves.
struct Batch {
    Part part;
    Id<Vertices> shape; // the deformed vertices that take the place of the mesh's own
    int layer = 0;
    DrawClass kind = DrawClass::opaque;
    bool mirrored = false;
    uint32_t first = 0;
    uint32_t count = 0;
    Bounds bounds;
    Id<UserPass> pass;   // the draw pass that it belongs to, if any
    bool hidden = false; // for the time being, and its instances then have a scale of 0
};

/// What there is to draw at one time, in the order of layer, class, material and mesh. All of its positions are
/// relative to origin(), which keeps floats precise for a model that is far from the world's origin.
class DrawList {
public:
    /// Starts at the first frame. The scene and the settings must outlive it.
    DrawList(const Scene& scene, const Settings& settings);

    /// Throws InputError when the scene leaves the range of floats.
    void set_time(std::optional<double> time);
    [[nodiscard]] std::optional<double> time() const { return time_; }
    /// Whether set_time can change anything.
    [[nodiscard]] bool moves() const { return moves_; }

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] const Pose& pose() const { return pose_; }
    /// Those that the scene's own passes draw.
    [[nodiscard]] std::span<const Batch> batches() const { return {batches_.data(), scene_batches_}; }
    /// Those, and then the ones of users' draw passes.
    [[nodiscard]] std::span<const Batch> all_batches() const { return batches_; }
    [[nodiscard]] const std::vector<Instance>& instances() const { return instances_; }
    [[nodiscard]] const Table<Vertices>& shapes() const { return shapes_; }
    [[nodiscard]] const Bounds& bounds() const { return bounds_; }
    [[nodiscard]] const Bounds& mesh_bounds(Id<Mesh> mesh) const { return mesh_bounds_[mesh.index]; }
    [[nodiscard]] const glm::dvec3& origin() const { return origin_; }
    /// The transform of a node, such as a camera's or a light's.
    [[nodiscard]] glm::dmat4 placement(Id<Node> node) const;

private:
    struct Object {
        Id<Node> node;
        Part part;
    };
    void sort_objects();
    void choose_origin();
    void rebuild();
    Id<Vertices> deform(const Object& object);
    void add(const Object& object, Id<Vertices> shape, const Bounds& local, const glm::dmat4& world, bool mirrored);

    const Scene& scene_;
    const Settings& settings_;
    std::optional<double> time_;
    Pose pose_;
    bool moves_;
    std::vector<Object> objects_;
    std::vector<Bounds> mesh_bounds_;
    std::map<Id<Mesh>, WaveSimulation> waters_;
    glm::dvec3 origin_{0};

    std::vector<Batch> batches_;
    size_t scene_batches_ = 0;
    std::vector<Instance> instances_;
    Table<Vertices> shapes_;
    Bounds bounds_;
};

/// Whether a material of the scene has a user's shaders, which may put its vertices anywhere.
bool has_user_materials(const Scene& scene);

} // namespace frameproof
