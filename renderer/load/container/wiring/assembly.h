#pragma once

#include "renderer/load/container/wiring/container.h"
#include "renderer/scene/scene.h"

namespace frameproof {

/// A built object. It can be placed in the scene any number of times, and each placing shares its meshes and materials.
struct Prefab {
    using Action = std::function<void(Assembly&, Id<Node>)>;

    void add_child(SharedPrefab child);

    Node node;
    std::vector<SharedPrefab> children;
    /// These run at each placing, in order, when the node and its children are the last ones in the scene.
    std::vector<Action> actions;
    /// What one placing adds to the scene, children included.
    Cost cost{.nodes = 1};
    /// Of ground: its height at X and Z, in the space of its parent. None beyond its edge.
    std::function<std::optional<double>(glm::dvec2)> height_at;
};

/// A scene while its recipes run.
class Assembly {
public:
    /// `declared` is what Container::wire returned.
    Assembly(const Container& container, const FileReader& files, const Cost& declared);

    /// Builds the component that a reference leads to, unless it is a singleton that has been built.
    Product product(Ref reference);
    SharedPrefab object(Ref reference) { return std::get<SharedPrefab>(product(reference)); }
    Id<Material> material(Ref reference) { return std::get<Id<Material>>(product(reference)); }
    [[nodiscard]] bool is_component(Ref reference) const { return static_cast<bool>(container_.target(reference)); }
    /// Of a texture or a target.
    TextureUse texture(Ref reference);
    /// The component whose recipe is running.
    [[nodiscard]] const Component& building() const { return *building_; }
    /// For messages and timings: its id, or else what it is.
    [[nodiscard]] std::string name_or(const std::string& otherwise) const {
        return building_->id.empty() ? otherwise : building_->id;
    }

    /// Adds a prefab's nodes to the scene.
    Id<Node> place(const Prefab& prefab, Id<Node> parent);

    /// Counts an allocation whose size could not be declared beforehand. Call it first.
    void charge(const Cost& cost, const Field& source);
    [[nodiscard]] const Cost& spent() const { return spent_; }
    [[nodiscard]] const FileReader& files() const { return files_; }
    /// Each file is decoded once, however many textures use it.
    Texture texture_file(const values::FileName& file);
    /// For an image with a source, which has been charged for. None is decoded until all are known to be within the
    /// limits.
    void decode_later(const Field& source, Id<Image> image) { images_.emplace_back(source, image); }
    /// Decodes the images of floats, and the others if all are within `decoded_pixels`, on all cores.
    void decode_images();

    Scene scene;
    Settings settings;                    // the file's own, under the command's
    uint64_t decoded_pixels = UINT64_MAX; // as in ModelOptions

    // What is settled only when the whole scene is known.
    Id<Material> default_material;
    Id<Camera> first_camera; // of those that the scene itself defines, as opposed to its models
    std::function<void(Assembly&)> add_fallback_camera;
    bool has_own_lights = false;
    bool has_fog = false;
    bool has_conventions = false;
    std::vector<Id<Material>> unlit_without_lights;

private:
    const Container& container_;
    const FileReader& files_;
    Cost spent_;
    std::vector<std::optional<Product>> singletons_;
    const Component* building_ = nullptr;
    std::map<Path, Texture> texture_files_;
    std::vector<std::pair<Field, std::function<void()>>> decoders_; // of floats
    std::vector<std::pair<Field, Id<Image>>> images_;
};

} // namespace frameproof
