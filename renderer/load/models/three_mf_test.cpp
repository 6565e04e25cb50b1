#include "renderer/core/text.h"
#include "renderer/image/png.h"
#include "renderer/load/models/test_models.h"
#include "renderer/load/models/three_mf/test_package.h"
#include "renderer/testing/rendering.h"

namespace frameproof {
namespace {

Scene case_3mf(const std::string& name) {
    return load_model(model_case_path("3mf/" + name + ".3mf"), {});
}

/// The triangle (0, 0, 0), (1, 0, 0), (0, 0, 1), which faces +Z once it stands up.
std::string triangle_object(int id, std::string_view of_object = "", std::string_view of_triangle = "") {
    return format_text(R"(<object id="{}" {}><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/>
        <vertex x="0" y="0" z="1"/></vertices><triangles><triangle v1="0" v2="1" v3="2" {}/></triangles></mesh></object>)",
                       id, of_object, of_triangle);
}

std::string listing_3mf(std::string_view resources, std::string_view build = R"(<item objectid="9"/>)") {
    return format_text(R"(@@_rels/.rels
<Relationships><Relationship Target="/3D/a%20b.model" Type="http://x/3dmodel"/></Relationships>
@@3d/A B.model
<model xmlns:m="http://schemas.microsoft.com/3dmanufacturing/material/2015/02" xmlns:x="urn:other">
<resources>{}</resources><build>{}</build></model>)",
                       resources, build);
}

Scene parse_listing(const std::string& listing) {
    return parse_model(zip_of(listing), "a.3mf", {});
}

testing::AssertionResult refuses_3mf(const std::string& bytes, std::initializer_list<std::string_view> parts) {
    return fails_with(ExitCode::bad_input, parts, [&] { parse_model(bytes, "a.3mf", {}); });
}

TEST(ThreeMf, CasesOfOneGreyBox) {
    for (const char* name : {"plain", "thumbnail", "zip64_directory", "split_project", "modifier"}) {
        const Scene scene = case_3mf(name);
        EXPECT_TRUE(spans(scene, {}, {0, 0, -10}, {20, 15, 0})) << name;
        EXPECT_EQ(posed_triangles(scene).size(), 12U) << name;
        EXPECT_EQ(color_at(scene, {3, 4, 0}), default_grey) << name;
    }
}

TEST(ThreeMf, ObjectsComeFromSeveralParts) {
    const Scene scene = case_3mf("split_partly");
    EXPECT_EQ(posed_triangles(scene).size(), 24U);
    EXPECT_TRUE(spans(scene, {}, {0, 0, -10}, {45, 25, 0}));
}

TEST(ThreeMf, UnitsBecomeMillimetres) {
    EXPECT_TRUE(spans(case_3mf("other_unit"), {}, {0, 0, -254}, {508, 381, 0}));
    const std::string other =
        "\n@@b.model\n<model unit='centimeter'><resources>" + triangle_object(1) + "</resources></model>";
    EXPECT_TRUE(spans(parse_listing(listing_3mf("", R"(<item p:path="/b.model" objectid="1"/>)") + other), {},
                      {0, 0, 0}, {10, 10, 0}));
    EXPECT_TRUE(
        spans(load_model(model_case_path("3mf/plain.3mf"), {}, {.up = UpAxis::y}), {}, {0, 0, 0}, {20, 10, 15}));
}

TEST(ThreeMf, ObjectsAndFacesHaveColours) {
    EXPECT_EQ(color_at(case_3mf("colour_object"), {3, 15, -4}), case_red);
    for (const char* name : {"colour_faces", "base_faces"}) {
        const Scene scene = case_3mf(name);
        EXPECT_EQ(color_at(scene, {3, 0, -4}), case_red) << name;
        EXPECT_EQ(color_at(scene, {3, 15, -4}), case_green) << name;
        EXPECT_EQ(color_at(scene, {3, 4, 0}), case_blue) << name;
        EXPECT_EQ(color_at(scene, {3, 4, -10}), case_yellow) << name;
    }
}

