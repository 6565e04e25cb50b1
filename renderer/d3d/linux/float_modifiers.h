#pragma once

#include <cstdint>
#include <span>
#include <vector>

/// vkd3d 2.1's compiler turns a float's `-x` and `abs(x)` into modifiers of the operand that uses them, even where the
/// instruction takes integers or plain bits. There they act on the bits as an integer, so `buffer[i] = -x` stores a
/// wrong number. Such an operand is therefore evaluated by a `mov` of its own, which works on floats.
namespace frameproof::d3d {

/// Takes and returns the tokens of a shader as that compiler wrote them.
/// Signed arithmetic may rightly negate an integer so; it is changed only for a compiler that is known never to.
std::vector<uint32_t> hoist_float_modifiers(std::span<const uint32_t> program, bool all_modifiers_are_float);

} // namespace frameproof::d3d
