#include "renderer/image/png_decode.h"

#include "renderer/core/files.h"
#include "renderer/core/format.h"
#include "renderer/core/pages.h"
#include "renderer/core/timings.h"
#include "renderer/image/decode.h"
#include "renderer/image/deflate.h"
#include "renderer/image/png.h"
#include "renderer/image/png_chunks.h"
#include "renderer/image/png_filters.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace frameproof {
namespace {

/// The pixels that one pass holds: from (x, y), at these intervals.
struct InterlacePass {
    size_t x, y, x_step, y_step;
};

constexpr InterlacePass single_pass[] = {{0, 0, 1, 1}};
constexpr InterlacePass adam7_passes[] = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4},
                                          {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};

/// A PNG whose chunks have been checked, and whose pixels are still compressed.
class PngReader {
public:
    PngReader(std::string_view bytes, std::string_view name) : name_(name), chunks_(read_png_chunks(bytes, name)) {
        read_header(chunks_.front().data);
        for (const PngChunk& chunk : std::span(chunks_).subspan(1)) read_chunk(chunk);
        if (indexed_ && palette_.empty()) refuse("it has no palette");
        // Deflate expands at most 1032 times, so this is known before any large allocation.
        if (compressed_size_ < filtered_size() / 1032) refuse(too_little_data);
    }

    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] int depth() const { return static_cast<int>(depth_); }

    [[nodiscard]] Image to_image() const {
        if (depth_ == 8 && channels_ >= 3 && passes_.size() == 1 && transparency_.empty()) return decode_truecolor();
        Image image(size_);
        decode<uint8_t>(image.pixels.data());
        return image;
    }

    [[nodiscard]] Pixels to_rgba16() const {
        Pixels pixels{PixelFormat::rgba16, size_, std::string(size_.area() * 4 * sizeof(uint16_t), '\0')};
        decode<uint16_t>(pixels.bytes.data());
        return pixels;
    }

