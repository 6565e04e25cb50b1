#pragma once

#include "renderer/scene/math.h"

#include <cstdint>
#include <string>
#include <vector>

namespace frameproof {

/// A water surface on a grid in the XZ plane: h_tt + damping * h_t = speed^2 * (h_xx + h_zz), with h = 0 on the rim.
struct Waves {
    /// The longest step at which the simulation is stable (the Courant-Friedrichs-Lewy condition).
    [[nodiscard]] double longest_step() const;
    /// The latest time that can be reached within limits::wave_updates.
    [[nodiscard]] double latest_time() const;

    int columns = 128; // vertices along +X, which runs fastest in the mesh; at least 3
    int rows = 128;    // vertices along +Z; at least 3
    glm::dvec2 spacing{1};
    double speed = 4;
    double damping = 0.2;
    double step = 0.03; // seconds; below longest_step()
    double warm_up = 0; // seconds simulated before time 0

    // Drops fall at seeded places. They add no water, so the level stays where it is.
    uint32_t seed = 1;
    double drop_interval = 0.25; // seconds; at least `step`
    double drop_height = 0.4;    // roughly that of the highest splash
    double drop_radius = 4;      // never less than two cells

    std::string where; // its place in the scene file, for messages
};

/// The surface at any time. It keeps its state only to make a later time cheap: the result depends on the time alone.
class WaveSimulation {
public:
    explicit WaveSimulation(Waves waves);

    /// Sets the grid's heights and normals to those at `time`. Throws InputError past Waves::latest_time().
    void displace(double time, std::vector<glm::vec3>& positions, std::vector<glm::vec3>& normals);

private:
    void restart();
    void advance();
    void drop(int64_t number);

    Waves waves_;
    int64_t steps_ = 0;
    int64_t drops_ = 0;
    std::vector<float> previous_;
    std::vector<float> current_; // the heights after `steps_` steps
};

} // namespace frameproof
