#include "renderer/image/huffman.h"

#include <algorithm>
#include <array>

namespace frameproof {
namespace {

/// The depth of each leaf in Huffman's tree. `weights` is in rising order, and so are the nodes that join them.
std::vector<unsigned> leaf_depths(std::vector<uint64_t> weights) {
    const size_t leaves = weights.size();
    std::vector<size_t> parents(2 * leaves - 1);
    for (size_t leaf = 0, node = leaves; weights.size() < parents.size();) {
        uint64_t sum = 0;
        for (int child = 0; child < 2; ++child) {
            const bool is_leaf = leaf < leaves && (node == weights.size() || weights[leaf] <= weights[node]);
            const size_t lightest = is_leaf ? leaf++ : node++;
            parents[lightest] = weights.size();
            sum += weights[lightest];
        }
        weights.push_back(sum);
    }
    std::vector<unsigned> depths(parents.size());
    for (size_t node = parents.size() - 1; node-- > 0;) depths[node] = depths[parents[node]] + 1;
    depths.resize(leaves);
    return depths;
}

} // namespace

std::vector<HuffmanCode> huffman_codes(std::span<const uint32_t> counts, unsigned longest) {
    std::vector<std::pair<uint32_t, size_t>> symbols;
    for (size_t symbol = 0; symbol < counts.size(); ++symbol)
        if (counts[symbol] > 0) symbols.emplace_back(counts[symbol], symbol);
    for (size_t symbol = 0; symbols.size() < 2; ++symbol)
        if (counts[symbol] == 0) symbols.emplace_back(0, symbol);
    std::ranges::sort(symbols);

    // Taking rare symbols for commoner than they are flattens the tree.
    std::vector<unsigned> depths;
    for (uint64_t least = 1; depths.empty() || std::ranges::max(depths) > longest; least *= 2) {
        std::vector<uint64_t> weights;
        weights.reserve(2 * symbols.size());
        for (const auto& [count, symbol] : symbols) weights.push_back(std::max<uint64_t>(count, least));
        depths = leaf_depths(std::move(weights));
    }

    std::vector<HuffmanCode> codes(counts.size());
    std::array<unsigned, 17> next{}; // by length: first how many are one bit shorter, then the next code
    for (size_t index = 0; index < symbols.size(); ++index) {
        codes[symbols[index].second].length = static_cast<uint16_t>(depths[index]);
        ++next[depths[index] + 1];
    }
    for (size_t length = 1; length < next.size(); ++length) next[length] = 2 * (next[length] + next[length - 1]);
    for (HuffmanCode& code : codes) {
        const unsigned value = next[code.length]++;
        for (unsigned bit = 0; bit < code.length; ++bit)
            code.bits = static_cast<uint16_t>(code.bits << 1U | (value >> bit & 1));
    }
    return codes;
}

} // namespace frameproof
