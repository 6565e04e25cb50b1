#include "renderer/load/models/gltf/compression.h"

#include "renderer/load/models/gltf/test_model.h"

#if __has_include(<draco/compression/encode.h>) // the MinGW build has only the decoder
#define HAS_DRACO_ENCODER
#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#endif
#include <meshoptimizer.h>
#include <webp/encode.h>

#include <algorithm>

namespace frameproof {
namespace {

/// The corners of the first mesh's triangles, in the world.
std::vector<glm::dvec3> world_corners(const Scene& scene) {
    const Node* node =
        &*std::find_if(scene.nodes.begin(), scene.nodes.end(), [](const Node& n) { return !n.parts.empty(); });
    const Mesh& mesh = scene.meshes[node->parts[0].mesh];
    glm::dmat4 world(1);
    for (; node; node = node->parent ? &scene.nodes[node->parent] : nullptr)
        world = node->matrix.value_or(node->transform.matrix()) * world;
    std::vector<glm::dvec3> corners;
    corners.reserve(mesh.indices.size());
    for (const uint32_t index : mesh.indices)
        corners.emplace_back(world * glm::dvec4(mesh.vertices.positions[index], 1));
    return corners;
}

/// Compression reorders triangles and their corners, so each corner need only have a counterpart.
void expect_same_shape(std::string_view plain_file, std::string_view compressed_file) {
    SKIP_WITHOUT_TEST_DATA();
    const auto plain = world_corners(load_model(*test_data(plain_file), {}));
    const auto compressed = world_corners(load_model(*test_data(compressed_file), {}));
    ASSERT_EQ(plain.size(), compressed.size());
    Bounds bounds;
    for (const glm::dvec3& corner : plain) bounds.add(corner);
    for (const glm::dvec3& corner : plain)
        ASSERT_TRUE(std::any_of(compressed.begin(), compressed.end(), [&](const glm::dvec3& other) {
            return glm::distance(corner, other) < bounds.radius() / 500;
        }));
}

TEST(GltfCompression, QuantisedSampleMatchesItsPlainForm) {
    expect_same_shape("gltf/AnimatedMorphCube/glTF-Binary/AnimatedMorphCube.glb",
                      "gltf/AnimatedMorphCube/glTF-Quantized/AnimatedMorphCube.gltf");
}

TEST(GltfCompression, DracoSamplesMatchTheirPlainForms) {
    expect_same_shape("gltf/Box/glTF/Box.gltf", "gltf/Box/glTF-Draco/Box.gltf");
    expect_same_shape("gltf/RiggedSimple/glTF-Binary/RiggedSimple.glb",
                      "gltf/RiggedSimple/glTF-Draco/RiggedSimple.gltf");
}

#ifdef HAS_DRACO_ENCODER
TEST(GltfCompression, DracoKeepsNormalisedColoursAndRefusesDamage) {
    const glm::vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}};
    const uint8_t color[] = {255, 51, 0};
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    builder.SetAttributeValuesForFace(builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32),
                                      draco::FaceIndex(0), &corners[0], &corners[1], &corners[2]);
    builder.SetPerFaceAttributeValueForFace(builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8),
                                            draco::FaceIndex(0), color);
    draco::EncoderBuffer encoded;
    ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &encoded).ok());

    const auto decode = [&](size_t length) {
        TestModel model;
        model.view(std::string_view(encoded.data(), length));
        model.accessor(R"("componentType":5126,"type":"VEC3","count":3)");
        model.accessor(R"("componentType":5121,"type":"VEC3","count":3,"normalized":true)");
        return model
            .primitive(R"("attributes":{"POSITION":0,"COLOR_0":1},"extensions":
            {"KHR_draco_mesh_compression":{"bufferView":0,"attributes":{"POSITION":0,"COLOR_0":1}}})")
            .vertices;
    };
    const Vertices vertices = decode(encoded.size());
    EXPECT_TRUE(std::is_permutation(vertices.positions.begin(), vertices.positions.end(), corners, std::end(corners)));
    EXPECT_EQ(vertices.colors.at(2), glm::vec4(1, 0.2F, 0, 1));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"KHR_draco_mesh_compression", "damaged"},
                           [&] { decode(encoded.size() / 2); }));
}
#else
TEST(GltfCompression, Draco) {
    GTEST_SKIP() << "this build lacks Draco's encoder";
}
#endif

TEST(GltfCompression, MeshoptSampleMatchesItsPlainForm) {
    expect_same_shape("gltf/Box/glTF/Box.gltf", "gltf/BoxMeshopt/glTF-Binary/BoxMeshopt.glb");
}

