// Draw passes, the stages before the rasteriser, and engines' conventions.
#include "renderer/load/container/test_scenes.h"

#include <numeric>

namespace frameproof {
namespace {

struct Stages : ShaderRendering {
    /// The share of a 64x64 target that a draw covers. Its pixel shader is added.
    [[nodiscard]] double coverage(std::string_view code, std::string_view properties,
                                  std::string_view more = "") const {
        const std::string draw =
            pass("draw", "draw", format_text("{}\nfloat pixel_main() : SV_Target {{ return 1; }}", code),
                 format_text(R"("targets": ["t"], {})", properties));
        const auto texels = values_of<float>(output("t", format_text("{}{}", more, draw),
                                                    R"("t": {"type": "target", "format": "r32f", "size": [64, 64]})"));
        return std::accumulate(texels.begin(), texels.end(), 0.0) / static_cast<double>(texels.size());
    }

    static constexpr std::string_view strip =
        R"(float4 vertex_main(uint id : SV_VertexID, uint copy : SV_InstanceID) : SV_Position {
        return float4(0.5 * (id % 2) - 1.0 * copy, 0.5 * (id / 2), 0, 1); })";
    static constexpr std::string_view point_to_square = R"(
        float4 vertex_main(float4 p : POSITION) : POSITION { return p; }
        struct Corner { float4 at : SV_Position; };
        [maxvertexcount(4)] void geometry_main(point float4 p[1] : POSITION, inout TriangleStream<Corner> stream) {
            for (uint i = 0; i < 4; ++i) { Corner c; c.at = p[0] + float4(0.5 * (i % 2), 0.5 * (i / 2), 0, 0); stream.Append(c); }
        })";
    // The domain shader bends a quad's top edge into a parabola. Over n segments, the trapezoids under y = x * x have
    // an area of 1 / 3 + 1 / (6 n n).
    static constexpr std::string_view parabola = R"(
        float segments;
        struct Control { float2 at : POSITION; };
        struct Factors { float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; };
        Control vertex_main(float3 p : POSITION) { Control c; c.at = p.xy; return c; }
        Factors factors() {
            Factors f;
            f.edges[0] = f.edges[1] = f.edges[2] = f.edges[3] = f.inside[0] = f.inside[1] = segments;
            return f;
        }
        [domain("quad")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(2)] [patchconstantfunc("factors")]
        Control hull_main(InputPatch<Control, 2> patch, uint id : SV_OutputControlPointID) { return patch[id]; }
        [domain("quad")] float4 domain_main(Factors f, float2 uv : SV_DomainLocation, const OutputPatch<Control, 2> patch) : SV_Position {
            return float4(lerp(patch[0].at, patch[1].at, float2(uv.x, uv.y * uv.x * uv.x)), 0, 1);
        })";
};

TEST_F(Stages, VerticesNeedNoMeshAndFrontFacesFollowTheHandedness) {
    const std::string_view draw = R"("vertices": 4, "primitive": "triangle_strip", "instances": 2)";
    EXPECT_EQ(coverage(strip, draw), 2 / 16.0);
    EXPECT_EQ(coverage(strip, draw, R"({"type": "conventions", "handedness": "left"},)"), 0);
}

TEST_F(Stages, AGeometryShaderMakesSquaresOfPointsFromABuffer) {
    EXPECT_EQ(coverage(point_to_square, R"("geometry_entry": "geometry_main", "vertices": 3, "primitive": "points",
                       "inputs": {"POSITION": {"type": "buffer", "format": "rg32f", "floats": [-1, -1, 0, 0, 0.5, -0.5]}})"),
              3 / 16.0);
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"takes points", "given triangles"}, [&] {
        (void)coverage(point_to_square, R"("geometry_entry": "geometry_main", "mesh": {"type": "box"})");
    }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"16 bytes for each of 3 vertices"}, [&] {
        (void)coverage(
            point_to_square,
            R"("vertices": 3, "geometry_entry": "geometry_main", "inputs": {"POSITION": {"type": "buffer", "bytes": 32}})");
    }));
}

