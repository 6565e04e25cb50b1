#include "renderer/scene/waves.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/limits.h"
#include "renderer/scene/math.h"

#include <algorithm>
#include <cmath>

namespace frameproof {
namespace {

/// A drop's radius, in cells along each axis.
glm::dvec2 drop_radius_in_cells(const Waves& waves) {
    return glm::clamp(waves.drop_radius / waves.spacing, glm::dvec2(2), glm::dvec2(waves.columns, waves.rows) + 1.0);
}

/// The discrete Laplacian of a smooth bump, which sums to zero: a dent within a ring that holds the displaced water.
double drop_profile(glm::ivec2 offset, glm::dvec2 cell_radius) {
    const auto bump = [&](int dx, int dz) {
        const glm::dvec2 at = glm::dvec2(offset.x + dx, offset.y + dz) / cell_radius;
        const double fall = std::max(0.0, 1 - glm::dot(at, at));
        return fall * fall * fall * fall;
    };
    return bump(-1, 0) + bump(1, 0) + bump(0, -1) + bump(0, 1) - 4 * bump(0, 0);
}

} // namespace

double Waves::longest_step() const {
    return 1 / (speed * glm::length(1.0 / spacing));
}

double Waves::latest_time() const {
    // A drop's vertex takes about as long as this many updates.
    constexpr double splash_cost = 32;
    const glm::dvec2 splash_sides = 2.0 * drop_radius_in_cells(*this) + 1.0;
    const double updates_per_second =
        static_cast<double>(columns) * rows / step + splash_cost * splash_sides.x * splash_sides.y / drop_interval;
    return std::floor(static_cast<double>(limits::wave_updates) / updates_per_second - warm_up);
}

WaveSimulation::WaveSimulation(Waves waves) : waves_(std::move(waves)) {
    restart();
}

void WaveSimulation::restart() {
    steps_ = drops_ = 0;
    current_.assign(static_cast<size_t>(waves_.columns) * waves_.rows, 0);
    previous_ = current_;
}

void WaveSimulation::drop(int64_t number) {
    SeededRandom random(uint64_t{waves_.seed} << 32 ^ static_cast<uint64_t>(number));
    const glm::dvec2 cell_radius = drop_radius_in_cells(waves_);
    const glm::ivec2 sides(waves_.columns, waves_.rows);
    const glm::ivec2 half(glm::ceil(cell_radius));
    const glm::ivec2 margin = glm::min(half + 1, (sides - 1) / 2);
    glm::ivec2 centre = margin;
    for (int axis = 0; axis < 2; ++axis) centre[axis] += random.below(sides[axis] - 2 * margin[axis]);

    // The drop sets the water moving rather than moves it, so that nothing jumps. A dent of this shape that starts
    // at velocity v reaches a depth of about v * radius / (6 * speed).
    const double radius = std::sqrt(cell_radius.x * waves_.spacing.x * cell_radius.y * waves_.spacing.y);
    const double velocity = random.uniform(0.5, 1) * waves_.drop_height * 6 * waves_.speed / radius;
    const double kick = velocity * waves_.step / drop_profile({0, 0}, cell_radius);
    const glm::ivec2 first = glm::max(centre - half, 1);
    const glm::ivec2 last = glm::min(centre + half, sides - 2);
    for (int z = first.y; z <= last.y; ++z)
        for (int x = first.x; x <= last.x; ++x)
            previous_[z * sides.x + x] +=
                static_cast<float>(kick * drop_profile(glm::ivec2(x, z) - centre, cell_radius));
}

void WaveSimulation::advance() {
    while (static_cast<double>(drops_) * waves_.drop_interval <= static_cast<double>(steps_) * waves_.step)
        drop(drops_++);

    // Central differences in time and space, solved for the next height.
    const double drag = waves_.damping * waves_.step / 2;
    const glm::dvec2 courant = waves_.speed * waves_.step / waves_.spacing;
    const glm::vec2 pull(courant * courant / (1 + drag));
    const auto inertia = static_cast<float>((1 - drag) / (1 + drag));
    const int columns = waves_.columns;
    for (int z = 1; z < waves_.rows - 1; ++z) {
        const float* now = &current_[z * columns];
        float* other = &previous_[z * columns];
        for (int x = 1; x < columns - 1; ++x) {
            const float next = now[x] + inertia * (now[x] - other[x]) +
                               pull.x * (now[x - 1] + now[x + 1] - 2 * now[x]) +
                               pull.y * (now[x - columns] + now[x + columns] - 2 * now[x]);
            other[x] = std::abs(next) < 1e-20F ? 0 : next; // denormal numbers would be a hundred times slower
        }
    }
    std::swap(previous_, current_);
    ++steps_;
}

void WaveSimulation::displace(double time, std::vector<glm::vec3>& positions, std::vector<glm::vec3>& normals) {
    if (time > waves_.latest_time())
        throw InputError(waves_.where,
                         format_text("this water can be simulated up to {} s, not {} s; use fewer segments or a "
                                     "longer step",
                                     waves_.latest_time(), time));
    const double exact_steps = std::max(0.0, time + waves_.warm_up) / waves_.step;
    const auto steps = static_cast<int64_t>(std::ceil(exact_steps));
    if (steps < steps_) restart();
    while (steps_ < steps) {
        throw_if_interrupted();
        advance();
    }

    const auto behind = static_cast<float>(static_cast<double>(steps) - exact_steps);
    for (size_t i = 0; i < current_.size(); ++i) positions.at(i).y = glm::mix(current_[i], previous_[i], behind);

    const auto height = [&](int x, int z) {
        return positions[std::clamp(z, 0, waves_.rows - 1) * waves_.columns + std::clamp(x, 0, waves_.columns - 1)].y;
    };
    const glm::vec2 span(2.0 * waves_.spacing);
    normals.resize(positions.size());
    for (int z = 0; z < waves_.rows; ++z)
        for (int x = 0; x < waves_.columns; ++x)
            normals[z * waves_.columns + x] = glm::normalize(glm::vec3(
                (height(x - 1, z) - height(x + 1, z)) / span.x, 1, (height(x, z - 1) - height(x, z + 1)) / span.y));
}

} // namespace frameproof
