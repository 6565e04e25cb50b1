#include "renderer/core/text.h"
#include "renderer/load/models/test_models.h"
#include "renderer/testing/rendering.h"

#include <bit>

namespace frameproof {
namespace {

/// The triangle (0, 0, 0), (1, 0, 0), (0, 0, 2), with +Z up, in metres. Its node has a pre-rotation of 90 degrees about
/// Z, as Maya's joints do, and moves from X = 10 to 14 in a second. A blend shape raises its apex by 2 meanwhile.
constexpr std::string_view animated_fbx = R"(; FBX 7.4.0 project file
FBXHeaderExtension: {
 FBXVersion: 7400
}
GlobalSettings: {
 Properties70: {
  P: "UpAxis", "int", "Integer", "",2
  P: "FrontAxis", "int", "Integer", "",1
  P: "FrontAxisSign", "int", "Integer", "",-1
  P: "UnitScaleFactor", "double", "Number", "",100
 }
}
Objects: {
 Geometry: 1, "Geometry::", "Mesh" {
  Vertices: *9 {
   a: 0,0,0,1,0,0,0,0,2
  }
  PolygonVertexIndex: *3 {
   a: 0,1,-3
  }
 }
 Model: 2, "Model::body", "Mesh" {
  Properties70: {
   P: "PreRotation", "Vector3D", "Vector", "",0,0,90
   P: "Lcl Translation", "Lcl Translation", "", "A",10,0,0
  }
 }
 AnimationStack: 3, "AnimStack::walk", "" {
 }
 AnimationLayer: 4, "AnimLayer::", "" {
 }
 AnimationCurveNode: 5, "AnimCurveNode::T", "" {
 }
 AnimationCurve: 6, "AnimCurve::", "" {
  KeyTime: *2 {
   a: 0,46186158000
  }
  KeyValueFloat: *2 {
   a: 10,14
  }
  KeyAttrFlags: *1 { a: 4 }
  KeyAttrDataFloat: *4 { a: 0,0,0,0 }
  KeyAttrRefCount: *1 { a: 2 }
 }
 Deformer: 7, "Deformer::", "BlendShape" {
 }
 Deformer: 8, "SubDeformer::tall", "BlendShapeChannel" {
 }
 Geometry: 9, "Geometry::tall", "Shape" {
  Indexes: *1 {
   a: 2
  }
  Vertices: *3 {
   a: 0,0,2
  }
  Normals: *3 {
   a: 0,0,0
  }
 }
 AnimationCurveNode: 10, "AnimCurveNode::DeformPercent", "" {
 }
 AnimationCurve: 11, "AnimCurve::", "" {
  KeyTime: *2 {
   a: 0,46186158000
  }
  KeyValueFloat: *2 {
   a: 0,100
  }
  KeyAttrFlags: *1 { a: 4 }
  KeyAttrDataFloat: *4 { a: 0,0,0,0 }
  KeyAttrRefCount: *1 { a: 2 }
 }
}
Connections: {
 C: "OO",2,0
 C: "OO",1,2
 C: "OO",4,3
 C: "OO",5,4
 C: "OP",5,2, "Lcl Translation"
 C: "OP",6,5, "d|X"
 C: "OO",7,1
 C: "OO",8,7
 C: "OO",9,8
 C: "OO",10,4
 C: "OP",10,8, "DeformPercent"
 C: "OP",11,10, "d|DeformPercent"
}
)";

std::string fbx_case(const std::string& name) {
    return read_file(model_case_path("fbx/" + name + ".fbx"));
}

using Changes = std::initializer_list<std::pair<std::string_view, std::string_view>>;

/// The text, with each change made, as a file among the cases.
Scene changed_fbx(std::string_view text, Changes changes = {}) {
    std::string changed(text);
    for (const auto& [from, to] : changes) {
        EXPECT_TRUE(contains(changed, from));
        changed = replace_all(changed, from, to);
    }
    return parse_model(changed, model_case_path("fbx/a.fbx"), {});
}

testing::AssertionResult refuses_fbx(std::string_view text, Changes changes,
                                     std::initializer_list<std::string_view> parts) {
    return fails_with(ExitCode::bad_input, parts, [&] { changed_fbx(text, changes); });
}

constexpr std::string_view end_of_objects = "}\nConnections:";

TEST(Fbx, HasItsUnitAxesPreRotationAndBlendShapes) {
    const Scene scene = changed_fbx(animated_fbx);
    EXPECT_TRUE(spans(scene, {}, {10, 0, -1}, {10, 2, 0}));
    EXPECT_TRUE(spans(scene, 0.5, {12, 0, -1}, {12, 3, 0}));
    EXPECT_EQ(scene.animations[{0}].name, "walk");
    EXPECT_TRUE(spans(changed_fbx(animated_fbx, {{"\"\",100", "\"\",1"}}), {}, {0.1, 0, -0.01}, {0.1, 0.02, 0}));
    EXPECT_TRUE(spans(parse_model(animated_fbx, "a.fbx", {}, {.up = UpAxis::y}), {}, {10, 0, 0}, {10, 1, 2}));
}

TEST(Fbx, APreRotationCountsOnlyWhenRotationIsActive) {
    const Scene scene = changed_fbx(
        animated_fbx, {{"P: \"PreRotation\"", "P: \"RotationActive\", \"bool\", \"\", \"\",0\nP: \"PreRotation\""}});
    EXPECT_TRUE(spans(scene, {}, {10, 0, 0}, {11, 2, 0}));
    EXPECT_TRUE(spans(scene, 0.5, {12, 0, 0}, {13, 3, 0}));
}

TEST(Fbx, ATakeStartsAtItsOwnStartAndCurvesRepeatThroughIt) {
    // From 1 to 3 seconds, while the translation's keys end at 1.
    const Scene scene = changed_fbx(
        animated_fbx, {{"\"AnimStack::walk\", \"\" {", R"("AnimStack::walk", "" {
        Properties70: {
         P: "LocalStart", "KTime", "Time", "",46186158000
         P: "LocalStop", "KTime", "Time", "",138558474000
        })"},
                       {"a: 10,14\n  }", "a: 10,14\n}\nPost-Extrapolation: {\nType: R\nRepetition: -1\n}"}});
    EXPECT_TRUE(spans(scene, 1.25, {11, 0, -1}, {11, 4, 0}));
}

TEST(Fbx, EulerAnglesTurnTheLongWayRound) {
    const Scene scene =
        changed_fbx(animated_fbx,
                    {{"5,2, \"Lcl Translation\"", "5,2, \"Lcl Rotation\""}, {"d|X", "d|Z"}, {"a: 10,14", "a: 0,360"}});
    EXPECT_TRUE(spans(scene, 0.5, {10, 0, 0}, {10, 3, 1}));
}

TEST(Fbx, ACubicIsFollowedBetweenFrames) {
    // In one frame, and far from the origin: 200 + 10 s (1 - s) (s - root), where s goes from 0 to 1.
    for (const float root : {-1.0F, 1.0F / 3, 0.4F, 0.5F}) {
        const std::string keys =
            format_text("a: 200,200\n}}\nKeyAttrFlags: *1 {{ a: 1032 }}\n"
                        "KeyAttrDataFloat: *4 {{ a: {},{},0,0 }}",
                        std::bit_cast<int32_t>(-240 * root), std::bit_cast<int32_t>(240 * (root - 1)));
        const Scene scene =
            changed_fbx(animated_fbx,
                        {{"46186158000", "1924423250"},
                         {"a: 10,14\n  }\n  KeyAttrFlags: *1 { a: 4 }\n  KeyAttrDataFloat: *4 { a: 0,0,0,0 }", keys}});
        for (int step = 0; step <= 50; ++step) {
            const double s = step / 50.0;
            ASSERT_NEAR(posed_triangles(scene, s / 24).at(0).corners[0].x, 200 + 10 * s * (1 - s) * (s - root), 1e-3)
                << root << " at " << s;
        }
    }
}

TEST(Fbx, LayersAreMutedAndSoloed) {
    // Halfway, the base has X = 12, and the two layers above it add 100 and 1000. The node rests at 10.
    const auto x_with = [](std::array<std::string_view, 3> flags) {
        const auto flag = [&](size_t layer) {
            return format_text("Properties70: {{\nP: \"{}\", \"bool\", \"\", \"\",1\n}}", flags.at(layer));
        };
        std::string objects = "AnimationLayer: 4, \"AnimLayer::\", \"\" {\n" + flag(0);
        std::string links = "C: \"OO\",4,3\n";
        for (const int id : {100, 1000}) {
            objects += format_text(R"(
}}
AnimationCurveNode: {0}1, "AnimCurveNode::T", "" {{
Properties70: {{
P: "d|X", "Number", "", "A",{0}
}}
}}
AnimationLayer: {0}, "AnimLayer::", "" {{
{1})",
                                   id, flag(id == 100 ? 1 : 2));
            links += format_text("C: \"OO\",{0},3\nC: \"OO\",{0}1,{0}\nC: \"OP\",{0}1,2, \"Lcl Translation\"\n", id);
        }
        const Scene scene = changed_fbx(
            animated_fbx, {{"AnimationLayer: 4, \"AnimLayer::\", \"\" {", objects}, {"C: \"OO\",4,3\n", links}});
        return posed_triangles(scene, 0.5).at(0).corners[0].x;
    };
    EXPECT_NEAR(x_with({"Lock", "Lock", "Lock"}), 1112, 1e-3);
    EXPECT_NEAR(x_with({"Lock", "Mute", "Lock"}), 1012, 1e-3);
    EXPECT_NEAR(x_with({"Lock", "Solo", "Lock"}), 112, 1e-3);
    EXPECT_NEAR(x_with({"Mute", "Lock", "Lock"}), 1110, 1e-3);
}

