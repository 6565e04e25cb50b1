#include "renderer/load/container/test_scenes.h"

#include "renderer/core/text.h"
#include "renderer/image/png_chunks.h"

namespace frameproof {
namespace {

struct Wiring : testing::Test, SceneFolder {};

TEST_F(Wiring, ResolvesReferencesInAnyOrder) {
    const Scene scene = load(R"("shelf")", R"(
        "shelf": {"type": "group", "children": ["book"], "position": [0, 2, 0]},
        "book": {"type": "box", "material": "cover", "position": [1, 0, 0]},
        "cover": {"type": "unlit", "color": [1, 0.5, 0]})");
    ASSERT_EQ(parts_of(scene).size(), 1U);
    EXPECT_EQ(scene.materials[parts_of(scene)[0].material].base_color, glm::vec4(1, 0.5, 0, 1));
    EXPECT_EQ(origins_of(scene)[0], glm::vec3(1, 2, 0));
}

TEST_F(Wiring, AnInlineComponentCanBeReferredToByItsId) {
    const Scene scene = load(R"({"type": "box", "material": "red"},
                                {"type": "box", "material": {"type": "unlit", "id": "red"}})");
    EXPECT_EQ(scene.materials.size(), 1U);
}

TEST_F(Wiring, ASingletonIsSharedAndAPrototypeIsNot) {
    const auto counts = [&](std::string_view box_scope, std::string_view paint_scope) {
        const Scene scene =
            load(R"("box", "box", "box")", format_text(R"("box": {{"type": "box", "scope": "{}", "material": "paint"}},
                                                "paint": {{"type": "pbr", "scope": "{}"}})",
                                                       box_scope, paint_scope));
        EXPECT_EQ(parts_of(scene).size(), 3U);
        return std::pair(scene.meshes.size(), scene.materials.size());
    };
    EXPECT_EQ(counts("singleton", "prototype"), std::pair(1U, 1U));
    EXPECT_EQ(counts("prototype", "singleton"), std::pair(3U, 1U));
    EXPECT_EQ(counts("prototype", "prototype"), std::pair(3U, 3U));
}

TEST_F(Wiring, HexColoursAreSrgbAndNumbersAreLinear) {
    const Scene scene = load(R"({"type": "box", "material": {"type": "unlit", "color": "#BC00FF"}},
                                {"type": "box", "material": {"type": "unlit", "color": 0.25}})");
    EXPECT_NEAR(scene.materials[{0}].base_color.r, 0.5029, 1e-4);
    EXPECT_EQ(scene.materials[{1}].base_color, glm::vec4(0.25, 0.25, 0.25, 1));
}

TEST_F(Wiring, NamesTheFileThePlaceAndTheCause) {
    EXPECT_TRUE(refuses(R"({"type": "spere"})", "", {"scene.json:2:20: scene[0].type", "did you mean 'sphere'?"}));
    EXPECT_TRUE(refuses(R"({"type": "sphere", "radios": 1})", "", {"scene.json:2:", "did you mean 'radius'?"}));
    EXPECT_TRUE(refuses(R"({"type": "model", "fil": "a.glb"})", "", {"did you mean 'file'?"}));
    EXPECT_TRUE(refuses(R"({"type": "model"})", "", {"scene[0]: 'file' is missing"}));
    EXPECT_TRUE(refuses(R"({"type": "sphere", "radius": "big"})", "", {"scene[0].radius: expected a number"}));
    EXPECT_TRUE(refuses(R"({"type": "sphere", "radius": -1})", "", {"scene[0].radius: -1 is outside"}));
    EXPECT_TRUE(refuses(R"({"type": "box", "size": [1, 2]})", "", {"size: expected 3 numbers, found 2"}));
    EXPECT_TRUE(refuses(R"({"type": "box", "size": "big"})", "", {"size: expected a number, or a list of 3"}));
    EXPECT_TRUE(refuses(R"({"type": "box", "size": NaN})", "", {"scene.json:2:", "numbers must be finite"}));
    EXPECT_TRUE(refuses(R"({"type": "box",,})", "", {"scene.json:2:", "invalid JSON"}));
    EXPECT_TRUE(refuses(R"({"type": "bocks",},)", "", {"scene.json:2:", "bocks"})); // trailing commas are allowed
    EXPECT_TRUE(refuses(R"({"type": "box", "size": 1, "size": 2})", "", {"'size' is given twice"}));
    EXPECT_TRUE(refuses("7", "", {"scene[0]: expected the id or the definition of an object"}));
}

TEST_F(Wiring, ChecksComponentsThatNothingUses) {
    EXPECT_TRUE(refuses(R"({"type": "box"})", R"("spare": {"type": "pbr", "stencil": {"pas": "keep"}})",
                        {"scene.json:3:", "components.spare.stencil.pas", "did you mean 'pass'?"}));
}

TEST_F(Wiring, RefusesBadIdsAndReferences) {
    EXPECT_TRUE(refuses(R"({"type": "box", "id": "a"})", R"("a": {"type": "pbr"})",
                        {"scene.json:2:", "'a' is already used at", "scene.json:3:"}));
    EXPECT_TRUE(refuses(R"("a")", R"("a": {"type": "box"}, "a": {"type": "box"})", {"already used"}));
    EXPECT_TRUE(refuses(R"("a.b")", R"("a.b": {"type": "box"})", {"cannot be an id"}));
    EXPECT_TRUE(refuses("", R"("depth": {"type": "target"})", {"the frame's own textures"}));
    EXPECT_TRUE(refuses(R"({"type": "box", "material": "stell"})", R"("steel": {"type": "pbr"})",
                        {"scene[0].material: no component has the id 'stell'; did you mean 'steel'?"}));
    EXPECT_TRUE(refuses(R"({"type": "box", "material": "tiles"})", R"("tiles": {"type": "checker"})",
                        {"expected a material, found a texture (checker)"}));
}

TEST_F(Wiring, SpellsOutACycle) {
    EXPECT_TRUE(refuses(R"("a")", R"("a": {"type": "group", "children": [{"type": "copies", "of": "b"}]},
                                     "b": {"type": "group", "children": ["a"]})",
                        {"components.b.children[0]", "cycle: a -> (copies) -> b -> a"}));
}

