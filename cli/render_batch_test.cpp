#include "renderer/core/disk_cache.h"
#include "renderer/core/document.h"
#include "renderer/core/text.h"
#include "renderer/image/decode.h"
#include "renderer/image/png.h"
#include "renderer/os/system.h"
#include "renderer/testing/rendering.h"

#include <algorithm>

namespace frameproof {
namespace {

using Names = std::vector<std::string>;

constexpr std::string_view triangle_obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";

class RenderBatch : public testing::Test {
protected:
    [[nodiscard]] os::ProcessResult render(Names arguments,
                                           std::vector<std::pair<std::string, std::string>> environment = {}) const {
        arguments.insert(arguments.begin(), {"render", "--adapter", test_device_settings().adapter, "--size", "48x32"});
        return run_frameproof_in(here.path(), arguments, std::move(environment));
    }
    void write_textured(const std::string& stem, const std::string& texture) const {
        here.write(stem + ".obj", "mtllib m.mtl\nusemtl m\n" + std::string(triangle_obj));
        here.write(to_utf8(Path(stem).replace_filename("m.mtl")), "newmtl m\nmap_Kd " + texture + '\n');
    }
    [[nodiscard]] Names written() const {
        Names names = here.files();
        std::erase_if(names, [](const std::string& name) { return !name.starts_with("out/"); });
        return names;
    }
    /// One key of each input in the JSON account, as JSON.
    static Names column(const os::ProcessResult& run, std::string_view key) {
        const Document document{"stdout", parse_json(run.output, "stdout")};
        Names values;
        for (const Field& input : document.root().at("inputs").items())
            values.push_back(input.at(key).is<std::string>()
                                 ? input.at(key).text()
                                 : std::string(trim(to_json_text(input.at(key).json(), false))));
        return values;
    }

