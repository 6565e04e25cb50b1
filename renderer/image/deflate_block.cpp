#include "renderer/image/deflate_block.h"

#include "renderer/image/huffman.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

namespace frameproof {
namespace {

static_assert(std::endian::native == std::endian::little);

// Among the small differences that a filter leaves, a shorter match costs more bits than its literals, and more time.
constexpr size_t shortest_match = 6;
constexpr size_t longest_match = 258;
constexpr size_t farthest_match = 32768;
constexpr unsigned end_of_block = 256;

uint64_t word_at(const uint8_t* bytes) {
    uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

/// A length or a distance: the symbol of its range, and its place in that.
struct RangeSymbol {
    /// Ranges double in size after every 2^`step_bits` symbols.
    constexpr RangeSymbol(size_t value, unsigned step_bits, unsigned first_symbol) {
        const auto number = static_cast<unsigned>(value);
        extra_length = static_cast<uint8_t>(std::bit_width(number >> (step_bits + 1)));
        symbol = static_cast<uint16_t>(first_symbol + (unsigned{extra_length} << step_bits) + (number >> extra_length));
        extra = static_cast<uint16_t>(number & ((1U << extra_length) - 1));
    }

    uint16_t symbol = 0;
    uint16_t extra = 0;
    uint8_t extra_length = 0;
};

struct Match {
    uint32_t start;
    uint32_t end;
    RangeSymbol length;
    RangeSymbol distance;
};

/// Greedy LZ77, which tries the last two places that had the same hash.
class MatchFinder {
public:
    MatchFinder(const uint8_t* bytes, size_t size) : bytes_(bytes), size_(size) {}

    std::vector<Match> find_all() {
        std::vector<Match> matches;
        for (size_t at = 1, unmatched = 0; at + 8 <= size_;) {
            auto [start, end, distance] = best_at(at);
            if (distance == 0) {
                at += 1 + (at - unmatched) / 64; // the longer nothing matches, the less is tried
                continue;
            }
            while (start > std::max(unmatched, distance) && bytes_[start - 1] == bytes_[start - 1 - distance]) --start;
            for (at = start; end - at >= 3; at = matches.back().end) {
                const size_t length = std::min(end - at, longest_match);
                matches.push_back({static_cast<uint32_t>(at), static_cast<uint32_t>(at + length),
                                   length == longest_match ? RangeSymbol(0, 2, 285) : RangeSymbol(length - 3, 2, 257),
                                   RangeSymbol(distance - 1, 1, 0)});
            }
            // Of the places inside a match, the last few are the ones that later matches begin at.
            if (at + 8 <= size_)
                for (size_t back = std::min<size_t>(8, at - start); back > 0; --back) remember(at - back);
            unmatched = at;
        }
        return matches;
    }

private:
    struct Candidate {
        size_t start = 0;
        size_t end = 0;
        size_t distance = 0;
    };

    [[nodiscard]] uint64_t key_at(size_t at) const { return word_at(bytes_ + at) << (64 - 8 * shortest_match); }

    /// Returns the low 16 bits of the two places before it.
    uint32_t remember(size_t at) {
        uint32_t& places = last_seen_[key_at(at) * 0x9E3779B97F4A7C15 >> (64 - hash_bits)];
        return std::exchange(places, places << 16 | static_cast<uint16_t>(at));
    }

    [[nodiscard]] size_t end_of_match(size_t at, size_t distance, size_t limit) const {
        for (; at + 8 <= limit; at += 8)
            if (const uint64_t difference = word_at(bytes_ + at) ^ word_at(bytes_ + at - distance))
                return at + static_cast<size_t>(std::countr_zero(difference)) / 8;
        while (at < limit && bytes_[at] == bytes_[at - distance]) ++at;
        return at;
    }

    Candidate best_at(size_t at) {
        Candidate best;
        const uint32_t places = remember(at);
        for (const uint32_t place : {places, places >> 16}) {
            const size_t distance = (at - place - 1) % farthest_match + 1;
            if (distance > at || key_at(at - distance) != key_at(at)) continue;
            const size_t end = end_of_match(at, distance, std::min(size_, at + longest_match));
            if (end > best.end) best = {at, end, distance};
        }
        if (best.distance == 0) return best;
        // A run of one byte has the cheapest distance, and is worth a few literals.
        for (size_t start = at; start < at + 3 && start + 8 <= size_; ++start) {
            if (key_at(start - 1) != key_at(start)) continue;
            const size_t end = end_of_match(start, 1, size_);
            return end + 1 >= best.end ? Candidate{start, end, 1} : best;
        }
        return best;
    }

    static constexpr unsigned hash_bits = 13;
    const uint8_t* bytes_;
    size_t size_;
    std::array<uint32_t, size_t{1} << hash_bits> last_seen_{};
};

/// Needs 8 spare bytes at the end, and a flush after at most 56 bits.
struct BitWriter {
    void add(uint64_t value, unsigned length) {
        pending |= value << pending_length;
        pending_length += length;
    }
    void add(HuffmanCode code) { add(code.bits, code.length); }
    void flush() {
        std::memcpy(next, &pending, sizeof pending);
        next += pending_length / 8;
        pending >>= pending_length & ~7U;
        pending_length %= 8;
    }
    void write(uint64_t value, unsigned length) {
        add(value, length);
        flush();
    }

    char* next;
    uint64_t pending = 0;
    unsigned pending_length = 0;
};

/// The block's header: the lengths of its codes, with runs of zeros shortened, in a code of their own.
BitWriter write_header(BitWriter out, std::span<const HuffmanCode> literals, std::span<const HuffmanCode> distances) {
    std::vector<uint16_t> lengths;
    for (const auto& codes : {literals, distances})
        for (const HuffmanCode code : codes) lengths.push_back(code.length);
    std::vector<std::array<unsigned, 3>> items; // symbol, extra bits, and their number
    std::array<uint32_t, 19> counts{};
    for (size_t at = 0; at < lengths.size();) {
        unsigned zeros = 0;
        while (zeros < 138 && at + zeros < lengths.size() && lengths[at + zeros] == 0) ++zeros;
        items.push_back(zeros >= 11  ? std::array{18U, zeros - 11, 7U}
                        : zeros >= 3 ? std::array{17U, zeros - 3, 3U}
                                     : std::array{unsigned{lengths[at]}, 0U, 0U});
        ++counts[items.back()[0]];
        at += zeros >= 3 ? zeros : 1;
    }
    const std::vector<HuffmanCode> codes = huffman_codes(counts, 7);
    out.write(0b100, 3); // not the last block, and with codes of its own
    out.write(literals.size() - 257, 5);
    out.write(distances.size() - 1, 5);
    out.write(codes.size() - 4, 4);
    for (const size_t symbol : {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15})
        out.write(codes[symbol].length, 3);
    for (const auto& [symbol, extra, extra_length] : items) {
        out.add(codes[symbol]);
        out.write(extra, extra_length);
    }
    return out;
}

} // namespace

std::string deflate_block(std::string_view text) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
    const std::vector<Match> matches = MatchFinder(bytes, text.size()).find_all();

