// Runs DXBC by constant propagation: inputs are unknown, and an unknown condition takes both of its branches.
// The tokens are those of d3d12TokenizedProgramFormat.hpp, in the Windows SDK.
#include "renderer/compiler/loop_bounds.h"

#include "renderer/compiler/bitcode.h"

#include <algorithm>
#include <bit>
#include <map>

namespace frameproof {
namespace {

// clang-format off
enum class DxbcOp : uint32_t {
    add = 0, bit_and = 1, leave = 2, leave_if = 3, call = 4, call_if = 5, label_case = 6, next = 7, next_if = 8,
    label_default = 10, otherwise = 18, end_if = 21, end_loop = 22, end_switch = 23, ge = 29, iadd = 30, begin_if = 31,
    ieq = 32, ige = 33, ilt = 34, ine = 39, ineg = 40, ishl = 41, ishr = 42, itof = 43, loop = 48, lt = 49,
    custom_data = 53, mov = 54, bit_not = 59, bit_or = 60, begin_switch = 76, ult = 79, uge = 80, ushr = 85, utof = 86,
    interface_call = 120
};
// clang-format on

using Word = std::optional<uint32_t>; // none when it is unknown

struct DxbcOperand {
    [[nodiscard]] bool is_register() const { return (token >> 12 & 0xFF) == 0; }
    [[nodiscard]] bool is_immediate() const { return (token >> 12 & 0xFF) == 4; }
    [[nodiscard]] bool is_written() const { return is_register() && (token & 0xF) == 2; }
    [[nodiscard]] uint32_t component(uint32_t lane) const {
        return token >> ((token >> 2 & 3) == 1 ? 4 + 2 * lane : 4) & 3;
    }

    uint32_t token = 0;
    bool has_modifier = false;
    std::vector<uint32_t> words; // its values, or its indices
};

struct DxbcInstruction {
    DxbcOp op;
    bool tests_nonzero;
    std::vector<DxbcOperand> operands;
};

DxbcOperand read_operand(const ContainerPart& instruction, uint64_t& at) {
    const auto next = [&] { return instruction.word(0, at++); };
    DxbcOperand operand{next()};
    for (uint32_t token = operand.token; token >> 31 != 0;) operand.has_modifier |= ((token = next()) >> 6 & 0xFF) != 0;
    if (const uint32_t type = operand.token >> 12 & 0xFF; type == 4 || type == 5)
        for (uint32_t count = (operand.token & 3) == 2 ? 4 : type - 3; count > 0; --count)
            operand.words.push_back(next());
    for (uint32_t dimension = 0; dimension < (operand.token >> 20 & 3); ++dimension) {
        const uint32_t form = operand.token >> (22 + 3 * dimension) & 7; // a number, a register, or their sum
        if (form != 2) operand.words.push_back(next());
        if (form >= 2) read_operand(instruction, at);
    }
    instruction.expect(!operand.words.empty() || !(operand.is_register() || operand.is_immediate()));
    return operand;
}

std::vector<DxbcInstruction> read_instructions(const ContainerPart& program) {
    std::vector<DxbcInstruction> instructions;
    for (uint64_t start = 2, length = 0; start < program.word(4); start += length) {
        const uint32_t token = program.word(0, start);
        const uint32_t number = token & 0x7FF;
        const DxbcOp op{number};
        length = op == DxbcOp::custom_data ? program.word(4, start) : token >> 24 & 0x7F;
        program.expect(length > 0);
        const bool declares = (number >= 88 && number <= 106) || (number >= 143 && number <= 162) || number == 206;
        if (declares || op == DxbcOp::custom_data) continue;
        DxbcInstruction& added = instructions.emplace_back(DxbcInstruction{op, (token >> 18 & 1) != 0});
        const ContainerPart words{program.slice(4 * start, 4 * length), program.file};
        uint64_t at = 0;
        while (words.word(0, at++) >> 31 != 0) {
        }
        while (at < length) added.operands.push_back(read_operand(words, at));
    }
    return instructions;
}

/// The operations of which counters and their tests are made.
Word evaluate(DxbcOp op, Word first, Word second) {
    const auto truth = [](bool holds) { return holds ? UINT32_MAX : 0; };
    if (op == DxbcOp::bit_and && (first == 0U || second == 0U)) return 0;
    if (op == DxbcOp::bit_or && (first == UINT32_MAX || second == UINT32_MAX)) return UINT32_MAX;
    if (!first || !second) return std::nullopt;
    const uint32_t a = *first;
    const uint32_t b = *second;
    const auto as_int = [](uint32_t word) { return static_cast<int32_t>(word); };
    const auto as_float = [](uint32_t word) { return std::bit_cast<float>(word); };
    switch (op) {
    case DxbcOp::mov: return a;
    case DxbcOp::bit_not: return ~a;
    case DxbcOp::bit_and: return a & b;
    case DxbcOp::bit_or: return a | b;
    case DxbcOp::ineg: return 0 - a;
    case DxbcOp::iadd: return a + b;
    case DxbcOp::ishl: return a << b % 32;
    case DxbcOp::ushr: return a >> b % 32;
    case DxbcOp::ishr: return static_cast<uint32_t>(as_int(a) >> b % 32);
    case DxbcOp::ieq: return truth(a == b);
    case DxbcOp::ine: return truth(a != b);
    case DxbcOp::ult: return truth(a < b);
    case DxbcOp::uge: return truth(a >= b);
    case DxbcOp::ilt: return truth(as_int(a) < as_int(b));
    case DxbcOp::ige: return truth(as_int(a) >= as_int(b));
    case DxbcOp::lt: return truth(as_float(a) < as_float(b));
    case DxbcOp::ge: return truth(as_float(a) >= as_float(b));
    case DxbcOp::add: return std::bit_cast<uint32_t>(as_float(a) + as_float(b));
    case DxbcOp::itof: return std::bit_cast<uint32_t>(static_cast<float>(as_int(a)));
    case DxbcOp::utof: return std::bit_cast<uint32_t>(static_cast<float>(a));
    default: return std::nullopt;
    }
}

class LoopProof {
public:
    LoopProof(const ContainerPart& program, uint32_t turns) : code_(read_instructions(program)), turns_left_(turns) {}

