#pragma once

#include "renderer/scene/mesh.h"

namespace frameproof {

// Each shape is centred on the origin and has normals and one set of texture coordinates. For the round ones,
// `segments` counts the steps around +Y, then those from top to bottom.

/// In the XZ plane, facing +Y. Vertices run along +X, in rows from -Z to +Z.
Mesh make_plane(glm::dvec2 size, glm::ivec2 segments);
/// Each face shows the whole texture.
Mesh make_box(glm::dvec3 size);
Mesh make_sphere(double radius, glm::ivec2 segments);
/// The upper half of a sphere, open below.
Mesh make_hemisphere(double radius, glm::ivec2 segments);
/// A hemisphere that faces inwards. A shallow cone with the texture's last row closes it below, so that no gap shows
/// between the sky and a ground that is smaller than the dome.
Mesh make_dome(double radius, glm::ivec2 segments);
/// A cone when one radius is 0.
Mesh make_cylinder(double bottom_radius, double top_radius, double height, glm::ivec2 segments, bool capped);
Mesh make_torus(double radius, double tube_radius, glm::ivec2 segments);

/// Reverses the winding and the normals of an indexed triangle mesh.
void flip_faces(Mesh& mesh);

/// Seeded, rolling ground.
struct Hills {
    [[nodiscard]] double height_at(glm::dvec2 place) const;

    double height = 1;     // no hill is higher, and no valley deeper
    double wavelength = 1; // from one hill to the next
    int octaves = 1;
    uint32_t seed = 1;
    // Towards the origin the ground eases down to -basin_depth, which makes room for a lake.
    double basin_radius = 0;
    double basin_depth = 0;
};

/// A plane whose vertices lie on the hills.
Mesh make_hills(glm::dvec2 size, glm::ivec2 segments, const Hills& hills);

} // namespace frameproof
