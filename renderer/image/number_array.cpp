#include "renderer/image/number_array.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/image/small_float.h"

#include <algorithm>
#include <cstring>
#include <optional>
#include <set>
#include <stdexcept>

namespace frameproof {
namespace {

template <class Stored, NumberType Type>
void read_stored(const char* first, size_t stride, std::span<double> values) {
    for (double& value : values) {
        Stored stored{};
        std::memcpy(&stored, first, sizeof stored);
        first += stride;
        if constexpr (Type == NumberType::float16)
            value = small_float(stored, 16);
        else if constexpr (is_unorm(Type))
            value = stored / static_cast<double>(static_cast<Stored>(-1));
        else
            value = static_cast<double>(stored);
    }
}

struct NumberTypeInfo {
    std::string_view name;
    size_t bytes;
    void (*read)(const char* first, size_t stride, std::span<double> values);
};

template <class Stored, NumberType Type>
constexpr NumberTypeInfo type_row(std::string_view name) {
    return {name, sizeof(Stored), read_stored<Stored, Type>};
}

const NumberTypeInfo& type_info(NumberType type) {
    using enum NumberType;
    static constexpr std::array rows{type_row<uint16_t, float16>("float16"), type_row<float, float32>("float32"),
                                     type_row<double, float64>("float64"),   type_row<uint8_t, unorm8>("unorm8"),
                                     type_row<uint16_t, unorm16>("unorm16"), type_row<uint8_t, uint8>("uint8"),
                                     type_row<uint16_t, uint16>("uint16"),   type_row<uint32_t, uint32>("uint32"),
                                     type_row<uint64_t, uint64>("uint64"),   type_row<int8_t, int8>("int8"),
                                     type_row<int16_t, int16>("int16"),      type_row<int32_t, int32>("int32"),
                                     type_row<int64_t, int64>("int64")};
    return rows.at(static_cast<size_t>(type));
}

/// The type as which a format's bytes can be read in place, if there is one.
std::optional<NumberType> stored_type(const FormatInfo& info) {
    using enum NumberType;
    const int bits = info.bits[0];
    if (info.blue_first || info.bits[info.channels - 1U] != bits || 8 * info.bytes != bits * info.channels)
        return std::nullopt;
    switch (info.kind) {
    case NumberKind::floating: return bits == 16 ? float16 : float32;
    case NumberKind::snorm: return std::nullopt;
    case NumberKind::unsigned_integer: return bits == 8 ? uint8 : bits == 16 ? uint16 : uint32;
    case NumberKind::signed_integer: return bits == 8 ? int8 : bits == 16 ? int16 : int32;
    default: return bits == 8 ? unorm8 : unorm16;
    }
}

template <class Stored>
std::string unpacked_bytes(const Pixels& pixels) {
    const std::vector<float> values = to_floats(pixels);
    const std::vector<Stored> stored(values.begin(), values.end());
    return {reinterpret_cast<const char*>(stored.data()), stored.size() * sizeof(Stored)};
}

} // namespace

size_t size_of(NumberType type) {
    return type_info(type).bytes;
}

std::string_view name_of(NumberType type) {
    return type_info(type).name;
}

size_t NumberArray::offset_of(size_t channel) const {
    size_t offset = 0;
    for (size_t before = 0; before < channel; ++before) offset += size_of(channels[before].type);
    return offset;
}

double NumberArray::at(size_t element, size_t channel) const {
    double value = 0;
    read(element, channel, {&value, 1});
    return value;
}

void NumberArray::read(size_t first_element, size_t channel, std::span<double> values) const {
    const size_t stride = element_bytes();
    if ((first_element + values.size()) * stride > bytes.size()) throw std::out_of_range("NumberArray::read");
    type_info(channels.at(channel).type).read(&bytes[first_element * stride + offset_of(channel)], stride, values);
}

bool NumberArray::is_rgba() const {
    return !is_buffer && channels.size() == 4 && is_unorm(channels[0].type) &&
           std::ranges::count(channels, channels[0].type, &Channel::type) == 4;
}

NumberArray to_numbers(const PixelView& picture) {
    const Image image = to_image(picture);
    return to_numbers(
        Pixels{PixelFormat::rgba8,
               image.size,
               {reinterpret_cast<const char*>(image.pixels.data()), image.pixels.size() * sizeof(Rgba8)}});
}

NumberArray to_numbers(Pixels pixels) {
    const FormatInfo& info = format_info(pixels.format);
    std::optional<NumberType> type = stored_type(info);
    if (!type) {
        type = info.is_integer() ? NumberType::uint32 : NumberType::float32;
        pixels.bytes = info.is_integer() ? unpacked_bytes<uint32_t>(pixels) : unpacked_bytes<float>(pixels);
    }
    NumberArray array{.size = pixels.size, .bytes = std::move(pixels.bytes)};
    for (const char name : std::string_view("RGBA", info.channels)) array.channels.push_back({{name}, *type});
    return array;
}

NumberArray to_numbers(BufferData buffer) {
    NumberArray array{.is_buffer = true, .bytes = std::move(buffer.bytes)};
    if (buffer.fields.empty()) buffer.fields.emplace_back();
    for (BufferData::Field& field : buffer.fields)
        array.channels.push_back({std::move(field.name), field.kind == NumberKind::floating ? NumberType::float32
                                                         : field.kind == NumberKind::signed_integer
                                                             ? NumberType::int32
                                                             : NumberType::uint32});
    // What is left over after the last whole element must still be seen.
    if (array.bytes.size() % array.element_bytes() != 0) array.channels = {{"", array.channels.front().type}};
    array.size = {static_cast<int>(array.bytes.size() / array.element_bytes()), 1};
    return array;
}

NumberArray to_numbers(FrameOutput output) {
    return std::visit([](auto& held) { return to_numbers(std::move(held)); }, output);
}

NumberArray select_channels(const NumberArray& array, std::span<const size_t> channels) {
    NumberArray selected{.size = array.size, .is_buffer = array.is_buffer};
    for (const size_t channel : channels) selected.channels.push_back(array.channels.at(channel));
    const size_t from_stride = array.element_bytes();
    const size_t to_stride = selected.element_bytes();
    selected.bytes.resize(array.count() * to_stride);
    for (size_t i = 0; i < channels.size(); ++i) {
        const size_t bytes = size_of(selected.channels[i].type);
        const char* from = &array.bytes[array.offset_of(channels[i])];
        char* to = &selected.bytes[selected.offset_of(i)];
        for (size_t element = 0; element < array.count(); ++element)
            std::memcpy(to + element * to_stride, from + element * from_stride, bytes);
    }
    return selected;
}

NumberArray select_layer(NumberArray array, std::string_view layer) {
    const std::string prefix = format_text("{}.", layer);
    std::vector<size_t> members;
    std::set<std::string_view> layers;
    for (size_t i = 0; i < array.channels.size(); ++i) {
        const std::string_view name = array.channels[i].name;
        if (name.starts_with(prefix)) members.push_back(i);
        if (const size_t dot = name.rfind('.'); dot != std::string_view::npos) layers.insert(name.substr(0, dot));
    }
    if (layers.empty()) return array;
    if (members.empty())
        throw InputError(
            format_text("there is no layer '{}'{}", layer, suggest(layer, std::vector(layers.begin(), layers.end()))));
    NumberArray selected = select_channels(array, members);
    for (NumberArray::Channel& channel : selected.channels) channel.name.erase(0, prefix.size());
    return selected;
}

} // namespace frameproof
