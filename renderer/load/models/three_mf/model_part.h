#pragma once

#include "renderer/core/xml.h"
#include "renderer/load/models/plain_model.h"
#include "renderer/load/models/zip_archive.h"

/// The 3D Manufacturing Format: its core specification, and the Materials and Production extensions.
namespace frameproof::three_mf {

using ResourceId = uint32_t;
inline constexpr uint32_t absent = UINT32_MAX; // as an id or an index

/// The entries of a PropertyGroup at the three corners of a triangle.
struct Property {
    ResourceId group = absent;
    std::array<uint32_t, 3> entries{};
};

/// A build item, or a component of an object.
struct Reference {
    std::string part; // empty for the part that holds the reference
    ResourceId object = absent;
    glm::dmat4 transform{1};
    Place place;
};

struct Object {
    Place place;
    std::vector<glm::vec3> positions;
    std::vector<uint32_t> indices;
    Property property;                // of the triangles that have none of their own
    std::vector<Property> properties; // of each triangle; it ends at the last that has one
    std::vector<Reference> components;
    std::string unsupported;  // the element of a shape that is not a mesh
    bool is_stand_in = false; // for slices, or for an encrypted mesh
    bool is_modifier = false;
    bool is_painted = false; // in a slicer's own encoding
};

struct PropertyGroup {
    enum class Kind : uint8_t { materials, colors, coordinates, layers };
    struct Layer {
        ResourceId group;
        bool multiplies;
    };

    Kind kind = Kind::materials;
    size_t size = 0;
    std::vector<glm::vec4> colors;       // of materials and colours; linear
    std::vector<ResourceId> displays;    // the display properties of each of those
    std::vector<glm::vec2> uvs;          // of coordinates; (0, 0) is the top left
    ResourceId texture = absent;         // of coordinates
    std::vector<Layer> layers;           // from the bottom
    std::vector<uint32_t> layer_entries; // for each entry, one in each layer
};

struct TextureFile {
    std::string part;
    Sampler sampler; // a border is transparent, and only between layers
};

/// One .model file of the package.
struct ModelPart {
    std::string where;
    double millimetres = 1; // in its unit
    std::map<ResourceId, Object> objects;
    std::map<ResourceId, PropertyGroup> groups;
    std::map<ResourceId, TextureFile> textures;
    std::map<ResourceId, std::vector<Material>> displays;
    std::vector<Reference> build;
};

/// A part of the package, as UTF-8.
std::string read_xml(ZipArchive& archive, std::string_view name);
/// References to other resources are checked only when they are used.
ModelPart read_model_part(ZipArchive& archive, std::string_view name, PlainModel& model);
/// An attribute that holds an id, an index or a count.
uint32_t whole_number(const XmlReader& xml, std::string_view name, std::optional<uint32_t> otherwise = {});

/// Takes the modifiers, blockers and enforcers of a slicer's project out of the root part.
void remove_slicer_volumes(ZipArchive& archive, ModelPart& root, const ModelOptions& options);

} // namespace frameproof::three_mf