TEST(Fbx, HiddenMeshesAndCoarseLevelsAreNotDrawn) {
    for (const char* name : {"hidden", "lod_group"}) {
        const Scene scene = changed_fbx(fbx_case(name));
        EXPECT_EQ(posed_triangles(scene).size(), 12U) << name;
        EXPECT_EQ(color_at(scene, {0.5, 0.4, 1}), encoded(0.8, 0.1, 0.05)) << name;
    }
}

TEST(Fbx, VisibilityIsInheritedUnlessANodeSaysNot) {
    const std::pair<std::string_view, std::string_view> below{"\"OO\",20,0", "\"OO\",20,21"};
    EXPECT_TRUE(refuses_fbx(fbx_case("hidden"), {below}, {"nothing to draw"}));
    const Scene scene = changed_fbx(fbx_case("hidden"), {below,
                                                         {"P: \"RotationActive\", \"bool\", \"\", \"A\",1",
                                                          "P: \"Visibility Inheritance\", \"\", \"\", \"\",0"}});
    EXPECT_TRUE(spans(scene, {}, {0, 0, 0}, {1, 1, 1}));
}

TEST(Fbx, VisibilityIsAnimated) {
    const Scene scene = changed_fbx(
        fbx_case("step_keys"), {{"20, \"Lcl Translation\"", "20, \"Visibility\""}, {"\"d|X\"", "\"d|Visibility\""}});
    EXPECT_EQ(posed_triangles(scene, 0.5).size(), 12U);
    EXPECT_EQ(posed_triangles(scene, 2).size(), 24U);
}

