#include "renderer/image/dds.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"

#include <cstring>

namespace frameproof {
namespace {

// DDS_HEADER, with the signature before it and DDS_PIXELFORMAT inside it.
struct DdsHeader {
    uint32_t signature, size, flags, height, width, pitch, depth, mips;
    std::array<uint32_t, 11> reserved;
    uint32_t format_size, format_flags;
    std::array<char, 4> four_cc;
    uint32_t pixel_bits;
    std::array<uint32_t, 4> masks;
    uint32_t caps, caps2;
    std::array<uint32_t, 3> unused;
};
static_assert(sizeof(DdsHeader) == 128);

struct DdsDx10Header {
    uint32_t format, dimension, flags, array_size, alpha_mode;
};

const FormatInfo* four_cc_format(std::string_view code) {
    // The one-letter codes are numbers of D3DFORMAT.
    static constexpr std::pair<std::string_view, std::string_view> codes[] = {
        {"DXT1", "bc1"},       {"DXT2", "bc2"}, {"DXT3", "bc2"},       {"DXT4", "bc3"}, {"DXT5", "bc3"},
        {"ATI1", "bc4"},       {"BC4U", "bc4"}, {"BC4S", "bc4_snorm"}, {"ATI2", "bc5"}, {"BC5U", "bc5"},
        {"BC5S", "bc5_snorm"}, {"$", "rgba16"}, {"n", "rgba16_snorm"}, {"o", "r16f"},   {"p", "rg16f"},
        {"q", "rgba16f"},      {"r", "r32f"},   {"s", "rg32f"},        {"t", "rgba32f"}};
    for (const auto& [known, name] : codes)
        if (code.substr(0, code.find('\0')) == known) return find_format(name);
    return nullptr;
}

/// The row of the table whose channels have the header's bit masks.
const FormatInfo* masked_format(const DdsHeader& header) {
    constexpr uint32_t has_alpha = 1;
    constexpr uint32_t luminance = 0x20000;
    constexpr uint32_t is_signed = 0x80000;
    std::array<uint32_t, 4> wanted = header.masks;
    if ((header.format_flags & (has_alpha | is_signed)) == 0) wanted[3] = 0;
    // As Direct3D 10's loaders read them, luminance is red and its alpha is green.
    if ((header.format_flags & luminance) != 0) wanted = {wanted[0], wanted[3], 0, 0};
    const NumberKind kind = (header.format_flags & is_signed) != 0 ? NumberKind::snorm : NumberKind::unorm;
    for (const FormatInfo& info : pixel_formats()) {
        if (info.kind != kind || info.is_compressed() || info.is_depth() || info.bytes > 4 ||
            8U * info.bytes != header.pixel_bits)
            continue;
        std::array<uint32_t, 4> masks{};
        for (int channel = 0, shift = 0; channel < info.channels; shift += info.bits[channel++])
            masks[info.blue_first && channel < 3 ? 2 - channel : channel] = ((1U << info.bits[channel]) - 1) << shift;
        if (masks == wanted) return &info;
    }
    return nullptr;
}

class DdsReader {
public:
    DdsReader(std::string_view bytes, std::string_view name) : rest_(bytes), name_(name), header_(take<DdsHeader>()) {
        if (!bytes.starts_with(dds_signature) || header_.size != 124) fail("this is not a DDS file");
    }

    TextureData read() {
        const std::string_view code(header_.four_cc.data(), 4);
        const bool has_code = (header_.format_flags & 4) != 0;
        const FormatInfo* format = has_code && code == "DX10" ? read_dx10() : read_legacy(has_code ? code : "");
        if (!format || format->is_depth())
            fail("its pixel format is not one that Direct3D 12 samples; convert it, for example with texconv");
        check_extent(*format);
        texture_.format = format->format;
        uint64_t bytes = 0;
        for (int mip = 0; mip < texture_.mips; ++mip)
            bytes += format->image_bytes(mip_size(texture_.size, mip)) *
                     (texture_.shape == TextureShape::volume ? std::max(1, texture_.layers >> mip) : texture_.layers);
        if (bytes > rest_.size())
            fail(format_text("it is cut short: its texels take {} bytes, and it has {}", bytes, rest_.size()));
        texture_.bytes = rest_.substr(0, bytes);
        return std::move(texture_);
    }

private:
    [[noreturn]] void fail(std::string_view cause) const { throw InputError(name_, cause); }

    template <class Header>
    Header take() {
        Header header{};
        if (rest_.size() < sizeof header) fail("the DDS header is cut short");
        std::memcpy(&header, rest_.data(), sizeof header);
        rest_.remove_prefix(sizeof header);
        return header;
    }

    const FormatInfo* read_dx10() {
        using enum TextureShape;
        const auto more = take<DdsDx10Header>();
        const bool is_cube = (more.flags & 4) != 0;
        const uint64_t count = std::max(more.array_size, 1U);
        if (more.dimension < 2 || more.dimension > 4 || (more.dimension != 3 && (count > 1 || is_cube)))
            fail("only 2D textures and cubes can be arrays");
        texture_.shape = more.dimension == 2   ? line
                         : more.dimension == 4 ? volume
                         : is_cube             ? cube
                         : count > 1           ? array
                                               : flat;
        layers_ = texture_.shape == volume ? header_.depth : count * (is_cube ? 6 : 1);
        return find_format(more.format);
    }

    const FormatInfo* read_legacy(std::string_view code) {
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
        return code.empty() ? masked_format(header_) : four_cc_format(code);
    }

    void check_extent(const FormatInfo& format) {
        const uint32_t width = header_.width;
        const uint32_t height = texture_.shape == TextureShape::line ? 1 : header_.height;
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
        if (width % format.block_side != 0 || height % format.block_side != 0)
            fail(format_text("it is {}x{}, and Direct3D 12 needs the sides of a {} texture to be multiples of 4", width,
                             height, format.name));
    }

    std::string_view rest_;
    std::string_view name_;
    DdsHeader header_;
    TextureData texture_;
    uint64_t layers_ = 1;
};

} // namespace

TextureData decode_dds(std::string_view bytes, std::string_view name) {
    return DdsReader(bytes, name).read();
}

} // namespace frameproof
