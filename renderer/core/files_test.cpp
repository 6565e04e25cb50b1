#include "renderer/core/files.h"

#include "renderer/core/limits.h"
#include "renderer/testing/testing.h"

namespace frameproof {
namespace {

testing::AssertionResult refuses(const FileReader& reader, const Path& path, std::string_view cause) {
    return fails_with(ExitCode::bad_input, {to_utf8(path), cause}, [&] { std::ignore = reader.read(path); });
}

TEST(Files, NamesInAnyScriptAndBytesOfAnyValueSurvive) {
    const TempFolder folder;
    const std::string bytes("a\r\n\0\x1A\xFF", 6);
    const Path path = folder.write("模型 😀/Café.GLB", bytes);
    EXPECT_EQ(read_file(path), bytes);
    EXPECT_EQ(folder.files(), std::vector<std::string>{"模型 😀/Café.GLB"});
    EXPECT_EQ(lower_extension(path), ".glb");
}

TEST(Files, WhatCannotBeReadIsNamedWithItsCause) {
    const TempFolder folder;
    EXPECT_TRUE(refuses({}, folder / "missing.glb", "no such file"));
    EXPECT_TRUE(refuses({}, folder.path(), "a folder"));
    EXPECT_TRUE(refuses({}, folder.write("empty.glb", ""), "empty"));
    EXPECT_TRUE(refuses({}, folder.write("a.glb", "version https://git-lfs.github.com/spec/v1\noid"), "git lfs pull"));
    const Path huge = folder.write("huge.glb", "x");
    std::filesystem::resize_file(huge, limits::file_bytes + 1);
    EXPECT_TRUE(refuses({}, huge, "the limit is"));
}

TEST(FileReader, ConfinesReadsToOneTree) {
    const TempFolder folder;
    folder.write("root/models/a", "model");
    folder.write("root/textures/b", "texture");
    folder.write("root-too/c", "private");
    const FileReader reader = FileReader::within(folder / "root/");
    EXPECT_EQ(reader.read(folder / "root/models/../textures/b"), "texture");
    EXPECT_TRUE(refuses(reader, folder / "root/models/../../root-too/c", "confined"));
    EXPECT_TRUE(refuses(reader, folder / "root-too/c", "confined"));
    EXPECT_TRUE(refuses(reader, folder / "root-too/missing", "confined")) << "what exists outside is not given away";
    EXPECT_EQ(FileReader().read(folder / "root-too/c"), "private");
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"absent", "cannot confine"},
                           [&] { FileReader::for_input({}, {}, folder / "absent"); }));
}

TEST(FileReader, ALinkDoesNotLeadOut) {
    const TempFolder folder;
    folder.write("root/a", "inside");
    std::error_code error;
    std::filesystem::create_symlink(folder.write("private", "outside"), folder / "root/link", error);
    if (error) GTEST_SKIP() << "symbolic links cannot be made here: " << error.message();
    EXPECT_TRUE(refuses(FileReader::within(folder / "root"), folder / "root/link", "confined"));
}

TEST(FileReader, ResolvesBesideTheReferrerAndNeverToTheNetwork) {
    EXPECT_EQ(to_utf8(FileReader::resolve("models/a.mtl", "..\\maps\\b.png")), "models/../maps/b.png");
    for (const char* address : {"https://example.invalid/b.png", "\\\\server.invalid\\share\\b.png"})
        EXPECT_TRUE(
            fails_with(ExitCode::bad_input, {"a.mtl", "network"}, [&] { FileReader::resolve("a.mtl", address); }));
}

} // namespace
} // namespace frameproof