    bool holds() {
        if (std::ranges::count(code_, DxbcOp::loop, &DxbcInstruction::op) == 0) return true;
        State state(std::in_place);
        Jumps jumps{state, state, state};
        return run(0, state, jumps, 0) == code_.size() && !has_failed_;
    }

private:
    /// The known components of the temporary registers. None where no thread can come.
    using State = std::optional<std::map<uint32_t, uint32_t>>;
    struct Jumps {
        State& left;
        State& continued;
        const State& switched;
    };

    static void merge(State& into, const State& other) {
        if (!into) into = other;
        if (!into || !other) return;
        std::erase_if(*into, [&](const auto& known) {
            const auto found = other->find(known.first);
            return found == other->end() || found->second != known.second;
        });
    }

    static Word read(const DxbcInstruction& instruction, size_t index, uint32_t lane, const State& state) {
        if (index >= instruction.operands.size()) return 0;
        const DxbcOperand& operand = instruction.operands[index];
        if (operand.has_modifier || !state) return std::nullopt;
        if (operand.is_immediate()) return operand.words[lane % operand.words.size()];
        const auto found =
            operand.is_register() ? state->find(4 * operand.words[0] + operand.component(lane)) : state->end();
        return found == state->end() ? std::nullopt : Word(found->second);
    }

    static void execute(const DxbcInstruction& instruction, State& state) {
        for (const DxbcOperand& operand : instruction.operands) {
            if (!operand.is_written()) continue;
            std::array<Word, 4> values;
            for (uint32_t lane = 0; lane < 4; ++lane)
                values[lane] =
                    evaluate(instruction.op, read(instruction, 1, lane, state), read(instruction, 2, lane, state));
            for (uint32_t lane = 0; lane < 4; ++lane) {
                if ((operand.token >> (4 + lane) & 1) == 0) continue;
                state->erase(4 * operand.words[0] + lane);
                if (values[lane]) state->emplace(4 * operand.words[0] + lane, *values[lane]);
            }
        }
    }

    /// Returns the threads that pass the instruction's test, and leaves the others in `state`.
    static State passing(const DxbcInstruction& instruction, State& state) {
        if (instruction.operands.empty()) return std::exchange(state, std::nullopt);
        const Word condition = read(instruction, 0, 0, state);
        if (!condition) return state;
        return (*condition != 0) == instruction.tests_nonzero ? std::exchange(state, std::nullopt) : std::nullopt;
    }

    size_t run_loop(size_t at, State& state, int depth) {
        State left;
        size_t end = 0;
        do {
            State continued;
            Jumps jumps{left, continued, left};
            end = run(at + 1, state, jumps, depth + 1);
            merge(state, continued);
            has_failed_ |= turns_left_-- == 0;
        } while (state && !has_failed_);
        state = left;
        return end;
    }

    /// Runs a block, and returns the place of the instruction that ends it.
    size_t run(size_t at, State& state, Jumps& jumps, int depth) {
        has_failed_ |= depth > D3D12_COMMONSHADER_FLOWCONTROL_NESTING_LIMIT;
        for (; at < code_.size() && !has_failed_; ++at) {
            has_failed_ = --steps_left_ == 0;
            const DxbcInstruction& instruction = code_[at];
            switch (instruction.op) {
            case DxbcOp::otherwise:
            case DxbcOp::end_if:
            case DxbcOp::end_loop:
            case DxbcOp::end_switch: return at;
            case DxbcOp::leave:
            case DxbcOp::leave_if: merge(jumps.left, passing(instruction, state)); break;
            case DxbcOp::next:
            case DxbcOp::next_if: merge(jumps.continued, passing(instruction, state)); break;
            case DxbcOp::label_case:
            case DxbcOp::label_default: merge(state, jumps.switched); break;
            case DxbcOp::call:
            case DxbcOp::call_if:
            case DxbcOp::interface_call: has_failed_ = true; break;
            case DxbcOp::loop: at = run_loop(at, state, depth); break;
            case DxbcOp::begin_if: {
                State taken = passing(instruction, state);
                at = run(at + 1, taken, jumps, depth + 1);
                if (at < code_.size() && code_[at].op == DxbcOp::otherwise) at = run(at + 1, state, jumps, depth + 1);
                merge(state, taken);
                break;
            }
            case DxbcOp::begin_switch: {
                const State before = state;
                State inside;
                Jumps cases{state, jumps.continued, before};
                at = run(at + 1, inside, cases, depth + 1);
                merge(state, inside);
                break;
            }
            default:
                if (state) execute(instruction, state);
            }
        }
        return at;
    }

    std::vector<DxbcInstruction> code_;
    uint32_t turns_left_;
    uint32_t steps_left_ = 4'000'000; // about a second
    bool has_failed_ = false;
};

} // namespace

bool loops_end_within(const Shader& shader, uint32_t turns) {
    const ContainerPart container{shader.bytecode, "bytecode"};
    if (const auto dxil = container.find("DXIL")) return !has_backward_branch(bitcode_of(*dxil));
    return LoopProof(dxbc_program(container), turns).holds();
}

} // namespace frameproof
