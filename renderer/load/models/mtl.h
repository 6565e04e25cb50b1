#pragma once

#include "renderer/load/models/classic_materials.h"
#include "renderer/load/models/line_reader.h"

namespace frameproof {

/// The MTL files of an OBJ model, as metallic-roughness materials.
class MaterialLibrary {
public:
    explicit MaterialLibrary(PlainModel& model) : model_(model), materials_(model) {}

    void read(std::string_view text, const Path& path);
    /// Adds a material to the scene, once. None when no file defines it.
    Id<Material> material(const std::string& name);
    /// Decodes the images, and settles what depends on their pixels.
    void finish() { materials_.finish(); }

private:
    /// What a map statement says.
    struct MapStatement {
        std::string file;
        std::string where; // "FILE:LINE"
        glm::vec2 scale{1};
        glm::vec2 offset{0};
        float bump_scale = 1;
        bool clamps = false;
    };
    /// The statements of one material, by their keywords in lower case.
    struct Definition {
        Path path;
        std::map<std::string, glm::vec3> factors;
        std::map<std::string, MapStatement> maps;
        Id<Material> id;
    };

    static void read_map_options(LineReader& lines, MapStatement& map);
    static MapStatement read_map(LineReader& lines);
    ClassicMaterial convert(const Definition& definition);

    PlainModel& model_;
    ClassicMaterials materials_;
    std::map<std::string, Definition> definitions_;
};

} // namespace frameproof
