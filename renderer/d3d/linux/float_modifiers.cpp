#include "renderer/d3d/linux/float_modifiers.h"

#include <algorithm>
#include <array>
#include <optional>

// The layout of the tokens is that of d3d12TokenizedProgramFormat.hpp, in the Windows SDK.
namespace frameproof::d3d {
namespace {

using Tokens = std::span<const uint32_t>;

constexpr uint32_t opcode_custom_data = 53;
constexpr uint32_t opcode_mov = 54;
constexpr uint32_t opcode_declare_temps = 104;
constexpr uint32_t length_shift = 24;
constexpr size_t program_header_size = 2; // the version and the length

constexpr uint32_t field(uint32_t token, int first_bit, int bits) {
    return token >> first_bit & ((1U << bits) - 1);
}

uint32_t opcode_of(Tokens instruction) {
    return field(instruction[0], 0, 11);
}

bool takes_signed_integers(uint32_t opcode) {
    return opcode >= 30 && opcode <= 43; // iadd to itof
}

/// No modifier is legal on these.
bool takes_plain_bits(uint32_t opcode) {
    constexpr std::array<std::pair<uint32_t, uint32_t>, 7> ranges{{
        {1, 1},     // and
        {45, 46},   // ld, ld_ms
        {59, 60},   // not, or
        {76, 76},   // switch
        {78, 87},   // udiv to xor
        {131, 141}, // f16tof32 to bfrev
        {163, 189}, // loads, stores and atomics
    }};
    return std::ranges::any_of(ranges, [&](auto range) { return opcode >= range.first && opcode <= range.second; });
}

Tokens first_instruction(Tokens tokens) {
    return tokens.first(opcode_of(tokens) == opcode_custom_data ? tokens[1] : field(tokens[0], length_shift, 7));
}

/// An opcode or operand token, and the tokens that extend it.
size_t extended_size(Tokens tokens) {
    size_t size = 1;
    while (field(tokens[size - 1], 31, 1) != 0) ++size;
    return size;
}

Tokens first_operand(Tokens tokens) {
    constexpr uint32_t type_immediate = 4;
    constexpr uint32_t index_by_operand = 2;
    constexpr uint32_t index_by_number_and_operand = 3;
    size_t size = extended_size(tokens);
    if (field(tokens[0], 12, 8) == type_immediate) size += field(tokens[0], 0, 2) == 1 ? 1 : 4;
    for (int dimension = 0; dimension < static_cast<int>(field(tokens[0], 20, 2)); ++dimension) {
        const uint32_t index = field(tokens[0], 22 + 3 * dimension, 3);
        if (index != index_by_operand) ++size;
        if (index == index_by_operand || index == index_by_number_and_operand)
            size += first_operand(tokens.subspan(size)).size();
    }
    return tokens.first(size);
}

bool has_modifier(Tokens operand) {
    return extended_size(operand) > 1 && field(operand[1], 6, 8) != 0;
}

/// Appends the instruction, after a `mov` for each operand with a modifier. Returns how many registers those took.
uint32_t append_hoisted(std::vector<uint32_t>& code, Tokens instruction, uint32_t first_free_register) {
    constexpr uint32_t temp_written_xyzw = 0x1000F2;
    constexpr uint32_t temp_read_xyzw = 0x100E46;
    constexpr uint32_t temp_read_x = 0x10000A;
    constexpr uint32_t selection_swizzle = 1;

    const Tokens opcode = instruction.first(extended_size(instruction));
    std::vector<uint32_t> rewritten(opcode.begin(), opcode.end());
    uint32_t free_register = first_free_register;
    for (Tokens rest = instruction.subspan(opcode.size()); !rest.empty();) {
        const Tokens operand = first_operand(rest);
        rest = rest.subspan(operand.size());
        if (!has_modifier(operand)) {
            rewritten.insert(rewritten.end(), operand.begin(), operand.end());
            continue;
        }
        const auto length = static_cast<uint32_t>(3 + operand.size());
        code.insert(code.end(), {opcode_mov | length << length_shift, temp_written_xyzw, free_register});
        code.insert(code.end(), operand.begin(), operand.end());
        const bool is_vector = field(operand[0], 2, 2) == selection_swizzle;
        rewritten.insert(rewritten.end(), {is_vector ? temp_read_xyzw : temp_read_x, free_register++});
    }
    rewritten[0] -= static_cast<uint32_t>(instruction.size() - rewritten.size()) << length_shift;
    code.insert(code.end(), rewritten.begin(), rewritten.end());
    return free_register - first_free_register;
}

/// Each phase of a hull shader has registers of its own. Any other shader is one phase.
bool starts_phase(uint32_t opcode) {
    return opcode >= 114 && opcode <= 116;
}

/// Appends the instructions up to the next phase, and returns the rest.
Tokens append_phase(std::vector<uint32_t>& code, Tokens rest, bool all_modifiers_are_float) {
    std::optional<size_t> count_at; // of the declared registers, in `code`
    uint32_t declared_registers = 0;
    uint32_t added_registers = 0;
    const size_t start = code.size() + (starts_phase(opcode_of(rest)) ? 1 : 0);
    do {
        const Tokens instruction = first_instruction(rest);
        rest = rest.subspan(instruction.size());
        const uint32_t opcode = opcode_of(instruction);
        if (opcode == opcode_declare_temps) {
            declared_registers = instruction[1];
            count_at = code.size() + 1;
        }
        if (takes_plain_bits(opcode) || (all_modifiers_are_float && takes_signed_integers(opcode)))
            added_registers = std::max(added_registers, append_hoisted(code, instruction, declared_registers));
        else
            code.insert(code.end(), instruction.begin(), instruction.end());
    } while (!rest.empty() && !starts_phase(opcode_of(rest)));

    if (count_at)
        code[*count_at] += added_registers;
    else if (added_registers > 0)
        code.insert(code.begin() + static_cast<std::ptrdiff_t>(start),
                    {opcode_declare_temps | 2U << length_shift, added_registers});
    return rest;
}

} // namespace

std::vector<uint32_t> hoist_float_modifiers(Tokens program, bool all_modifiers_are_float) {
    std::vector<uint32_t> code{program[0], 0};
    for (Tokens rest = program.subspan(program_header_size); !rest.empty();)
        rest = append_phase(code, rest, all_modifiers_are_float);
    code[1] = static_cast<uint32_t>(code.size());
    return code;
}

} // namespace frameproof::d3d
