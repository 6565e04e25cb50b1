#pragma once

#include "renderer/load/models/classic_materials.h"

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
    struct Definition {
        Path path;
        std::string statements;                    // checked, and as tinyobjloader spells them
        std::map<std::string, std::string> places; // "FILE:LINE" of each statement, by its keyword in lower case
        Id<Material> id;
    };

    ClassicMaterial convert(Definition& definition);

    PlainModel& model_;
    ClassicMaterials materials_;
    std::map<std::string, Definition> definitions_;
};

} // namespace frameproof
