#pragma once

#include "renderer/scene/animation.h"
#include "renderer/scene/light.h"
#include "renderer/scene/material.h"
#include "renderer/scene/mesh.h"
#include "renderer/scene/options.h"

#include <set>

namespace frameproof {

/// A camera looks along its node's -Z. The picture's size decides the aspect ratio.
struct Camera {
    std::string name;
    Id<Node> node;
    double vertical_fov = glm::radians(45.0);
    std::optional<double> orthographic_height; // the whole height; makes the camera orthographic
    std::optional<double> aspect_ratio;        // a narrower picture shows more height, so that no side is cropped
    std::optional<double> near_plane;          // by default, both planes fit the scene
    std::optional<double> far_plane;
};

struct Part {
    Id<Mesh> mesh;
    Id<Material> material;
};

/// Copies of a node's parts, each placed within the node.
using Instances = std::vector<glm::mat4>;

struct Node {
    Id<Node> parent; // comes before its children in the table
    Transform transform;
    std::optional<glm::dmat4> matrix; // in place of `transform`, on a node that is not animated
    std::vector<Part> parts;
    Id<Instances> instances;
    Id<Skin> skin;              // its parts' joint indices are within it
    std::vector<float> weights; // of its parts' morph targets; missing ones are 0
    Id<Light> light;
    bool visible = true; // false hides the parts and lights of the node and of all below it
    Id<UserPass> pass;   // draws it, in place of the scene's own passes
};

/// Everything that an input describes, as plain, validated data. Right-handed, with +Y up.
struct Scene {
    Path file;
    Options options; // the file's own settings

    Table<Image> images;
    Table<TextureData> texture_data;
    Table<Texture> textures;
    Table<Material> materials;
    Table<Mesh> meshes;
    Table<Instances> instances;
    Table<Node> nodes;
    Table<Skin> skins;
    Table<Camera> cameras;
    Table<Light> lights;
    glm::vec3 ambient{0}; // a white diffuse surface shows this colour
    Fog fog;

    /// --animation chooses among these; --time alone plays the first.
    Table<Animation> animations;
    /// These play whenever there is a time: the motion that a scene file sets up.
    std::vector<Animation> motions;

    Table<Target> targets;
    Table<Buffer> buffers;
    std::vector<UserPass> passes;
    std::vector<Binding<ConstantValue>> constants; // for any shader that declares them
    Conventions conventions;
};

/// The target or buffer with that id, or else the frame's texture of that name.
std::optional<ShaderResource> find_resource(const Scene& scene, std::string_view name);
/// Every name that find_resource knows.
std::vector<std::string_view> resource_names(const Scene& scene);

} // namespace frameproof
