#include "renderer/load/models/gltf/meshopt_codec.h"

#include "renderer/core/error.h"
#include "renderer/load/models/common/bytes.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string>
#include <vector>

namespace frameproof::gltf::meshopt {
namespace {

void require(bool holds) {
    if (!holds) throw InputError("the meshopt data is damaged");
}

class Stream {
public:
    explicit Stream(std::string_view bytes) : rest_(bytes) {}

    std::string_view take(size_t count) {
        require(count <= rest_.size());
        rest_.remove_prefix(count);
        return {rest_.data() - count, count};
    }
    std::string_view take_last(size_t count) {
        require(count <= rest_.size());
        rest_.remove_suffix(count);
        return {rest_.data() + rest_.size(), count};
    }
    uint8_t byte() { return static_cast<uint8_t>(take(1).front()); }
    /// Unsigned LEB128.
    uint32_t varint() {
        uint32_t value = 0;
        for (int shift = 0;; shift += 7) {
            require(shift < 32);
            const uint32_t next = byte();
            value |= (next & 127) << shift;
            if (next < 128) return value;
        }
    }
    void require_end() const { require(rest_.empty()); }

private:
    std::string_view rest_;
};

uint32_t unzigzag(uint32_t value) {
    return value & 1 ? ~(value >> 1) : value >> 1;
}

/// One of the two-bit fields that are packed four to a byte, the first lowest.
size_t two_bits(std::string_view packed, size_t index) {
    return static_cast<uint8_t>(packed[index / 4]) >> (index % 4 * 2) & 3;
}

constexpr size_t group_size = 16;

/// A delta with all its bits set stands for a whole byte, which follows the group.
void read_group(Stream& stream, size_t bits, char* out, size_t stride) {
    const std::string_view packed = stream.take(bits * group_size / 8);
    const unsigned sentinel = (1U << bits) - 1;
    for (size_t at = 0; at < group_size; ++at) {
        const size_t shift = bits == 1 ? at % 8 : 8 - bits - at * bits % 8;
        const unsigned delta = bits == 0 ? 0 : static_cast<uint8_t>(packed[at * bits / 8]) >> shift & sentinel;
        out[at * stride] = static_cast<char>(delta == sentinel && bits % 8 != 0 ? stream.byte() : delta);
    }
}

/// Reads one byte of each of a block's deltas.
void read_column(Stream& stream, size_t control, size_t count, char* out, size_t stride) {
    // By control mode. The last row is version 0's.
    constexpr size_t bit_widths[][4] = {{0, 1, 2, 4}, {1, 2, 4, 8}, {}, {}, {0, 2, 4, 8}};
    if (control == 2 || control == 3) {
        for (size_t at = 0; at < count; ++at) out[at * stride] = static_cast<char>(control == 3 ? stream.byte() : 0);
        return;
    }
    const size_t groups = (count + group_size - 1) / group_size;
    const std::string_view modes = stream.take((groups + 3) / 4);
    for (size_t group = 0; group < groups; ++group)
        read_group(stream, bit_widths[control][two_bits(modes, group)], out + group * group_size * stride, stride);
}

/// A channel is four bytes of an element: four 8-bit values, two of 16 bits, or one that is XORed and rotated.
uint32_t apply_delta(uint32_t previous, uint32_t delta, uint8_t mode) {
    if ((mode & 15) == 2) return previous ^ std::rotr(delta, mode >> 4);
    const uint32_t bits = mode == 0 ? 8 : 16;
    const uint32_t mask = (1U << bits) - 1;
    uint32_t value = 0;
    for (uint32_t shift = 0; shift < 32; shift += bits)
        value |= (((previous >> shift) + unzigzag(delta >> shift & mask)) & mask) << shift;
    return value;
}

/// The last 16 items, the latest first.
template <class T>
class Fifo {
public:
    void push(const T& item) { items_[++latest_ % items_.size()] = item; }
    const T& operator[](size_t age) const { return items_[(latest_ - age) % items_.size()]; }

private:
    std::array<T, 16> items_{};
    size_t latest_ = 0;
};

class TriangleDecoder {
public:
    using Triangle = std::array<uint32_t, 3>;

    /// A third vertex below `fifo_codes` is from the FIFO. Streams older than the extensions have 15 such codes.
    TriangleDecoder(Stream& data, std::string_view table, size_t fifo_codes)
        : data_(data), table_(table), fifo_codes_(fifo_codes) {}