TEST(ThreeMf, ATextureIsDrawnUpright) {
    const Scene scene = case_3mf("texture");
    EXPECT_EQ(color_at(scene, {4, 12, 0}), case_red);
    EXPECT_EQ(color_at(scene, {16, 3, 0}), case_yellow);
    const Image image = render_file(model_case_path("3mf/texture.3mf"), {{"size", "64x64"}, {"orbit", "0,90"}});
    EXPECT_GT(image.at(24, 26).r, image.at(24, 26).g + 100);
    EXPECT_GT(image.at(24, 38).b, image.at(24, 38).r + 100);
}

TEST(ThreeMf, ComponentsComposeTheirTransformsAndShareTheirMeshes) {
    const Scene scene =
        parse_listing(listing_3mf(triangle_object(1) + triangle_object(2) +
                                      R"(<x:object id="1"/><object id="9"><components><component objectid="1"/>
            <component objectid="1" transform="0 1 0 -1 0 0 0 0 1 5 0 0"/></components></object>)",
                                  R"(<item objectid="9" transform="2 0 0 0 2 0 0 0 2 0 0 1"/>)"));
    EXPECT_TRUE(spans(scene, {}, {0, 1, -2}, {10, 3, 0}));
    EXPECT_EQ(scene.meshes.size(), 1U);
}

constexpr std::string_view palettes_3mf = R"(<basematerials id="1"><base displaycolor="#FF000080"/>
    <base displaycolor="#0000FF"/></basematerials>
    <m:colorgroup id="2"><m:color color="#FF000000"/><m:color color="#00FF0033"/><m:color color="#0000FF"/></m:colorgroup>
    <m:compositematerials id="3" matid="1" matindices="1 0"><m:composite values="0.6 0.2"/></m:compositematerials>
    <m:texture2d id="4" path="/t.png" tilestyleu="none"/>
    <m:texture2dgroup id="5" texid="4"><m:tex2coord u="0" v="0"/><m:tex2coord u="2" v="0"/></m:texture2dgroup>)";

/// The texture is white, with an alpha of 0.4, and ends halfway along the triangle.
Scene painted_3mf(const std::string& resources, std::string_view of_triangle) {
    return parse_listing(listing_3mf(std::string(palettes_3mf) + resources + triangle_object(9, "", of_triangle)) +
                         "\n@@t.png\n" + encode_png(Image({2, 2}, {255, 255, 255, 102})));
}

TEST(ThreeMf, OnlyAMaterialIsTransparent) {
    const Scene scene = painted_3mf("", R"(pid="1" p1="0" p2="1" p3="7")");
    EXPECT_EQ(color_at(scene, {0.2, 0.2, 0}), (Rgba8{255, 0, 0, 128}));
    EXPECT_TRUE(scene.materials[{0}].state.blend);
    EXPECT_EQ(color_at(painted_3mf("", R"(pid="2" p1="1")"), {0.2, 0.2, 0}), (Rgba8{0, 255, 0, 255}));
}

TEST(ThreeMf, GradientsAndCompositesMixTheirColours) {
    EXPECT_TRUE(
        is_near(color_at(painted_3mf("", R"(pid="2" p1="0" p2="1" p3="2")"), {0.2, 0.3, 0}), encoded(0.5, 0.2, 0.3)));
    Rgba8 composite = encoded(0.25, 0, 0.75);
    composite.a = 223;
    EXPECT_TRUE(is_near(color_at(painted_3mf("", R"(pid="3" p1="0")"), {0.2, 0.3, 0}), composite));
}

