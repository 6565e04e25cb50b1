#include "renderer/core/format.h"
#include "renderer/image/convert.h"
#include "renderer/image/decode.h"

#include <basisu_transcoder.h>

#include <algorithm>
#include <memory>
#include <mutex>

namespace frameproof {
namespace {

/// A flat ETC1S or UASTC texture within the limits. The transcoder's own checks of offsets can overflow.
class Ktx2Reader {
public:
    Ktx2Reader(std::string_view bytes, std::string_view name) : name_(name) {
        basist::ktx2_header header{};
        basist::ktx2_level_index level{};
        if (bytes.size() < sizeof header + sizeof level) refuse("the KTX2 is cut short");
        bytes.copy(reinterpret_cast<char*>(&header), sizeof header);
        bytes.copy(reinterpret_cast<char*>(&level), sizeof level, sizeof header);
        if (header.m_vk_format != 0)
            refuse(format_text("the KTX2 holds VkFormat {}; only ETC1S and UASTC are supported",
                               uint32_t{header.m_vk_format}));
        if (header.m_pixel_depth > 0 || header.m_layer_count > 1 || header.m_face_count != 1)
            refuse("the KTX2 is an array, a cube or a volume; only flat textures are supported");
        size = checked_image_size(header.m_pixel_width, header.m_pixel_height, name);

        const std::pair<uint64_t, uint64_t> ranges[] = {
            {header.m_dfd_byte_offset, header.m_dfd_byte_length},
            {header.m_kvd_byte_offset, header.m_kvd_byte_length},
            {header.m_sgd_byte_offset.get_uint64(), header.m_sgd_byte_length.get_uint64()},
            {level.m_byte_offset.get_uint64(), level.m_byte_length.get_uint64()}};
        for (const auto& [offset, length] : ranges)
            if (offset > bytes.size() || length > bytes.size() - offset) refuse("the KTX2 is cut short");
        check_descriptor(bytes.substr(ranges[0].first, ranges[0].second));
        if (header.m_supercompression_scheme > basist::KTX2_SS_ZSTANDARD)
            refuse("the KTX2's supercompression is neither BasisLZ nor Zstandard");
        if (header.m_supercompression_scheme == basist::KTX2_SS_NONE && ranges[3].first % 4 != 0)
            refuse("the KTX2's blocks are not aligned");
        if (!transcoder_.init(bytes.data(), static_cast<uint32_t>(bytes.size())))
            refuse("the KTX2's header is damaged");
        const uint64_t block_bytes =
            Size{(size.width + 3) / 4, (size.height + 3) / 4}.area() * basist::KTX2_UASTC_BLOCK_SIZE;
        const bool is_basis_lz = header.m_supercompression_scheme == basist::KTX2_SS_BASISLZ;
        if (transcoder_.is_etc1s() != is_basis_lz ||
            (is_basis_lz ? ranges[2].second < sizeof(basist::ktx2_etc1s_global_data_header)
                         : level.m_uncompressed_byte_length.get_uint64() != block_bytes))
            refuse(format_text("the KTX2's data does not match its {}x{} pixels", size.width, size.height));
    }

    Image read() {
        static std::once_flag has_tables;
        std::call_once(has_tables, basist::basisu_transcoder_init);
        // Untouched until it is decoded, so that a false size costs no memory.
        const auto texels = std::make_unique_for_overwrite<uint32_t[]>(size.area());
        if (!transcoder_.start_transcoding() ||
            !transcoder_.transcode_image_level(0, 0, 0, texels.get(), static_cast<uint32_t>(size.area()),
                                               basist::transcoder_texture_format::cTFRGBA32))
            refuse("the KTX2's data is damaged");
        // A UASTC block may hold any alpha where the descriptor has no such channel.
        Image image = to_image({reinterpret_cast<const Rgba8*>(texels.get()), size, static_cast<size_t>(size.width),
                                transcoder_.get_has_alpha() ? PixelView::Alpha::straight : PixelView::Alpha::ignored});
        arrange_channels(image);
        const std::string_view orientation = value_of("KTXorientation"); // "rd": X runs right and Y down
        for (int y = 0; orientation.starts_with('l') && y < size.height; ++y)
            std::reverse(&image.at(0, y), &image.at(0, y) + size.width);
        for (int y = 0; orientation.find('u') == 1 && y < size.height / 2; ++y)
            std::swap_ranges(&image.at(0, y), &image.at(0, y) + size.width, &image.at(0, size.height - 1 - y));
        return image;
    }

