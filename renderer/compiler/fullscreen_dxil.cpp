// The formats are those of "LLVM Bitcode File Format" for LLVM 3.7, and of DXC's DXIL.rst and DxilContainer.h.
#include "renderer/compiler/fullscreen_dxil.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <utility>

namespace frameproof {
namespace {

using Operands = std::vector<uint64_t>;

Operands with_text(Operands operands, std::string_view text) {
    for (const unsigned char letter : text) operands.push_back(letter);
    return operands;
}

std::string bytes_of(const std::vector<uint32_t>& words) {
    return {reinterpret_cast<const char*>(words.data()), 4 * words.size()};
}

/// Writes LLVM's bitstream, with no abbreviations.
class BitWriter {
public:
    void record(uint64_t code, const Operands& operands = {}) {
        fixed(3, 2);
        variable(code, 6);
        variable(operands.size(), 6);
        for (const uint64_t operand : operands) variable(operand, 6);
    }

    void block(uint64_t id, const std::function<void()>& contents) {
        fixed(1, 2);
        variable(id, 8);
        variable(2, 4);
        words.push_back(0);
        const size_t start = words.size();
        bits_ = 32 * start;
        contents();
        fixed(0, 2);
        bits_ = 32 * words.size();
        words[start - 1] = static_cast<uint32_t>(words.size() - start);
    }

    std::vector<uint32_t> words{0xDEC04342};

private:
    void fixed(uint64_t value, int width) {
        for (int bit = 0; bit < width; ++bit, ++bits_) {
            if (bits_ % 32 == 0) words.push_back(0);
            words.back() |= static_cast<uint32_t>(value >> bit & 1) << bits_ % 32;
        }
    }
    void variable(uint64_t value, int width) {
        do {
            fixed(value, width - 1);
            fixed((value >>= width - 1) != 0 ? 1 : 0, 1);
        } while (value != 0);
    }

    size_t bits_ = 32;
};

class FullscreenModule : public BitWriter {
public:
    FullscreenModule(const SignatureElement& uv, uint32_t position_row) : uv_(uv), position_row_(position_row) {
        block(8, [&] {
            record(1, {1}); // the version in which operands are relative
            write_declarations();
            block(11, [&] { write_constants(); });
            block(15, [&] { write_metadata(); });
            block(14, [&] {
                record(1, with_text({main_function}, "main"));
                record(1, with_text({load_input}, "dx.op.loadInput.i32"));
                record(1, with_text({store_output}, "dx.op.storeOutput.f32"));
            });
            block(12, [&] { write_main(); });
        });
    }

private:
    enum Type : uint64_t { void_type, i1, i8, i32, f32, main_type, load_type, store_type, main_pointer };
    // Values are numbered as they are defined: the functions, the constants, and then the instructions.
    static constexpr uint64_t small_integers = 32;
    static constexpr std::array<float, 6> floats{0, 1, 2, 3, -1, -3};
    enum Value : uint64_t {
        main_function,
        load_input,
        store_output,
        first_i8,
        first_i32 = first_i8 + small_integers,
        semantic_index = first_i32 + small_integers,
        undefined,
        first_float,
        first_instruction = first_float + floats.size()
    };

    void write_declarations() {
        enum : uint64_t { no_unwind = 18, read_none = 20, of_function = UINT32_MAX };
        block(10, [&] {
            record(3, {1, of_function, 0, no_unwind, 0, read_none});
            record(3, {2, of_function, 0, no_unwind});
        });
        block(9, [&] {
            for (const uint64_t group : {1, 2}) record(2, {group});
        });
        block(17, [&] {
            enum : uint64_t { count = 1, void_code, float_code, integer = 7, pointer, metadata = 16, function = 21 };
            record(count, {main_pointer + 4});
            record(void_code);
            for (const uint64_t bits : {1, 8, 32}) record(integer, {bits});
            record(float_code);
            record(function, {0, void_type});
            record(function, {0, i32, i32, i32, i32, i8, i32});
            record(function, {0, void_type, i32, i32, i32, i8, f32});
            for (const Type type : {main_type, load_type, store_type}) record(pointer, {type, 0});
            record(metadata);
        });
        record(2, with_text({}, "dxil-ms-dx"));
        record(3, with_text({}, "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"));
        for (const uint64_t function : {main_function, load_input, store_output}) // its attributes have its number
            record(8, {main_type + function, 0, std::min<uint64_t>(function, 1), 0, function, 0, 0, 0, 0, 0, 0, 0, 0, 0,
                       0});
    }

