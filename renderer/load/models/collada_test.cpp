#include "renderer/core/text.h"
#include "renderer/load/models/test_models.h"
#include "renderer/load/models/three_mf/test_package.h"
#include "renderer/testing/rendering.h"

#if FRAMEPROOF_HAS_ASSIMP
#include "renderer/load/models/assimp/import.h"
#endif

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

TEST(UpAxis, ZTurnsAnyModelUpright) {
    const Scene scene = parse_model("v 0 0 0\nv 1 2 3\nv 1 1 1\nf 1 2 3", "a.obj", {}, {.up = UpAxis::z});
    EXPECT_TRUE(spans(scene, {}, {0, 0, -2}, {1, 3, 0}));
}

class Collada : public testing::Test {
protected:
    void SetUp() override {
        if (!FRAMEPROOF_HAS_ASSIMP) GTEST_SKIP() << "this build lacks Assimp";
    }
};

TEST_F(Collada, HasItsUnitAxisMaterialSkinAndAnimation) {
    const Scene scene = parse_model(skinned_collada, "a.DAE", {});
    EXPECT_EQ(scene.materials[{0}].base_color, glm::vec4(0.25F, 0.5F, 1, 1));
    EXPECT_TRUE(spans(scene, {}, {0, 0, 0}, {0.5, 1, 0}));
    EXPECT_TRUE(spans(scene, 1.5, {0, 0, 0}, {1.5, 1, 0}));
    EXPECT_TRUE(spans(parse_model(replace_all(skinned_collada, "bind_shape_matrix", "extra"), "a.dae", {}), 1.5,
                      {0, 0, 0}, {1.5, 1, 0}));
    EXPECT_TRUE(spans(parse_model(skinned_collada, "a.dae", {}, {.up = UpAxis::y}), {}, {0, 0, 0}, {0.5, 0, 1}));
    EXPECT_TRUE(spans(parse_model(skinned_collada, "a.dae", {}, {.up = UpAxis::z}), 1.5, {0, 0, 0}, {1.5, 1, 0}));
}

std::string collada_case(const std::string& name) {
    return read_file(model_case_path("collada/" + name + ".dae"));
}

Scene parse_beside_cases(const std::string& text) {
    return parse_model(text, model_case_path("collada/a.dae"), {});
}

testing::AssertionResult refuses_collada(const std::string& text, std::initializer_list<std::string_view> parts) {
    return fails_with(ExitCode::bad_input, parts, [&] { parse_beside_cases(text); });
}

