#pragma once

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/scene/animation.h"
#include "renderer/scene/material.h"
#include "renderer/scene/math.h"
#include "renderer/scene/mesh.h"
#include "renderer/scene/options.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <set>

namespace frameproof {

/// A light shines from its node's origin along its node's -Z.
///
/// A surface that faces it receives E = color * falloff * cone. Physically based materials reflect E * BRDF * N.L,
/// so white paper shows E / pi. Blinn-Phong reflects E * (diffuse * N.L + specular * (N.H)^shininess) where N.L > 0.
struct Light {
    enum class Kind : uint8_t { directional, point, spot };
    enum class Falloff : uint8_t {
        attenuation, // saturate(1 - (d / range)^4) / (constant + linear * d + quadratic * d^2), as in glTF by default
        linear       // saturate((range - d) / (range - falloff_start))
    };

    Kind kind = Kind::directional;
    glm::vec3 color{1}; // linear, with the intensity multiplied in

    Falloff falloff = Falloff::attenuation;
    glm::vec3 attenuation{0, 0, 1}; // constant, linear, quadratic
    float falloff_start = 0;
    std::optional<float> range; // linear falloff needs one

    /// Half angles in radians. cone = saturate((cos(angle) - cos(outer)) / (cos(inner) - cos(outer)))^2.
    float inner_cone = 0;
    float outer_cone = 0.7853982F;

    int shadow_size = 0; // the side of its shadow map, or 0; for directional and spot lights
};

/// After the tone map and in linear light, lerp(lit, color, saturate((distance - start) / range)).
struct Fog {
    glm::vec4 color{0}; // linear; there is no fog when alpha is 0
    float start = 0;
    float range = 1;
};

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
    std::string name;    // for reports; without one, it goes by its parent's
};

class ImageSource;

/// Everything that an input describes, as plain, validated data. Right-handed, with +Y up.
struct Scene {
    Path file;
    Options options; // the file's own settings

    Table<Image> images;
    /// Of the images that have not been decoded, and so have only a size in that table. See images.h.
    std::map<Id<Image>, std::shared_ptr<const ImageSource>> image_sources;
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
    std::optional<std::vector<std::string>> variants; // of a glTF file, as --variant names them
};

/// The target or buffer with that id, or else the frame's texture of that name.
std::optional<ShaderResource> find_resource(const Scene& scene, std::string_view name);
/// Every name that find_resource knows.
std::vector<std::string_view> resource_names(const Scene& scene);

/// The index of the item that an option names, by name or else by index. `kind` is for the InputError.
size_t choose_named(const std::vector<std::string>& names, std::string_view kind, std::string_view wanted,
                    const Path& file);
template <class T>
const T& choose_named(const Scene& scene, const Table<T>& table, std::string_view kind, std::string_view wanted) {
    std::vector<std::string> names;
    for (const T& item : table) names.push_back(item.name);
    return table[{static_cast<uint32_t>(choose_named(names, kind, wanted, scene.file))}];
}

/// Turns +Z into +Y, and -Y into +Z: the front in Blender, 3ds Max and CAD programs.
inline constexpr glm::dmat4 z_up_to_y_up{1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1};

/// Decomposes a node's matrix, which an animated node cannot have. A shear is lost.
void replace_matrix_with_transform(Node& node);

} // namespace frameproof
