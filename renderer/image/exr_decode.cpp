#include "renderer/image/exr.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/pages.h"
#include "renderer/core/parallel.h"
#include "renderer/core/timings.h"
#include "renderer/core/values.h"
#include "renderer/image/decode.h"
#include "renderer/image/deflate.h"
#include "renderer/image/exr_header.h"
#include "renderer/image/preview.h"

#include <algorithm>
#include <cstring>
#include <tuple>

namespace frameproof {
namespace {

std::string_view layer_of(std::string_view channel) {
    return channel.substr(0, channel.rfind('.') + 1);
}

/// Files keep their channels in alphabetical order, and people expect RGBA.
auto channel_rank(const NumberArray::Channel& channel) {
    const std::string_view layer = layer_of(channel.name);
    const std::string_view last = std::string_view(channel.name).substr(layer.size());
    constexpr std::array<std::string_view, 15> usual{"R",    "r", "red", "G", "g", "green", "B", "b",
                                                     "blue", "X", "Y",   "A", "a", "alpha", "Z"};
    return std::tuple(layer, std::ranges::find(usual, last) - usual.begin(), last);
}

/// Each part is a layer, unless its channels' names say so already.
std::string full_channel_name(std::span<const exr::Part> parts, const exr::Part& part, const std::string& channel) {
    return parts.size() == 1 || channel.starts_with(part.name + ".") ? channel : part.name + "." + channel;
}

exr::Window covering_window(std::span<const exr::Part> parts) {
    exr::Window all = parts.front().display;
    for (const exr::Part& part : parts)
        all = {std::min(all.left, part.data.left), std::min(all.top, part.data.top),
               std::max(all.right, part.data.right), std::max(all.bottom, part.data.bottom)};
    return all;
}

NumberArray empty_picture(std::span<const exr::Part> parts, Size size) {
    NumberArray picture{.size = size};
    for (const exr::Part& part : parts)
        for (const auto& [name, type] : part.channels)
            picture.channels.push_back({full_channel_name(parts, part, name), type});
    const uint64_t bytes = uint64_t{picture.count()} * picture.element_bytes();
    if (picture.channels.size() > limits::channels || bytes > limits::file_bytes)
        throw InputError(format_text("it has {} channels in {} bytes; the limits are {} and {}",
                                     picture.channels.size(), bytes, limits::channels, limits::file_bytes));
    std::ranges::sort(picture.channels, {}, channel_rank);
    if (const auto twice = std::ranges::adjacent_find(picture.channels, {}, &NumberArray::Channel::name);
        twice != picture.channels.end())
        throw InputError(format_text("two channels are named {}", twice->name));
    return picture;
}

/// Finds a file that is cut short before its picture is allocated. The tables of chunks end where the first one starts.
void check_chunk_tables(std::string_view bytes, exr::Cursor tables) {
    for (uint64_t first = bytes.size() + 1; bytes.size() - tables.rest.size() < first;) {
        const auto offset = tables.value<uint64_t>();
        if (offset >= bytes.size() || offset < bytes.size() - tables.rest.size())
            throw InputError("the file is cut short, or its table of chunks is damaged");
        first = std::min(first, offset);
    }
}

/// The same for a table that is whole, but leads to too few bytes for any compression to make that many pixels of.
void check_length(std::string_view bytes, std::span<const exr::Part> parts) {
    constexpr int first_dct_compression = 8; // DWAA
    double least = 0;
    for (const exr::Part& part : parts) {
        const double best_ratio = static_cast<int>(part.compression) < first_dct_compression ? 1 << 11 : 1 << 19;
        least += static_cast<double>(part.data.width() * part.data.height()) *
                 static_cast<double>(NumberArray{.channels = part.channels}.element_bytes()) / best_ratio;
    }
    if (static_cast<double>(bytes.size()) < least)
        throw InputError("the file is cut short: it has too little data for its size");
}

/// A ZIP block holds the differences of neighbouring bytes, the even ones first.
std::string unzip_block(std::string_view stream, size_t size) {
    std::string split(size, '\0');
    if (zlib_decompress(stream, split) != split.size()) throw InputError("its pixels are damaged");
    std::string block(size, '\0');
    unsigned sum = 128;
    const char* difference = split.data();
    for (size_t start = 0; start < 2; ++start)
        for (size_t at = start; at < size; at += 2) {
            sum += static_cast<unsigned char>(*difference++) - 128U;
            block[at] = static_cast<char>(sum);
        }
    return block;
}

template <size_t Bytes>
void spread_values(std::string_view values, char* to, size_t stride) {
    for (size_t at = 0; at < values.size(); at += Bytes, to += stride) std::memcpy(to, &values[at], Bytes);
}

/// Reads what we write, and what most programs do by default, in every build and on all cores.
void read_scan_lines(std::string_view bytes, exr::Cursor offsets, const exr::Part& part, const exr::Destination& to) {
    const auto width = static_cast<size_t>(part.data.width());
    const auto height = static_cast<size_t>(part.data.height());
    const size_t lines = part.compression == exr::Compression::zip ? exr::zip_lines : 1;
    const size_t row_bytes = width * NumberArray{.channels = part.channels}.element_bytes();
    const std::string_view table = offsets.bytes((height + lines - 1) / lines * sizeof(uint64_t));
    parallel_for(table.size() / sizeof(uint64_t), [&](size_t index) {
        exr::Cursor chunk{bytes};
        chunk.bytes(exr::Cursor{table.substr(index * sizeof(uint64_t))}.value<uint64_t>());
        const size_t top = index * lines;
        const size_t rows = std::min(lines, height - top);
        if (chunk.value<int32_t>() != part.data.top + static_cast<int64_t>(top))
            throw InputError("its table of lines is damaged");
        exr::Cursor block{chunk.bytes(chunk.value<uint32_t>())};
        std::string unzipped;
        if (part.compression != exr::Compression::none && block.rest.size() < rows * row_bytes)
            block.rest = unzipped = unzip_block(block.rest, rows * row_bytes);
        for (size_t y = top; y < top + rows; ++y)
            for (size_t c = 0; c < part.channels.size(); ++c) {
                const size_t size = size_of(part.channels[c].type);
                (size == 2 ? spread_values<2> : spread_values<4>)(block.bytes(width * size),
                                                                  to.channels[c] + y * to.row_stride, to.pixel_stride);
            }
    });
}

NumberArray read_exr(std::string_view bytes, Size size) {
    exr::Cursor file{bytes};
    const std::vector<exr::Part> parts = exr::read_headers(file);
    const exr::Window all = covering_window(parts);
    NumberArray picture = empty_picture(parts, size);
    check_chunk_tables(bytes, file);
    check_length(bytes, parts);
    picture.bytes = large_zeroed<std::string>(picture.count() * picture.element_bytes());
    std::vector<exr::Destination> destinations;
    for (const exr::Part& part : parts) {
        exr::Destination& to = destinations.emplace_back();
        to.pixel_stride = picture.element_bytes();
        to.row_stride = to.pixel_stride * static_cast<size_t>(picture.size.width);
        char* const corner = &picture.bytes[static_cast<size_t>(part.data.top - all.top) * to.row_stride +
                                            static_cast<size_t>(part.data.left - all.left) * to.pixel_stride];
        for (const NumberArray::Channel& channel : part.channels) {
            const auto found = std::ranges::find(picture.channels, full_channel_name(parts, part, channel.name),
                                                 &NumberArray::Channel::name);
            to.channels.push_back(corner + picture.offset_of(static_cast<size_t>(found - picture.channels.begin())));
        }
    }
    using enum exr::Compression;
    const exr::Part& first = parts.front();
    if (first.is_plain_scan_lines &&
        (first.compression == none || first.compression == zip_line || first.compression == zip))
        read_scan_lines(bytes, file, first, destinations.front());
    else
        exr::read_with_openexr(bytes, parts, destinations);
    return picture;
}

/// The colours of the first layer, and then its alpha if it has one.
std::vector<size_t> texture_channels(const NumberArray& picture) {
    std::vector<size_t> channels;
    const std::string_view layer = layer_of(picture.channels.front().name);
    for (size_t c = 0; c < picture.channels.size() && layer_of(picture.channels[c].name) == layer; ++c) {
        const std::string_view last = std::string_view(picture.channels[c].name).substr(layer.size());
        if (c > 0 && (last == "A" || last == "a" || last == "alpha")) {
            if (channels.size() == 2) throw InputError("it has two colour channels and an alpha; save it as RGBA");
            channels.resize(3, 0); // grey
            channels.push_back(c);
            break;
        }
        if (channels.size() < 3) channels.push_back(c);
    }
    return channels;
}

} // namespace

NumberArray decode_exr_channels(std::string_view bytes, std::string_view name) {
    const TimedPhase phase("decode EXR");
    const Size size = exr_size(bytes, name);
    return blame(format_text("{}: cannot decode the EXR", name), [&] { return read_exr(bytes, size); });
}

Pixels decode_exr(std::string_view bytes, std::string_view name) {
    const NumberArray picture = decode_exr_channels(bytes, name);
    NumberArray rgba = to_rgba(select_channels(picture, blame(name, [&] { return texture_channels(picture); })));
    return {rgba.channels.front().type == NumberType::float16 ? PixelFormat::rgba16f : PixelFormat::rgba32f, rgba.size,
            std::move(rgba.bytes)};
}

Size exr_size(std::string_view bytes, std::string_view name) {
    exr::Cursor file{bytes};
    const exr::Window all = covering_window(blame(name, [&] { return exr::read_headers(file); }));
    return checked_image_size(all.width(), all.height(), name);
}

std::optional<std::string> find_exr_record(std::string_view bytes, std::string_view name) {
    exr::Cursor file{bytes};
    return blame(name, [&] { return exr::read_headers(file).front().record; });
}

} // namespace frameproof