    void write_constants() {
        enum : uint64_t { set_type = 1, undefined_code = 3, integer, float_code = 6 };
        for (const Type type : {i8, i32}) {
            record(set_type, {type});
            for (uint64_t value = 0; value < small_integers; ++value) record(integer, {2 * value});
        }
        record(integer, {2 * uint64_t{uv_.semantic_index}});
        record(undefined_code);
        record(set_type, {f32});
        for (const float value : floats) record(float_code, {std::bit_cast<uint32_t>(value)});
    }

    void write_metadata() {
        uint64_t count = 0; // a list refers to a node by its number from 1, and 0 is none
        const auto node = [&](uint64_t code, const Operands& operands) {
            record(code, operands);
            return ++count;
        };
        const auto text = [&](std::string_view letters) { return node(1, with_text({}, letters)); };
        const auto byte = [&](uint64_t value) { return node(2, {i8, first_i8 + value}); };
        const auto word = [&](uint64_t value) { return node(2, {i32, first_i32 + value}); };
        const auto list = [&](const Operands& items) { return node(3, items); };
        const auto name = [&](std::string_view letters, uint64_t item) {
            record(4, with_text({}, letters));
            record(10, {item - 1});
        };
        enum : uint64_t { as_uint = 5, as_float = 9 };
        enum : uint64_t { arbitrary, vertex_id, position = 3 };
        enum : uint64_t { not_interpolated, linear = 2, no_perspective = 4 };
        const uint64_t inputs =
            list({list({word(0), text("SV_VertexID"), byte(as_uint), byte(vertex_id), list({word(0)}),
                        byte(not_interpolated), word(1), byte(1), word(0), byte(0), 0})});
        Operands by_row(2);
        by_row[position_row_] =
            list({word(position_row_), text("SV_Position"), byte(as_float), byte(position), list({word(0)}),
                  byte(no_perspective), word(1), byte(4), word(position_row_), byte(0), 0});
        by_row[uv_row_] = list({word(uv_row_), text(uv_.semantic), byte(as_float), byte(arbitrary),
                                list({node(2, {i32, semantic_index})}), byte(linear), word(1),
                                byte(std::bit_width(uv_.mask)), word(uv_row_), byte(0), 0});
        const uint64_t entry =
            list({node(2, {main_pointer, main_function}), text("main"), list({inputs, list(by_row), 0}), 0, 0});
        const uint64_t version = list({word(1), word(0)});
        const uint64_t model = list({text("vs"), word(6), word(0)});
        const uint64_t producer = list({text("frameproof")});
        name("llvm.ident", producer);
        name("dx.version", version);
        name("dx.valver", version);
        name("dx.shaderModel", model);
        name("dx.entryPoints", entry);
    }

    void write_main() {
        enum : uint64_t { block_count = 1, return_code = 10, compare = 28, select, call_code = 34 };
        enum : uint64_t { is_equal = 32, explicit_type = 1 << 15 };
        constexpr uint64_t load_opcode = first_i32 + 4;
        constexpr uint64_t store_opcode = first_i32 + 5;
        uint64_t next = first_instruction;
        const auto call = [&](Value function, const Operands& arguments) {
            Operands operands{function, explicit_type, main_type + uint64_t{function}, next - function};
            for (const uint64_t argument : arguments) operands.push_back(next - argument);
            record(call_code, operands);
        };
        const auto number = [](float value) {
            return first_float + (std::ranges::find(floats, value) - floats.begin());
        };
        record(block_count, {1});
        call(load_input, {load_opcode, first_i32, first_i32, first_i8, undefined});
        const uint64_t vertex = next++;
        const auto at_vertex = [&](uint64_t index, float there, float elsewhere) {
            record(compare, {next - vertex, next - (first_i32 + index), is_equal});
            ++next;
            record(select, {next - number(there), next - number(elsewhere), 1});
            return next++;
        };
        const auto store = [&](uint64_t output, const Operands& values, uint64_t columns) {
            for (uint64_t column = 0; column < columns; ++column)
                call(store_output, {store_opcode, first_i32 + output, first_i32, first_i8 + column, values.at(column)});
        };
        store(position_row_, {at_vertex(1, 3, -1), at_vertex(2, -3, 1), number(0), number(1)}, 4);
        store(uv_row_, {at_vertex(1, 2, 0), at_vertex(2, 2, 0), number(0), number(1)}, std::bit_width(uv_.mask));
        record(return_code);
    }

