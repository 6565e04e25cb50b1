#pragma once

#include "renderer/core/document.h"
#include "renderer/scene/input.h"
#include "renderer/scene/math.h"

namespace frameproof {

/// How heavy an input is: the numbers that `info` prints and a suite's `limits` bound.
struct SceneStatistics {
    struct Number {
        std::string_view name;
        double SceneStatistics::*member;
    };
    /// Every number, in the order of printing.
    static const std::vector<Number>& numbers();
    [[nodiscard]] Json to_json() const;

    // These count each copy of a mesh.
    double triangles = 0;
    double lines = 0;
    double points = 0;
    double vertices = 0;
    double draws = 0;
    // These count a mesh once.
    double unique_triangles = 0;
    double unique_vertices = 0;
    double meshes = 0;
    double morph_targets = 0;

    double nodes = 0;
    double materials = 0;
    double textures = 0; // distinct images
    double texture_pixels = 0;
    double texture_side = 0; // the longest of any image
    double joints = 0;
    double animations = 0;
    double cameras = 0;
    double lights = 0;
    double file_bytes = 0; // with the files that it names
    double extent = 0;     // the longest side of the bounds
    Bounds bounds;
};

/// Of the scene in its rest pose. Needs no device. Throws InputError.
SceneStatistics measure_scene(const Input& input);

/// {"min": [x, y, z], "max": [x, y, z]}, or null for an empty box.
Json bounds_to_json(const Bounds& bounds);
Bounds read_bounds(const Field& field);
/// "(0, 0, 0) to (1, 2, 3)".
std::string describe_bounds(const Bounds& bounds);
/// Whether a side has moved by more than a hundredth of the first box's diagonal.
bool bounds_differ(const Bounds& before, const Bounds& after);

} // namespace frameproof
