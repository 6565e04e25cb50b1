#include "renderer/core/document.h"
#include "renderer/core/text.h"
#include "renderer/testing/rendering.h"

namespace frameproof {
namespace {

class HlslTests : public testing::Test {
protected:
    HlslTests() {
        folder.write("tests/twice.hlsl", "#include <frameproof/test.hlsli>\n"
                                         "uint Twice(uint x) { return x == 700 ? 0 : x + x; }\n"
                                         "TEST(Zero) { EXPECT_EQ(Twice(0), 0u); }\n"
                                         "TEST_RANGE(All, i, 1000) { EXPECT_EQ(Twice(i), 2 * i); }\n");
    }
    /// Gives "NAME STATUS" for each case.
    std::string test(std::vector<std::string> words) {
        words.insert(words.begin(), {"test", "--adapter", test_device_settings().adapter});
        last = run_frameproof_in(folder.path(), words);
        const Document results = Document::load(folder / "frameproof-results/results.json");
        std::vector<std::string> lines;
        for (const Field& item : results.root().at("cases").items())
            lines.push_back(item.at("name").text() + ' ' + item.at("status").text());
        return join(lines, ", ");
    }

    TempFolder folder;
    os::ProcessResult last;
};

TEST_F(HlslTests, OnDeviceOneFileAndOneCommandGiveTheFailingLine) {
    EXPECT_EQ(test({"tests/twice.hlsl"}), "twice/Zero passed, twice/All failed");
    EXPECT_EQ(last.exit_code, 1);
    for (const char* part : {"tests/twice.hlsl:4: ", "700", "1400"}) EXPECT_TRUE(contains(last.output, part));
    EXPECT_TRUE(contains(read_file(folder / "frameproof-results/junit.xml"), R"(tests="2" failures="1")"));
    EXPECT_EQ(test({"tests/*.hlsl", "tests/twice.hlsl", "--filter", "*/Zero"}), "twice/Zero passed");
    EXPECT_EQ(last.exit_code, 0);
    EXPECT_EQ(test({"tests/twice.hlsl", "--shard", "2/2"}), "twice/All failed");
}

TEST_F(HlslTests, OnDeviceAFileWithNoTestOrWithAFaultCostsOnlyItself) {
    folder.write("tests/none.hlsl", "#include <frameproof/test.hlsli>\n// TEST(Gone) { EXPECT(true); }\n");
    folder.write("tests/more/twice.hlsl", "#include <frameproof/test.hlsli>\nTEST(A) { EXPECT(Unknown()); }\n");
    EXPECT_EQ(test({"tests/**/*.hlsl"}),
              "tests/more/twice/A error, none error, tests/twice/Zero passed, tests/twice/All failed");
    EXPECT_EQ(last.exit_code, 2);
}

TEST_F(HlslTests, OnDeviceASuiteNamesFilesOfTestsAndItsKnownFailures) {
    folder.write("tests/one.hlsl", "#include <frameproof/test.hlsli>\nTEST(IsOne) { EXPECT_EQ(ONE, 1); }\n");
    folder.write("suite.json", R"({"version": 1, "defaults": {"size": "8x8", "tolerance": "exact"}, "cases": [
        {"tests": "tests/*.hlsl", "define": "ONE=1", "overrides": {"All": {"known-failure": "700 is lost"}}}]})");
    EXPECT_EQ(test({"suite.json"}), "one/IsOne passed, twice/Zero passed, twice/All known-failure");
    EXPECT_EQ(last.exit_code, 0);
    EXPECT_TRUE(contains(last.output, "700 is lost"));
}

} // namespace
} // namespace frameproof
