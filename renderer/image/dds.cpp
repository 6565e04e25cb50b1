#include "renderer/image/dds.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/log.h"
#include "renderer/image/convert.h"
#include "renderer/image/decode.h"

#include <cstring>
#include <optional>

// Legacy formats are read as DirectXTex reads them.
namespace frameproof {
namespace {

using Masks = std::array<uint32_t, 4>;

// DDS_HEADER, with the signature before it and DDS_PIXELFORMAT inside it.
struct DdsHeader {
    uint32_t signature, size, flags, height, width, pitch, depth, mips;
    std::array<char, 44> reserved;
    uint32_t format_size, format_flags;
    std::array<char, 4> four_cc;
    uint32_t pixel_bits;
    Masks masks;
    uint32_t caps, caps2;
    std::array<uint32_t, 3> unused;
};
static_assert(sizeof(DdsHeader) == 128);

struct DdsDx10Header {
    uint32_t format, dimension, flags, array_size, alpha_mode;
};

enum DdsFormatFlag : uint32_t {
    ddpf_alpha_pixels = 0x1,
    ddpf_alpha = 0x2,
    ddpf_four_cc = 0x4,
    ddpf_palette = 0x20,
    ddpf_yuv = 0x200,
    ddpf_luminance = 0x20000,
    ddpf_bump_luminance = 0x40000,
    ddpf_bump = 0x80000,
    ddpf_nvtt_srgb = 0x40000000,
    ddpf_nvtt_normal = 0x80000000
};

/// Texels that become RGBA in 8 bits, or in 16 if a mask has more than 8.
struct Expansion {
    [[nodiscard]] bool is_deep() const {
        return std::ranges::any_of(masks, [](uint32_t mask) { return std::popcount(mask) > 8; });
    }
    [[nodiscard]] size_t row_bytes(int width) const { return (pair.empty() ? width : (width + 1) / 2) * bytes; }

    [[nodiscard]] std::array<uint32_t, 4> texel(const char* row, int x, uint32_t white) const {
        if (!pair.empty()) return paired_texel(row + x / 2 * bytes, x % 2 == 0 ? '0' : '1');
        uint32_t word = 0;
        std::memcpy(&word, row + x * bytes, bytes);
        std::array<uint32_t, 4> rgba{0, 0, 0, white};
        for (size_t c = 0; c < 4; ++c) {
            if (!palette.empty()) rgba[c] = static_cast<uint8_t>(palette[4 * (word & 0xFF) + c]);
            if (masks[c] == 0) continue;
            const int shift = std::countr_zero(masks[c]);
            const uint64_t most = masks[c] >> shift;
            rgba[c] =
                static_cast<uint32_t>(((((word ^ sign_bits) & masks[c]) >> shift) * uint64_t{white} + most / 2) / most);
        }
        return rgba;
    }

    [[nodiscard]] std::array<uint32_t, 4> paired_texel(const char* both, char own) const {
        const auto level = [&](char name) -> uint32_t { return static_cast<uint8_t>(both[pair.find(name)]); };
        if (pair.find('U') == std::string_view::npos) return {level('R'), level(own), level('B'), 255};
        // BT.601, from the studio range.
        const auto channel = [&](double from_u, double from_v) {
            const double value =
                (level(own) - 16.0) * 255 / 219 + from_u * (level('U') - 128.0) + from_v * (level('V') - 128.0);
            return static_cast<uint32_t>(std::clamp(value + 0.5, 0.0, 255.0));
        };
        return {channel(0, 1.596027), channel(-0.391762, -0.812968), channel(2.017232, 0), 255};
    }

    void append(std::string& to, const char* from, int width, size_t rows) const {
        const size_t sample = is_deep() ? 2 : 1;
        for (size_t y = 0; y < rows; ++y)
            for (int x = 0; x < width; ++x)
                for (const uint32_t level : texel(from + y * row_bytes(width), x, sample == 1 ? 0xFF : 0xFFFF))
                    for (size_t byte = 0; byte < sample; ++byte) to += static_cast<char>(level >> 8 * byte);
    }