TEST(Fbx, EachInstanceHasItsMaterial) {
    const Scene scene = changed_fbx(fbx_case("shared_mesh"));
    EXPECT_EQ(color_at(scene, {0.5, 0.4, 1}), encoded(0.8, 0.1, 0.05));
    EXPECT_EQ(color_at(scene, {2.5, 0.4, 1}), encoded(0.1, 0.1, 0.9));
    EXPECT_EQ(changed_fbx(fbx_case("shared_mesh"), {{"\"OO\",31,21", "\"OO\",30,21"}}).meshes.size(), 1U);
}

TEST(Fbx, ScaleIsInheritedAsEachNodeSays) {
    EXPECT_TRUE(spans(changed_fbx(fbx_case("scale_compensate")), {}, {0, 0, 0}, {5.5, 3, 3}));
    EXPECT_TRUE(
        spans(changed_fbx(fbx_case("scale_compensate"), {{"\"enum\", \"\", \"A\",2", "\"enum\", \"\", \"A\",1"}}), {},
              {0, 0, 0}, {7.5, 3, 3}));
    // A geometric transform is the mesh's alone.
    EXPECT_TRUE(
        spans(changed_fbx(fbx_case("scale_compensate"), {{"\"Lcl Scaling\", \"Lcl", "\"GeometricScaling\", \"Lcl"}}),
              {}, {0, 0, 0}, {3, 3, 3}));
}