    Size size;

private:
    [[noreturn]] void refuse(std::string_view cause) const { refuse_image(name_, cause); }

    /// The transcoder does not say why it refuses a valid file.
    void check_descriptor(std::string_view descriptor) const {
        if (descriptor.size() < 16) refuse("the KTX2's header is damaged");
        const uint32_t model = static_cast<uint8_t>(descriptor[12]);
        const uint32_t transfer = static_cast<uint8_t>(descriptor[14]);
        if (model != basist::KTX2_KDF_DF_MODEL_ETC1S && model != basist::KTX2_KDF_DF_MODEL_UASTC_LDR_4X4)
            refuse(format_text("the KTX2 holds colour model {}; only ETC1S and UASTC are supported", model));
        if (transfer != basist::KTX2_KHR_DF_TRANSFER_LINEAR && transfer != basist::KTX2_KHR_DF_TRANSFER_SRGB)
            refuse("the KTX2's transfer function is neither linear nor sRGB");
    }

    [[nodiscard]] std::string_view value_of(const std::string& key) const {
        const basisu::uint8_vec* value = transcoder_.find_key(key);
        if (!value) return {};
        const std::string_view text(reinterpret_cast<const char*>(value->data()), value->size());
        return text.substr(0, text.find('\0'));
    }

    void arrange_channels(Image& image) const {
        const auto first = transcoder_.get_dfd_channel_id0();
        const bool has_green_in_alpha = transcoder_.is_etc1s()
                                            ? transcoder_.get_dfd_channel_id1() == basist::KTX2_DF_CHANNEL_ETC1S_GGG
                                            : first == basist::KTX2_DF_CHANNEL_UASTC_RRRG;
        if (has_green_in_alpha)
            for (Rgba8& pixel : image.pixels) pixel = {pixel.r, pixel.a, 0, 255};
        if (constexpr uint32_t premultiplied = 1; (transcoder_.get_dfd_flags() & premultiplied) != 0)
            unpremultiply(image, transcoder_.get_dfd_transfer_func() == basist::KTX2_KHR_DF_TRANSFER_SRGB);
        const std::string_view swizzle = value_of("KTXswizzle");
        if (swizzle.empty() || swizzle == "rgba") {
            if (has_green_in_alpha || (transcoder_.is_uastc() && first == basist::KTX2_DF_CHANNEL_UASTC_RG))
                restore_normal_z(image);
            return;
        }
        constexpr std::string_view letters = "rgba01";
        if (swizzle.size() != 4 || swizzle.find_first_not_of(letters) != std::string_view::npos)
            refuse("the KTX2's KTXswizzle is damaged");
        for (Rgba8& pixel : image.pixels) {
            const std::array<uint8_t, 6> levels{pixel.r, pixel.g, pixel.b, pixel.a, 0, 255};
            const auto level = [&](size_t channel) { return levels[letters.find(swizzle[channel])]; };
            pixel = {level(0), level(1), level(2), level(3)};
        }
    }

    std::string_view name_;
    basist::ktx2_transcoder transcoder_;
};

} // namespace

Size ktx2_size(std::string_view bytes, std::string_view name) {
    return Ktx2Reader(bytes, name).size;
}

Image decode_ktx2(std::string_view bytes, std::string_view name) {
    return Ktx2Reader(bytes, name).read();
}

} // namespace frameproof
