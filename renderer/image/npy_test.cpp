#include "renderer/image/npy.h"

#include "renderer/testing/testing.h"

namespace frameproof {
namespace {

using namespace std::string_literals;

/// A file of version 1, after NumPy's description of the format.
std::string npy_file(std::string_view type, std::string_view shape, std::string_view data, bool is_fortran = false) {
    const std::string header = "{'descr': " + std::string(type) +
                               ", 'fortran_order': " + (is_fortran ? "True" : "False") +
                               ", 'shape': " + std::string(shape) + ", }\n";
    return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + std::string(data);
}

TEST(Npy, WritesWhatNumpyDescribes) {
    const std::string file = encode_npy(float_pixels({3, 1}, std::array{1.0F, 2.0F, 3.0F, 4.0F, 5.0F, 6.0F}));
    EXPECT_TRUE(
        file.starts_with("\x93NUMPY\1\0\x76\0{'descr': '<f4', 'fortran_order': False, 'shape': (1, 3, 2,), }"s));
    EXPECT_EQ(file.substr(127, 5), "\n\0\0\x80\x3F"s);
    EXPECT_EQ(file.size(), 128U + 24);
}

TEST(Npy, KeepsFieldsOfSeveralTypesAndARecord) {
    const Pixels particles = make_buffer({{"mass"}, {"age", NumberType::int32}}, "\0\0\x80\x3F\xFF\xFF\xFF\xFF"s);
    const std::string file = encode_npy(particles, R"({"a": 1})");
    EXPECT_EQ(decode_npy(file, "a.npy"), particles);
    EXPECT_EQ(find_npy_record(file, "a.npy"), R"({"a": 1})");
    EXPECT_EQ(particles.at(0, 0), 1);
    EXPECT_EQ(particles.at(0, 1), -1);
}

TEST(NumberFiles, APngWarnsOfTheValuesThatItCannotHold) {
    CapturedWarnings warnings;
    encode_numbers(float_pixels({2, 1}, std::array{-5.0F, 9.0F}), ".png");
    EXPECT_EQ(warnings.text, "");
    encode_numbers(float_pixels({2, 1}, std::array{0.0F, NAN}), ".png");
    EXPECT_TRUE(contains(warnings.text, "black or white, the first at (1, 0)"));
}

TEST(Npy, ReadsEveryOrder) {
    const Pixels columns = decode_npy(npy_file("'|u1'", "(2, 3)", "\1\4\2\5\3\6", true), "a.npy");
    EXPECT_EQ(columns.size, (Size{3, 2}));
    EXPECT_EQ(columns.bytes, "\1\2\3\4\5\6");
    EXPECT_EQ(decode_npy(npy_file("'>i2'", "(1,)", "\xFF\xFE"), "a.npy").at(0, 0), -2);
    EXPECT_EQ(decode_npy(npy_file("'<f8'", "()", "\0\0\0\0\0\0\xF8\x3F"s), "a.npy").at(0, 0), 1.5);
    const Pixels records = decode_npy(npy_file("[('at', '|i1', (2,)), ('on', '|b1')]", "(1,)", "\7\xFF\1"), "a.npy");
    EXPECT_EQ(records.channels.at(1).name, "at[1]");
    EXPECT_EQ(records.at(0, 1), -1);
}

TEST(Npy, NamesWhatItCannotRead) {
    const auto refuses = [](const std::string& file, std::string_view cause) {
        return fails_with(ExitCode::bad_input, {"a.npy", cause}, [&] { decode_npy(file, "a.npy"); });
    };
    EXPECT_TRUE(refuses(npy_file("'|O'", "(1,)", "pickled"), "only floats and integers"));
    EXPECT_TRUE(refuses(npy_file("'<f4'", "(2000000000, 2000000000)", "four"), "cut short"));
    EXPECT_TRUE(refuses(npy_file("'<f4'", "(0,)", ""), "no values"));
    EXPECT_TRUE(refuses(npy_file("'<u8'", "(1,)", "\1\0\0\0\0\0\0\1"s), "53 bits"));
    EXPECT_TRUE(refuses(npy_file("'|u1'", "(1,)", "two"), "does not match its length"));
}

} // namespace
} // namespace frameproof