TEST_F(Wiring, SaysWhenThereIsNothingToDraw) {
    EXPECT_TRUE(refuses(R"({"type": "camera"})", "", {"scene.json", "nothing to draw"}));
    EXPECT_TRUE(refuses(R"({"type": "box", "enabled": false})", "", {"nothing to draw"}));
    EXPECT_TRUE(refuses("", R"("forgotten": {"type": "box"})", {"nothing to draw"}));
    EXPECT_TRUE(load("").nodes.empty());
}

TEST_F(Wiring, AnObjectThatIsLeftOutNeedsLenient) {
    const CapturedWarnings warnings;
    (void)load(R"({"type": "box"})", R"("off": {"type": "box", "enabled": false}, "spare": {"type": "pbr"})");
    EXPECT_EQ(warnings.text, "");
    constexpr std::string_view sun = R"("sun": {"type": "directional_light"})";
    EXPECT_TRUE(refuses(R"({"type": "box"})", sun, {"components.sun", "[guess]"}));
    (void)load(R"({"type": "box"})", sun, {{"lenient", "true"}});
    EXPECT_TRUE(contains(warnings.text, "components.sun: this object is not in the scene"));
}

/// Groups g0 to gN, each of which holds the next one `width` times. The last holds a box.
std::string group_chain(int length, int width, std::string_view scope) {
    std::string components = format_text(R"("g{}": {{"type": "box", "scope": "{}"}})", length, scope);
    for (int level = 0; level < length; ++level) {
        std::string children = format_text("\"g{}\"", level + 1);
        for (int more = 1; more < width; ++more) children += format_text(", \"g{}\"", level + 1);
        components +=
            format_text(R"(, "g{}": {{"type": "group", "scope": "{}", "children": [{}]}})", level, scope, children);
    }
    return components;
}