TEST_F(Collada, AColourMayBeAParameter) {
    const std::string text = collada_case("param_colour");
    EXPECT_EQ(color_at(parse_beside_cases(text), {0.5, 0.4, 1}), encoded(0.8, 0.1, 0.05));
    EXPECT_TRUE(refuses_collada(replace_all(text, "ref=\"k\"", "ref=\"j\""), {"a.dae:3:", "'j'"}));
    EXPECT_TRUE(refuses_collada(
        replace_all(text, "url=\"#e\"/>",
                    R"(url="#e"><setparam ref="k"><float4>0 0 1 1</float4></setparam></instance_effect>)"),
        {"<setparam>"}));
}

TEST_F(Collada, CoordinatesAreFoundByTheirBindingAndNotByDigitsInTheirName) {
    const std::string text = collada_case("uv_name_with_digits");
    const CapturedWarnings warnings;
    EXPECT_TRUE(has_four_colors(parse_beside_cases(text)));
    const std::string renumbered = replace_all(replace_all(text, " set=\"0", " set=\"2"), "_set=\"0", "_set=\"2");
    EXPECT_TRUE(has_four_colors(parse_beside_cases(renumbered)));
    const std::string second =
        replace_all(renumbered, R"(<input semantic="TEXCOORD")",
                    R"(<input semantic="TEXCOORD" source="#p" offset="1" set="1"/><input semantic="TEXCOORD")");
    EXPECT_TRUE(has_four_colors(parse_beside_cases(second)));
    EXPECT_EQ(warnings.text, "");
}

TEST_F(Collada, HolesAreRefusedOrFilled) {
    EXPECT_TRUE(refuses_collada(collada_case("hole"), {"a.dae:7:", "polygons with holes must be triangulated"}));
    EXPECT_EQ(posed_triangles(parse_leniently(collada_case("hole"), "a.dae").first).size(), 4U);
}

TEST_F(Collada, CyclesFansAndFalseCountsAreRefused) {
    EXPECT_TRUE(refuses_collada(collada_case("cyc"), {"the node 'a' holds itself"}));
    EXPECT_TRUE(refuses_collada(replace_all(collada_case("cyc"), "id=\"a\"", "id=\"b\" name=\"a\""), {"holds itself"}));
    EXPECT_TRUE(refuses_collada(replace_all(collada_case("cyc"), "url=\"#a\"", "url=\"#S\""), {"'S' holds itself"}));
    EXPECT_TRUE(refuses_collada(collada_case("fan"), {"each instance counted", "500000 nodes"}));
    EXPECT_TRUE(
        refuses_collada(replace_all(skinned_collada, "count=\"9\"", "count=\"900000000\""), {"more than the file"}));
}

TEST_F(Collada, AZaeArchiveHoldsTheDocumentAndItsImages) {
    const std::string archive = zip_of(
        "@@manifest.xml\n<dae_root>./b/a%20b.dae#sc</dae_root>\n@@a.dae\n<no/>\n@@b/a b.dae\n" +
        collada_case("uv_name_with_digits") + "\n@@b/beside.png\n" + read_file(model_case_path("collada/beside.png")));
    EXPECT_TRUE(has_four_colors(parse_model(archive, "a.zae", {})));
    const std::string two_of_one_name =
        zip_of("@@b/a.dae\n" + replace_all(collada_case("uv_name_with_digits"), "beside.png", "../c/beside.png") +
               "\n@@a/beside.png\nanother\n@@c/beside.png\n" + read_file(model_case_path("collada/beside.png")));
    EXPECT_TRUE(has_four_colors(parse_model(two_of_one_name, "a.zae", {})));
}

#if FRAMEPROOF_HAS_ASSIMP
TEST_F(Collada, AssimpsVersionTellsItsLayout) {
    EXPECT_TRUE(assimp::has_same_layout({5, 2, 4}, {5, 2, 5}));
    EXPECT_FALSE(assimp::has_same_layout({5, 2, 4}, {5, 4, 3}));
    EXPECT_FALSE(assimp::has_same_layout({5, 4, 2}, {5, 4, 3}));
}
#endif

TEST_F(Collada, TexturesAreConfined) {
    const TempFolder folder;
    folder.write("outside.png", read_file(source_path("renderer/testing/cases/sky.png")));
    const Path path = folder.write("upload/a.dae", replace_all(skinned_collada, "<color>0.25 0.5 1 1</color>",
                                                               R"(<texture texture="picture" texcoord="0"/>)"));
    const CapturedWarnings warnings;
    EXPECT_EQ((load_model(path, {}, {.lenient = true}).images[{0}].size), (Size{3, 64}));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"a.dae", "confined"},
                           [&] { load_model(path, FileReader::within(folder / "upload")); }));
}

TEST_F(Collada, BrokenFilesAreRefusedByName) {
    for (const char* name : {"a.dae", "a.zae"})
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {name}, [&] { parse_model("<html></html>", name, {}); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"a.dae", "a position is not finite"}, [] {
        parse_model(replace_all(skinned_collada, "1 0 0 0 0 2<", "1 0 0 nan 0 2<"), "a.dae", {});
    }));
}

TEST_F(Collada, ExportedFilesHaveTheirEmbeddedTextures) {
    const Path models = "/usr/share/assimp/models";
    if (!exists(models)) GTEST_SKIP() << "Debian's assimp-testmodels is not installed";
    const Options small{{"size", "64x64"}};
    const Image duck = render_file(models / "Collada/duck.dae", small);
    EXPECT_EQ(render_file(models / "Collada/duck.zae", small), duck);
    EXPECT_GT(centre_of(duck).r, centre_of(duck).b + 100);
}

} // namespace
} // namespace frameproof
