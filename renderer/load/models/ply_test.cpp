#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/image/png.h"
#include "renderer/load/models/test_models.h"
#include "renderer/testing/testing.h"

#include <algorithm>

namespace frameproof {
namespace {

/// Four vertices of double x, float y, short z and three bytes of colour, then `elements`.
std::string ply_header(std::string_view format, std::string_view elements) {
    return format_text("ply\nformat {} 1.0\nelement vertex 4\nproperty double x\nproperty float32 y\nproperty short z\n"
                       "property uchar red\nproperty uchar green\nproperty uchar blue\n{}end_header\n",
                       format, elements);
}

constexpr std::string_view ply_faces = "element face 1\nproperty list uchar int vertex_indices\n";

std::string text_ply(std::string_view elements = ply_faces, std::string_view rows = "4 0 1 2 3\n") {
    return ply_header("ascii", elements) + "0 0 -2 255 128 0\n1 0 -2 255 128 0\n1 1 -2 255 128 0\n0 1 -2 255 128 0\n" +=
           rows;
}

std::string binary_ply(bool big_endian) {
    std::string bytes = ply_header(big_endian ? "binary_big_endian" : "binary_little_endian", ply_faces);
    const auto put = [&](auto value) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
        if (big_endian) std::reverse(bytes.end() - sizeof value, bytes.end());
    };
    for (const auto& [x, y] : {std::pair{0.0, 0.0F}, {1, 0}, {1, 1}, {0, 1}}) {
        put(x);
        put(y);
        put(int16_t{-2});
        bytes.append("\xFF\x80\0", 3);
    }
    put(uint8_t{4});
    for (const int32_t index : {0, 1, 2, 3}) put(index);
    return bytes;
}

Mesh ply_mesh(std::string_view bytes) {
    return parse_model(bytes, "test.ply", {}).meshes[{0}];
}

TEST(Ply, TextAndBothByteOrdersAgree) {
    for (const std::string& bytes :
         {text_ply(), "\xEF\xBB\xBF" + replace_all(text_ply(), "\n", "\r\n"), binary_ply(false), binary_ply(true)}) {
        const Mesh mesh = ply_mesh(bytes);
        EXPECT_EQ(mesh.vertices.positions, (std::vector<glm::vec3>{{0, 0, -2}, {1, 0, -2}, {1, 1, -2}, {0, 1, -2}}));
        EXPECT_EQ(mesh.indices, (std::vector<uint32_t>{0, 1, 2, 0, 2, 3}));
        EXPECT_LT(glm::distance(mesh.vertices.colors.at(3), glm::vec4(1, 0.21586, 0, 1)), 1e-4);
    }
}

TEST(Ply, ColoursHaveTheRangeThatTheirValuesShow) {
    for (const auto& [type, values] : {std::pair{"float", "1 0.50196 0"},
                                       {"float", "255 128 0"},
                                       {"ushort", "255 128 0"},
                                       {"ushort", "65535 32896 0"}}) {
        const Mesh mesh = ply_mesh(
            format_text("ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float "
                        "z\nproperty {0} red\nproperty {0} green\nproperty {0} blue\nend_header\n0 0 0 {1}\n",
                        type, values));
        EXPECT_LT(glm::distance(mesh.vertices.colors.at(0), glm::vec4(1, 0.21586, 0, 1)), 1e-4) << values;
    }
}

TEST(Ply, ReadsCloudsEdgesAndStrips) {
    EXPECT_EQ(ply_mesh(text_ply("element face 0\nelement camera 1\nproperty float k\n", "nan")).topology,
              Topology::points);
    const Mesh edges = ply_mesh(text_ply("element edge 1\nproperty int vertex1\nproperty int vertex2\n", "3 1"));
    EXPECT_EQ(edges.topology, Topology::lines);
    EXPECT_EQ(edges.indices, (std::vector<uint32_t>{3, 1}));
    EXPECT_EQ(
        ply_mesh(text_ply("element tristrips 1\nproperty list int int vertex_indices\n", "8 0 1 3 2 -1 1 2 3")).indices,
        (std::vector<uint32_t>{0, 1, 3, 3, 1, 2, 1, 2, 3}));
}

TEST(Ply, ReadsMeshLabsTextureAndCornerCoordinates) {
    const TempFolder folder;
    folder.write("a scan.png", encode_png(Image({1, 1}, {1, 2, 3, 255})));
    const std::string elements =
        std::string(ply_faces) + "property list uchar float texcoord\ncomment TextureFile a scan.png\n";
    const Scene scene = load_model(folder.write("scan.ply", text_ply(elements, "3 2 1 0 6 0 0 1 0 1 0.75")), {});
    EXPECT_EQ(scene.images[{0}].at(0, 0), (Rgba8{1, 2, 3, 255}));
    EXPECT_EQ(scene.meshes[{0}].vertices.positions.at(0), glm::vec3(1, 1, -2));
    EXPECT_EQ(scene.meshes[{0}].vertices.uvs[0], (std::vector<glm::vec2>{{0, 1}, {1, 1}, {1, 0.25F}}));
}

TEST(Ply, RefusesBrokenFiles) {
    const auto refused = [](std::string_view from, std::string_view to, std::string_view place,
                            std::string_view cause) {
        return fails_with(ExitCode::bad_input, {place, cause}, [&] { ply_mesh(replace_all(text_ply(), from, to)); });
    };
    EXPECT_TRUE(refused("2 3\n", "2 4\n", "test.ply:17", "index 4 is out of range"));
    EXPECT_TRUE(refused("2 3\n", "2 3 0\n", "test.ply:17", "more numbers"));
    EXPECT_TRUE(refused("4 0 1 2 3", "2 0 1", "test.ply:17", "needs 3 vertices"));
    EXPECT_TRUE(refused("1 1 -2", "1 nan -2", "test.ply:15", "not finite"));
    EXPECT_TRUE(refused("vertex 4", "vertex 4000000000000", "test.ply:12", "cut short"));
    EXPECT_TRUE(refused("short", "long", "test.ply:6", "found 'long'"));
    EXPECT_TRUE(refused("double x", "double w", "test.ply", "no x, y and z"));
    const std::string whole = binary_ply(false);
    for (size_t length = 1; length < whole.size(); ++length)
        ASSERT_TRUE(fails_with(ExitCode::bad_input, {"test.ply:"}, [&] { ply_mesh(whole.substr(0, length)); }));
}

TEST(Ply, GaussianSplatsAreRefusedOrDrawnAsPointsInTheirColours) {
    const std::string bytes = read_file(model_case_path("splats.ply"));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"Gaussian splats"}, [&] { parse_model(bytes, "a.ply", {}); }));
    const Scene scene = parse_leniently(bytes, "a.ply").first;
    const Mesh& mesh = scene.meshes[{0}];
    EXPECT_EQ(mesh.topology, Topology::points);
    ASSERT_EQ(mesh.vertices.colors.size(), 200U);
    EXPECT_EQ(to_srgb8(mesh.vertices.colors[0].r), 250); // 0.5 + 0.2821 * 1.7
    EXPECT_EQ(to_srgb8(mesh.vertices.colors[0].g), 20);  // 0.5 - 0.2821 * 1.5
}

} // namespace
} // namespace frameproof