TEST_F(Wiring, MeasuresEveryTextureBeforeItDecodesAny) {
    // 8192x8192 at one bit a pixel. Its data is long enough, but decoding it would fail with another message.
    const std::string header("\0\0\x20\0\0\0\x20\0\1\0\0\0\0", 13);
    const std::string data(9000, 'x');
    const std::string png = write_png_chunks(std::vector<PngChunk>{{"IHDR", header}, {"IDAT", data}, {"IEND", ""}});
    std::vector<std::string> objects;
    for (int index = 0; index < 18; ++index) {
        write(format_text("{}.png", index), png);
        const std::string box =
            R"({"type": "box", "material": {"type": "pbr", "emissive_map": {"type": "image", "file": "N.png"}}})";
        const std::string model = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
            "accessors": [{"componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [0, 0, 0]},
                          {"componentType": 5126, "count": 3, "type": "VEC2"}],
            "materials": [{"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}}],
            "textures": [{"source": 0}], "images": [{"uri": "N.png"}]})";
        write(format_text("{}.gltf", index), replace_all(model, "N.png", format_text("{}.png", index)));
        write(format_text("{}.mtl", index), format_text("newmtl a\n{} {}.png", index < 17 ? "map_Kd" : "bump", index));
        write(format_text("{}.obj", index),
              format_text("mtllib {}.mtl\nusemtl a\nv 0 0 0\nvt 0 0\nf 1/1 1/1 1/1", index));
        objects.push_back(index % 3 == 1 ? replace_all(box, "N.png", format_text("{}.png", index))
                                         : format_text(R"({{"type": "model", "file": "{}.{}"}})", index,
                                                       index % 3 == 0 ? "gltf" : "obj"));
    }
    // The last has a bump map, whose pixels its loader needs at once.
    const std::string sixteen = join(std::span(objects).first(16), ",") + ",";
    EXPECT_TRUE(refuses(sixteen + objects[16], "", {"scene[16]", "1140850688 pixels of textures"}));
    EXPECT_TRUE(refuses(sixteen + objects[17], "", {"scene[16]", "17.png", "limit of 1073741824 texture pixels"}));
    for (const int index : {0, 1, 2, 17})
        EXPECT_TRUE(refuses(objects[index], "", {"scene[0]", format_text("{}.png", index), "damaged"}));
}

TEST_F(Wiring, RefusesExpansionPastTheLimits) {
    EXPECT_TRUE(refuses(R"("g0")", group_chain(100, 2, "singleton"), {"nodes; the limit is 4000000"}));
    EXPECT_TRUE(refuses(R"("g0")", group_chain(100, 2, "prototype"), {"components; the limit is 2000000"}));
    EXPECT_TRUE(refuses(R"("g0")", group_chain(1000, 1, "singleton"), {"references nest more than 128 deep"}));
    EXPECT_TRUE(refuses(R"({"type": "plane", "segments": 1e9})", "", {"scene[0]", "vertices; the limit is"}));
    EXPECT_TRUE(refuses(R"({"type": "instances", "grid": 1e9, "of": {"type": "box"}})", "", {"instances; the limit"}));
    EXPECT_TRUE(refuses(R"({"type": "instances", "grid": [500, 100, 100], "of": {"type": "sphere"}})", "",
                        {"scene[0]", "triangles, lines and points; the limit"}));
    EXPECT_TRUE(refuses(R"({"type": "copies", "count": 3000, "of": {"type": "copies", "count": 3000, "of": "b"}})",
                        R"("b": {"type": "box"})", {"nodes; the limit"}));
    EXPECT_TRUE(refuses(R"({"type": "instances", "count": 100001, "of": {"type": "plane", "segments": [500, 100]}})",
                        "", {"scene.json", "10000100000 triangles"}));
    EXPECT_TRUE(refuses(R"({"type": "copies", "count": 10001, "of": {"type": "water", "segments": 99}})", "",
                        {"scene.json", "100010000 vertices"}));
    EXPECT_TRUE(refuses(R"({"type": "copies", "count": 257, "of": {"type": "point_light"}})", "", {"257 lights"}));
    EXPECT_TRUE(refuses(R"({"type": "box", "scale": 1e9, "id": "b"},
                           {"type": "group", "scale": 1e9, "children": [{"type": "group", "scale": 9, "children": ["b"]}]})",
                        "", {"multiply to more than"}));
}

TEST_F(Wiring, SetOverridesAnyProperty) {
    const Scene scene = load(R"("box", {"type": "sphere", "id": "ball"})",
                             R"("box": {"type": "box", "material": {"type": "pbr"}}, "7": {"type": "unlit"})",
                             {{"set", "box.position=1,2,3"},
                              {"set", "box.material.color=#FF0000"},
                              {"set", "box.material.stencil.back.pass=invert"},
                              {"set", "ball.material=7"},
                              {"set", "ball.position=[4, 5, 6]"},
                              {"set", "7.fogged=false"}});
    EXPECT_EQ(origins_of(scene), (std::vector<glm::vec3>{{1, 2, 3}, {4, 5, 6}}));
    const Material& painted = scene.materials[parts_of(scene)[0].material];
    EXPECT_EQ(painted.base_color, glm::vec4(1, 0, 0, 1));
    EXPECT_EQ(painted.state.stencil.value_or(Stencil{}).back.pass, StencilOp::invert);
    EXPECT_FALSE(scene.materials[parts_of(scene)[1].material].fogged);
}

