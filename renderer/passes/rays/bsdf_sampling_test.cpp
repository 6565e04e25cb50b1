// Pearson's chi-squared test of the directions that bsdf.hlsli draws, against the density that it states.
#include "renderer/load/load.h"
#include "renderer/testing/rendering.h"

#include <cmath>
#include <numbers>

namespace frameproof {
namespace {

constexpr int tile_side = 256;
constexpr int bins = 16; // along z, and around it

// Each tile is one mixture of lobes. A pixel holds a random sample as z and a share of a turn, whether it
// counts, and the density at the direction that the pixel's own place stands for.
constexpr std::string_view sampling_shader = R"(
#define SCENE_FLAGS IS_TRANSMISSIVE
#define CLEARCOAT 1
#ifdef ANISOTROPY
#define DIFFUSE_TRANSMISSION 1
#define NORMAL_UV 1
#define HAS_TANGENT 1
#endif
#include "traced_scene.hlsli"
#include "brdf.hlsli"
#include "bsdf.hlsli"

float4 main(float4 position : SV_Position) : SV_Target {
    int tile = (int)position.x / 256;
    material_flags = IS_TRANSMISSIVE;
    Bsdf b = (Bsdf)0;
    b.to_viewer = normalize(float3(1, 0.3, 0.8));
    b.face_normal = float3(0, 0, 1);
    b.normal = b.specular_normal = normalize(float3(0.1, 0, 1));
    b.coat_normal = normalize(float3(0, 0.2, 1));
    b.diffuse = b.f0 = b.f90 = b.transmitted = 1;
    b.roughness = 0.6;
    b.coat_roughness = 0.4;
    b.transmitted_roughness = 0.5;
#ifdef ANISOTROPY
    b.normal = b.face_normal;
    b.diffuse_transmitted = 1;
    b.diffuse_transmitted_share = 0.3;
    b.anisotropy_direction = normalize(float3(1, 2, 0));
    b.anisotropic_alpha = float2(0.7, 0.25);
#endif
    b.probability = tile < 4 ? (float4)(tile == int4(0, 1, 2, 3)) : float4(0.1, 0.2, 0.3, 0.4);

    Sequence sequence = start_sequence((uint)position.y * 4096 + (uint)position.x, 0);
    float2 u = next_random(sequence);
    BsdfSample next = sample_bsdf(b, u, next_random(sequence).x);
    float2 place = frac(position.xy / 256);
    bool counts = (next.direction.z <= 0) == next.is_transmitted || largest(next.weight) > 0;
    return float4(next.direction.z, frac(atan2(next.direction.y, next.direction.x) / (2 * pi)), counts,
                  evaluate_bsdf(b, on_sphere(2 * place.x - 1, place.y)).w);
})";

void expect_directions_to_follow_density(const std::string& macro) {
    const TempFolder folder;
    Input input =
        load_input(folder.write("sample.hlsl", sampling_shader),
                   {{"size", "1280x256"}, {"define", macro}, {"include", to_utf8(source_path("renderer/shaders"))}});
    input.settings.bit_depth = 32;
    const Pixels picture = finished_frame(input, 0).picture();
    const auto bin_of = [](double share) { return std::clamp(static_cast<int>(share * bins), 0, bins - 1); };
    int left = 0;
    for (const char* lobe : {"diffuse", "specular", "clear coat", "transmission", "all"}) {
        std::array<std::array<double, bins>, bins> observed{};
        std::array<std::array<double, bins>, bins> expected{};
        for (int y = 0; y < tile_side; ++y)
            for (int x = 0; x < tile_side; ++x) {
                const auto at = [&](int channel) { return picture.at(left + x, y, channel); };
                observed[bin_of((at(0) + 1) / 2)][bin_of(at(1))] += at(2);
                expected[x * bins / tile_side][y * bins / tile_side] += 4 * std::numbers::pi * at(3);
            }
        double statistic = 0;
        int degrees = 0;
        for (int bin = 0; bin < bins * bins; ++bin) {
            const double wanted = expected[bin / bins][bin % bins];
            statistic += std::pow(observed[bin / bins][bin % bins] - wanted, 2) / std::max(wanted, 5.0);
            degrees += wanted > 0 ? 1 : 0;
        }
        EXPECT_GT(degrees, 100) << lobe;
        EXPECT_LT(statistic, degrees + 4 * std::sqrt(2 * degrees)) << lobe;
        left += tile_side;
    }
}

TEST(BsdfSampling, DirectionsFollowTheirDensity) {
    expect_directions_to_follow_density("ISOTROPY");
}

TEST(BsdfSampling, SoDoThoseOfAnisotropyAndDiffuseTransmission) {
    expect_directions_to_follow_density("ANISOTROPY");
}

} // namespace
} // namespace frameproof
