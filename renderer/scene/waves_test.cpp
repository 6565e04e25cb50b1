#include "renderer/scene/waves.h"

#include "renderer/scene/shapes.h"
#include "renderer/testing/testing.h"

#include <algorithm>
#include <cmath>

namespace frameproof {
namespace {

Waves small_pond() {
    return {.columns = 41,
            .rows = 31,
            .spacing = {0.5, 0.75},
            .speed = 3,
            .damping = 0.4,
            .step = 0.0625,
            .drop_radius = 3};
}

Vertices surface_at(WaveSimulation& simulation, const Waves& waves, double time) {
    const glm::ivec2 cells(waves.columns - 1, waves.rows - 1);
    Vertices vertices = make_plane(waves.spacing * glm::dvec2(cells), cells).vertices;
    simulation.displace(time, vertices.positions, vertices.normals);
    return vertices;
}

Vertices surface_at(const Waves& waves, double time) {
    WaveSimulation simulation(waves);
    return surface_at(simulation, waves, time);
}

float highest_of(const Vertices& surface) {
    float highest = 0;
    for (const glm::vec3& position : surface.positions) highest = std::max(highest, std::abs(position.y));
    return highest;
}

TEST(Waves, SatisfyTheWaveEquationBetweenDrops) {
    Waves waves = small_pond();
    waves.drop_interval = 100;
    // Three times that are two steps apart, so that this is not the simulation's own formula.
    waves.step = 0.0078125;
    const double dt = 2 * waves.step;
    const auto before = surface_at(waves, 1 - dt).positions;
    const auto now = surface_at(waves, 1).positions;
    const auto after = surface_at(waves, 1 + dt).positions;

    double largest_term = 0;
    double largest_residual = 0;
    for (int z = 1; z < waves.rows - 1; ++z)
        for (int x = 1; x < waves.columns - 1; ++x) {
            const int i = z * waves.columns + x;
            const double h_tt = (after[i].y - 2.0 * now[i].y + before[i].y) / (dt * dt);
            const double h_t = (after[i].y - before[i].y) / (2 * dt);
            const double h_xx = (now[i + 1].y - 2.0 * now[i].y + now[i - 1].y) / (0.5 * 0.5);
            const double h_zz = (now[i + waves.columns].y - 2.0 * now[i].y + now[i - waves.columns].y) / (0.75 * 0.75);
            largest_term = std::max(largest_term, std::abs(h_tt));
            largest_residual = std::max(largest_residual, std::abs(h_tt + 0.4 * h_t - 3 * 3 * (h_xx + h_zz)));
        }
    EXPECT_GT(largest_term, 0.1);
    EXPECT_LT(largest_residual, 0.005 * largest_term);
}

TEST(Waves, TheLowestModeOfAPondFollowsTheExactSolution) {
    // The mode sin(pi x / X) sin(pi z / Z) has the frequency speed * pi * sqrt(1 / X^2 + 1 / Z^2), less a little for
    // damping, and fades by e^(-damping * t / 2).
    Waves waves = small_pond();
    waves.drop_interval = 100;
    const double half_turn = glm::radians(180.0);
    const auto amplitude = [&](double time) {
        double sum = 0;
        for (const glm::vec3& at : surface_at(waves, time).positions)
            sum += at.y * std::cos(half_turn * at.x / 20) * std::cos(half_turn * at.z / 22.5);
        return sum;
    };
    const double frequency = std::sqrt(9 * half_turn * half_turn * (1 / 400.0 + 1 / (22.5 * 22.5)) - 0.2 * 0.2);
    const double half_period = half_turn / frequency;
    EXPECT_NEAR(amplitude(2 + half_period) / amplitude(2), -std::exp(-0.2 * half_period), 0.002);
}

TEST(Waves, AreTheSameAloneAndInASequence) {
    const Waves waves = small_pond();
    WaveSimulation sequence(waves);
    for (const double time : {0.0, 0.01, 0.02, 0.7, 0.7, 3.1, 0.4, 2.0}) {
        const Vertices in_sequence = surface_at(sequence, waves, time);
        const Vertices alone = surface_at(waves, time);
        EXPECT_TRUE(in_sequence.positions == alone.positions && in_sequence.normals == alone.normals) << time;
    }
}

TEST(Waves, WarmUpShiftsTimeAndTheSeedMovesTheDrops) {
    Waves other = small_pond();
    other.warm_up = 2;
    EXPECT_TRUE(surface_at(other, 1).positions == surface_at(small_pond(), 3).positions);
    other.seed = 2;
    EXPECT_FALSE(surface_at(other, 1).positions == surface_at(small_pond(), 3).positions);
}

TEST(Waves, ALargeFirstTimeNeverFloods) {
    Waves waves = small_pond();
    waves.step = 0.99 * waves.longest_step();
    const Vertices surface = surface_at(waves, 1000);
    double level = 0;
    for (const glm::vec3& position : surface.positions) level += position.y;
    EXPECT_NEAR(level / static_cast<double>(surface.positions.size()), 0, 0.02);
    EXPECT_GT(highest_of(surface), 0.1 * waves.drop_height);
    EXPECT_LT(highest_of(surface), 3 * waves.drop_height);
}

TEST(Waves, TheLongestStepIsTheLimitOfStability) {
    Waves waves = small_pond();
    waves.step = 1.02 * waves.longest_step();
    EXPECT_GT(highest_of(surface_at(waves, 15)), 1000);
}

TEST(Waves, NormalsArePerpendicularToTheSurface) {
    const Waves waves = small_pond();
    const Vertices surface = surface_at(waves, 2);
    for (int i = 15 * waves.columns + 1; i < 16 * waves.columns - 1; ++i)
        for (const int stride : {1, waves.columns})
            EXPECT_NEAR(glm::dot(surface.normals[i], surface.positions[i + stride] - surface.positions[i - stride]), 0,
                        1e-5);
}

TEST(Waves, RefuseATimeThatWouldTakeTooLong) {
    Waves waves{.columns = 512, .rows = 512, .where = "lake.json:3:4"};
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"lake.json:3:4", "can be simulated up to"},
                           [&] { surface_at(waves, 80'000); }));
}

} // namespace
} // namespace frameproof
