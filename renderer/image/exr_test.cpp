#include "renderer/image/exr.h"

#include "renderer/image/decode.h"
#include "renderer/testing/testing.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfStdIO.h>
#include <ImfTiledOutputPart.h>

#include <cmath>
#include <numeric>

namespace frameproof {
namespace {

constexpr Size test_size{21, 35}; // three blocks of lines, the last a short one

std::vector<float> exr_ramp(size_t channels) {
    std::vector<float> values(test_size.area() * channels);
    for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i) / 8 - 3;
    return values;
}

std::string channel_names(const Pixels& array) {
    std::string names;
    for (const Pixels::Channel& channel : array.channels) names += channel.name + " ";
    return names;
}

TEST(Exr, KeepsEveryBitOfEveryType) {
    std::vector<float> values = exr_ramp(4);
    values[0] = NAN;
    values[1] = -INFINITY;
    values[2] = -0.0F;
    Pixels pixels = float_pixels(test_size, values);
    EXPECT_EQ(decode_exr(encode_exr(pixels), "a.exr"), pixels);
    pixels = make_pixels(PixelFormat::rgba16f, {2 * test_size.width, test_size.height}, pixels.bytes);
    EXPECT_EQ(decode_exr(encode_exr(pixels), "a.exr"), pixels);
    const Pixels ids = make_pixels(PixelFormat::r32u, {2, 1}, std::string("\xFF\xFF\xFF\xFF\7\0\0\0", 8));
    EXPECT_EQ(decode_exr_channels(encode_exr(ids, "a note"), "a.exr"), ids);
    EXPECT_EQ(find_exr_record(encode_exr(ids, "a note"), "a.exr"), "a note");
}

TEST(Exr, ReadsEveryStripOfATallPicture) {
    std::vector<float> values(2 * 600);
    std::iota(values.begin(), values.end(), 0.0F);
    EXPECT_EQ(to_floats(decode_exr_channels(encode_exr(float_pixels({2, 600}, values)), "a.exr")), values);
}

TEST(Exr, GivesATextureFourChannels) {
    const Pixels grey = decode_exr(encode_exr(float_pixels({1, 1}, std::array{7.0F})), "a.exr");
    EXPECT_EQ(to_floats(grey), (std::vector<float>{7, 7, 7, 1}));
    const Pixels motion = decode_exr(encode_exr(float_pixels({1, 1}, std::array{-1.0F, 2.0F})), "a.exr");
    EXPECT_EQ(to_floats(motion), (std::vector<float>{-1, 2, 0, 1}));
    Pixels no_blue = float_pixels({1, 1}, std::array{1.0F, 2.0F, 3.0F});
    no_blue.channels.back().name = "A";
    EXPECT_TRUE(
        fails_with(ExitCode::bad_input, {"a.exr", "as RGBA"}, [&] { decode_exr(encode_exr(no_blue), "a.exr"); }));
}

TEST(Exr, RefusesWhatItCannotHold) {
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"16777217", ".npy"}, [] {
        encode_exr(make_pixels(PixelFormat::r32i, {1, 1}, std::string("\1\0\0\1", 4)));
    }));
    std::string file = encode_exr(float_pixels(test_size, exr_ramp(1)));
    for (size_t length = 0; length < file.size(); length += 7)
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {"a.exr"}, [&] { decode_exr(file.substr(0, length), "a.exr"); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"cut short"},
                           [&] { decode_exr(file.substr(0, file.size() * 2 / 3), "a.exr"); }));
    std::string false_size = encode_exr(float_pixels({1, 1}, std::array{1.0F}), "a note");
    false_size[false_size.find("a note") - 1] = 0x7F; // a text of 2 GB
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"cut short"}, [&] { find_exr_record(false_size, "a.exr"); }));
    const std::string hidden =
        read_file(source_path("renderer/load/fuzz/samples/numbers/refused_hidden_attribute.exr"));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"size is false"}, [&] { decode_exr(hidden, "a.exr"); }));
    file[file.find("box2i") + 20] = 0x7F; // the right edge of the data window
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"the limit is 16384"}, [&] { decode_exr(file, "a.exr"); }));
}

TEST(Exr, RefusesAFileTooShortForItsSizeButNotAFlatOne) {
    const auto flat = [](Size size) {
        return encode_exr(make_pixels(PixelFormat::r32f, size, std::string(4 * size.area(), '\0')));
    };
    EXPECT_EQ(decode_exr_channels(flat({16384, 16}), "a.exr").size, (Size{16384, 16}));
    std::string file = flat({1, 1});
    file[file.find("box2i") + 19] = 0x3F; // the data window becomes 16129x16
    file[file.find("box2i") + 22] = 15;
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"too little data"}, [&] { decode_exr(file, "a.exr"); }));
}

TEST(Exr, OrdersLayersAndSelectsOne) {
    Pixels layers{.size = {1, 1}, .bytes = float_pixels({1, 1}, std::array{1.0F, 2.0F, 3.0F, 4.0F}).bytes};
    layers.channels = {{"normal.X"}, {"light.B"}, {"light.R"}, {"Z"}};
    const Pixels read = decode_exr_channels(encode_exr(layers), "a.exr");
    EXPECT_EQ(channel_names(read), "Z light.R light.B normal.X ");
    const Pixels light = select_layer(read, "light");
    EXPECT_EQ(channel_names(light), "R B ");
    EXPECT_EQ(light.at(0, 0), 3);
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"did you mean 'normal'"}, [&] { select_layer(read, "normals"); }));
}