    size_t bytes = 0; // of a texel, or of a pair
    Masks masks{};
    uint32_t sign_bits = 0;   // flipped, which moves a signed channel to the range of a unorm
    std::string_view palette; // RGBA for each value of the lowest byte
    std::string_view pair;    // the bytes of two texels that share their chroma; 0 and 1 are their own
};

/// Of an uncompressed format with at most four bytes.
Masks masks_of(const FormatInfo& info) {
    Masks masks{};
    for (int channel = 0, shift = 0; channel < info.channels; shift += info.bits[channel++])
        masks[info.blue_first && channel < 3 ? 2 - channel : channel] = ((1U << info.bits[channel]) - 1) << shift;
    return masks;
}

class DdsReader {
public:
    DdsReader(std::string_view bytes, std::string_view name) : rest_(bytes), name_(name), header_(take<DdsHeader>()) {
        if (!bytes.starts_with(dds_signature) || header_.size != 124) fail("this is not a DDS file");
        if (has(ddpf_four_cc) || header_.format_flags == 0)
            code_.assign(header_.four_cc.data(), 4).resize(std::strlen(code_.c_str()));
        code_ == "DX10" ? read_dx10() : read_legacy();
        if (expansion_) format_ = &format_info(expansion_->is_deep() ? PixelFormat::rgba16 : PixelFormat::rgba8);
        if (!format_ || format_->is_depth())
            fail(format_text("its pixel format ({}) is not supported; convert it, for example with texconv",
                             format_name_));
        if (const FormatInfo* srgb = find_format(std::string(format_->name) + "_srgb"); srgb && is_srgb_)
            format_ = srgb;
        check_extent();
    }

    [[nodiscard]] Size stacked_size() const {
        return checked_image_size(texture_.size.width, int64_t{texture_.size.height} * texture_.layers, name_);
    }

    TextureData texture() {
        if (texture_.size.width % format_->block_side != 0 || texture_.size.height % format_->block_side != 0)
            fail(format_text("it is {}x{}, and Direct3D 12 needs the sides of a {} texture to be multiples of 4",
                             texture_.size.width, texture_.size.height, format_->name));
        texture_.format = format_->format;
        texture_.bytes = texels(texture_.mips);
        return std::move(texture_);
    }

    Pixels numbers() {
        const Size size = stacked_size();
        if (const bool is_packed = format_->blue_first || format_->bits[0] == 10; is_packed && !format_->is_integer()) {
            expansion_ = {format_->bytes, masks_of(*format_)};
            format_ = &format_info(expansion_->is_deep() ? PixelFormat::rgba16 : PixelFormat::rgba8);
        }
        Pixels pixels = format_->is_compressed()
                            ? decompress(format_->format, texture_.size, texture_.layers, texels(1))
                            : make_pixels(format_->format, size, texels(1));
        if (!is_luminance_ || pixels.channels.size() != 2) return pixels;
        auto sources = rgba_sources(pixels, pixels.channels.front().type);
        sources[1].source = sources[2].source = 0;
        sources[3].source = 1;
        return convert(pixels, sources);
    }

    Image image() {
        if (texture_.layers > 1) fail("it is an array, a cube or a volume, and a material's map must be flat");
        if (format_->kind == NumberKind::floating || format_->is_integer())
            fail(format_text("it holds {}, and a material's map must hold values from 0 to 1", format_->name));
        const bool is_srgb = format_->kind == NumberKind::srgb; // numbers() may change the format
        const Pixels pixels = numbers();
        auto sources = rgba_sources(pixels, NumberType::unorm8);
        // To give it more bits, these keep red in the alpha of BC3.
        const bool is_bc3_normal =
            code_ == "xGxR" || code_ == "A2D5" || (code_ == "DXT5" && has_nvtt(ddpf_nvtt_normal));
        if (is_bc3_normal || code_ == "RXGB" || code_ == "xGBR")
            std::swap(sources[0].source, sources[3].source), is_opaque_ = true;
        else if (format_->name == "bc3" && !code_.starts_with("DX"))
            fail(format_text("its channels are swizzled as {}; convert it to RGBA", code_));
        if (is_opaque_) sources[3].source.reset();
        const auto unsign = [&](size_t /*first*/, size_t channel, std::span<double> values) {
            for (double& value : values) value = sources[channel].source ? value / 2 + 0.5 : value;
        };
        const Pixels rgba = convert(pixels, sources, format_->kind == NumberKind::snorm ? unsign : ValueFilter());
        Image image = to_image(rgba8_view(rgba));
        if (is_premultiplied_) unpremultiply(image, is_srgb);
        if (is_bc3_normal || pixels.channels.size() == 2) restore_normal_z(image);
        return image;
    }

