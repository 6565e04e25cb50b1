#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/load/models/model.h"
#include "renderer/scene/draw_list.h"
#include "renderer/testing/rendering.h"

namespace frameproof {
namespace {

/// The triangle (0, 0, 0), (1, 0, 0), (0, 0, 2), with +Z up, in half metres. Its apex is bound to the joint `tip`,
/// which moves 4 along X in 2 seconds.
constexpr std::string_view skinned_collada = R"(<?xml version="1.0"?><COLLADA version="1.4.1">
<asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>
<library_images><image id="picture"><init_from>../outside.png</init_from></image></library_images>
<library_effects><effect id="effect"><profile_COMMON><technique sid="t"><lambert>
 <diffuse><color>0.25 0.5 1 1</color></diffuse></lambert></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="paint"><instance_effect url="#effect"/></material></library_materials>
<library_geometries><geometry id="shape"><mesh>
 <source id="p"><float_array id="pa" count="9">0 0 0 1 0 0 0 0 2</float_array><technique_common>
  <accessor source="#pa" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/></accessor>
 </technique_common></source>
 <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
 <triangles count="1" material="m"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_controllers><controller id="skin"><skin source="#shape">
 <bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>
 <source id="j"><Name_array id="ja" count="2">base tip</Name_array><technique_common>
  <accessor source="#ja" count="2"><param name="JOINT" type="name"/></accessor></technique_common></source>
 <source id="b"><float_array id="ba" count="32">1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 1 0 0 0 0 1 0 0 0 0 1 -2 0 0 0 1</float_array>
  <technique_common><accessor source="#ba" count="2" stride="16"><param type="float4x4"/></accessor>
  </technique_common></source>
 <source id="w"><float_array id="wa" count="1">1</float_array><technique_common>
  <accessor source="#wa" count="1"><param name="WEIGHT" type="float"/></accessor></technique_common></source>
 <joints><input semantic="JOINT" source="#j"/><input semantic="INV_BIND_MATRIX" source="#b"/></joints>
 <vertex_weights count="3"><input semantic="JOINT" source="#j" offset="0"/>
  <input semantic="WEIGHT" source="#w" offset="1"/><vcount>1 1 1</vcount><v>0 0 0 0 1 0</v></vertex_weights>
</skin></controller></library_controllers>
<library_animations><animation id="lean">
 <source id="t"><float_array id="ta" count="2">0 2</float_array><technique_common>
  <accessor source="#ta" count="2"><param name="TIME" type="float"/></accessor></technique_common></source>
 <source id="x"><float_array id="xa" count="2">0 4</float_array><technique_common>
  <accessor source="#xa" count="2"><param name="X" type="float"/></accessor></technique_common></source>
 <sampler id="s"><input semantic="INPUT" source="#t"/><input semantic="OUTPUT" source="#x"/></sampler>
 <channel source="#s" target="tip/move.X"/></animation></library_animations>
<library_visual_scenes><visual_scene id="all">
 <node id="base" sid="base" type="JOINT"><node id="tip" sid="tip" type="JOINT">
  <translate sid="move">0 0 2</translate></node></node>
 <node id="body"><instance_controller url="#skin"><bind_material><technique_common>
  <instance_material symbol="m" target="#paint"/></technique_common></bind_material></instance_controller></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#all"/></scene></COLLADA>)";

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

testing::AssertionResult spans(const Scene& scene, std::optional<double> time, const glm::dvec3& least,
                               const glm::dvec3& most) {
    Settings settings;
    settings.time = time;
    const DrawList draws(scene, settings);
    const Bounds box{draws.bounds().least + draws.origin(), draws.bounds().most + draws.origin()};
    if (glm::distance(box.least, least) + glm::distance(box.most, most) < 1e-4) return testing::AssertionSuccess();
    return testing::AssertionFailure() << format_text("it spans {},{},{} to {},{},{}", box.least.x, box.least.y,
                                                      box.least.z, box.most.x, box.most.y, box.most.z);
}

TEST(UpAxis, ZTurnsAnyModelUpright) {
    const Scene scene = parse_model("v 0 0 0\nv 1 2 3", "a.obj", {}, {.up = UpAxis::z});
    EXPECT_TRUE(spans(scene, {}, {0, 0, -2}, {1, 3, 0}));
}

class AssimpFormats : public testing::Test {
protected:
    void SetUp() override {
        if (!FRAMEPROOF_HAS_ASSIMP) GTEST_SKIP() << "this build lacks Assimp";
    }
};

TEST_F(AssimpFormats, ColladaHasItsUnitAxisMaterialSkinAndAnimation) {
    const Scene scene = parse_model(skinned_collada, "a.DAE", {});
    EXPECT_EQ(scene.materials[{0}].base_color, glm::vec4(0.25F, 0.5F, 1, 1));
    EXPECT_TRUE(spans(scene, {}, {0, 0, 0}, {0.5, 1, 0}));
    EXPECT_TRUE(spans(scene, 1.5, {0, 0, 0}, {1.5, 1, 0}));
    const CapturedWarnings warnings;
    EXPECT_TRUE(
        spans(parse_model(replace_all(skinned_collada, "bind_shape_matrix", "extra"), "a.dae", {}, {.lenient = true}),
              {}, {0, 0, 0}, {0.5, 1, 0}));
    EXPECT_TRUE(spans(parse_model(skinned_collada, "a.dae", {}, {.up = UpAxis::y}), {}, {0, 0, 0}, {0.5, 0, 1}));
    EXPECT_TRUE(spans(parse_model(skinned_collada, "a.dae", {}, {.up = UpAxis::z}), 1.5, {0, 0, 0}, {1.5, 1, 0}));
}

TEST_F(AssimpFormats, FbxHasItsUnitAxesPreRotationAndBlendShapes) {
    const Scene scene = parse_model(animated_fbx, "a.fbx", {});
    EXPECT_TRUE(spans(scene, {}, {10, 0, -1}, {10, 2, 0}));
    EXPECT_TRUE(spans(scene, 0.5, {12, 0, -1}, {12, 3, 0}));
    EXPECT_EQ(scene.animations[{0}].name, "walk");
}

TEST_F(AssimpFormats, TexturesAreConfined) {
    const TempFolder folder;
    folder.write("outside.png", read_file(source_path("renderer/testing/cases/sky.png")));
    const Path path = folder.write("upload/a.dae", replace_all(skinned_collada, "<color>0.25 0.5 1 1</color>",
                                                               R"(<texture texture="picture" texcoord="0"/>)"));
    const CapturedWarnings warnings;
    EXPECT_EQ((load_model(path, {}, {.lenient = true}).images[{0}].size), (Size{3, 64}));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"a.dae", "confined"},
                           [&] { load_model(path, FileReader::within(folder / "upload")); }));
}

