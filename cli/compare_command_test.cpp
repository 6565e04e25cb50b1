#include "renderer/core/document.h"
#include "renderer/image/number_array.h"
#include "renderer/image/png.h"
#include "renderer/testing/testing.h"

namespace frameproof {
namespace {

class CompareCommand : public testing::Test {
protected:
    CompareCommand() {
        Image image({32, 24}, {90, 120, 150, 255});
        write_png(folder / "a.png", image);
        image.at(5, 7) = {255, 255, 255, 255};
        write_png(folder / "b 絵.PNG", image);
    }
    [[nodiscard]] os::ProcessResult compare(std::string_view test, std::vector<std::string> more = {}) const {
        more.insert(more.begin(), {"compare", folder.argument("a.png"), folder.argument(test)});
        return run_frameproof(more);
    }

    TempFolder folder;
};

TEST_F(CompareCommand, ExitsWithTheVerdict) {
    EXPECT_EQ(compare("a.png", {"--tolerance", "exact"}).exit_code, 0);
    const auto mismatch = compare("b 絵.PNG");
    EXPECT_EQ(mismatch.exit_code, 1);
    EXPECT_TRUE(contains(mismatch.output, "at (5, 7): expected #5A7896, found #FFFFFF"));
    EXPECT_EQ(compare("b 絵.PNG", {"--ignore", "5,7,1,1"}).exit_code, 0);
    EXPECT_EQ(compare("b 絵.PNG", {"--mask", folder.argument("b 絵.PNG")}).exit_code, 0);
    EXPECT_EQ(compare("b 絵.PNG", {"--tolerance", "default,pixels=1"}).exit_code, 0);
}

TEST_F(CompareCommand, PrintsJsonAndWritesMaps) {
    const auto run = compare("b 絵.PNG", {"--json", "--metric", "flip", "--metric", "ssim", "--diff",
                                          folder.argument("diff.png"), "--flip-map", folder.argument("flip.png")});
    const Document json{"stdout", parse_json(run.output, "stdout")};
    const Field metrics = json.root().at("metrics");
    EXPECT_FALSE(json.root().at("passed").boolean());
    EXPECT_EQ(metrics.at("pixels").at("max_error").number(), 165);
    EXPECT_LT(metrics.at("ssim").number(), 1);
    EXPECT_GT(metrics.at("flip").at("mean").number(), 0);
    EXPECT_NEAR(read_png(folder / "flip.png").at(5, 7).r, 255 * metrics.at("flip").at("max").number(), 0.51);
    EXPECT_EQ(read_png(folder / "diff.png").at(5, 7).r, 255);
}

TEST_F(CompareCommand, TakesEveryFormatAtItsFullDepth) {
    const auto files = [&](std::string_view reference, std::string_view test, std::vector<std::string> more) {
        more.insert(more.begin(), {"compare", folder.argument(reference), folder.argument(test)});
        return run_frameproof(more);
    };
    write_numbers(folder / "one.exr", float_pixels({2, 1}, std::array{16.0F, 0.5F}));
    write_numbers(folder / "two.npy", float_pixels({2, 1}, std::array{16.0F, 0.75F}));
    EXPECT_TRUE(contains(files("one.exr", "two.npy", {"--json"}).output, R"("found": 0.75)"));
    EXPECT_EQ(files("one.exr", "two.npy", {"--tolerance", "absolute=0.25", "--strict"}).exit_code, 0);

    const Path photo = source_path("renderer/testing/cases/grass.jpg");
    folder.write("grass.jpg", read_file(photo));
    write_numbers(folder / "grass.png", read_numbers(photo));
    EXPECT_EQ(files("grass.png", "grass.jpg", {"--tolerance", "exact"}).exit_code, 0);

    write_numbers(folder / "low.png", make_pixels(PixelFormat::rgba16, {1, 1}, "\1\x80\1\x80\1\x80\xFF\xFF"));
    write_numbers(folder / "high.png", make_pixels(PixelFormat::rgba16, {1, 1}, "\2\x80\1\x80\1\x80\xFF\xFF"));
    write_png(folder / "byte.png", Image({1, 1}, {128, 128, 128, 255}));
    EXPECT_TRUE(
        contains(files("low.png", "high.png", {"--tolerance", "exact"}).output, "expected 32769 32769 32769 65535"));
    EXPECT_EQ(files("byte.png", "high.png", {"--tolerance", "exact", "--allow", "unchecked"}).exit_code, 0);
    EXPECT_EQ(files("byte.png", "high.png", {}).exit_code, 1);
}

TEST_F(CompareCommand, RefusesBadInput) {
    folder.write("lfs.png", "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n");
    const auto refuses = [](const os::ProcessResult& run, std::string_view cause) {
        return run.exit_code == 2 && run.output.empty() ? contains(run.errors, cause) : testing::AssertionFailure();
    };
    EXPECT_TRUE(refuses(compare("none.png"), "none.png: no such file"));
    EXPECT_TRUE(refuses(compare("lfs.png"), "Git LFS"));
    EXPECT_TRUE(refuses(compare("a.png", {"--metric", "flop"}), "did you mean 'flip'"));
    EXPECT_TRUE(refuses(compare("a.png", {"--ignore", "1,2,3"}), "X,Y,WIDTH,HEIGHT"));
    EXPECT_TRUE(refuses(compare("a.png", {"--diff", folder.argument("a.png")}), "replace an input"));
    const std::string map = folder.argument("map.png");
    EXPECT_TRUE(refuses(compare("a.png", {"--diff", map, "--flip-map", map}), "two outputs"));
    EXPECT_TRUE(refuses(compare("a.png", {"--diff", "-"}), "no output"));
    folder.write("keep.json", "{}");
    for (const char* option : {"--diff", "--flip-map"})
        EXPECT_TRUE(refuses(compare("a.png", {option, folder.argument("keep.json")}), "not a PNG"));
    EXPECT_EQ(read_file(folder / "keep.json"), "{}");
    EXPECT_EQ(compare("a.png", {"--diff", folder.argument("a.png/diff.png")}).exit_code, 4);
}

} // namespace
} // namespace frameproof
