#include "renderer/image/decode.h"
#include "renderer/image/exr.h"
#include "renderer/testing/testing.h"

#include <cmath>

namespace frameproof {
namespace {

/// With an exponent of 136, each value is its mantissa.
std::string radiance_file(const std::string& header, std::initializer_list<char> reds) {
    std::string bytes = "#?RADIANCE\n" + header + "\n";
    for (const char red : reds) bytes += {red, 8, 16, '\x88'};
    return bytes;
}

std::vector<float> reds_of(const std::string& bytes) {
    const Pixels image = decode_hdr(bytes, "a.hdr");
    std::vector<float> reds;
    for (size_t at = 0; at < image.floats().size(); at += 3) reds.push_back(image.floats()[at]);
    return reds;
}

TEST(Radiance, ReadsAllEightOrientations) {
    for (const std::string& bytes :
         {radiance_file("\n-Y 2 +X 3", {1, 2, 3, 4, 5, 6}), radiance_file("\n-Y 2 -X 3", {3, 2, 1, 6, 5, 4}),
          radiance_file("\n+Y 2 +X 3", {4, 5, 6, 1, 2, 3}), radiance_file("\n+Y 2 -X 3", {6, 5, 4, 3, 2, 1}),
          radiance_file("\n+X 3 -Y 2", {1, 4, 2, 5, 3, 6}), radiance_file("\n+X 3 +Y 2", {4, 1, 5, 2, 6, 3}),
          radiance_file("\n-X 3 -Y 2", {3, 6, 2, 5, 1, 4}), radiance_file("\r\n-X 3 +Y 2\r", {6, 3, 5, 2, 4, 1})}) {
        EXPECT_EQ(decode_hdr(bytes, "a.hdr").size, (Size{3, 2}));
        EXPECT_EQ(reds_of(bytes), (std::vector<float>{1, 2, 3, 4, 5, 6})) << bytes;
    }
}

TEST(Radiance, ReadsTheOldRunLengthCoding) {
    const std::string start = radiance_file("\n-Y 1 +X 260", {7}) + "\1\1\1\2\1\1\1\1"; // 2 + 1 * 256 repeats
    std::vector<float> expected(259, 7);
    expected.push_back(9);
    EXPECT_EQ(reds_of(start + "\x09\1\1\x88"), expected);
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"a.hdr", "does not fit"}, [&] { reds_of(start + "\1\1\1\1"); }));
}

TEST(Radiance, UndoesExposureAndColourCorrection) {
    const std::string bytes = radiance_file("EXPOSURE=2\nEXPOSURE= 4e0\nCOLORCORR=1 2 0.5\n\n-Y 1 +X 1", {4});
    EXPECT_EQ(to_floats(decode_hdr(bytes, "a.hdr")), (std::vector<float>{0.5F, 0.5F, 4}));
    const CapturedWarnings warnings;
    const DiagnosticLog lenient(Policy().allow(DiagnosticKind::guess));
    EXPECT_EQ(reds_of(radiance_file("EXPOSURE=0\n\n-Y 1 +X 1", {4})), std::vector<float>{4});
    EXPECT_TRUE(contains(warnings.text, "'EXPOSURE=0' is no usable factor"));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"32-bit_rle_xyze"},
                           [] { reds_of(radiance_file("FORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1", {4})); }));
}

TEST(Environments, MayBeExr) {
    const std::vector<float> light{0.5F, 1e6F, -1, NAN, INFINITY, 2};
    const Pixels image = decode_environment(encode_exr(float_pixels({2, 1}, light)), "a.exr");
    EXPECT_EQ(to_floats(image), (std::vector<float>{0.5F, 1e6F, 0, 0, 65504, 2}));
}

} // namespace
} // namespace frameproof