TEST_F(Wiring, SetReportsItsOwnMistakes) {
    const auto set_fails = [&](const char* assignment, std::string_view cause) {
        return refuses(R"("crate")", R"("crate": {"type": "box", "material": "wood"}, "wood": {"type": "pbr"})",
                       {"scene.json", cause}, {{"set", assignment}});
    };
    EXPECT_TRUE(set_fails("crat.size=2", "--set crat.size=2: no component has the id 'crat'; did you mean 'crate'?"));
    EXPECT_TRUE(set_fails("crate.siz=2", "--set crate.siz=2: unknown property 'siz'; did you mean 'size'?"));
    EXPECT_TRUE(set_fails("crate.material.color=1", "set 'wood.color'"));
    EXPECT_TRUE(set_fails("wood.color_map.scale=2", "'color_map' is not given"));
    EXPECT_TRUE(set_fails("crate.size=1,2", "components.crate.size: expected 3 numbers"));
    EXPECT_TRUE(set_fails("crate.size=[1,", "--set crate.size=[1,"));
}

TEST_F(Wiring, SettingsLieBetweenTheDefaultsAndTheOptions) {
    const Path file = write("s.json", R"({"version": 1, "settings": {"size": [30, 20], "msaa": 1}, "scene": []})");
    const Settings settings = load_input(file, {{"msaa", "4"}}).settings;
    EXPECT_EQ(settings.size, (Size{30, 20}));
    EXPECT_EQ(settings.msaa, 4);
    write("s.json", R"({"version": 1, "settings": {"confine": "/"}, "scene": []})");
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"settings.confine"}, [&] { load_input(file); }));
}

TEST_F(Wiring, OwnLightsAndCamerasReplaceTheDefaults) {
    const Settings plain = load_input(write_scene(R"({"type": "box"})")).settings;
    EXPECT_EQ(plain.env, "studio");
    EXPECT_FALSE(plain.camera);

    const Path file =
        write_scene(R"({"type": "box"}, {"type": "point_light"}, {"type": "camera"}, {"type": "camera"})");
    EXPECT_EQ(load_input(file).settings.env, "none");
    EXPECT_EQ(load_input(file).settings.camera, "0");
    EXPECT_FALSE(load_input(file, {{"orbit", "0,90"}}).settings.camera);
}

TEST_F(Wiring, ImportsJoinScenesAndKeepTheirOwnFolders) {
    write("parts/flat.hlsl", "float4 main() : SV_Target { return 1; }");
    write("parts/base.json", R"({"version": 1, "import": ["../top.json"], "settings": {"msaa": 1, "fov": 20},
        "scene": [{"type": "box", "id": "box"}, {"type": "fullscreen_pass", "shader": "flat.hlsl"}]})");
    const Path top = write("top.json", R"({"version": 1, "import": ["parts/base.json", "parts/base.json"],
        "settings": {"fov": 30, "set": ["box.position=1"]}, "scene": [{"type": "sphere"}]})");
    const Input input = load_input(top);
    EXPECT_EQ(origins_of(*input.scene), (std::vector<glm::vec3>{{1, 1, 1}, {0, 0, 0}}));
    EXPECT_EQ(input.scene->passes.size(), 1U);
    EXPECT_EQ(input.settings.msaa, 1);
    EXPECT_EQ(input.settings.fov, 30);
    EXPECT_EQ(origins_of(*load_input(top, {{"set", "box.position=2"}}).scene)[0], glm::vec3(2));
}

TEST_F(Wiring, EveryFileThatItNamesCanBeMissingOrOutOfBounds) {
    write("outside.png", "x");
    for (const char* use : {R"("scene": [{"type": "fullscreen_pass", "shader": "NAME"}])", R"("import": ["NAME"])",
                            R"("scene": [{"type": "GPlane", "m_strTexturePath": "NAME"}])"}) {
        const auto fails = [&](std::string_view name, std::string_view cause) {
            const Path file = write("in/s.json", "{\"version\": 1, " + replace_all(use, "NAME", name) + "}");
            return fails_with(ExitCode::bad_input, {"s.json:1:", cause}, [&] {
                load_input(file, {{"confine", argument("in")}});
            });
        };
        EXPECT_TRUE(fails("absent.png", "absent.png"));
        EXPECT_TRUE(fails("../outside.png", "confine"));
    }
}

TEST_F(Wiring, RefusesANewerVersionBeforeItsKeys) {
    const Path json = write("new.json", R"({"version": 2, "novelty": 1})");
    const Path xml = write("new.xml", R"(<beans version="2"><novelty/></beans>)");
    for (const Path& file : {json, xml})
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {"version 2 is newer"}, [&] { load_input(file); }));
}

} // namespace
} // namespace frameproof