    [[nodiscard]] int mips() const { return texture_.mips; }

private:
    [[noreturn]] void fail(std::string_view cause) const { throw InputError(name_, cause); }
    [[nodiscard]] bool has(uint32_t flags) const { return (header_.format_flags & flags) != 0; }
    [[nodiscard]] bool has_nvtt(uint32_t flag) const {
        return has(flag) && std::string_view(&header_.reserved[36], 4) == "NVTT";
    }

    template <class Header>
    Header take() {
        Header header{};
        if (rest_.size() < sizeof header) fail("the DDS header is cut short");
        std::memcpy(&header, rest_.data(), sizeof header);
        rest_.remove_prefix(sizeof header);
        return header;
    }

    void read_dx10() {
        using enum TextureShape;
        const auto more = take<DdsDx10Header>();
        const bool is_cube = (more.flags & 4) != 0;
        const uint64_t count = std::max(more.array_size, 1U);
        if (more.dimension < 2 || more.dimension > 4 || (more.dimension != 3 && is_cube) ||
            (more.dimension == 4 && count > 1))
            fail("its DX10 header is damaged: no texture has that dimension and those layers");
        if (more.dimension == 2) header_.height = 1;
        texture_.shape = more.dimension == 2 && count == 1 ? line
                         : more.dimension == 4             ? volume
                         : is_cube                         ? cube
                         : count > 1                       ? array
                                                           : flat;
        layers_ = texture_.shape == volume ? header_.depth : count * (is_cube ? 6 : 1);
        is_premultiplied_ = (more.alpha_mode & 7) == 2;
        is_opaque_ = (more.alpha_mode & 7) == 3;
        is_srgb_ = more.format == 93;
        format_name_ = format_text("DXGI_FORMAT {}", more.format);
        format_ = find_format(more.format);
        // Block compression has one meaning even when it is typeless, and the next number is its usual format.
        if (const FormatInfo* next = find_format(more.format + 1); !format_ && next && next->block_side > 1)
            format_ = next;
        static constexpr std::pair<uint32_t, Expansion> others[] = {{65, {1, {0, 0, 0, 0xFF}}},
                                                                    {68, {.bytes = 4, .pair = "R0B1"}},
                                                                    {69, {.bytes = 4, .pair = "0R1B"}},
                                                                    {86, {2, {0x7C00, 0x3E0, 0x1F, 0x8000}}},
                                                                    {93, {4, {0xFF0000, 0xFF00, 0xFF, 0}}},
                                                                    {107, {.bytes = 4, .pair = "0U1V"}},
                                                                    {115, {2, {0xF00, 0xF0, 0xF, 0xF000}}},
                                                                    {191, {2, {0xF000, 0xF00, 0xF0, 0xF}}}};
        for (const auto& [number, expansion] : others)
            if (number == more.format) expansion_ = expansion;
    }

    void read_legacy() {
        constexpr uint32_t all_faces = 0xFE00;
        constexpr uint32_t is_volume = 0x200000;
        if ((header_.caps2 & all_faces) != 0) {
            if ((header_.caps2 & all_faces) != all_faces) fail("its cube lacks some of its six faces");
            texture_.shape = TextureShape::cube;
            layers_ = 6;
        } else if ((header_.caps2 & is_volume) != 0) {
            texture_.shape = TextureShape::volume;
            layers_ = header_.depth;
        }
        is_srgb_ = has_nvtt(ddpf_nvtt_srgb);
        code_.empty() ? read_masks() : read_four_cc();
    }