private:
    static constexpr std::string_view too_little_data = "it has too little pixel data for its size";

    [[noreturn]] void refuse(std::string_view cause) const { refuse_image(name_, cause); }
    [[noreturn]] void refuse_filter(uint8_t type) const {
        refuse(format_text("a row has the unknown filter type {}", type));
    }

    void read_header(std::string_view header) {
        constexpr std::array<size_t, 7> channels_of_type{1, 0, 3, 1, 2, 0, 4};
        size_ = checked_image_size(read_big_endian(header), read_big_endian(header.substr(4)), name_);
        const auto byte = [&](size_t at) { return static_cast<uint8_t>(header[at]); };
        depth_ = byte(8);
        indexed_ = byte(9) == 3;
        channels_ = byte(9) < channels_of_type.size() ? channels_of_type[byte(9)] : 0;
        if (channels_ == 0 || !std::has_single_bit(depth_) || depth_ > (indexed_ ? 8U : 16U) ||
            (channels_ > 1 && depth_ < 8))
            refuse(format_text("PNG has no colour type {} with {} bits", byte(9), depth_));
        if (byte(10) != 0 || byte(11) != 0 || byte(12) > 1)
            refuse("it has an unknown compression, filter or interlace method");
        if (byte(12) == 1) passes_ = adam7_passes;
    }

    void read_chunk(const PngChunk& chunk) {
        const size_t length = chunk.data.size();
        if (chunk.type == "IDAT") {
            compressed_size_ += length;
        } else if (chunk.type == "PLTE") {
            if (length % 3 != 0 || length > 3 * size_t{256}) refuse("its PLTE chunk has a wrong length");
            palette_ = chunk.data;
        } else if (chunk.type == "tRNS" && channels_ % 2 == 1) { // with an alpha channel, it means nothing
            if (!indexed_ && length != 2 * channels_) refuse("its tRNS chunk has a wrong length");
            transparency_ = chunk.data;
        } else if (chunk.type != "IEND" && chunk.is_critical()) {
            std::string type(chunk.type);
            std::ranges::replace_if(
                type, [](char letter) { return letter < 'A' || letter > 'z'; }, '?');
            refuse(format_text("it has the unknown or misplaced critical chunk '{}'", type));
        }
    }

    [[nodiscard]] size_t columns(const InterlacePass& pass) const {
        return (size_.width + pass.x_step - 1 - pass.x) / pass.x_step;
    }
    [[nodiscard]] size_t rows(const InterlacePass& pass) const {
        return columns(pass) == 0 ? 0 : (size_.height + pass.y_step - 1 - pass.y) / pass.y_step;
    }
    [[nodiscard]] size_t row_bytes(size_t pixels) const { return (pixels * channels_ * depth_ + 7) / 8; }
    [[nodiscard]] size_t filtered_size() const {
        size_t size = 0;
        for (const InterlacePass& pass : passes_) size += rows(pass) * (1 + row_bytes(columns(pass)));
        return size;
    }
    /// Some writers leave a little more data than the picture needs, and other readers forgive it.
    [[nodiscard]] size_t inflated_capacity() const {
        return filtered_size() + row_bytes(size_.width) + size_.height + 256;
    }

    void inflate(uint8_t* filtered) const {
        std::string joined;
        std::string_view stream;
        for (const PngChunk& chunk : chunks_) {
            if (chunk.type != "IDAT") continue;
            if (chunk.data.size() == compressed_size_) {
                stream = chunk.data;
                break;
            }
            joined.reserve(compressed_size_);
            stream = joined.append(chunk.data);
        }
        const auto size = zlib_decompress(stream, {reinterpret_cast<char*>(filtered), inflated_capacity()});
        if (!size) refuse("its pixel data is damaged, or more than its size needs");
        if (*size < filtered_size()) refuse(too_little_data);
    }

    /// 8-bit RGB and RGBA, which renderers write. Touching fresh memory costs as much as decoding, so the rows are
    /// inflated into the end of the picture's own. With a row to spare, writing never catches up with reading.
    [[nodiscard]] Image decode_truecolor() const {
        const auto width = static_cast<size_t>(size_.width);
        const auto height = static_cast<size_t>(size_.height);
        const size_t start = 4 * width + (4 - channels_) * size_.area();
        Image image;
        image.size = size_;
        image.pixels = large_zeroed<std::vector<Rgba8>>((start + inflated_capacity()) / 4 + 1);
        auto* const bytes = reinterpret_cast<uint8_t*>(image.pixels.data());
        inflate(bytes + start);

        const std::vector<uint8_t> zeros(4 * width);
        for (size_t y = 0; y < height; ++y) {
            const uint8_t* const row = bytes + start + (1 + channels_ * width) * y;
            uint8_t* const out = bytes + 4 * width * y;
            if (!unfilter_png_row_to_rgba(row, y == 0 ? zeros.data() : out - 4 * width, out, width, channels_ == 4))
                refuse_filter(*row);
        }
        image.pixels.resize(size_.area());
        return image;
    }

    /// Any PNG, into four Samples for each pixel.
    template <class Sample>
    void decode(void* picture) const {
        std::vector<uint8_t> filtered(inflated_capacity());
        inflate(filtered.data());
        const std::vector<uint8_t> zeros(row_bytes(size_.width));
        const std::vector<std::array<Sample, 4>> table = color_table<Sample>();
        uint8_t* row = filtered.data();
        for (const InterlacePass& pass : passes_) {
            const size_t count = columns(pass);
            const size_t size = row_bytes(count);
            for (size_t line = 0; line < rows(pass); ++line, row += 1 + size) {
                if (!unfilter_png_row(row, line == 0 ? zeros.data() : row - size, size, row_bytes(1)))
                    refuse_filter(*row);
                const size_t first = (pass.y + line * pass.y_step) * size_.width + pass.x;
                auto* const out = static_cast<std::byte*>(picture) + first * 4 * sizeof(Sample);
                expand_row(row + 1, count, table, out, pass.x_step * 4 * sizeof(Sample));
            }
        }
    }

    /// The colour of each value, where a pixel is one sample of at most 8 bits. Otherwise empty.
    template <class Sample>
    [[nodiscard]] std::vector<std::array<Sample, 4>> color_table() const {
        if (channels_ > 1 || depth_ > 8) return {};
        const size_t top = (size_t{1} << depth_) - 1;
        const auto scaled = [](auto level) { return static_cast<Sample>(static_cast<uint8_t>(level) * 257); };
        std::vector<std::array<Sample, 4>> table(indexed_ ? palette_.size() / 3 : top + 1);
        for (size_t i = 0; i < table.size(); ++i) {
            const Sample grey = scaled(i * 255 / top);
            const bool is_key =
                !indexed_ && !transparency_.empty() && i == (static_cast<uint8_t>(transparency_[1]) & top);
            table[i] = {grey, grey, grey, scaled(is_key ? 0 : 255)};
            for (size_t channel = 0; indexed_ && channel < 3; ++channel)
                table[i][channel] = scaled(palette_[3 * i + channel]);
            if (indexed_ && i < transparency_.size()) table[i][3] = scaled(transparency_[i]);
        }
        return table;
    }

    template <class Sample>
    void expand_row(const uint8_t* data, size_t count, const std::vector<std::array<Sample, 4>>& table, std::byte* out,
                    size_t stride) const {
        const size_t depth = depth_; // locals, since a write through `out` might change a member
        const size_t channels = channels_;
        if (const std::span colors(table); !colors.empty()) {
            for (size_t x = 0, bit = 0; x < count; ++x, bit += depth) {
                const size_t index = data[bit / 8] >> (8 - depth - bit % 8) & ((1U << depth) - 1);
                if (index >= colors.size())
                    refuse(format_text("the index {} is past its palette of {}", index, colors.size()));
                std::memcpy(out + x * stride, &colors[index], sizeof colors[index]);
            }
            return;
        }
        // An 8-bit sample is read as both bytes of a 16-bit one, which scales it exactly.
        const size_t bytes = depth / 8;
        const auto* const key =
            transparency_.empty() ? nullptr : reinterpret_cast<const uint8_t*>(transparency_.data());
        const auto wide = [bytes](const uint8_t* sample) { return sample[0] << 8 | sample[bytes - 1]; };
        const size_t color_step = channels >= 3 ? bytes : 0;
        for (size_t x = 0; x < count; ++x, data += channels * bytes) {
            bool is_key = key != nullptr;
            for (size_t i = 0; is_key && i < channels; ++i)
                is_key = wide(data + i * bytes) == wide(key + 2 * i + 2 - bytes);
            const int alpha = channels % 2 == 0 ? wide(data + (channels - 1) * bytes) : is_key ? 0 : 0xFFFF;
            const auto narrow = [](int value) { return static_cast<Sample>(value >> (16 - 8 * sizeof(Sample))); };
            const std::array pixel{narrow(wide(data)), narrow(wide(data + color_step)),
                                   narrow(wide(data + 2 * color_step)), narrow(alpha)};
            std::memcpy(out + x * stride, &pixel, sizeof pixel);
        }
    }

    std::string_view name_;
    std::vector<PngChunk> chunks_;
    Size size_;
    size_t depth_ = 0;
    size_t channels_ = 0; // the samples that a pixel stores
    bool indexed_ = false;
    std::span<const InterlacePass> passes_ = single_pass;
    std::string_view palette_;
    std::string_view transparency_; // the palette's alphas, or the one colour that is transparent
    size_t compressed_size_ = 0;
};

} // namespace

Size png_size(std::string_view bytes, std::string_view name) {
    return PngReader(bytes, name).size();
}

int png_bit_depth(std::string_view bytes, std::string_view name) {
    return PngReader(bytes, name).depth();
}

Image decode_png(std::string_view bytes, std::string_view name) {
    const TimedPhase phase("decode PNG");
    return PngReader(bytes, name).to_image();
}

Pixels decode_png16(std::string_view bytes, std::string_view name) {
    const TimedPhase phase("decode PNG");
    return PngReader(bytes, name).to_rgba16();
}

Image read_png(const Path& path) {
    return decode_png(read_file(path), to_utf8(path));
}

} // namespace frameproof