    Triangle decode(uint8_t code) {
        const bool has_known_edge = code < 0xF0;
        const auto [a, b, c] = has_known_edge ? from_edge(code) : from_vertices(code);
        if (!has_known_edge) edges_.push({b, a});
        edges_.push({c, b});
        edges_.push({a, c});
        return {a, b, c};
    }

private:
    uint32_t explicit_index() { return last_ += unzigzag(data_.varint()); }

    Triangle from_edge(uint8_t code) {
        const auto [a, b] = edges_[code >> 4];
        const size_t third = code & 15;
        if (third > 0 && third < fifo_codes_) return {a, b, vertices_[third]};
        const uint32_t c = third == 0 ? next_++ : third == 13 ? --last_ : third == 14 ? ++last_ : explicit_index();
        vertices_.push(c);
        return {a, b, c};
    }

    Triangle from_vertices(uint8_t code) {
        const size_t others = code < 0xFE ? static_cast<uint8_t>(table_[code & 15]) : data_.byte();
        if (code >= 0xFE && others == 0) next_ = 0;
        const std::array<size_t, 3> sources{code == 0xFF ? 15U : 0U, others >> 4, others & 15};
        Triangle triangle{};
        for (size_t at = 0; at < 3; ++at)
            triangle[at] = sources[at] == 0    ? next_++
                           : sources[at] == 15 ? explicit_index()
                                               : vertices_[sources[at] - 1];
        for (size_t at = 0; at < 3; ++at)
            if (sources[at] == 0 || sources[at] == 15) vertices_.push(triangle[at]);
        return triangle;
    }

    Stream& data_;
    std::string_view table_;
    size_t fifo_codes_;
    Fifo<std::array<uint32_t, 2>> edges_;
    Fifo<uint32_t> vertices_;
    uint32_t next_ = 0;
    uint32_t last_ = 0;
};

} // namespace

void decode_attributes(std::span<char> out, size_t stride, std::string_view bytes) {
    Stream stream(bytes);
    const uint8_t header = stream.byte();
    require(header == 0xA0 || header == 0xA1);
    const bool is_version_1 = header == 0xA1;
    const size_t channels = stride / 4;
    std::string modes(stream.take_last(is_version_1 ? channels : 0));
    const char* previous = stream.take_last(stride).data();
    const size_t least_tail = is_version_1 ? 24 : 32;
    stream.take_last(least_tail - std::min(least_tail, stride + modes.size()));
    modes.resize(channels);
    for (const char mode : modes) require(mode == 0 || mode == 1 || (mode & 15) == 2);

    const size_t block_size = std::min<size_t>(8192 / stride / group_size * group_size, 256);
    std::vector<char> deltas(block_size * stride);
    while (!out.empty()) {
        const size_t count = std::min(out.size() / stride, block_size);
        const std::string_view controls = stream.take(is_version_1 ? channels : 0);
        for (size_t byte = 0; byte < stride; ++byte)
            read_column(stream, is_version_1 ? two_bits(controls, byte) : 4, count, &deltas[byte], stride);
        for (size_t element = 0; element < count; ++element) {
            for (size_t at = 0; at < stride; at += 4) {
                const uint32_t value = apply_delta(load_unaligned<uint32_t>(previous + at),
                                                   load_unaligned<uint32_t>(&deltas[element * stride + at]),
                                                   static_cast<uint8_t>(modes[at / 4]));
                std::memcpy(&out[at], &value, sizeof value);
            }
            previous = out.data();
            out = out.subspan(stride);
        }
    }
    stream.require_end();
}

void decode_triangles(std::span<char> out, size_t stride, std::string_view bytes) {
    Stream stream(bytes);
    const uint8_t header = stream.byte();
    require((header | 1) == 0xE1);
    const std::string_view codes = stream.take(out.size() / stride / 3);
    TriangleDecoder decoder(stream, stream.take_last(16), header == 0xE0 ? 15 : 13);
    for (const char code : codes)
        for (const uint32_t index : decoder.decode(static_cast<uint8_t>(code))) {
            std::memcpy(out.data(), &index, stride);
            out = out.subspan(stride);
        }
    stream.require_end();
}

void decode_indices(std::span<char> out, size_t stride, std::string_view bytes) {
    Stream stream(bytes);
    require((stream.byte() | 1) == 0xD1);
    stream.take_last(4);
    std::array<uint32_t, 2> baselines{};
    for (; !out.empty(); out = out.subspan(stride)) {
        const uint32_t code = stream.varint();
        const uint32_t index = baselines[code & 1] += unzigzag(code >> 1);
        std::memcpy(out.data(), &index, stride);
    }
    stream.require_end();
}

} // namespace frameproof::gltf::meshopt
