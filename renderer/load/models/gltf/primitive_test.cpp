#include "renderer/load/models/gltf/test_model.h"

namespace frameproof {
namespace {

using Indices = std::vector<uint32_t>;
using Points = std::vector<glm::vec3>;

TEST(GltfPrimitive, TurnsEveryModeIntoAListAsTheSpecificationOrders) {
    TestModel model;
    model.accessor(3, std::vector<float>(15));
    const auto mesh = [&](int mode) {
        return model.primitive(format_text(R"("attributes":{{"POSITION":0}},"mode":{})", mode));
    };
    EXPECT_EQ(mesh(0).topology, Topology::points);
    EXPECT_EQ(mesh(2).topology, Topology::lines);
    EXPECT_EQ(mesh(2).indices, (Indices{0, 1, 1, 2, 2, 3, 3, 4, 4, 0}));
    EXPECT_EQ(mesh(3).indices, (Indices{0, 1, 1, 2, 2, 3, 3, 4}));
    EXPECT_EQ(mesh(5).topology, Topology::triangles);
    EXPECT_EQ(mesh(5).indices, (Indices{0, 1, 2, 1, 3, 2, 2, 3, 4}));
    EXPECT_EQ(mesh(6).indices, (Indices{1, 2, 0, 2, 3, 0, 3, 4, 0}));
}

TEST(GltfPrimitive, ReadsEveryIndexType) {
    TestModel model;
    model.triangle();
    model.accessor<uint8_t>(1, {2, 0, 1});
    model.accessor<uint16_t>(1, {2, 0, 1});
    model.accessor<uint32_t>(1, {2, 0, 1});
    for (const int accessor : {1, 2, 3})
        EXPECT_EQ(model.primitive(format_text(R"("attributes":{{"POSITION":0}},"indices":{})", accessor)).indices,
                  (Indices{2, 0, 1}));
}

TEST(GltfPrimitive, ReadsInterleavedAttributes) {
    TestModel model;
    model.view<float>({1, 2, 3, 10, 11, 4, 5, 6, 12, 13, 7, 8, 9, 14, 15}, R"(,"byteStride":20)");
    model.accessor(R"("bufferView":0,"componentType":5126,"type":"VEC3","count":3)");
    model.accessor(R"("bufferView":0,"byteOffset":12,"componentType":5126,"type":"VEC2","count":3)");
    const Vertices vertices = model.primitive(R"("attributes":{"POSITION":0,"TEXCOORD_1":1})").vertices;
    EXPECT_EQ(vertices.positions, (Points{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}));
    EXPECT_EQ(vertices.uvs[1], (std::vector<glm::vec2>{{10, 11}, {12, 13}, {14, 15}}));
    EXPECT_TRUE(vertices.normals.empty());
}

TEST(GltfPrimitive, NormalisesIntegersByTheSpecificationsFormulas) {
    TestModel model;
    model.accessor<int16_t>(3, {-32768, 7, 32767});
    model.accessor<int8_t>(2, {-128, 127}, R"(,"normalized":true)");
    model.accessor<uint16_t>(2, {65535, 13107}, R"(,"normalized":true)");
    model.accessor<uint8_t>(3, {255, 51, 0}, R"(,"normalized":true)");
    const Vertices vertices =
        model.primitive(R"("mode":0,"attributes":{"POSITION":0,"TEXCOORD_0":1,"TEXCOORD_1":2,"COLOR_0":3})").vertices;
    EXPECT_EQ(vertices.positions[0], glm::vec3(-32768, 7, 32767));
    EXPECT_EQ(vertices.uvs[0][0], glm::vec2(-1, 1));
    EXPECT_EQ(vertices.uvs[1][0], glm::vec2(1, 0.2F));
    EXPECT_EQ(vertices.colors[0], glm::vec4(1, 0.2F, 0, 1));
}

TEST(GltfPrimitive, AppliesSparseValuesOverDataAndOverZeros) {
    TestModel model;
    model.view<uint8_t>({1, 3});
    model.view<float>({7, 7, 7, 9, 9, 9});
    const std::string sparse =
        R"(,"sparse":{"count":2,"indices":{"bufferView":0,"componentType":5121},"values":{"bufferView":1}})";
    model.accessor(3, std::vector<float>(12, 1), sparse);
    model.accessor(R"("componentType":5126,"type":"VEC3","count":4)" + sparse);
    model.accessor<uint8_t>(1, {3, 2});
    const auto positions = [&](std::string_view members) { return model.primitive(members).vertices.positions; };
    EXPECT_EQ(positions(R"("mode":0,"attributes":{"POSITION":0})"),
              (Points{{1, 1, 1}, {7, 7, 7}, {1, 1, 1}, {9, 9, 9}}));
    EXPECT_EQ(positions(R"("mode":0,"attributes":{"POSITION":1})"),
              (Points{{0, 0, 0}, {7, 7, 7}, {0, 0, 0}, {9, 9, 9}}));
    EXPECT_EQ(positions(R"("mode":0,"attributes":{"POSITION":0},"indices":2)"), (Points{{1, 1, 1}, {9, 9, 9}}));
}

TEST(GltfPrimitive, KeepsOnlyTheVerticesThatItsIndicesUse) {
    TestModel model;
    model.accessor(3, {0, 0, 0, 1, 0, 0, 99, 99, 99, 0, 1, 0, 0, 0, 1});
    model.accessor<uint8_t>(1, {4, 1, 3});
    const Mesh mesh = model.primitive(R"("attributes":{"POSITION":0},"indices":1)");
    EXPECT_EQ(mesh.vertices.positions, (Points{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}));
    EXPECT_EQ(mesh.indices, (Indices{2, 0, 1}));
}

TEST(GltfPrimitive, PaysNothingForTheVerticesBetweenItsIndices) {
    TestModel model;
    model.accessor(R"("componentType":5126,"type":"VEC3","count":4000000000)");
    model.accessor<uint32_t>(1, {3'999'999'999, 0, 70, 70, 0, 5});
    const Mesh mesh = model.primitive(R"("attributes":{"POSITION":0},"indices":1)");
    EXPECT_EQ(mesh.vertices.positions.size(), 4U);
    EXPECT_EQ(mesh.indices, (Indices{3, 0, 2, 2, 0, 1}));
}

TEST(GltfPrimitive, TakesAZeroNormalFromItsFace) {
    TestModel model;
    model.triangle();
    model.accessor(3, {0, 0, 0, 0, 2, 0, 1, 0, 0});
    EXPECT_EQ(model.primitive(R"("attributes":{"POSITION":0,"NORMAL":1})").vertices.normals,
              (Points{{0, 0, 1}, {0, 1, 0}, {1, 0, 0}}));
}

TEST(GltfPrimitive, NormalisesWeightsOverAllSetsAndIgnoresUnusedJoints) {
    TestModel model;
    model.accessor(3, {0, 0, 0});
    model.accessor<uint16_t>(4, {1, 500, 500, 500});
    model.accessor(4, {3, 0, 0, 0});
    model.accessor(4, {1, 0, 0, 0});
    const Mesh mesh = model.primitive(
        R"("mode":0,"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2,"JOINTS_1":1,"WEIGHTS_1":3})");
    ASSERT_EQ(mesh.influences.size(), 2U);
    EXPECT_EQ(glm::ivec4(mesh.influences[0][0].joints), glm::ivec4(1, 0, 0, 0));
    EXPECT_EQ(mesh.influences[0][0].weights.x, 0.75F);
    EXPECT_EQ(mesh.influences[1][0].weights.x, 0.25F);
}

} // namespace
} // namespace frameproof