TEST(ThreeMf, LayersBlendByTheSpecificationsEquations) {
    const auto layered = [](std::string_view group, std::string_view first, std::string_view second) {
        return painted_3mf(format_text(R"(<m:multiproperties id="6" {}><m:multi pindices="{}"/><m:multi pindices="{}"/>
            </m:multiproperties>)",
                                       group, first, second),
                           R"(pid="6" p1="0" p2="1" p3="0")");
    };
    EXPECT_TRUE(is_near(color_at(layered(R"(pids="1 2")", "1 1", "1 1"), {0.2, 0.2, 0}), encoded(0, 0.2, 0.8)));
    const Scene decal = layered(R"(pids="2 5")", "0", "0 1");
    EXPECT_TRUE(is_near(color_at(decal, {0.4, 0.1, 0}), encoded(1, 0.4, 0.4)));
    EXPECT_TRUE(is_near(color_at(decal, {0.6, 0.1, 0}), encoded(1, 0, 0)));
    const Scene tinted = layered(R"(pids="1 2 5" blendmethods="mix multiply")", "1 1 0", "1 1 1");
    EXPECT_TRUE(is_near(color_at(tinted, {0.4, 0.1, 0}), encoded(0, 0.08, 0.92)));
}

TEST(ThreeMf, DisplayPropertiesMakeAMetal) {
    const Scene scene = painted_3mf(R"(<m:pbmetallicdisplayproperties id="6"><m:pbmetallic metallicness="0"/>
        <m:pbmetallic metallicness="1" roughness="0.25"/></m:pbmetallicdisplayproperties>
        <basematerials id="7" displaypropertiesid="6"><base displaycolor="#000000"/><base displaycolor="#FFFFFF"/>
        </basematerials>)",
                                    R"(pid="7" p1="1")");
    EXPECT_EQ(scene.materials[{0}].metallic, 1);
    EXPECT_EQ(scene.materials[{0}].roughness, 0.25F);
}

TEST(ThreeMf, SlicersModifiersAreLeftOut) {
    const std::string project = listing_3mf(triangle_object(1) + R"(<object id="9"><components><component objectid="1"/>
        <component objectid="1" transform="9 0 0 0 9 0 0 0 9 0 0 0"/></components></object>)") +
                                R"(
@@Metadata/model_settings.config
<config><object id="9"><part id="1" subtype="normal_part"/><part id="1" subtype="KIND"/></object></config>)";
    for (const char* kind : {"modifier_part", "support_blocker", "support_enforcer"})
        EXPECT_TRUE(spans(parse_listing(replace_all(project, "KIND", kind)), {}, {0, 0, 0}, {1, 1, 0})) << kind;
    EXPECT_TRUE(spans(parse_listing(replace_all(project, "KIND", "normal_part")), {}, {0, 0, 0}, {9, 9, 0}));
    EXPECT_TRUE(refuses_3mf(zip_of(replace_all(project, "KIND", "negative_part")), {"negative volume", "--lenient"}));

    const std::string cura = replace_all(triangle_object(1), "<mesh>", R"(<metadatagroup>
        <metadata name="cura:anti_overhang_mesh">True</metadata></metadatagroup><mesh>)");
    const std::string both = R"(<item objectid="1"/><item objectid="9"/>)";
    EXPECT_EQ(posed_triangles(parse_listing(listing_3mf(cura + triangle_object(9), both))).size(), 1U);
}

TEST(ThreeMf, WhatIsNotDrawnIsNamed) {
    const std::string lattice = read_file(model_case_path("3mf/lattice.3mf"));
    EXPECT_TRUE(refuses_3mf(lattice, {"requires the extension", "beamlattice/2017/02"}));
    EXPECT_TRUE(
        refuses_3mf(zip_of(listing_3mf(triangle_object(9, "s:meshresolution='lowres'"))), {"stands in for slices"}));
    const auto [scene, warnings] = parse_leniently(lattice, "a.3mf");
    EXPECT_EQ(posed_triangles(scene).size(), 12U);
    EXPECT_TRUE(contains(warnings, "<b:beamlattice>"));
    EXPECT_TRUE(
        contains(parse_leniently(zip_of(listing_3mf(triangle_object(9, "", "paint_color='4'"))), "a.3mf").second,
                 "painted in a slicer"));
}

