// What the program reads, and what it removes or replaces.
#include "golden/run/results.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/image/png.h"
#include "renderer/load/load.h"
#include "renderer/os/system.h"
#include "renderer/testing/rendering.h"

namespace frameproof {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view textured_triangle = "usemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";

/// Works in `project`, beside the folder `private`.
class FileAccess : public testing::Test {
protected:
    FileAccess() {
        paint("private/secret.png", 77);
        paint("project/a.png", 50);
    }
    void paint(std::string_view name, uint8_t level) const {
        write_png(top / name, Image({4, 4}, {level, level, level, 255}));
    }
    [[nodiscard]] uint8_t level_of(std::string_view name) const { return read_png(top / name).at(0, 0).r; }
    void write_suite(std::string_view cases, std::string_view more = "",
                     std::string_view name = "project/suite.json") const {
        top.write(name, format_text(R"({{"version": 1, {} "cases": [{}]}})", more, cases));
    }
    os::ProcessResult run(Words words, std::vector<std::pair<std::string, std::string>> environment = {},
                          std::string_view folder = "project") const {
        if (words[0] == "render")
            words.insert(words.end(), {"--adapter", test_device_settings().adapter, "--size", "8x8"});
        return run_frameproof_in(top / folder, std::move(words), std::move(environment));
    }
    [[nodiscard]] bool link(std::string_view name, std::string_view target) const {
        std::error_code error;
        create_directories((top / name).parent_path());
        create_symlink(top / target, top / name, error);
        return !error;
    }
    static testing::AssertionResult is_refused(const os::ProcessResult& result, std::string_view part = "--root",
                                               int code = 2) {
        if (result.exit_code == code) return contains(result.errors, part);
        return testing::AssertionFailure()
               << "exit code " << result.exit_code << ": " << result.output << result.errors;
    }

    TempFolder top;
};

TEST_F(FileAccess, NoKindOfReferenceLeavesTheRoots) {
    top.write("private/a.mtl", "newmtl m\nKd 1 0 0\n");
    top.write("private/a.h", "#define VALUE 1\n");
    top.write("private/a.bin", std::string(36, '\0'));
    top.write("private/a.hdr", "#?RADIANCE\n\n-Y 1 +X 2\n\x80\x80\x80\x81\x80\x80\x80\x81");
    top.write("project/map.mtl", "newmtl m\nmap_Kd ../private/secret.png\n");
    for (
        const auto& [name, text] : std::initializer_list<std::pair<std::string, std::string>>{
            {"library.obj", "mtllib ../private/a.mtl\n" + std::string(textured_triangle)},
            {"map.obj", "mtllib map.mtl\n" + std::string(textured_triangle)},
            {"include.hlsl", "#include \"../private/a.h\"\nfloat4 main() : SV_Target { return VALUE; }"},
            {"uri.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                 "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 0}]}],
                 "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
                 "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36, "uri": "../private/a.bin"}]})"},
            {"buffer.json",
             R"({"version": 1, "components": {"b": {"type": "buffer", "file": "../private/a.bin"}}, "scene": [{"type": "box"}]})"},
            {"env.json", R"({"version": 1, "settings": {"env": "../private/a.hdr"}, "scene": [{"type": "box"}]})"},
            {"folder.json", R"({"version": 1, "settings": {"include": "../private"}, "scene": [{"type": "box"}]})"}}) {
        top.write("project/" + name, text);
        const Words words{"render", name, "-o", "out.png", "--allow-blank"};
        EXPECT_TRUE(is_refused(run(words))) << name;
        const auto widened = run(words, {{"FRAMEPROOF_ROOT", top.argument("private")}});
        EXPECT_EQ(widened.exit_code, 0) << name << widened.errors;
        EXPECT_TRUE(is_refused(run(words))) << name << ", now that it is in the cache";
    }
    EXPECT_EQ(run({"render", "map.obj", "-o", "out.png", "--root", "../private"}).exit_code, 0);
    EXPECT_TRUE(
        is_refused(run({"render", "map.obj", "-o", "out.png", "--root", "../private", "--confine", "."}), "confined"));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"--root"}, [&] { load_input(top / "project/map.obj"); }));
    EXPECT_EQ(load_input(top / "project/map.obj", {{"root", top.argument("private")}}).files.size(), 3U);
}