TEST_F(Stages, TessellationApproachesTheAreaUnderAParabola) {
    const std::string_view patch = R"("hull_entry": "hull_main", "domain_entry": "domain_main", "cull": "none")";
    const std::string_view corners = R"("type": "mesh", "topology": "points", "positions": [-1, -1, 0, 1, 1, 0])";
    for (const int segments : {1, 2, 16})
        EXPECT_NEAR(coverage(parabola, format_text(R"({}, "constants": {{"segments": {}}}, "mesh": {{{}}})", patch,
                                                   segments, corners)),
                    1 / 3.0 + 1 / (6.0 * segments * segments), 0.009)
            << segments;

    write("patch.hlsl", format_text("{}\nfloat4 pixel_main() : SV_Target {{ return float4(0, 1, 0, 1); }}", parabola));
    const Image picture = render(
        format_text(
            R"({{{}, "material": {{"type": "custom", "shader": "patch.hlsl", {}, "constants": {{"segments": 16}}}}}})",
            corners, patch),
        {{"supersample", "2"}});
    EXPECT_NEAR(static_cast<double>(std::ranges::count_if(picture.pixels, [](Rgba8 pixel) { return pixel.g >= 188; })) /
                    (side * side),
                1 / 3.0, 0.02);
}

TEST_F(Stages, AMeshFeedsSvPositionAndRenamedInputs) {
    const std::string_view square =
        R"("mesh": {"type": "mesh", "positions": [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0], "indices": [0, 1, 2, 0, 2, 3]})";
    EXPECT_EQ(coverage("float4 vertex_main(float4 p : SV_Position) : SV_Position { return p; }", square), 0.25);
    EXPECT_EQ(coverage("float4 vertex_main(float4 p : ATTRIBUTE3) : SV_Position { return p; }",
                       format_text(R"({}, "inputs": {{"ATTRIBUTE3": "POSITION"}})", square)),
              0.25);
}

TEST_F(Stages, ADepthOnlyPassKeepsTheNearestSurfaceInEitherDirectionOfZ) {
    const std::string draw =
        pass("draw", "draw", plain_vertex_shader,
             format_text(R"("pixel_entry": "", "depth": "z", "mesh": {{"type": "group", "children": [{}]}})",
                         all_of({unlit(R"("color": 1)", {0, 0, 3}, 0.5), unlit(R"("color": 1)", {0, 0, 1}, 2)})));
    const std::string camera = R"({"type": "camera", "position": [0, 0, 5], "target": [0, 0, 0], "near": 1, "far": 9})";
    const auto depths = [&](std::string_view reversed) {
        Input input = load_input(
            write_scene(all_of({camera, draw, format_text(R"({{"type": "conventions", "reversed_z": {}}})", reversed)}),
                        R"("z": {"type": "target", "format": "d32f"})"),
            {{"size", "65x65"}});
        input.settings.outputs = {"z"};
        Frame frame = finished_frame(input, 0);
        EXPECT_EQ(frame.picture().at(32, 32, 0), frame.picture().at(0, 0, 0)) << "the scene's own pass drew the mesh";
        const Pixels z = frame.output("z");
        return glm::vec4(z.at(32, 32, 0), z.at(32, 16, 0), z.at(0, 0, 0), 0);
    };
    // far / (far - near) * (1 - near / distance), at the distances 2 and 4.
    EXPECT_TRUE(is_close(depths("false"), {9 / 16.0, 27 / 32.0, 1, 0}));
    EXPECT_TRUE(is_close(depths("true"), {7 / 16.0, 5 / 32.0, 0, 0}));
}