Imf::Header reference_header(Imf::Compression compression, Imf::PixelType type, bool is_tiled) {
    Imf::Header header(test_size.width, test_size.height);
    header.compression() = compression;
    header.setType(is_tiled ? Imf::TILEDIMAGE : Imf::SCANLINEIMAGE);
    if (is_tiled) header.setTileDescription({8, 16});
    for (const char* name : {"R", "G", "B"}) header.channels().insert(name, Imf::Channel(type));
    return header;
}

/// OpenEXR's own file, in which every pixel of the data window is (0.5, 0.5, 0.5) but for a ramp of eighths in green.
std::string reference_file(const std::vector<Imf::Header>& headers) {
    std::vector<float> floats(3 * test_size.area(), 0.5F);
    for (size_t i = 0; i < test_size.area(); ++i) floats[3 * i + 1] = 1 + static_cast<float>(i % test_size.width) / 8;
    std::vector<half> halves(floats.begin(), floats.end());
    Imf::StdOSStream stream;
    {
        Imf::MultiPartOutputFile file(stream, headers.data(), static_cast<int>(headers.size()));
        for (int part = 0; part < file.parts(); ++part) {
            const Imf::Header& header = file.header(part);
            const Imf::PixelType type = header.channels().begin().channel().type;
            const size_t size = type == Imf::HALF ? 2 : 4;
            Imf::FrameBuffer slices;
            for (size_t c = 0; c < 3; ++c)
                slices.insert(std::string(1, "RGB"[c]),
                              Imf::Slice::Make(type, type == Imf::HALF ? static_cast<void*>(&halves[c]) : &floats[c],
                                               header.dataWindow(), 3 * size, 3 * size * test_size.width));
            if (header.hasTileDescription()) {
                Imf::TiledOutputPart tiles(file, part);
                tiles.setFrameBuffer(slices);
                tiles.writeTiles(0, tiles.numXTiles() - 1, 0, tiles.numYTiles() - 1);
            } else {
                Imf::OutputPart lines(file, part);
                lines.setFrameBuffer(slices);
                lines.writePixels(test_size.height);
            }
        }
    }
    return stream.str();
}

TEST(Exr, ReadsEveryCompressionAsOpenExrWritesIt) {
    for (int compression = Imf::NO_COMPRESSION; compression <= Imf::DWAB_COMPRESSION; ++compression)
        for (const int kind : {0, 1, 2, 3}) {
            SCOPED_TRACE(testing::Message() << "compression " << compression << ", kind " << kind);
            Imf::Header header = reference_header(static_cast<Imf::Compression>(compression),
                                                  kind % 2 == 0 ? Imf::HALF : Imf::FLOAT, kind >= 2);
            if (kind == 1) header.lineOrder() = Imf::DECREASING_Y;
            const Pixels read = decode_exr_channels(reference_file({header}), "a.exr");
            ASSERT_EQ(read.size, test_size);
            ASSERT_EQ(channel_names(read), "R G B ");
            const double loss = compression >= Imf::B44_COMPRESSION ? 0.05 : 0;
            EXPECT_NEAR(read.at(34 * 21 + 20, 1), 3.5, loss);
            EXPECT_NEAR(read.at(17 * 21 + 4, 1), 1.5, loss);
            EXPECT_NEAR(read.at(0, 2), 0.5, loss);
        }
}

TEST(Exr, PlacesPartsInTheDisplayWindow) {
    std::vector headers{reference_header(Imf::ZIP_COMPRESSION, Imf::HALF, false),
                        reference_header(Imf::PIZ_COMPRESSION, Imf::FLOAT, true)};
    headers[0].setName("beauty");
    headers[1].setName("crop");
    headers[1].dataWindow() = {{2, -1}, {22, 33}};
    const Pixels read = decode_exr_channels(reference_file(headers), "a.exr");
    EXPECT_EQ(channel_names(read), "beauty.R beauty.G beauty.B crop.R crop.G crop.B ");
    ASSERT_EQ(read.size, (Size{23, 36}));
    EXPECT_EQ(read.at(2, 1), 0);
    EXPECT_EQ(read.at(2, 4), 1);
    EXPECT_EQ(read.at(23 + 2, 1), 1.25);
}

TEST(Exr, AnEnvironmentIsItsDisplayWindow) {
    Imf::Header header = reference_header(Imf::ZIP_COMPRESSION, Imf::FLOAT, false);
    header.displayWindow() = {{4, 30}, {22, 31}}; // overscan on three sides, and no data on the right
    const Pixels light = decode_environment(reference_file({header}), "a.exr");
    ASSERT_EQ(light.size, (Size{19, 2}));
    EXPECT_EQ(light.at(0, 0, 1), 1.5);
    EXPECT_EQ(light.at(16, 1, 1), 3.5);
    EXPECT_EQ(light.at(17, 1, 1), 0);
}

TEST(Exr, OpenExrReadsWhatWeWrite) {
    const std::vector<float> written = exr_ramp(2);
    Imf::StdISStream stream;
    stream.str(encode_exr(float_pixels(test_size, written)));
    Imf::InputFile file(stream);
    std::vector<float> read(written.size());
    Imf::FrameBuffer slices;
    for (size_t c = 0; c < 2; ++c)
        slices.insert(std::string(1, "RG"[c]), Imf::Slice::Make(Imf::FLOAT, &read[c], file.header().dataWindow(), 8,
                                                                size_t{8} * test_size.width));
    file.setFrameBuffer(slices);
    file.readPixels(0, test_size.height - 1);
    EXPECT_EQ(read, written);
}

} // namespace
} // namespace frameproof