TEST(ThreeMf, FaultsHaveTheirPlaceAndCause) {
    const std::string sound = listing_3mf(std::string(palettes_3mf) + triangle_object(9, R"(pid="2" pindex="1")"));
    for (const auto& [from, to, cause] : {std::array{"v3=\"2\"", "v3=\"3\"", ":8:58: index 3 is out of range"},
                                          {" x=\"1\"", " x=\"1,5\"", "no decimal comma"},
                                          {" x=\"1\"", " x=\"1e99\"", "expected a finite number"},
                                          {"pindex=\"1\"", "pindex=\"3\"", "group 2 has 3 entries"},
                                          {"pid=\"2\"", "pid=\"8\"", "no property group 8"},
                                          {"pid=\"2\"", "pid=\"5\"", "a.3mf: /t.png: the archive has no such file"},
                                          {"objectid=\"9\"", "objectid=\"8\"", "there is no object 8"},
                                          {"id=\"3\"", "id=\"2\"", "two resources have the id 2"},
                                          {"<model", "<model unit='inches'", "did you mean 'inch'"}})
        EXPECT_TRUE(refuses_3mf(zip_of(replace_all(sound, from, to)), {"a.3mf: /", cause}));
    const std::string archive = zip_of(sound);
    EXPECT_TRUE(refuses_3mf(replace_all(archive, "x=\"1\"", "x=\"2\""), {"checksum"}));
    EXPECT_TRUE(refuses_3mf(archive.substr(0, archive.size() - 30), {"cut short"}));
    EXPECT_TRUE(refuses_3mf("<html></html>", {"not a ZIP archive"}));
    std::string lost_entry = zip_of("@@first\n\n@@second\n");
    lost_entry[lost_entry.rfind("PK\1\2")] = 'X';
    EXPECT_TRUE(refuses_3mf(lost_entry, {"directory is damaged"}));
}

TEST(ThreeMf, NamesAreResolvedAsThePackagingConventionsSay) {
    const std::string listing = listing_3mf(triangle_object(9));
    for (const char* target : {"3D/a%20b.model", "/./3D//a b.model", "/x/../3D%5Ca%20b.model", "../3D/./a b.model"})
        EXPECT_TRUE(spans(parse_listing(replace_all(listing, "/3D/a%20b.model", target)), {}, {0, 0, 0}, {1, 1, 0}))
            << target;
    // Readers differ in which of the two they take.
    EXPECT_TRUE(refuses_3mf(zip_of(listing + "\n@@3D/a%20b.model\n<model/>"), {"b.model", "two different files"}));
    EXPECT_TRUE(
        spans(parse_listing(listing + '\n' + listing + "\n@@unused\n1\n@@unused\n2"), {}, {0, 0, 0}, {1, 1, 0}));
}

TEST(ThreeMf, CyclesFansChainsAndBombsAreRefused) {
    EXPECT_TRUE(refuses_3mf(read_file(model_case_path("3mf/cyc.3mf")), {"object 2 holds itself"}));
    EXPECT_TRUE(refuses_3mf(read_file(model_case_path("3mf/fan.3mf")), {"each copy counted", "4000000 nodes"}));

    std::string chain = triangle_object(0);
    std::string items;
    for (int id = 1; id < 200; ++id) {
        chain +=
            format_text(R"(<object id="{}"><components><component objectid="{}"/></components></object>)", id, id - 1);
        items += format_text(R"(<item objectid="{}"/>)", id);
    }
    EXPECT_TRUE(refuses_3mf(zip_of(listing_3mf(chain, items)), {"nest more than 128"}));
    EXPECT_TRUE(refuses_3mf(zip_of(listing_3mf(chain, R"(<item objectid="199"/>)")), {"nest more than 128"}));

    std::string bomb = zip_of(listing_3mf(""));
    constexpr size_t top_byte_of_size = 27;
    bomb[bomb.rfind("PK\1\2") + top_byte_of_size] = 0x40;
    EXPECT_TRUE(refuses_3mf(bomb, {"it expands to 1073", "limit"}));
}

} // namespace
} // namespace frameproof