TEST_F(Stages, LeftHandedRowVectorMatricesAreThoseOfDirectXMath) {
    // XMMatrixLookAtLH from (0, 0, -5) moves z by 5, and XMMatrixPerspectiveFovLH has cot(fov / 2) on its diagonal.
    const auto transformed = [&](std::string_view builtin, std::string_view point) {
        const std::string scene = all_of(
            {R"json({"type": "conventions", "matrices": "mul(vector, matrix)", "handedness": "left"})json",
             R"({"type": "camera", "position": [0, 0, -5], "target": [0, 0, 0], "fov": 90, "near": 1, "far": 9})",
             reader("float4x4 gMatrix;", format_text("mul(float4({}), gMatrix)", point),
                    format_text(R"("constants": {{"gMatrix": "{}"}})", builtin))});
        Input input =
            load_input(write_scene(scene, R"("result": {"type": "buffer", "bytes": 16})"), {{"size", "16x8"}});
        input.settings.outputs = {"result"};
        return values_of<glm::vec4>(finished_frame(input, 0).output("result")).at(0);
    };
    EXPECT_TRUE(is_close(transformed("view", "1, 2, 3, 1"), {1, 2, 8, 1}));
    EXPECT_TRUE(is_close(transformed("projection", "1, 2, 8, 1"), {0.5, 2, 63 / 8.0, 8}));
    EXPECT_TRUE(is_close(transformed("inverse_view_projection", "0.5, 2, 63 / 8.0, 8"), {1, 2, 3, 1}));
}

TEST_F(Stages, BuiltInMaterialsFollowTheConventions) {
    const std::string objects =
        R"({"type": "box", "position": [1, 0, 0], "rotation": [20, 30, 0]}, {"type": "plane", "position": [0, -1, 0], "rotation": [20, 0, 0], "size": 6},
        {"type": "mesh", "positions": [-2, 0, 0, -1, 0, 0, -1, 1, 0]}, {"type": "directional_light", "direction": [1, -2, -1], "shadow": true})";
    const Image usual = render(objects);
    const Image mirrored =
        render(all_of({objects, R"({"type": "conventions", "handedness": "left", "reversed_z": true})"}));
    int differing = 0;
    for (int y = 0; y < side; ++y)
        for (int x = 0; x < side; ++x) differing += is_near(usual.at(x, y), mirrored.at(side - 1 - x, y), 2) ? 0 : 1;
    EXPECT_LE(differing, 8); // pixel centres that lie on an edge
    EXPECT_NE(usual, mirrored);
}

TEST_F(Stages, PreviousMatricesGiveMotionVectors) {
    // A quarter turn in each frame takes the eye from +Z to +X, and so the point (1, 0, 0) from its right to its axis.
    const std::string scene =
        reader("float4x4 now, before;", "float4(mul(now, float4(1, 0, 0, 1)).xz, mul(before, float4(1, 0, 0, 1)).xz)",
               R"("constants": {"now": "view", "before": "previous_view"})");
    EXPECT_TRUE(is_close(result(scene, "", {{"turntable", "4"}}, 1), {0, -4, 1, -5}));
    EXPECT_TRUE(is_close(result(scene, "", {{"turntable", "4"}}, 0), {1, -5, 1, -5}));
}

TEST_F(Stages, EncodedOutputIsWrittenAndBlendedAsItIs) {
    const std::string conventions = R"({"type": "conventions", "encoded_output": true})";
    const std::string veil =
        custom("float4 pixel_main() : SV_Target { return float4(0.4, 1, 0, 0.5); }", R"("blend": "over")");
    // Over linear 0.2158, which is encoded as 128.
    EXPECT_TRUE(
        is_near(centre(all_of({conventions, veil, unlit(R"("color": 0.2158)", {0, 0, -1})})), {115, 191, 64, 255}));
    EXPECT_TRUE(
        is_near(centre(all_of({conventions, veil}), {{"background", "#808080"}, {"msaa", "4"}}), {115, 191, 64, 255}));
}

} // namespace
} // namespace frameproof