    std::array<uint32_t, 286> literal_counts{};
    std::array<uint32_t, 30> distance_counts{};
    size_t bits = 0;
    size_t at = 0;
    for (const Match& match : matches) {
        for (; at < match.start; ++at) ++literal_counts[bytes[at]];
        ++literal_counts[match.length.symbol];
        ++distance_counts[match.distance.symbol];
        bits += match.length.extra_length + match.distance.extra_length;
        at = match.end;
    }
    for (; at < text.size(); ++at) ++literal_counts[bytes[at]];
    ++literal_counts[end_of_block];
    const std::vector<HuffmanCode> literal_codes = huffman_codes(literal_counts, 14);
    const std::vector<HuffmanCode> distances = huffman_codes(distance_counts, 14);
    for (size_t i = 0; i < literal_codes.size(); ++i) bits += size_t{literal_counts[i]} * literal_codes[i].length;
    for (size_t i = 0; i < distances.size(); ++i) bits += size_t{distance_counts[i]} * distances[i].length;

    constexpr size_t header_and_padding = 512;
    std::string block(bits / 8 + header_and_padding, '\0');
    BitWriter out = write_header({block.data()}, literal_codes, distances);
    const HuffmanCode* const literals = literal_codes.data();
    at = 0;
    const auto write_literals = [&](size_t end) {
        for (; at + 4 <= end; at += 4) {
            for (size_t i = 0; i < 4; ++i) out.add(literals[bytes[at + i]]);
            out.flush();
        }
        for (; at < end; ++at) out.add(literals[bytes[at]]);
        out.flush();
    };
    for (const Match& match : matches) {
        write_literals(match.start);
        out.add(literals[match.length.symbol]);
        out.add(match.length.extra, match.length.extra_length);
        out.add(distances[match.distance.symbol]);
        out.write(match.distance.extra, match.distance.extra_length);
        at = match.end;
    }
    write_literals(text.size());
    out.add(literals[end_of_block]);
    // An empty stored block ends on a byte.
    out.write(0, 3);
    out.write(0, (8 - out.pending_length) % 8);
    out.write(0xFFFF0000, 32);
    block.resize(static_cast<size_t>(out.next - block.data()));
    return block;
}

} // namespace frameproof
