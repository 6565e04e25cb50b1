#include "renderer/image/exr_header.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/image/exr.h"

#include <algorithm>

namespace frameproof::exr {
namespace {

std::vector<NumberArray::Channel> read_channel_list(Cursor list) {
    std::vector<NumberArray::Channel> channels;
    for (std::string_view name = list.text(); !name.empty(); name = list.text()) {
        const auto [type, flags, x_sampling, y_sampling] = list.value<std::array<uint32_t, 4>>();
        if (type >= channel_types.size() || (!channels.empty() && name <= channels.back().name))
            throw InputError("the list of channels is damaged");
        if (x_sampling != 1 || y_sampling != 1)
            throw InputError(format_text("the channel {} is subsampled; save the file as RGB", name));
        if (channels.size() == limits::channels)
            throw InputError(format_text("it has more channels than the limit of {}", limits::channels));
        channels.push_back({std::string(name), channel_types.at(type)});
    }
    return channels;
}

Part read_part(Cursor& file) {
    Part part;
    for (std::string_view name = file.text(); !name.empty(); name = file.text()) {
        file.text(); // its type, which the name implies
        Cursor value{file.bytes(file.value<uint32_t>())};
        if (name == "channels") part.channels = read_channel_list(value);
        if (name == "compression") part.compression = value.value<Compression>();
        if (name == "dataWindow") part.data = value.value<Window>();
        if (name == "displayWindow") part.display = value.value<Window>();
        if (name == "name") part.name = value.rest;
        if (name == record_attribute) part.record = value.rest;
        if (name == "tiles" && std::ranges::max(value.value<std::array<uint32_t, 2>>()) > limits::image_side)
            throw InputError(format_text("its tiles are larger than the limit of {} a side", limits::image_side));
    }
    for (const Window& window : {part.data, part.display})
        if (window.width() < 1 || window.height() < 1 || part.channels.empty()) throw InputError("it has no pixels");
    return part;
}

} // namespace

std::string_view Cursor::bytes(uint64_t count) {
    if (count > rest.size()) throw InputError("the file is cut short");
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
}

std::string_view Cursor::text() {
    const std::string_view taken = bytes(rest.find('\0'));
    bytes(1);
    return taken;
}

std::vector<Part> read_headers(Cursor& file) {
    if (!file.rest.starts_with(exr_signature)) throw InputError("it is not an EXR file");
    const uint32_t flags = file.value<std::array<uint32_t, 2>>()[1];
    if ((flags & 0xFF) != version) throw InputError(format_text("version {} is not supported", flags & 0xFF));
    if ((flags & deep_flag) != 0) throw InputError("deep images are not supported; flatten it first");
    std::vector<Part> parts{read_part(file)};
    parts.front().is_plain_scan_lines = (flags & (tiled_flag | multi_part_flag)) == 0;
    if ((flags & multi_part_flag) == 0) return parts;
    while (!file.rest.starts_with('\0')) {
        if (parts.size() == limits::channels)
            throw InputError(format_text("it has more parts than the limit of {}", limits::channels));
        parts.push_back(read_part(file));
    }
    file.bytes(1);
    return parts;
}

} // namespace frameproof::exr