TEST(Fbx, BlendShapesRestAtTheirWeights) {
    EXPECT_TRUE(spans(changed_fbx(fbx_case("shape_weight")), {}, {0, 0, 0}, {1, 3, 1}));
}

TEST(Fbx, AnInBetweenShapeIsWholeAtItsOwnWeight) {
    // At a fifth the apex is raised by 8, and at the end by 2.
    const Scene scene = changed_fbx(
        animated_fbx, {{"\"BlendShapeChannel\" {", "\"BlendShapeChannel\" {\nFullWeights: *2 {\na: 20,100\n}"},
                       {end_of_objects, "Geometry: 12, \"Geometry::\", \"Shape\" {\nIndexes: *1 {\na: 2\n}\n"
                                        "Vertices: *3 {\na: 0,0,8\n}\n}\n}\nConnections:"},
                       {" C: \"OO\",9,8", " C: \"OO\",12,8\n C: \"OO\",9,8"}});
    EXPECT_TRUE(spans(scene, 0.1, {10.4, 0, -1}, {10.4, 6, 0}));
    EXPECT_TRUE(spans(scene, 0.2, {10.8, 0, -1}, {10.8, 10, 0}, 2e-3)); // between two frames
    EXPECT_TRUE(spans(scene, 0.6, {12.4, 0, -1}, {12.4, 7, 0}));
}

TEST(Fbx, ASkinMovesTheVerticesThatItHolds) {
    // The animated node becomes a bone, bound at x = 10, that holds the apex alone.
    const Scene scene = changed_fbx(
        animated_fbx,
        {{end_of_objects, R"(Model: 20, "Model::skin", "Mesh" {
}
Deformer: 21, "Deformer::", "Skin" {
}
Deformer: 22, "SubDeformer::", "Cluster" {
Indexes: *1 { a: 2 }
Weights: *1 { a: 0.5 }
Transform: *16 { a: 0,-1,0,0, 1,0,0,0, 0,0,1,0, 0,10,0,1 }
TransformLink: *16 { a: 0,1,0,0, -1,0,0,0, 0,0,1,0, 10,0,0,1 }
}
}
Connections:)"},
         {" C: \"OO\",1,2\n", "C: \"OO\",20,0\nC: \"OO\",1,20\nC: \"OO\",21,1\nC: \"OO\",22,21\nC: \"OO\",2,22\n"}});
    EXPECT_TRUE(spans(scene, {}, {0, 0, 0}, {1, 2, 0}));
    EXPECT_TRUE(spans(scene, 0.5, {0, 0, 0}, {2, 3, 0}));
}

