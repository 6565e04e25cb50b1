#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/values.h"
#include "renderer/image/decode.h"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>

// Greg Ward, "Radiance File Formats".
namespace frameproof {
namespace {

class RadianceReader {
public:
    RadianceReader(std::string_view bytes, std::string_view name) : rest_(bytes), name_(name) {
        if (!bytes.starts_with("#?")) throw InputError(name, "not a Radiance .hdr image");
        for (std::string_view line = take_line(); !line.empty(); line = take_line()) read_header_line(line);
        read_resolution(take_line());
        if (rest_.size() / 4 < static_cast<size_t>(outer_.count)) // each scan line has a pixel at least
            refuse_image(
                name, format_text("the file is cut short: it cannot hold its {}x{} pixels", size_.width, size_.height));
    }

    [[nodiscard]] Size size() const { return size_; }

    Pixels read() {
        // Until the last scan line is there, memory grows only with the data.
        std::vector<Rgbe> pixels;
        for (int line = 0; line < outer_.count; ++line) {
            pixels.resize(pixels.size() + inner_.count);
            read_scan_line(std::span(pixels).last(inner_.count));
        }
        std::array<float, 256> powers{};
        for (int exponent = 1; exponent < 256; ++exponent) powers[exponent] = std::ldexp(1.0F, exponent - 136);

        Pixels image = make_pixels(PixelFormat::rgb32f, size_, std::string(3 * sizeof(float) * size_.area(), 0));
        auto* const rgb = reinterpret_cast<float*>(image.bytes.data());
        const Rgbe* pixel = pixels.data();
        for (int line = 0; line < outer_.count; ++line)
            for (int at = 0; at < inner_.count; ++at, ++pixel) {
                float* out = &rgb[3 * (offset(outer_, line) + offset(inner_, at))];
                for (size_t channel = 0; channel < 3; ++channel)
                    out[channel] = std::min(
                        static_cast<float>((*pixel)[channel]) * powers[(*pixel)[3]] * gains_[channel], FLT_MAX);
            }
        return image;
    }

private:
    using Rgbe = std::array<uint8_t, 4>;
    struct Axis {
        bool is_x = false;
        bool reversed = false; // against left to right, and top to bottom
        int count = 0;
    };

    [[nodiscard]] size_t offset(const Axis& axis, int step) const {
        return static_cast<size_t>(axis.reversed ? axis.count - 1 - step : step) * (axis.is_x ? 1 : size_.width);
    }

    std::string_view take(size_t count) {
        if (count > rest_.size()) refuse_image(name_, "the file is cut short");
        rest_.remove_prefix(count);
        return {rest_.data() - count, count};
    }
    uint8_t byte() { return static_cast<uint8_t>(take(1).front()); }
    std::string_view take_line() { return trim(take(std::min(rest_.find('\n'), rest_.size()) + 1)); }

    static std::vector<std::string_view> words_of(std::string_view text) {
        std::vector<std::string_view> words = split(text, ' ');
        std::erase(words, "");
        return words;
    }

    void read_header_line(std::string_view line) {
        const std::string_view value = trim(line.substr(line.find('=') + 1));
        if (line.starts_with("FORMAT=") && value != "32-bit_rle_rgbe")
            refuse_image(name_,
                         format_text("its FORMAT is {}; only 32-bit_rle_rgbe is supported", value.substr(0, 40)));
        if (!line.starts_with("EXPOSURE=") && !line.starts_with("COLORCORR=")) return;
        // Each is a factor that has been applied to the pixels, and they accumulate.
        const std::vector<std::string_view> words = words_of(value);
        std::array<float, 3> gains = gains_;
        for (size_t channel = 0; channel < 3; ++channel) {
            const auto factor = words.empty() ? std::nullopt : parse_number(words[channel % words.size()]);
            if (!factor || !(*factor > 0) || std::abs(std::log10(gains[channel] / *factor)) > 30)
                return tolerate(name_, format_text("'{}' is no usable factor", line.substr(0, 40)), "ignores it");
            gains[channel] = static_cast<float>(gains[channel] / *factor);
        }
        gains_ = gains;
    }

    /// Usually "-Y HEIGHT +X WIDTH". Either sign may be reversed, and X comes first if the scan lines are columns.
    void read_resolution(std::string_view line) {
        const std::vector<std::string_view> words = words_of(line);
        const auto axis = [&](size_t at) -> Axis {
            const auto count = words.size() == 4 ? parse_whole_number(words[at + 1], 0, INT32_MAX) : std::nullopt;
            for (const std::string_view name : {"+X", "-X", "+Y", "-Y"})
                if (count && words[at] == name && words[0].back() != words[2].back())
                    return {name[1] == 'X', name == "-X" || name == "+Y", static_cast<int>(*count)};
            refuse_image(name_, "expected its size, as in '-Y 512 +X 1024'");
        };
        outer_ = axis(0);
        inner_ = axis(2);
        size_ = checked_image_size((inner_.is_x ? inner_ : outer_).count, (inner_.is_x ? outer_ : inner_).count, name_);
    }

    void read_scan_line(std::span<Rgbe> line) {
        const bool by_channel =
            line.size() >= 8 && rest_.size() >= 4 && rest_.starts_with("\2\2") && (rest_[2] & 0x80) == 0;
        if (!by_channel) return read_whole_pixels(line);
        take(2);
        const size_t high = byte();
        if (high * 256 + byte() != line.size()) refuse_image(name_, "a scan line has the wrong length");
        for (size_t channel = 0; channel < 4; ++channel)
            for (size_t at = 0; at < line.size();) {
                const size_t code = byte();
                const size_t count = code > 128 ? code - 128 : code;
                if (count == 0 || count > line.size() - at) refuse_image(name_, "a run does not fit its scan line");
                const std::string_view values = take(code > 128 ? 1 : count);
                for (size_t step = 0; step < count; ++step)
                    line[at++][channel] = static_cast<uint8_t>(values[code > 128 ? 0 : step]);
            }
    }

    /// In the old run-length coding, 1, 1, 1, N repeats a pixel, and each further such code gives N's next byte.
    void read_whole_pixels(std::span<Rgbe> line) {
        int shift = 0;
        for (size_t at = 0; at < line.size();) {
            const Rgbe pixel{byte(), byte(), byte(), byte()};
            if (at == 0 || pixel[0] != 1 || pixel[1] != 1 || pixel[2] != 1) {
                line[at++] = pixel;
                shift = 0;
                continue;
            }
            const size_t count = size_t{pixel[3]} << shift;
            if (shift > 8 || count > line.size() - at) refuse_image(name_, "a run does not fit its scan line");
            std::ranges::fill(line.subspan(at, count), line[at - 1]);
            at += count;
            shift += 8;
        }
    }

    std::string_view rest_;
    std::string_view name_;
    std::array<float, 3> gains_{1, 1, 1};
    Axis outer_;
    Axis inner_;
    Size size_;
};

} // namespace

Size hdr_size(std::string_view bytes, std::string_view name) {
    return RadianceReader(bytes, name).size();
}

Pixels decode_hdr(std::string_view bytes, std::string_view name) {
    return RadianceReader(bytes, name).read();
}

} // namespace frameproof