    void read_four_cc() {
        // The one-letter codes are numbers of D3DFORMAT.
        static constexpr std::pair<std::string_view, std::string_view> formats[] = {
            {"bc1", " DXT1 "},
            {"bc2", " DXT2 DXT3 "},
            {"bc3", " DXT4 DXT5 A2D5 xGBR RxBG RBxG xRBG RGxB xGxR GXRB GRXB RXGB BRGX "},
            {"bc4", " ATI1 BC4U "},
            {"bc4_snorm", " BC4S "},
            {"bc5", " ATI2 BC5U A2XY "},
            {"bc5_snorm", " BC5S "},
            {"bc6h", " BC6H "},
            {"bc7", " BC7 BC7L "},
            {"rgba16", " $ "},
            {"rgba16_snorm", " n "},
            {"r16f", " o "},
            {"rg16f", " p "},
            {"rgba16f", " q "},
            {"r32f", " r "},
            {"rg32f", " s "},
            {"rgba32f", " t "}};
        for (const auto& [name, codes] : formats)
            if (codes.find(' ' + code_ + ' ') != std::string_view::npos) format_ = find_format(name);
        for (const auto& [code, pair] :
             {std::pair{"RGBG", "R0B1"}, {"GRGB", "0R1B"}, {"YUY2", "0U1V"}, {"UYVY", "U0V1"}})
            if (code_ == code) expansion_ = {.bytes = 4, .pair = pair};
        is_premultiplied_ = code_ == "DXT2" || code_ == "DXT4";
        format_name_ = format_text("FourCC {:?}", code_);
    }

    void read_masks() {
        if (has(ddpf_yuv)) return void(format_name_ = "YUV");
        auto [red, green, blue, alpha] = header_.masks;
        if (!has(ddpf_alpha_pixels | ddpf_alpha | ddpf_bump)) alpha = 0;
        if (has(ddpf_alpha | ddpf_palette)) red = 0;
        if (has(ddpf_alpha | ddpf_palette | ddpf_luminance)) green = blue = 0;
        if (red == 0x3FF00000) std::swap(red, blue); // D3DX wrote the masks of 10 bits backwards
        const uint32_t bits = header_.pixel_bits == 8 && alpha == 0xFF00 ? 16 : header_.pixel_bits; // and this count
        const uint32_t all = red | green | blue | alpha;
        format_name_ =
            format_text("{} bits with the masks {:#x}, {:#x}, {:#x} and {:#x}", bits, red, green, blue, alpha);
        if (bits - 1 >= 32 || bits % 8 != 0 || uint64_t{all} >> bits != 0 || (all == 0 && !has(ddpf_palette))) return;

        // As in Direct3D 10, luminance is red and its alpha is green, where a format has such channels.
        is_luminance_ = red != 0 && green == 0 && blue == 0;
        const Masks wanted = is_luminance_ ? Masks{red, alpha, 0, 0} : Masks{red, green, blue, alpha};
        const NumberKind kind = has(ddpf_bump) ? NumberKind::snorm : NumberKind::unorm;
        for (const FormatInfo& info : pixel_formats())
            if (info.kind == kind && !info.is_compressed() && !info.is_depth() && 8U * info.bytes == bits &&
                masks_of(info) == wanted && !has(ddpf_bump_luminance))
                format_ = &info;
        if (red == UINT32_MAX) format_ = find_format("r32f");
        if (format_) return;

        const auto sign = [](uint32_t mask) { return std::bit_floor(mask); };
        expansion_ = {bits / 8, is_luminance_ ? Masks{red, red, red, alpha} : wanted};
        if (has(ddpf_bump)) expansion_->sign_bits = sign(red) | sign(green) | sign(blue);
        if (has(ddpf_bump_luminance)) expansion_ = {bits / 8, {blue, red, green, 0}, sign(red) | sign(green)};
        if (has(ddpf_palette)) {
            expansion_->palette = rest_.substr(0, 1024);
            take<std::array<Rgba8, 256>>();
        }
    }