    const SignatureElement& uv_;
    uint32_t position_row_; // an output's row is its ID too
    uint32_t uv_row_ = 1 - position_row_;
};

/// The second byte of an element's mask holds the columns that are never written.
std::string signature_part(const std::vector<std::pair<SignatureElement, D3D_NAME>>& elements) {
    std::vector<uint32_t> words{static_cast<uint32_t>(elements.size()), 8};
    std::string names;
    for (const auto& [element, system_value] : elements) {
        words.insert(words.end(), {0, static_cast<uint32_t>(8 + 32 * elements.size() + names.size()),
                                   element.semantic_index, static_cast<uint32_t>(system_value),
                                   static_cast<uint32_t>(element.type), element.register_index, element.mask, 0});
        names.append(element.semantic) += '\0';
    }
    return bytes_of(words) + names;
}

/// MD5 with the container's own padding. The runtime refuses bytecode without it.
std::string container_checksum(std::string bytes) {
    const auto bits = static_cast<uint32_t>(8 * bytes.size());
    const size_t whole = bytes.size() / 64 * 64;
    bytes += '\x80';
    if (bytes.size() - whole > 56) bytes.resize(whole + 128);
    bytes.insert(bytes.size() - whole > 56 ? whole + 64 : whole, bytes_of({bits}));
    bytes.resize(bytes.size() - whole > 64 ? whole + 124 : whole + 60);
    bytes += bytes_of({bits >> 2 | 1});

    constexpr std::array turns{7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21};
    std::array<uint32_t, 4> state{0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476};
    for (size_t start = 0; start < bytes.size(); start += 64) {
        auto [a, b, c, d] = state;
        for (size_t step = 0; step < 64; ++step) {
            const std::array mixed{(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)};
            const std::array order{step, 5 * step + 1, 3 * step + 5, 7 * step};
            uint32_t word = 0;
            std::memcpy(&word, &bytes[start + 4 * (order[step / 16] % 16)], 4);
            const auto sine = static_cast<uint32_t>(std::ldexp(std::abs(std::sin(static_cast<double>(step + 1))), 32));
            const uint32_t sum = b + std::rotl(a + mixed[step / 16] + word + sine, turns[step / 16 * 4 + step % 4]);
            a = std::exchange(d, std::exchange(c, std::exchange(b, sum)));
        }
        state = {state[0] + a, state[1] + b, state[2] + c, state[3] + d};
    }
    return bytes_of({state.begin(), state.end()});
}

} // namespace

std::string fullscreen_dxil(const SignatureElement& uv) {
    constexpr auto real = D3D_REGISTER_COMPONENT_FLOAT32;
    const uint32_t position_row = uv.register_index == 0 ? 1 : 0;
    const uint32_t columns = (1U << std::bit_width(uv.mask)) - 1;
    std::vector<std::pair<SignatureElement, D3D_NAME>> outputs{
        {{"SV_Position", 0, real, position_row, 0xF00F}, D3D_NAME_POSITION},
        {{uv.semantic, uv.semantic_index, real, 1 - position_row, columns | (~columns & 0xFF) << 8},
         D3D_NAME_UNDEFINED}};
    if (position_row == 1) std::swap(outputs[0], outputs[1]);
    const std::string code = bytes_of(FullscreenModule(uv, position_row).words);
    const auto size = static_cast<uint32_t>(code.size());
    const std::array<std::pair<std::string, std::string>, 5> parts{{
        {"SFI0", bytes_of({0, 0})},
        {"ISG1", signature_part({{{"SV_VertexID", 0, D3D_REGISTER_COMPONENT_UINT32, 0, 1}, D3D_NAME_VERTEX_ID}})},
        {"OSG1", signature_part(outputs)},
        {"PSV0", bytes_of({24, 1, 0, 0, 0, 0, UINT32_MAX, 0})}, // it writes a position, takes any wave, binds nothing
        {"DXIL", bytes_of({0x10060, 6 + size / 4}) + "DXIL" + bytes_of({0x100, 16, size}) + code}, // vs_6_0
    }};

    std::vector<uint32_t> header{1, 0, parts.size()};
    std::string body;
    const auto end = [&] { return static_cast<uint32_t>(32 + 4 * parts.size() + body.size()); };
    for (const auto& [tag, bytes] : parts) {
        header.push_back(end());
        body.append(tag).append(bytes_of({static_cast<uint32_t>(bytes.size())})).append(bytes);
    }
    header[1] = end();
    body.insert(0, bytes_of(header));
    return "DXBC" + container_checksum(body) + body;
}

} // namespace frameproof
