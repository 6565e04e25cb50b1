#include "renderer/image/exr.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/parallel.h"
#include "renderer/core/timings.h"
#include "renderer/image/deflate.h"
#include "renderer/image/exr_header.h"

#include <algorithm>
#include <cstring>

namespace frameproof {
namespace {

template <class... Values>
std::string bytes_of(const Values&... values) {
    std::string bytes;
    (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
    return bytes;
}

struct StoredChannel {
    std::string name;
    NumberType type;
    size_t source;
};

/// In alphabetical order, as the format demands.
std::vector<StoredChannel> stored_channels(const NumberArray& picture) {
    using enum NumberType;
    std::vector<StoredChannel> stored;
    for (size_t c = 0; c < picture.channels.size(); ++c) {
        auto [name, type] = picture.channels[c];
        if (name.empty()) name = picture.channels.size() <= 4 ? std::string(1, "RGBA"[c]) : format_text("{:04}", c);
        stored.push_back({name, type == float16 ? float16 : type >= uint8 && type <= uint32 ? uint32 : float32, c});
    }
    std::ranges::sort(stored, {}, &StoredChannel::name);
    return stored;
}

std::string exr_header_bytes(Size size, std::span<const StoredChannel> channels, std::string_view record) {
    std::string list;
    for (const StoredChannel& channel : channels) {
        const auto type = std::ranges::find(exr::channel_types, channel.type) - exr::channel_types.begin();
        list += channel.name + '\0' + bytes_of(static_cast<int32_t>(type), 0, 1, 1); // no flags, and no subsampling
    }
    const bool has_long_name =
        std::ranges::any_of(channels, [](const auto& channel) { return channel.name.size() > 31; });
    std::string header =
        std::string(exr_signature) + bytes_of(exr::version | (has_long_name ? exr::long_names_flag : 0));
    const auto add = [&](std::string_view name, std::string_view type, std::string_view value) {
        header.append(name).append(1, '\0').append(type).append(1, '\0');
        header.append(bytes_of(static_cast<uint32_t>(value.size()))).append(value);
    };
    const std::string window = bytes_of(exr::Window{0, 0, size.width - 1, size.height - 1});
    add("channels", "chlist", list + '\0');
    add("compression", "compression", bytes_of(exr::Compression::zip));
    add("dataWindow", "box2i", window);
    add("displayWindow", "box2i", window);
    if (!record.empty()) add(exr::record_attribute, "string", record);
    add("lineOrder", "lineOrder", bytes_of('\0'));
    add("pixelAspectRatio", "float", bytes_of(1.0F));
    add("screenWindowCenter", "v2f", bytes_of(0.0F, 0.0F));
    add("screenWindowWidth", "float", bytes_of(1.0F));
    return header + '\0';
}

template <size_t Bytes>
char* gather_values(const char* from, size_t stride, size_t count, char* to) {
    for (size_t i = 0; i < count; ++i, to += Bytes) std::memcpy(to, from + i * stride, Bytes);
    return to;
}

/// Writes one channel of one row, and returns the end of it.
char* write_exr_row(const NumberArray& picture, size_t y, const StoredChannel& channel, char* to) {
    const auto width = static_cast<size_t>(picture.size.width);
    const NumberType type = picture.channels[channel.source].type;
    if (type == channel.type) {
        const size_t stride = picture.element_bytes();
        const char* from = &picture.bytes[y * width * stride + picture.offset_of(channel.source)];
        return (size_of(type) == 2 ? gather_values<2> : gather_values<4>)(from, stride, width, to);
    }
    std::vector<double> values(width);
    picture.read(y * width, channel.source, values);
    for (const double value : values) {
        if (is_integer(type) && channel.type == NumberType::float32 && static_cast<float>(value) != value)
            throw InputError(format_text("EXR cannot hold the integer {} exactly; use .npy", value));
        const std::string stored = channel.type == NumberType::uint32 ? bytes_of(static_cast<uint32_t>(value))
                                                                      : bytes_of(static_cast<float>(value));
        to += stored.copy(to, stored.size());
    }
    return to;
}

/// Compresses the differences of neighbouring bytes, the even ones first. A block that would grow stays as it is.
std::string zip_block(std::string block) {
    std::string split(block.size(), '\0');
    char* difference = split.data();
    unsigned previous = 128;
    for (size_t start = 0; start < 2; ++start)
        for (size_t at = start; at < block.size(); at += 2) {
            const auto byte = static_cast<unsigned char>(block[at]);
            *difference++ = static_cast<char>(byte - previous + 128);
            previous = byte;
        }
    std::string stream = zlib_compress(split);
    return stream.size() < block.size() ? std::move(stream) : std::move(block);
}

} // namespace

std::string encode_exr(const NumberArray& picture, std::string_view record) {
    if (picture.is_buffer) throw InputError("EXR holds pictures, and this is a buffer; use .npy or .bin");
    const TimedPhase phase("encode EXR");
    const std::vector<StoredChannel> channels = stored_channels(picture);
    size_t row_bytes = 0;
    for (const StoredChannel& channel : channels)
        row_bytes += size_of(channel.type) * static_cast<size_t>(picture.size.width);
    const auto height = static_cast<size_t>(picture.size.height);
    std::vector<std::string> blocks((height + exr::zip_lines - 1) / exr::zip_lines);
    parallel_for(blocks.size(), [&](size_t index) {
        const size_t top = index * exr::zip_lines;
        const size_t end = std::min(top + exr::zip_lines, height);
        std::string block((end - top) * row_bytes, '\0');
        char* to = block.data();
        for (size_t y = top; y < end; ++y)
            for (const StoredChannel& channel : channels) to = write_exr_row(picture, y, channel, to);
        block = zip_block(std::move(block));
        blocks[index] = bytes_of(static_cast<int32_t>(top), static_cast<uint32_t>(block.size())) + block;
    });

    std::string file = exr_header_bytes(picture.size, channels, record);
    uint64_t offset = file.size() + blocks.size() * sizeof offset;
    for (const std::string& block : blocks) {
        file += bytes_of(offset);
        offset += block.size();
    }
    file.reserve(offset);
    for (const std::string& block : blocks) file += block;
    return file;
}

} // namespace frameproof