TEST_F(FileAccess, WhatTheCommandLineNamesIsOpen) {
    top.write("private/a.h", "#define VALUE 1\n");
    top.write("private/a.hdr", "#?RADIANCE\n\n-Y 1 +X 2\n\x80\x80\x80\x81\x80\x80\x80\x81");
    top.write("project/a.hlsl", "#include \"a.h\"\nfloat4 main() : SV_Target { return VALUE; }");
    EXPECT_EQ(run({"render", "a.hlsl", "-o", "out.png", "-I", "../private", "--env", "../private/a.hdr"}).exit_code, 0);
    top.write("project/a.json", R"({"version": 1, "scene": [{"type": "box", "material": {"type": "unlit",
        "color_map": {"type": "image", "id": "map", "file": "a.png"}}}]})");
    const auto set = run({"render", "a.json", "-o", "out.png", "--set", "map.file=../private/secret.png"});
    EXPECT_EQ(set.exit_code, 0) << set.errors;
}

TEST_F(FileAccess, TheRootsAreTheFolderTheOutermostWorkTreeAndTheWorkingFolderButNeverHome) {
    const auto info = [&](std::string_view texture, std::string_view folder, std::string_view home = "nowhere") {
        top.write("project/sub/models/m.mtl", format_text("newmtl m\nmap_Kd {}\n", texture));
        top.write("project/sub/models/m.obj", "mtllib m.mtl\n" + std::string(textured_triangle));
        return run({"info", top.argument("project/sub/models/m.obj")},
                   {{"HOME", top.argument(home)}, {"USERPROFILE", top.argument(home)}}, folder);
    };
    EXPECT_TRUE(is_refused(info("../../a.png", "private")));
    EXPECT_EQ(info("../../a.png", "project").exit_code, 0);
    EXPECT_TRUE(is_refused(info("../../a.png", "project", "project")));
    top.write("project/sub/.git", "gitdir: a submodule's");
    top.write("project/.git/HEAD", "main");
    EXPECT_EQ(info("../../a.png", "private").exit_code, 0);
    EXPECT_TRUE(is_refused(info("../../a.png", "private", "project")));
    for (const std::string hidden : {".git/a.png", ".a.png"}) {
        paint("project/" + hidden, 1);
        EXPECT_TRUE(is_refused(info("../../" + hidden, "project"), "starts with a dot"));
    }
}

