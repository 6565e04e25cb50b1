#include "renderer/scene/mesh.h"

#include "renderer/load/models/model.h"
#include "renderer/testing/testing.h"

#include <cmath>

namespace frameproof {
namespace {

TEST(SmoothNormals, DoNotDependOnHowAFaceIsSplit) {
    // A corner of a cube, with its +Z face in two triangles and the others in one.
    Mesh mesh;
    mesh.vertices.positions = {{0, 0, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}, {-1, -1, 0}};
    mesh.indices = {0, 1, 4, 0, 4, 2, 0, 2, 3, 0, 3, 1};
    generate_smooth_normals(mesh);
    EXPECT_LT(glm::distance(mesh.vertices.normals[0], glm::normalize(glm::vec3(1))), 1e-6);
    EXPECT_EQ(mesh.vertices.normals[4], glm::vec3(0, 0, 1));
}

TEST(Tangents, SplitTheSeamOfAMirroredImage) {
    Mesh mesh;
    mesh.vertices.positions = {{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {-1, 0, 0}};
    mesh.vertices.normals.assign(4, {0, 0, 1});
    mesh.vertices.uvs[0] = {{0, 1}, {0, 0}, {1, 1}, {1, 1}};
    mesh.morph_targets.push_back({mesh.vertices.positions});
    mesh.indices = {0, 2, 1, 0, 1, 3};
    generate_tangents(mesh);
    ASSERT_EQ(mesh.vertices.positions.size(), 6U);
    EXPECT_EQ(mesh.morph_targets[0].positions, mesh.vertices.positions);
    for (size_t corner = 0; corner < 6; ++corner)
        EXPECT_EQ(mesh.vertices.tangents[mesh.indices[corner]],
                  corner < 3 ? glm::vec4(1, 0, 0, 1) : glm::vec4(-1, 0, 0, -1));
}

TEST(Tangents, LieInThePlaneEvenWhenTheCoordinatesHaveNoArea) {
    Mesh mesh;
    mesh.vertices.positions = {{0, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    mesh.vertices.normals.assign(3, {1, 0, 0});
    mesh.vertices.uvs[0].assign(3, {0, 0});
    generate_tangents(mesh);
    EXPECT_EQ(mesh.vertices.tangents.at(0).x, 0);
    EXPECT_EQ(glm::length(glm::vec3(mesh.vertices.tangents[0])), 1);
}

TEST(Tangents, MatchThoseThatBlenderExported) {
    SKIP_WITHOUT_TEST_DATA();
    size_t compared = 0;
    for (const Mesh& exported :
         load_model(*test_data("gltf/AlphaBlendModeTest/glTF-Binary/AlphaBlendModeTest.glb"), {}).meshes) {
        if (exported.vertices.tangents.empty()) continue;
        Mesh ours = exported;
        generate_tangents(ours);
        for (size_t corner = 0; corner < ours.indices.size(); ++corner, ++compared)
            ASSERT_LT(glm::distance(ours.vertices.tangents[ours.indices[corner]],
                                    exported.vertices.tangents[exported.indices[corner]]),
                      0.01);
    }
    EXPECT_GT(compared, 100U);
}

} // namespace
} // namespace frameproof
