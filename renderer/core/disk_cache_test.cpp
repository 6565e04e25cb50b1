#include "renderer/core/disk_cache.h"

#include "renderer/core/parallel.h"
#include "renderer/testing/testing.h"

#include <atomic>
#include <thread>

namespace frameproof {
namespace {

class Caching : public testing::Test {
protected:
    /// Each call opens the cache anew, as another process would.
    std::string get(const std::string& input) {
        return DiskCache(place, capacity).get("shaders", input, [&] {
            ++builds;
            return "made from " + input;
        });
    }

    TempFolder folder;
    std::optional<Path> place = folder.path();
    uint64_t capacity = 256 << 20;
    std::atomic<int> builds = 0;
};

TEST_F(Caching, BuildsOnceForEachInput) {
    for (const std::string input : {"a", "b", "a", "b"}) EXPECT_EQ(get(input), "made from " + input);
    EXPECT_EQ(builds, 2);
}

TEST_F(Caching, ThreadsThatWantOneEntryBuildItOnce) {
    std::vector<std::thread> threads(8);
    for (std::thread& thread : threads) thread = std::thread([&] { EXPECT_EQ(get("a"), "made from a"); });
    for (std::thread& thread : threads) thread.join();
    EXPECT_EQ(builds, 1);
}

TEST_F(Caching, ADamagedOrMisplacedEntryIsRebuilt) {
    get("other");
    const std::string other = read_file(folder / folder.files().at(0));
    std::filesystem::remove_all(folder / "shaders");
    get("a");
    const std::string name = folder.files().at(0);
    const std::string sound = read_file(folder / name);
    for (const std::string& damaged : {std::string(), sound.substr(0, 5), 'M' + sound.substr(1), sound + 'x', other}) {
        folder.write(name, damaged);
        EXPECT_EQ(get("a"), "made from a");
        EXPECT_EQ(read_file(folder / name), sound);
    }
}

TEST_F(Caching, WorksWithNoFolderOrOneThatCannotBeWritten) {
    // Permissions would not stop root; a file in the folder's place stops everybody.
    place = folder.write("file", "x") / "cache";
    EXPECT_EQ(get("a"), "made from a");
    place.reset();
    EXPECT_EQ(get("a"), "made from a");
    EXPECT_EQ(folder.files(), std::vector<std::string>{"file"});
}

TEST_F(Caching, KeepsWhatWasUsedLastAndFilesThatAreNotItsOwn) {
    capacity = 3 << 12; // three small entries
    const auto an_hour_passes = [&] {
        for (const std::string& name : folder.files())
            last_write_time(folder / name, last_write_time(folder / name) - std::chrono::hours(1));
    };
    const Path foreign = folder.write("shaders/0123456789abcdef", "a file of the user's, named like an entry");
    for (const std::string input : {"a", "b", "c", "a", "d"}) {
        an_hour_passes();
        get(input);
    }
    EXPECT_TRUE(exists(foreign));
    EXPECT_EQ(folder.files().size(), 4U);
    for (const std::string input : {"a", "c", "d"}) get(input);
    EXPECT_EQ(builds, 4);
}

TEST_F(Caching, StaysBoundedOverManyShortRuns) {
    capacity = 512 << 10; // 128 small entries; every second write prunes
    for (int run = 0; run < 200; ++run) get(std::to_string(run));
    EXPECT_GE(folder.files().size(), 128U);
    EXPECT_LE(folder.files().size(), 150U);
}

TEST_F(Caching, UsersThatRaceAllGetTheRightBytes) {
    parallel_for(200, [&](size_t index) {
        const std::string input = std::to_string(index / 4);
        EXPECT_EQ(get(input), "made from " + input);
    });
    EXPECT_EQ(folder.files().size(), 50U);
}

} // namespace
} // namespace frameproof