TEST_F(AssimpFormats, BrokenFilesAreRefusedByName) {
    for (const char* name : {"a.fbx", "a.dae", "a.zae", "a.3mf"})
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {name}, [&] { parse_model("<html></html>", name, {}); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"a.dae", "a position is not finite"}, [] {
        parse_model(replace_all(skinned_collada, "1 0 0 0 0 2<", "1 0 0 nan 0 2<"), "a.dae", {});
    }));
}

TEST_F(AssimpFormats, ExportedFilesHaveTheirEmbeddedTextures) {
    const Path models = "/usr/share/assimp/models";
    if (!exists(models)) GTEST_SKIP() << "Debian's assimp-testmodels is not installed";
    const Options small{{"size", "64x64"}};
    const Image duck = render_file(models / "Collada/duck.dae", small);
    EXPECT_EQ(render_file(models / "Collada/duck.zae", small), duck);
    EXPECT_GT(centre_of(duck).r, centre_of(duck).b + 100);
    EXPECT_EQ(load_model(models / "FBX/embedded_ascii/box.FBX", {}).images.size(), 1U);
    // The 3MF specification's box of 10 by 20 by 30, with +Z up.
    EXPECT_TRUE(spans(load_model(models / "3MF/box.3mf", {}), {}, {0, 0, -20}, {10, 30, 0}));
}

} // namespace
} // namespace frameproof