TEST(Fbx, SteppedAndEasedKeysMatchTheirTwins) {
    for (const std::string name : {"step_keys", "eased_keys"}) {
        const auto expected = posed_triangles(load_model(model_case_path("fbx/" + name + "_right.obj"), {}));
        const auto found = posed_triangles(changed_fbx(fbx_case(name)), 0.5);
        ASSERT_EQ(found.size(), expected.size());
        for (const PosedTriangle& triangle : expected)
            for (const glm::dvec3& corner : triangle.corners)
                EXPECT_TRUE(std::ranges::any_of(found,
                                                [&](const PosedTriangle& other) {
                                                    return std::ranges::any_of(
                                                        other.corners, [&](const glm::dvec3& at) {
                                                            return glm::distance(at, corner) < 1e-5;
                                                        });
                                                }))
                    << name << " lacks a corner at x = " << corner.x;
    }
}

TEST(Fbx, TransparencyIsReadAsEachExporterWritesIt) {
    const auto opacity = [](std::string_view properties) {
        const Scene scene = changed_fbx(fbx_case("transparency_factor"),
                                        {{R"(P: "TransparencyFactor", "Number", "", "A",0.7)", properties}});
        const Material& pane = scene.materials[{1}];
        EXPECT_EQ(pane.state.blend.has_value(), pane.base_color.a < 1);
        return pane.base_color.a;
    };
    EXPECT_FLOAT_EQ(opacity(R"(P: "TransparencyFactor", "Number", "", "A",0.7)"), 0.3F);
    EXPECT_FLOAT_EQ(opacity(R"(P: "TransparencyFactor", "Number", "", "A",1)"), 1);
    EXPECT_FLOAT_EQ(opacity(R"(P: "TransparencyFactor", "Number", "", "A",1
                               P: "TransparentColor", "Color", "", "A",0.25,0.25,0.25)"),
                    0.75F);
    EXPECT_FLOAT_EQ(opacity(R"(P: "Opacity", "double", "Number", "",0.5)"), 0.5F);
}

TEST(Fbx, TexturesAreFoundAndDrawn) {
    for (const std::string name : {"dds_map", "textures_folder"}) {
        const CapturedWarnings warnings;
        const Image image =
            render_file(model_case_path("fbx/" + name + ".fbx"), {{"size", "64x64"}, {"orbit", "0,90"}});
        EXPECT_GT(image.at(24, 24).r, image.at(24, 24).g + 100) << name;
        EXPECT_GT(image.at(40, 24).g, image.at(40, 24).r + 60) << name;
        EXPECT_GT(image.at(24, 40).b, image.at(24, 40).r + 100) << name;
    }
}

TEST(Fbx, APhongsFactorScalesItsMap) {
    const auto white_with = [](std::string_view factor) {
        const std::string properties =
            format_text("P: \"DiffuseFactor\", \"Number\", \"\", \"A\",{}\nP: \"DiffuseColor\"", factor);
        return changed_fbx(fbx_case("dds_map"), {{"P: \"DiffuseColor\"", properties}}).materials[{0}].base_color;
    };
    EXPECT_EQ(white_with("0.5"), glm::vec4(0.5F, 0.5F, 0.5F, 1));
    EXPECT_EQ(white_with("0"), glm::vec4(1));
}

TEST(Fbx, APhysicalMaterialsWeightsScaleItsMaps) {
    // 3ds Max's Physical Material, whose colour and emission both have the map.
    const auto material_with = [](std::string_view emission) {
        const std::string properties = format_text(R"(P: "3dsMax|ClassIDa", "int", "Integer", "",1030429932
            P: "3dsMax|ClassIDb", "int", "Integer", "",-559038463
            P: "3dsMax|Parameters|base_weight", "Float", "", "A",0.5
            P: "3dsMax|Parameters|emission", "Float", "", "A",{}
            P: "DiffuseColor")",
                                                   emission);
        return changed_fbx(fbx_case("dds_map"),
                           {{"\"phong\"", "\"unknown\""},
                            {"P: \"DiffuseColor\"", properties},
                            {"70,30, \"DiffuseColor\"", "70,30, \"DiffuseColor\"\nC: \"OP\",70,30, \"EmissiveColor\""}})
            .materials[{0}];
    };
    const Material dark = material_with("0");
    EXPECT_TRUE(dark.maps.contains(Map::base_color) && dark.maps.contains(Map::emissive));
    EXPECT_EQ(dark.base_color, glm::vec4(0.5F, 0.5F, 0.5F, 1));
    EXPECT_EQ(dark.emissive, glm::vec3(0));
    EXPECT_EQ(material_with("5").emissive, glm::vec3(5));
}

