#include "renderer/core/write_file.h"

#include "renderer/core/parallel.h"
#include "renderer/testing/testing.h"

#include <fstream>
#include <thread>

namespace frameproof {
namespace {

TEST(OutputBatch, NothingShowsBeforeTheCommit) {
    const TempFolder folder;
    const Path old = folder.write("a.png", "old");
    OutputBatch batch;
    batch.add(old, "new");
    batch.add(folder / "deep/er/b.png", "b");
    EXPECT_EQ(read_file(old), "old");
    EXPECT_FALSE(exists(folder / "deep/er/b.png"));
    batch.commit();
    EXPECT_EQ(read_file(old), "new");
    EXPECT_EQ(folder.files(), (std::vector<std::string>{"a.png", "deep/er/b.png"}));
}

TEST(OutputBatch, AFailureLeavesNoFileAndNoFolder) {
    const TempFolder folder;
    const Path old = folder.write("a.png", "old");
    EXPECT_TRUE(fails_with(ExitCode::output_failure, {"a.png/c.png", "cannot write"}, [&] {
        OutputBatch batch;
        batch.add(old, "new");
        batch.add(folder / "deep/er/b.png", "b");
        batch.add(old / "c.png", "c");
    }));
    EXPECT_EQ(read_file(old), "old");
    EXPECT_EQ(folder.files(), std::vector<std::string>{"a.png"});
    EXPECT_FALSE(exists(folder / "deep"));
}

TEST(OutputBatch, TakesFilesFromManyThreads) {
    const TempFolder folder;
    OutputBatch batch;
    parallel_for(50,
                 [&](size_t index) { batch.add(folder / "frames" / std::to_string(index), std::to_string(index)); });
    batch.commit();
    EXPECT_EQ(folder.files().size(), 50U);
    EXPECT_EQ(read_file(folder / "frames/37"), "37");
}

TEST(OutputBatch, ANameThatIsTooLongIsRefusedBeforeAnyFileIsReplaced) {
    const TempFolder folder;
    const Path old = folder.write("a.json", "old");
    EXPECT_TRUE(fails_with(ExitCode::output_failure, {"cannot write"}, [&] {
        OutputBatch batch;
        batch.add(old, "new");
        batch.add(folder / "new" / std::string(300, 'x'), "b");
        batch.commit();
    }));
    EXPECT_EQ(read_file(old), "old");
}

TEST(WriteFile, KeepsTheModeOfTheFileThatItReplaces) {
    using std::filesystem::perms;
    const TempFolder folder;
    const Path file = folder.write("secret", "old");
    permissions(file, perms::owner_read | perms::owner_write);
    const perms before = status(file).permissions();
    write_file(file, "new");
    EXPECT_EQ(status(file).permissions(), before);
}

TEST(WriteFile, ReplacesAFileThatIsOpenForAMoment) {
    const TempFolder folder;
    const Path file = folder.write("a.png", "old");
    std::ifstream open(file);
    std::thread reader([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        open.close();
    });
    EXPECT_NO_THROW(write_file(file, "new"));
    reader.join();
    EXPECT_EQ(read_file(file), "new");
}

#ifdef _WIN32
TEST(WriteFile, NamesAFileThatStaysOpenAndKeepsIt) {
    const TempFolder folder;
    const Path file = folder.write("a.png", "old");
    const std::ifstream open(file);
    EXPECT_TRUE(fails_with(ExitCode::output_failure, {"a.png", "open in another"}, [&] { write_file(file, "new"); }));
    EXPECT_EQ(read_file(file), "old");
    EXPECT_EQ(folder.files(), std::vector<std::string>{"a.png"});
}

TEST(WriteFile, WritesToTheNullDevice) {
    for (const char* name : {"NUL", "nul", R"(\\.\NUL)"}) EXPECT_NO_THROW(write_file(name, "x")) << name;
}
#endif

TEST(WriteFile, RefusesAFolder) {
    const TempFolder folder;
    EXPECT_TRUE(fails_with(ExitCode::output_failure, {"a folder"}, [&] { write_file(folder.path(), "x"); }));
}

TEST(WriteFile, GoesThroughALink) {
    const TempFolder folder;
    const Path real = folder.write("real", "old");
    std::error_code error;
    std::filesystem::create_symlink(real, folder / "link", error);
    if (error) GTEST_SKIP() << "symbolic links cannot be made here: " << error.message();
    write_file(folder / "link", "new");
    EXPECT_TRUE(is_symlink(folder / "link"));
    EXPECT_EQ(read_file(real), "new");
}

TEST(WriteFile, ReportsAFullDisk) {
    if (!std::filesystem::is_character_file("/dev/full")) GTEST_SKIP() << "this system has no /dev/full";
    EXPECT_TRUE(fails_with(ExitCode::output_failure, {"/dev/full", "No space"}, [] { write_file("/dev/full", "x"); }));
}

} // namespace
} // namespace frameproof