TEST(GltfCompression, MeshoptUndoesAFilterAndRefusesDamage) {
    // The exponential filter holds a signed exponent above a 24-bit mantissa: 3 * 2^-1, 5 * 2^2 and -1 * 2^0.
    // They are the baseline of a stream whose deltas are all 0.
    const uint32_t filtered[] = {0xFF000003, 0x02000005, 0x00FFFFFF};
    const std::string encoded = "\xA1\xAA\xAA\xAA" + std::string(9, 0) +
                                std::string(reinterpret_cast<const char*>(filtered), 12) + std::string(3, 0);
    const auto decode = [&](size_t length, std::string_view filter, uint32_t count = 1) {
        TestModel model;
        model.view(encoded, format_text(R"(,"extensions":{{"KHR_meshopt_compression":{{"buffer":0,"byteLength":{},
            "byteStride":12,"count":{},"mode":"ATTRIBUTES","filter":"{}"}}}})",
                                        length, count, filter));
        model.accessor(R"("bufferView":0,"componentType":5126,"type":"VEC3","count":1)");
        return model.primitive(R"("mode":0,"attributes":{"POSITION":0})").vertices.positions.at(0);
    };
    EXPECT_EQ(decode(encoded.size(), "EXPONENTIAL"), glm::vec3(1.5F, 20, -1));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"bufferViews[0]", "damaged"}, [&] { decode(20, "NONE"); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"do not go together"}, [&] { decode(encoded.size(), "QUATERNION"); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"cannot hold"}, [&] { decode(encoded.size(), "NONE", 100'000'000); }));
}

TEST(GltfCompression, MeshoptFiltersFollowTheSpecification) {
    const auto unfiltered = []<class T>(std::string_view filter, std::array<T, 4> element) {
        std::string stream(256, 0);
        stream.resize(meshopt_encodeVertexBuffer(reinterpret_cast<unsigned char*>(stream.data()), stream.size(),
                                                 element.data(), 1, sizeof element));
        const Document compression{
            "a.gltf",
            Json::Object{{"mode", "ATTRIBUTES"}, {"filter", filter}, {"count", 1}, {"byteStride", sizeof element}}};
        ModelBudget budget;
        gltf::decode_meshopt(compression.root(), stream, budget)
            .copy(reinterpret_cast<char*>(&element), sizeof element);
        return element;
    };
    using Bytes = std::array<int8_t, 4>;
    using Shorts = std::array<int16_t, 4>;
    using Color = std::array<uint8_t, 4>;
    EXPECT_EQ(unfiltered("OCTAHEDRAL", Bytes{127, 127, 127, 9}), (Bytes{0, 0, -127, 9}));
    EXPECT_EQ(unfiltered("OCTAHEDRAL", Bytes{3, -4, 7, 0}), (Bytes{76, -102, 0, 0}));
    EXPECT_EQ(unfiltered("QUATERNION", Shorts{2047, 0, 0, 2045}), (Shorts{0, 23170, 23170, 0}));
    // With 4 bits, Y = 8, Co = -2 and Cg = 3 are 3, 11 and 7 of 15, and an alpha of 5 is 11.
    EXPECT_EQ(unfiltered("COLOR", Color{8, 254, 3, 13}), (Color{51, 187, 119, 187}));
}

TEST(GltfCompression, WebpIsPreferredToItsFallback) {
    const uint8_t pixel[] = {10, 20, 30, 255};
    uint8_t* bytes = nullptr;
    const size_t size = WebPEncodeLosslessRGBA(pixel, 1, 1, 4, &bytes);
    TestModel model;
    model.view(std::vector(bytes, bytes + size));
    WebPFree(bytes);
    model.triangle();
    const Scene scene = model.load(TestModel::one_primitive(R"("attributes":{"POSITION":0},"material":0)") + R"(,
        "materials":[{"emissiveTexture":{"index":0}}],"images":[{"uri":"absent.png"},{"bufferView":0}],
        "textures":[{"source":0,"extensions":{"EXT_texture_webp":{"source":1}}}])");
    EXPECT_EQ(scene.images[{0}], Image({1, 1}, {10, 20, 30, 255}));
}

TEST(GltfCompression, Ktx2IsPreferredToItsFallback) {
    TestModel model;
    model.view(read_file(source_path("renderer/load/fuzz/samples/numbers/uastc_zstd.ktx2")));
    model.triangle();
    const Scene scene = model.load(TestModel::one_primitive(R"("attributes":{"POSITION":0},"material":0)") + R"(,
        "materials":[{"emissiveTexture":{"index":0}}],"images":[{"uri":"absent.png"},{"bufferView":0}],
        "textures":[{"source":0,"extensions":{"KHR_texture_basisu":{"source":1}}}],
        "extensionsUsed":["KHR_texture_basisu"],"extensionsRequired":["KHR_texture_basisu"])");
    EXPECT_EQ(scene.images[{0}].at(13, 0), (Rgba8{40, 200, 40, 255}));
}

} // namespace
} // namespace frameproof
