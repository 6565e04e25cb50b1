#include "golden/run/results_folder.h"
#include "renderer/core/document.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/image/png.h"
#include "renderer/testing/rendering.h"

namespace frameproof {
namespace {

class CompareModels : public testing::Test {
protected:
    /// A pyramid on a triangle, whose base shows only from below.
    void write_pyramid(std::string_view name, double size, bool has_base = true) const {
        folder.write(name, format_text("v 0 0 0\nv {0} 0 0\nv 0 0 {0}\nv 0 {0} 0\nf 1 4 2\nf 2 4 3\nf 3 4 1\n{1}", size,
                                       has_base ? "f 1 2 3\n" : ""));
    }
    [[nodiscard]] os::ProcessResult run(std::vector<std::string> words) const {
        words.insert(words.end(), {"--adapter", test_device_settings().adapter, "--size", "64x48"});
        return run_frameproof_in(folder.path(), words);
    }

    TempFolder folder;
};

TEST_F(CompareModels, AModelMatchesItselfFromTheViewThatRenderTakes) {
    write_pyramid("a.obj", 1);
    const auto same = run({"compare", "a.obj", "a.obj", "--views", "3", "--results", "r", "--tolerance", "exact"});
    ASSERT_EQ(same.exit_code, 0) << same.errors;
    EXPECT_TRUE(same.output.ends_with("3 of 3 views match\n"));
    ASSERT_EQ(run({"render", "a.obj", "-o", "a.png"}).exit_code, 0);
    EXPECT_EQ(read_png(folder / "r/images/view-1.golden.png"), read_png(folder / "a.png"));
    EXPECT_TRUE(contains(run({"compare", "a.obj", "a.png"}).errors, "render it first"));
}

TEST_F(CompareModels, AScaledModelIsNotFramedAgain) {
    write_pyramid("a.obj", 1);
    write_pyramid("b.obj", 100);
    const auto scaled = run({"compare", "a.obj", "b.obj", "--views", "2", "--results", "r", "--diff", "d.png"});
    EXPECT_EQ(scaled.exit_code, 1);
    EXPECT_TRUE(contains(scaled.output, "extent: 1 -> 100 (+9900.0%)"));
    EXPECT_TRUE(contains(read_file(folder / "r/report.html"), "(0, 0, 0) to (100, 100, 100)"));
    EXPECT_EQ(read_png(folder / "d.png").size, (Size{64, 48}));
}

TEST_F(CompareModels, LeavesAResultsFolderThatIsInUse) {
    write_pyramid("a.obj", 1);
    const auto lock = lock_results(folder / "r");
    const Path candidate = folder.write("r/images/a.candidate.png", "of a run that goes on");
    EXPECT_EQ(run({"compare", "a.obj", "a.obj", "--views", "1", "--results", "r"}).exit_code, 4);
    EXPECT_TRUE(exists(candidate));
}

TEST_F(CompareModels, SeesEachMaterialVariant) {
    const std::string model = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "buffers": [{"byteLength": 36, "uri": "data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}],
        "extensions": {"KHR_materials_variants": {"variants": [{"name": "1"}, {"name": "2"}]}},
        "materials": [{}, {"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0,
            "extensions": {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [1]}]}}}]}]})";
    folder.write("a.gltf", model);
    folder.write("blue.gltf", replace_all(model, "[1, 0, 0, 1]", "[0, 0, 1, 1]"));
    folder.write("none.gltf", replace_all(model, "KHR_materials_variants", "OTHER"));
    folder.write("swapped.gltf",
                 replace_all(replace_all(model, R"("1"}, {"name": "2")", R"("2"}, {"name": "1")"), "[1]", "[0]"));
    EXPECT_EQ(run({"compare", "a.gltf", "swapped.gltf"}).exit_code, 0);
    EXPECT_TRUE(contains(run({"compare", "a.gltf", "blue.gltf"}).output, "variant-1-view-1"));
    const auto lost = run({"compare", "a.gltf", "none.gltf", "--results", "r"});
    EXPECT_EQ(lost.exit_code, 1);
    EXPECT_TRUE(contains(lost.output, "lacks these material variants: 1, 2"));
}

TEST_F(CompareModels, SeesTheUnderside) {
    write_pyramid("a.obj", 1);
    write_pyramid("b.obj", 1, false);
    const auto opened = run({"compare", "a.obj", "b.obj", "--views", "2", "--json"});
    EXPECT_EQ(opened.exit_code, 1);
    const Document document{"stdout", parse_json(opened.output, "stdout")};
    const std::vector<Field> views = document.root().at("views").items();
    EXPECT_TRUE(views.at(0).at("passed").boolean());
    EXPECT_FALSE(views.at(1).at("passed").boolean());
    const Field change = document.root().at("changes").items().at(0);
    EXPECT_EQ(change.at("name").text(), "triangles");
    EXPECT_EQ(change.at("reference").number(), 4);
    EXPECT_EQ(change.at("test").number(), 3);
}

TEST_F(CompareModels, TheViewsFollowTheReferencesCamera) {
    for (const int distance : {4, 9})
        folder.write(format_text("{}.json", distance), format_text(R"({{"version": 1, "scene": [{{"type": "box"}},
                                     {{"type": "camera", "position": [1, 2, {}], "target": [0, 0, 0]}}]}})",
                                                                   distance));
    const auto moved = run({"compare", "4.json", "9.json", "--views", "3", "--results", "r"});
    EXPECT_TRUE(contains(moved.output, "own-camera: MISMATCH")) << moved.errors;
    ASSERT_EQ(run({"render", "4.json", "-o", "4.png"}).exit_code, 0);
    EXPECT_EQ(read_png(folder / "r/images/view-1.candidate.png"), read_png(folder / "4.png"));
    EXPECT_NE(read_png(folder / "r/images/view-2.candidate.png"), read_png(folder / "4.png"));
}

} // namespace
} // namespace frameproof