    void check_extent() {
        const uint32_t width = header_.width;
        const uint32_t height = header_.height;
        const bool is_volume = texture_.shape == TextureShape::volume;
        const uint32_t side = is_volume ? limits::texture_layers : limits::image_side;
        if (width - 1 >= side || height - 1 >= side || layers_ - 1 >= limits::texture_layers)
            fail(format_text("it is {}x{} with {} layers; the limits are {} a side and {} layers", width, height,
                             layers_, side, limits::texture_layers));
        texture_.size = {static_cast<int>(width), static_cast<int>(height)};
        texture_.layers = static_cast<int>(layers_);
        if (header_.mips > static_cast<uint32_t>(mip_count(texture_.size, is_volume ? texture_.layers : 1)))
            fail(format_text("it declares {} mip levels, more than its size has", header_.mips));
        texture_.mips = std::max(1, static_cast<int>(header_.mips));
        if (texture_.shape == TextureShape::cube && width != height) fail("the faces of its cube are not square");
        uint64_t stored = 0;
        uint64_t expanded = 0;
        for_each_level([&](int /*mip*/, Size size, size_t slices, size_t bytes) {
            stored += bytes;
            expanded += slices * format_->image_bytes(size);
        });
        if (stored > rest_.size())
            fail(format_text("it is cut short: its texels take {} bytes, and it has {}", stored, rest_.size()));
        if (expanded > limits::file_bytes)
            fail(format_text("its texels expand to {} bytes; the limit is {}", expanded, limits::file_bytes));
    }

    /// Calls visit(mip, size, slices, stored bytes) for each subresource, in the file's order.
    template <class Visit>
    void for_each_level(const Visit& visit) const {
        const bool is_volume = texture_.shape == TextureShape::volume;
        for (int layer = 0; layer < (is_volume ? 1 : texture_.layers); ++layer)
            for (int mip = 0; mip < texture_.mips; ++mip) {
                const Size size = mip_size(texture_.size, mip);
                const size_t slices = is_volume ? std::max(1, texture_.layers >> mip) : 1;
                visit(mip, size, slices,
                      slices *
                          (expansion_ ? expansion_->row_bytes(size.width) * size.height : format_->image_bytes(size)));
            }
    }

    /// Of the first mip levels.
    [[nodiscard]] std::string texels(int mips) const {
        std::string texels;
        const char* from = rest_.data();
        for_each_level([&](int mip, Size size, size_t slices, size_t bytes) {
            if (mip < mips && expansion_) expansion_->append(texels, from, size.width, slices * size.height);
            if (mip < mips && !expansion_) texels.append(from, bytes);
            from += bytes;
        });
        return texels;
    }

    std::string_view rest_;
    std::string_view name_;
    DdsHeader header_;
    std::string code_;
    std::string format_name_; // for messages
    const FormatInfo* format_ = nullptr;
    std::optional<Expansion> expansion_;
    bool is_luminance_ = false;
    bool is_premultiplied_ = false;
    bool is_opaque_ = false;
    bool is_srgb_ = false;
    TextureData texture_;
    uint64_t layers_ = 1;
};

} // namespace

TextureData decode_dds(std::string_view bytes, std::string_view name) {
    return DdsReader(bytes, name).texture();
}

Size dds_size(std::string_view bytes, std::string_view name) {
    return DdsReader(bytes, name).stacked_size();
}

Pixels decode_dds_numbers(std::string_view bytes, std::string_view name) {
    DdsReader reader(bytes, name);
    if (reader.mips() > 1) advise(name, format_text("only the largest of its {} mip levels is read", reader.mips()));
    return reader.numbers();
}

Image decode_dds_image(std::string_view bytes, std::string_view name) {
    return DdsReader(bytes, name).image();
}

} // namespace frameproof