    TempFolder here;
};

TEST_F(RenderBatch, AFolderBecomesAMirroredTreeAndOneBadFileCostsNoOther) {
    for (const char* name : {"in/a.obj", "in/x/a.obj", "in/x/y/{ext}.OBJ"}) here.write(name, triangle_obj);
    here.write("in/x/b.obj", "v 0 0 0\nf 1 2 3\n");
    here.write("in/x/c.obj", "v 0 0 0\nv 0 0 1\nf 1 2 9\n");
    here.write("in/x/d.blend", "other");
    const auto run = render({"in", "-o", "out/{dir}/{name}-{ext}.png", "--keep-going", "--json"});
    EXPECT_EQ(run.exit_code, 2);
    EXPECT_EQ(written(), (Names{"out/a-obj.png", "out/x/a-obj.png", "out/x/y/{ext}-OBJ.png"}));
    EXPECT_EQ(column(run, "status"), (Names{"ok", "ok", "error", "error", "ok"}));
    EXPECT_EQ(column(run, "outputs").at(0), R"(["out/a-obj.png"])");
    EXPECT_TRUE(column(run, "error").at(2).starts_with("in/x/b.obj:2"));
    EXPECT_TRUE(contains(run.errors, "5 inputs: 3 rendered, 2 failed\n     2  "));
    EXPECT_TRUE(contains(run.errors, "1 .blend"));
    EXPECT_EQ(read_file(here / "out/a-obj.png"), render({"in/a.obj", "-o", "-"}).output);
}

TEST_F(RenderBatch, WithoutKeepGoingTheFirstBadFileIsNamedAndNothingIsWritten) {
    for (const char* name : {"a.obj", "b.obj", "e.obj"}) here.write(name, triangle_obj);
    const auto run = render(
        {"a.obj", "b.obj", "c.obj", "d.obj", "e.obj", "-o", "out/{name}.png", "--jobs", "5", "--sheet", "out/a.html"});
    EXPECT_EQ(run.exit_code, 2);
    EXPECT_EQ(run.errors, "frameproof: c.obj: no such file\n");
    EXPECT_FALSE(exists(here / "out"));
}

TEST_F(RenderBatch, TakesAListAsWindowsSavesItAndAGlob) {
    for (const char* name : {"in/p/a b.obj", "in/q/r/c.obj"}) here.write(name, triangle_obj);
    here.write("list.txt", "\xEF\xBB\xBF\"in\\p\\a b.obj\"\r\n# a comment\r\nin/**/c.obj \r\n./in/q/r/c.obj");
    const auto run = render({"@list.txt", "-o", "out/{dir}/{name}.png"});
    ASSERT_EQ(run.exit_code, 0) << run.errors;
    EXPECT_EQ(written(), (Names{"out/p/a b.png", "out/q/r/c.png"}));
    ASSERT_EQ(render({"in/q/r", "-o", "{dir}/top.png"}).exit_code, 0);
    EXPECT_TRUE(exists(here / "top.png"));
    EXPECT_TRUE(contains(render({"out", "-o", "{name}.png"}).errors, "no model in this folder"));
}

TEST_F(RenderBatch, ALongBatchGivesEachInputItsOwnPicture) {
    for (int index = 10; index < 42; ++index)
        here.write("in/" + std::to_string(index) + ".obj",
                   index % 3 == 0 ? triangle_obj : "v 0 0 0\nv 1 0 0\nv 1 3 0\nf 1 2 3");
    ASSERT_EQ(render({"in", "-o", "out/{name}.png", "-j", "4"}).exit_code, 0);
    const Names alone{render({"in/12.obj", "-o", "-"}).output, render({"in/13.obj", "-o", "-"}).output};
    EXPECT_NE(alone[0], alone[1]);
    for (int index = 10; index < 42; ++index)
        EXPECT_EQ(read_file(here / ("out/" + std::to_string(index) + ".png")), alone[index % 3 == 0 ? 0 : 1]);
}

TEST_F(RenderBatch, NamesThatCollideAreToldWhatTheyLack) {
    EXPECT_TRUE(contains(render({"a/m.obj", "b/m.obj", "-o", "{name}.png"}).errors, "put {dir} in"));
    EXPECT_TRUE(contains(render({"m.obj", "m.stl", "-o", "{dir}/{name}.png"}).errors, "put {ext} in"));
}

TEST_F(RenderBatch, AFrameThatNeverEndsCostsNoOther) {
    if (test_device_settings().adapter != "warp") GTEST_SKIP() << "it would reset a GPU";
    here.write("a.obj", triangle_obj);
    here.write("spin.hlsl",
               "float4 main(float4 p : SV_Position) : SV_Target { while (p.x < 1e9) p.x = sin(p.x + p.y); return p; }");
    here.write("spin.json", R"({"version": 1, "settings": {"timeout": 0.3, "supersample": 8},
        "scene": [{"type": "fullscreen_pass", "shader": "spin.hlsl"}]})");
    const auto run =
        render({"spin.json", "a.obj", "--size", "512x512", "-o", "out/{name}.png", "--keep-going", "-j", "1"});
    EXPECT_EQ(run.exit_code, 3) << run.errors;
    EXPECT_TRUE(contains(run.errors, "spin.json: GPU timeout"));
    EXPECT_EQ(written(), Names{"out/a.png"});
}

TEST_F(RenderBatch, AnInputThatEndsItsProcessCostsNoOther) {
    here.write("b.obj", triangle_obj);
    here.write("a.json", R"({"version": 1, "scene": [{"type": "plane", "segments": [4000, 4000]}]})");
    const auto run =
        render({"a.json", "b.obj", "-o", "out/{name}.png", "--keep-going", "--memory-limit", "600MiB", "-j", "1"});
    EXPECT_EQ(run.exit_code, 2);
    EXPECT_TRUE(contains(run.errors, "a.json: loading it took more than 600 MiB"));
    EXPECT_EQ(written(), Names{"out/b.png"});
}

TEST_F(RenderBatch, ALaterWorkerMayNotMoveToAnotherAdapter) {
    if (os::system_name() != "linux" || test_device_settings().adapter != "warp") GTEST_SKIP() << "it needs lavapipe";
    for (const char* name : {"a.obj", "c.obj"}) here.write(name, triangle_obj);
    here.write("b.json", R"({"version": 1, "scene": [{"type": "plane", "segments": [4000, 4000]}]})");
    // The width of its vectors is part of lavapipe's name, but not of the keys in its cache.
    const Path worker = here.write("worker", R"(#!/bin/sh
        export LP_NATIVE_VECTOR_WIDTH=256 MESA_SHADER_CACHE_DISABLE=true
        mkdir started 2>/dev/null && LP_NATIVE_VECTOR_WIDTH=128
        exec "$real" "$@")");
    permissions(worker, std::filesystem::perms::owner_all);
    const auto run = render(
        {"a.obj", "b.json", "c.obj", "-o", "out/{name}.png", "--keep-going", "--memory-limit", "600MiB", "-j", "1"},
        {{"FRAMEPROOF_WORKER", to_utf8(worker)}, {"real", to_utf8(absolute(frameproof_program()))}});
    EXPECT_EQ(run.exit_code, 3);
    EXPECT_TRUE(contains(run.errors, "128 bits), which has gone; the adapter 'warp' now means"));
    EXPECT_EQ(written(), Names{"out/a.png"});
}

TEST_F(RenderBatch, WithNoDeviceItStopsAtOnce) {
    for (const char* name : {"a.obj", "b.obj"}) here.write(name, triangle_obj);
    const auto run = render({".", "-o", "out/{name}.png", "--keep-going", "--adapter", "no such card"});
    EXPECT_EQ(run.exit_code, 3);
    EXPECT_FALSE(contains(run.errors, "2 failed"));
}

TEST_F(RenderBatch, KeepsTheTextureOfALaterInput) {
    here.write("a.obj", triangle_obj);
    write_textured("b", "a.png");
    write_png(here / "a.png", Image({2, 2}, {255, 0, 0, 255}));
    const auto run = render({"a.obj", "b.obj", "-o", "{name}.png", "--keep-going", "--json", "-j", "1"});
    EXPECT_EQ(column(run, "status"), (Names{"error", "ok"}));
    EXPECT_EQ(read_png(here / "a.png").size, (Size{2, 2}));
    EXPECT_EQ(here.files(), (Names{"a.obj", "a.png", "b.obj", "b.png", "m.mtl"}));
}

TEST_F(RenderBatch, NanFailsOnlyTheInputThatWarned) {
    here.write("a.obj", triangle_obj);
    here.write("nan.hlsl", "float4 main(float4 p : SV_Position) : SV_Target { return sqrt(-p.x); }");
    const auto run = render({"nan.hlsl", "a.obj", "-o", "out/{name}.png", "--keep-going", "--json"});
    EXPECT_EQ(run.exit_code, 1);
    EXPECT_TRUE(contains(column(run, "findings").at(0), R"("kind":"nan")"));
    EXPECT_EQ(written(), Names{"out/a.png"});
}

TEST_F(RenderBatch, ARerunSkipsOnlyWhatHasNotChanged) {
    here.write("in/a.obj", triangle_obj);
    write_textured("in/b", "t.png");
    write_png(here / "in/t.png", Image({2, 2}, {255, 0, 0, 255}));
    const auto skipped = [&](const char* background) {
        return column(render({"in", "-o", "out/{name}.png", "--incremental", "--json", "--background", background}),
                      "skipped");
    };
    EXPECT_EQ(skipped("red"), (Names{"false", "false"}));
    EXPECT_EQ(skipped("red"), (Names{"true", "true"}));
    write_png(here / "in/t.png", Image({9, 9}, {0, 255, 0, 255}));
    EXPECT_EQ(skipped("red"), (Names{"true", "false"}));
    remove(here / "out/a.png");
    EXPECT_EQ(skipped("red"), (Names{"false", "true"}));
    EXPECT_EQ(skipped("#fff"), (Names{"false", "false"}));
    EXPECT_EQ(skipped("red"), (Names{"false", "false"}));
}

TEST_F(RenderBatch, TheRecordsOfARunArePrunedWithTheCache) {
    here.write("a.obj", triangle_obj);
    const auto skipped = [&] {
        return column(
            render({"a.obj", "-o", "a.png", "--incremental", "--json"}, {{"FRAMEPROOF_CACHE", here.argument("cache")}}),
            "skipped");
    };
    EXPECT_EQ(skipped(), Names{"false"});
    EXPECT_EQ(skipped(), Names{"true"});
    DiskCache(here / "cache", 0).get("other", "inputs", [] { return std::string("bytes"); });
    EXPECT_EQ(here.files(), (Names{"a.obj", "a.png"}));
}

TEST_F(RenderBatch, TheSheetHasFailuresFirstAndUsersTextAsText) {
    here.write("in/a&b #1%.obj", triangle_obj);
    here.write("in/z.obj", "v <script>alert(1)</script> 0 0\n");
    EXPECT_EQ(render({"in", "-o", "out/{name}.png", "--keep-going", "--sheet", "pages/a.html"}).exit_code, 2);
    const std::string page = read_file(here / "pages/a.html");
    EXPECT_FALSE(contains(page, "<script>alert"));
    EXPECT_TRUE(contains(page, "a&#38;b #1%.obj"));
    const size_t picture = page.find(R"(<img src="../out/a%26b%20%231%25.png")");
    EXPECT_NE(picture, std::string::npos);
    EXPECT_LT(page.find("&#60;script&#62;"), picture);
}

TEST_F(RenderBatch, WritesJpegAndRefusesToLoseAlpha) {
    here.write("a.obj", triangle_obj);
    ASSERT_EQ(render({"a.obj", "-o", "a.JPEG", "--background", "white"}).exit_code, 0);
    EXPECT_TRUE(read_file(here / "a.JPEG").starts_with("\xFF\xD8"));
    EXPECT_TRUE(is_near(decode_image(read_file(here / "a.JPEG"), "a").at(47, 0), {255, 255, 255, 255}, 2));
    EXPECT_TRUE(contains(render({"a.obj", "-o", "b.jpg", "--background", "transparent"}).errors, "JPEG cannot"));
    const auto too_wide = render({"a.obj", "-o", "c.webp", "--size", "16384x16", "--timings"});
    EXPECT_TRUE(contains(too_wide.errors, "a WebP has at most 16383"));
    EXPECT_FALSE(contains(too_wide.errors, "wait for the GPU"));
}

TEST_F(RenderBatch, ASequenceInOneWebpIsItsFramesInOrder) {
    here.write("a.obj", triangle_obj);
    for (const char* output : {"{frame}.webp", "{frame}.png", "a.webp"})
        ASSERT_EQ(render({"a.obj", "--turntable", "70", "--quality", "100", "-o", output}).exit_code, 0);
    EXPECT_EQ(decode_image(read_file(here / "0003.webp"), "a"), read_png(here / "0003.png"));
    const std::string animation = read_file(here / "a.webp");
    EXPECT_TRUE(animation.ends_with(read_file(here / "0069.webp").substr(12)));
    ASSERT_EQ(render({"a.obj", "--turntable", "70", "--quality", "100", "-o", "b.webp", "--keep-going"}).exit_code, 0);
    EXPECT_EQ(read_file(here / "b.webp"), animation);
}

} // namespace
} // namespace frameproof