TEST(Fbx, ATextureIsTurnedAndMoved) {
    const std::pair<std::string_view, std::string_view> png{"paint.dds", "textures/panel.png"};
    EXPECT_TRUE(has_four_colors(changed_fbx(fbx_case("dds_map"), {png})));
    // (u, v) becomes (1 - v, u).
    const Scene scene =
        changed_fbx(fbx_case("dds_map"), {png, {"P: \"UVSet\"", R"(P: "Rotation", "Vector", "", "A",0,0,90
        P: "Translation", "Vector", "", "A",1,0,0
        P: "UVSet")"}});
    EXPECT_EQ(color_at(scene, {0.2, 0.2, 1}), case_yellow);
    EXPECT_EQ(color_at(scene, {0.8, 0.2, 1}), case_green);
}

TEST(Fbx, ReadsVersionSix) {
    const Scene scene = changed_fbx(R"(; FBX 6.1.0 project file
FBXHeaderExtension: {
 FBXVersion: 6100
}
Objects: {
 Model: "Model::a", "Mesh" {
  Properties60: {
   Property: "Lcl Translation", "Lcl Translation", "A+",100,0,0
  }
  Vertices: 0,0,0,100,0,0,0,200,0
  PolygonVertexIndex: 0,1,-3
 }
}
Connections: {
 Connect: "OO", "Model::a", "Model::Scene"
}
)");
    EXPECT_TRUE(spans(scene, {}, {1, 0, 0}, {2, 2, 0}));
}

TEST(Fbx, ADistantMeshKeepsItsDetail) {
    const Scene scene = changed_fbx(animated_fbx, {{"a: 0,0,0,1,0,0,0,0,2", "a: 0,0,5e7,1,0,5e7,0,0,50000000.25"}});
    EXPECT_TRUE(spans(scene, {}, {10, 5e7, -1}, {10, 5e7 + 0.25, 0}));
}

TEST(Fbx, FaultsAreRefusedWithTheirCause) {
    EXPECT_TRUE(refuses_fbx(fbx_case("cnt"), {}, {"a.fbx", "a count in it may be false"}));
    EXPECT_TRUE(refuses_fbx("<html></html>", {}, {"a.fbx", "not an FBX file"}));
    EXPECT_TRUE(refuses_fbx(animated_fbx, {{"a: 0,1,-3", "a: 0,7,-3"}}, {"a.fbx", "out of range"}));
    EXPECT_TRUE(refuses_fbx(animated_fbx, {{"\"A\",10,0,0", "\"A\",1e999,0,0"}}, {"'body'", "not finite"}));
    EXPECT_TRUE(refuses_fbx(animated_fbx, {{"\"OO\",2,0", "\"OO\",2,2"}}, {"a node holds itself"}));
}

TEST(Fbx, AnExportedFileHasItsEmbeddedTexture) {
    const Path file = "/usr/share/assimp/models/FBX/embedded_ascii/box.FBX";
    if (!exists(file)) GTEST_SKIP() << "Debian's assimp-testmodels is not installed";
    const Scene scene = parse_model(read_file(file), "a.fbx", {});
    EXPECT_TRUE(scene.materials[{0}].maps.contains(Map::base_color));
    EXPECT_GT(scene.images[{0}].size.area(), 1U);
}

} // namespace
} // namespace frameproof
