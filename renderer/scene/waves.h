#pragma once

#include "renderer/scene/math.h"

#include <vector>

namespace frameproof {

/// A water surface on a grid in the XZ plane.
struct Waves {
    int columns = 128;
    int rows = 128;
};

/// The surface at any time. It keeps its state only to make a later time cheap: the result depends on the time alone.
class WaveSimulation {
public:
    explicit WaveSimulation(const Waves& waves);

    /// Takes the positions of the flat grid, and gives the positions and normals at `time`.
    void displace(double time, std::vector<glm::vec3>& positions, std::vector<glm::vec3>& normals);

private:
    Waves waves_;
};

} // namespace frameproof