TEST_F(FileAccess, NoFileWidensTheRoots) {
    top.write("private/a.json", R"({"version": 1, "scene": [{"type": "box"}]})");
    for (const char* one :
         {R"({"image": "../private/secret.png"})", R"({"image": "../private/*.png"})",
          R"({"image": "a.png", "mask": "../private/secret.png"})", R"({"input": "../private/a.json"})",
          R"({"image": "../private/secret.png", "confine": "../private"})"}) {
        write_suite(one);
        EXPECT_TRUE(is_refused(run({"test", "suite.json"}))) << one;
    }
    for (const char* key : {"root", "origin"}) {
        write_suite(format_text(R"({{"image": "../private/secret.png", "{}": "../private"}})", key));
        EXPECT_TRUE(is_refused(run({"test", "suite.json"}), "unknown key"));
        top.write("project/a.json", format_text(R"({{"version": 1, "settings": {{"{}": ".."}}, "scene": []}})", key));
        EXPECT_TRUE(is_refused(run({"info", "a.json"}), "no meaning in a scene file"));
    }
    EXPECT_FALSE(exists(top / "project/frameproof-results/images"));
}

TEST_F(FileAccess, LinksAreFollowedWithinTheRootsAndNoFurther) {
    if (!link("project/goldens/a.png", "private/secret.png")) GTEST_SKIP() << "this system makes no links";
    write_suite(R"({"image": "a.png"})");
    for (const char* flag : {"--json", "--update"})
        EXPECT_TRUE(is_refused(run({"test", "suite.json", flag}), "through a link"));
    EXPECT_EQ(level_of("private/secret.png"), 77);

    paint("project/store/b.png", 60);
    ASSERT_TRUE(link("project/shots/linked", "project/store") && link("project/store/loop", "project/shots"));
    write_suite(R"({"image": "shots/**/*.png"})");
    EXPECT_EQ(run({"test", "suite.json", "--list"}).output, "linked/b\n");
    ASSERT_TRUE(link("project/shots/out", "private"));
    EXPECT_TRUE(is_refused(run({"test", "suite.json", "--list"})));

    top.write("private/m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    ASSERT_TRUE(link("project/models/m.obj", "private/m.obj"));
    EXPECT_TRUE(is_refused(run({"info", "models"})));
    EXPECT_EQ(run({"info", "models/m.obj"}).exit_code, 0);
}

TEST_F(FileAccess, ResultsHoldRelativePathsAndNoArguments) {
    paint("project/goldens/a.png", 0);
    write_suite(R"({"image": "a.png"}, {"image": "absent.png"}, {"name": "new", "image": "a.png"},
                   {"name": "engine", "command": ["./engine", "--token", "hunter2"]})");
    EXPECT_EQ(run({"test", top.argument("project/suite.json"), "--results", top.argument("project/r")}).exit_code, 2);
    for (const char* name : {"results.json", "report.html", "summary.md", "junit.xml"}) {
        const std::string text = read_file(top / "project/r" / name);
        EXPECT_FALSE(contains(text, to_utf8(top.path().filename()))) << name;
        EXPECT_FALSE(contains(text, "hunter2")) << name;
    }
}

TEST_F(FileAccess, TheUsersOwnFilesInAResultsFolderStay) {
    const Words own{"out/images/logo.golden.png", "out/junit.xml", "out/report.html", "out/results.json",
                    "out/summary.md"};
    for (const std::string& name : own) top.write("project/" + name, "### Mine: all of it");
    write_suite(R"({"name": "logo", "image": "a.png"})");
    const Words before = top.files();
    EXPECT_TRUE(is_refused(run({"test", "typo.json", "--results", "out"}), "no such file"));
    EXPECT_TRUE(is_refused(run({"test", "suite.json", "--results", "out"}), "frameproof did not write this file"));
    EXPECT_EQ(top.files(), before);

    for (const std::string& name : std::span(own).subspan(1)) remove(top / ("project/" + name));
    EXPECT_EQ(run({"test", "suite.json", "--results", "out", "--update"}).exit_code, 0);
    paint("project/a.png", 99);
    EXPECT_TRUE(is_refused(run({"test", "suite.json", "--results", "out"}), "did not write this file", 4));
    EXPECT_EQ(read_file(top / ("project/" + own[0])), "### Mine: all of it");
}

TEST_F(FileAccess, GoldensStayWithinTheRoots) {
    write_suite(R"({"name": "secret", "image": "a.png"})", R"("goldens": "../private",)");
    EXPECT_TRUE(is_refused(run({"test", "suite.json", "--update"})));
    EXPECT_TRUE(is_refused(run({"test", "suite.json", "--update", "--root", "..", "--confine", "."}), "confined"));
    ASSERT_EQ(run({"test", "suite.json", "--root", "../private", "--results", "r"}).exit_code, 1);
    EXPECT_TRUE(is_refused(run({"approve", "r"})));
    EXPECT_EQ(level_of("private/secret.png"), 77);
    EXPECT_EQ(run({"approve", "r", "--root", "../private"}).exit_code, 0);
    EXPECT_EQ(level_of("private/secret.png"), 50);
}

TEST_F(FileAccess, ApproveTakesNoSuiteFromAmongTheResults) {
    paint("project/download/a.png", 1);
    write_suite(R"({"name": "new", "image": "a.png"})", R"("goldens": "..",)", "project/download/suite.json");
    ASSERT_EQ(run({"test", "download/suite.json", "--results", "download"}).exit_code, 1);
    EXPECT_TRUE(is_refused(run({"approve", "download"}), "--suite"));
}

TEST_F(FileAccess, ApproveReplacesOnlyTheGoldenThatTheRunSaw) {
    write_suite(R"({"image": "a.png"})");
    paint("project/goldens/a.png", 10);
    ASSERT_EQ(run({"test", "suite.json", "--results", "r"}).exit_code, 1);
    const std::string id = RunResults::load(top / "project/r").id;
    EXPECT_TRUE(contains(read_file(top / "project/r/summary.md"), "frameproof approve r --run " + id));
    paint("project/goldens/a.png", 20);
    EXPECT_TRUE(is_refused(run({"approve", "r"}), "has changed since the run"));
    EXPECT_TRUE(is_refused(run({"approve", "r", "--force", "--run", "another"}), "not those of the run another"));
    EXPECT_EQ(level_of("project/goldens/a.png"), 20);
    EXPECT_EQ(run({"approve", "r", "--force", "--run", id}).exit_code, 0);
    EXPECT_EQ(level_of("project/goldens/a.png"), 50);
    EXPECT_EQ(run({"approve", "r"}).exit_code, 0) << "approving twice changes nothing";
}

TEST_F(FileAccess, ApproveRefusesAnotherProjectsResults) {
    write_suite(R"({"image": "a.png"})");
    write_suite(R"({"name": "a", "image": "secret.png"})", "", "private/suite.json");
    const auto download = [&] {
        ASSERT_EQ(run({"test", "suite.json", "--results", "../project/download"}, {}, "private").exit_code, 1);
    };
    download();
    EXPECT_TRUE(is_refused(run({"approve", "download", "--suite", "suite.json"}), "another suite"));
    paint("project/goldens/a.png", 10);
    EXPECT_TRUE(is_refused(run({"approve", "download"}), "has been made since the run"));
    paint("private/goldens/a.png", 11);
    download();
    EXPECT_TRUE(is_refused(run({"approve", "download"}), "another project's"));
    EXPECT_EQ(level_of("project/goldens/a.png"), 10);
}

TEST_F(FileAccess, AnArgumentKeepsItsBrackets) {
    write_suite(R"({"name": "sky", "image": "a.png"}, {"name": "[sky]", "image": "a.png"})");
    ASSERT_EQ(run({"test", "suite.json", "--results", "[r,s]"}).exit_code, 1);
    EXPECT_EQ(run({"approve", "[r,s]", "[sky]"}).output, "approving 1 golden\nwrote goldens/[sky].png\n");
    EXPECT_TRUE(is_refused(run({"info", "[a.png,a.png]"}), "[a.png,a.png]"));
}

TEST_F(FileAccess, KeepGoingKeepsTheTextureOfAModelThatDidNotLoad) {
    top.write("project/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    top.write("project/b.obj", "v broken\nmtllib maps/b.mtl\n" + std::string(textured_triangle));
    top.write("project/maps/b.mtl", "newmtl m\nmap_Kd ../A.png\n");
    EXPECT_TRUE(
        is_refused(run({"render", "a.obj", "b.obj", "-o", "{name}.png", "--keep-going"}), "b.obj did not load"));
    EXPECT_EQ(level_of("project/a.png"), 50);
    for (int round = 0; round < 2; ++round)
        EXPECT_TRUE(
            contains(run({"render", "a.obj", "b.obj", "-o", "{name}.small.png", "--keep-going"}).errors, "1 rendered"));
}

TEST_F(FileAccess, WithNoGpuUpdateKeepsAGpusGolden) {
    if (list_adapters().front().kind != AdapterInfo::Kind::software) GTEST_SKIP() << "there is a GPU";
    top.write("project/a.hlsl", "float4 main() : SV_Target { return 1; }");
    write_suite(R"({"input": "a.hlsl", "size": "4x4"})");
    const std::string golden =
        encode_golden(Image({4, 4}), AdapterRecord(AdapterInfo{.name = "A GPU", .kind = AdapterInfo::Kind::hardware}));
    top.write("project/goldens/a.png", golden);
    EXPECT_TRUE(is_refused(run({"test", "suite.json", "--update"}), "this golden is from A GPU", 3));
    EXPECT_EQ(read_file(top / "project/goldens/a.png"), golden);
    EXPECT_EQ(run({"test", "suite.json", "--update", "--warp"}).exit_code, 0);
}

TEST_F(FileAccess, UpdateSaysWroteOnlyOfWhatItWrote) {
    write_suite(R"({"image": "a.png"}, {"name": "in/b", "image": "a.png"})");
    top.write("project/goldens/in", "a file, where a folder is needed");
    const auto stopped = run({"test", "suite.json", "--update", "-j", "1"});
    EXPECT_EQ(stopped.exit_code, 4);
    EXPECT_EQ(stopped.output, "");
    EXPECT_FALSE(exists(top / "project/goldens/a.png"));
}

} // namespace
} // namespace frameproof
