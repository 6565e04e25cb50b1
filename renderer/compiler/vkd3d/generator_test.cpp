// Random compute shaders that mix storage classes, types, operators and control flow. Their floats stay small multiples
// of a power of two, so that every order of evaluation is exact, and their indices and divisors stay in range.
#include "renderer/compiler/vkd3d/test_differential.h"
#include "renderer/os/system.h"

#include <iostream>

#include <iostream>

namespace frameproof {
namespace {

enum Scalar : uint8_t { real, whole, natural, truth };
constexpr std::array<std::string_view, 4> scalar_names{"float", "int", "uint", "bool"};

/// A scalar, vector, matrix or struct, or an array of those.
struct RandomType {
    Scalar scalar = real;
    int columns = 1;
    int rows = 0;       // of a matrix
    int structure = -1; // the index of a struct
    std::vector<int> sizes;
};

struct RandomVariable {
    std::string text;
    RandomType type;
    bool is_writable = true;
};

class ProgramGenerator {
public:
    explicit ProgramGenerator(uint32_t seed) : random_(seed) {}

    /// Each declaration and statement is a line, so that lines can be dropped from a program that fails.
    std::string program() {
        std::string text = "#include \"random.hlsli\"\n";
        for (int index = 0; index < 2; ++index) text += structure(index);
        for (int count = 1 + below(3); count > 0; --count) text += global();
        for (int count = below(2); count > 0; --count) text += function();
        text += "MAIN\n" + shared_setup_;
        for (const auto& [name, scalar] : {std::pair{"a", real}, {"b", real}, {"i", whole}, {"u", natural}})
            variables_.push_back({name, {scalar, 4}});
        for (int count = 1 + below(2); count > 0; --count) text += local() + '\n';
        for (int count = 2 + below(2); count > 0; --count) text += statement(1 + below(2), true) + '\n';
        for (const RandomVariable& variable : variables_)
            for (int count = variable.is_writable && variable.text.starts_with('v') ? 2 : 0; count > 0; --count)
                text += "digest(" + place_in(variable, false).text + ");\n";
        return text + "digest(a); digest(b); digest(i); digest(u); PUT(digested.x + 3 * digested.y + 5 * digested.z + "
                      "7 * digested.w); END\n";
    }

private:
    // The standard's distributions differ between libraries.
    int below(size_t count) { return static_cast<int>(random_() % count); }
    template <class Item>
    Item any_of(std::initializer_list<Item> items) {
        return items.begin()[below(items.size())];
    }
    Scalar any_scalar() { return any_of({real, real, whole, natural, truth}); }
    std::string new_name() { return format_text("v{}", names_++); }

    static std::string name_of(Scalar scalar, int width) {
        return width == 1 ? std::string(scalar_names[scalar]) : format_text("{}{}", scalar_names[scalar], width);
    }

    RandomType any_type(int structures, int dimensions, size_t most_scalars) {
        RandomType type{any_scalar(), 1 + below(4)};
        if (below(5) == 0) type = {any_of({real, real, whole}), 2 + below(2), 2 + below(2)};
        if (structures > 0 && below(3) == 0) type = {.structure = below(structures)};
        for (int count = below(dimensions + 1); count > 0; --count) type.sizes.push_back(2 + below(2));
        return scalars_in(type).size() <= most_scalars ? type : any_type(structures, dimensions, most_scalars);
    }

    [[nodiscard]] std::vector<Scalar> scalars_in(RandomType type) const {
        std::vector<RandomType> parts = type.structure < 0 ? std::vector<RandomType>() : structures_[type.structure];
        if (!type.sizes.empty()) {
            const int size = type.sizes.back();
            type.sizes.pop_back();
            parts.assign(size, type);
        }
        std::vector<Scalar> scalars(parts.empty() ? type.columns * std::max(type.rows, 1) : 0, type.scalar);
        for (const RandomType& part : parts) std::ranges::copy(scalars_in(part), std::back_inserter(scalars));
        return scalars;
    }

    std::string declare(const RandomType& type, std::string_view name) {
        std::string text = type.structure >= 0 ? format_text("S{}", type.structure)
                           : type.rows == 0    ? name_of(type.scalar, type.columns)
                                               : format_text("{}{}{}x{}", below(3) == 0 ? "row_major " : "",
                                                             scalar_names[type.scalar], type.rows, type.columns);
        text += format_text(" {}", name);
        for (const int size : type.sizes) text += format_text("[{}]", size);
        return text;
    }

    std::string initialiser(const RandomType& type, std::initializer_list<const char*> values) {
        std::vector<std::string> items;
        for (const Scalar scalar : scalars_in(type)) {
            const bool is_negative = scalar != natural && below(3) == 0;
            items.push_back(format_text("{}{}", is_negative ? "-" : "", any_of(values)));
        }
        return " = {" + join(items, ", ") + "};";
    }

    std::string structure(int index) {
        std::string members;
        for (int member = 0, count = 2 + below(2); member < count; ++member)
            members += declare(structures_[index].emplace_back(any_type(index, 1, 4 + 4 * index)),
                               format_text("m{}", member)) +
                       "; ";
        return format_text("struct S{} {{ {}}};\n", index, members);
    }

    std::string global() {
        const std::string name = new_name();
        const int kind = below(8);
        RandomType type = any_type(2, 2, kind >= 3 ? 8 : 24);
        if (kind >= 5) type = {.structure = below(2)};
        variables_.push_back({kind >= 3 ? name + "[t]" : name, type, kind != 1 && kind != 2 && kind != 5});
        if (kind <= 1)
            return (kind == 0 ? "static " : "static const ") + declare(type, name) +
                   initialiser(type, {"0", "1", "2", "3", "5", "7.25"}) + '\n';
        if (kind == 2) return format_text("cbuffer B{} {{ {}; }};\n", name, declare(type, name));
        if (kind >= 5) return format_text("{}StructuredBuffer<S{}> {};\n", kind == 5 ? "" : "RW", type.structure, name);
        // A thread fills its neighbour's element, and then has its own to itself.
        shared_setup_ += format_text("{{ {}", declare(type, "start"));
        shared_setup_ += format_text("{} {}[t ^ 1] = start; }} SYNC\n",
                                     initialiser(type, {"(j.x & 7)", "(j.y & 15)", "abs(c.y)", "4"}), name);
        return format_text("groupshared {};\n", declare(type, name + "[4]"));
    }

    std::string local() {
        const RandomType type = any_type(2, 2, 24);
        variables_.push_back({new_name(), type});
        const std::string declared = declare(type, variables_.back().text);
        return declared + initialiser(type, {"(j.z & 7)", "(j.w & 15)", "abs(c.x)", "abs(c.z)", "1", "6"});
    }

    /// It returns an int, and changes its second parameter, the buffer that is its last, and perhaps globals.
    std::string function() {
        const RandomType changed{any_scalar(), 1 + below(4)};
        const size_t globals = variables_.size();
        variables_.insert(variables_.end(), {{"x", {real, 3}}, {"y", changed}, {"to[t]", {.structure = 0}}});
        in_function_ = true;
        std::string body = statement(1, false);
        body += "return " + value(whole, 1, 1) + ";";
        in_function_ = false;
        variables_.resize(globals);
        functions_.push_back(changed);
        return format_text("RWStructuredBuffer<S0> out{0};\n"
                           "int f{0}(uint t, float3 x, inout {1}, RWStructuredBuffer<S0> to) {{ {2} }}\n",
                           functions_.size() - 1, declare(changed, "y"), body);
    }

    std::string index_below(int size, bool may_vary) {
        if (!may_vary || below(2) == 0) return format_text("[{}]", below(size));
        const bool is_simple = below(3) > 0 || in_index_;
        const bool was_in_index = std::exchange(in_index_, true);
        const std::string index = is_simple ? "t" : value(natural, 1, 0);
        in_index_ = was_in_index;
        return format_text("[{} % {}u]", index, size);
    }

    /// A scalar or a vector inside the variable. No compiler can store to a component that is chosen at run time.
    RandomVariable place_in(RandomVariable place, bool is_stored) {
        for (const int size : std::exchange(place.type.sizes, {})) place.text += index_below(size, true);
        if (place.type.structure >= 0) {
            const int member = below(structures_[place.type.structure].size());
            return place_in({format_text("{}.m{}", place.text, member), structures_[place.type.structure][member]},
                            is_stored);
        }
        const int rows = std::exchange(place.type.rows, 0);
        if (rows > 0 && below(4) == 0)
            return {format_text("{}._m{}0_m01", place.text, below(rows)), {place.type.scalar, 2}};
        if (rows > 0) place.text += index_below(rows, !is_stored);
        if (place.type.columns == 1 || below(2) == 0) return place;
        if (below(4) == 0) return {place.text + index_below(place.type.columns, !is_stored), {place.type.scalar, 1}};
        std::string letters("xyzw", place.type.columns);
        std::swap(letters[0], letters[below(letters.size())]);
        letters.resize(1 + below(letters.size()));
        return {place.text + '.' + letters, {place.type.scalar, static_cast<int>(letters.size())}};
    }

    RandomVariable any_place(bool is_stored) {
        for (;;)
            if (const RandomVariable& variable = variables_[below(variables_.size())];
                variable.is_writable || !is_stored)
                return place_in(variable, is_stored);
    }

    /// Expands a pattern: F, I, U and B are values of those types, T is a small float, S is a value of the result's
    /// type, and # is the width.
    std::string expand(std::string_view pattern, Scalar scalar, int width, int depth) {
        std::string text;
        for (const char letter : pattern) {
            if (const size_t kind = std::string_view("FIUBS").find(letter); kind != std::string_view::npos)
                text += value(kind == 4 ? scalar : static_cast<Scalar>(kind), width, depth);
            else if (letter == 'T')
                text += small_float(width, depth);
            else
                text += letter != '#' ? std::string(1, letter) : width == 1 ? "" : std::to_string(width);
        }
        return text;
    }

    std::string small_float(int width, int depth) {
        return depth == 0
                   ? value(real, width, 0)
                   : expand(any_of({"clamp(floor(F * 4) / 4, -16, 16)", "fmod(trunc(F), 16)", "frac(floor(F) / 4)",
                                    "min(max(round(F), -9), 9)", "(float#)((int#)F % 13)"}),
                            real, width, depth);
    }

    std::string stored_value(Scalar scalar, int width) {
        std::string text = "(" + [&] {
            const RandomVariable place = any_place(false);
            std::string swizzle = ".";
            for (int lane = 0; lane < width; ++lane) swizzle += "xyzw"[below(place.type.columns)];
            std::string read = place.text + (place.type.columns == width && below(2) == 0 ? "" : swizzle);
            if (place.type.scalar == scalar) return read;
            const std::string_view form = scalar == real && place.type.scalar != truth     ? "({} % 16)"
                                          : scalar == natural && place.type.scalar == real ? "abs({})"
                                                                                           : "{}";
            return format_text("({}){}", name_of(scalar, width), replace_all(form, "{}", read));
        }();
        return text + ")";
    }

    /// Expressions for each kind of scalar. A capital stands for an operand.
    static inline const std::array<std::vector<std::string_view>, 4> expressions{{
        {"F + F",
         "F - F",
         "T * T",
         "-F",
         "abs(F)",
         "-abs(F)",
         "min(F, F)",
         "max(F, 1.5)",
         "saturate(F)",
         "floor(F)",
         "ceil(F)",
         "frac(F)",
         "trunc(F)",
         "round(F)",
         "step(F, F)",
         "lerp(T, T, 0.25)",
         "mad(T, T, F)",
         "F / 4",
         "2.5 - F",
         "F - (U & 31)",
         "I % 9 - F",
         "F - B",
         "T * B",
         "B ? F : F",
         "B ? 2 : F",
         "(float#)dot(T, T)",
         "(float#)sign(F)",
         "clamp(F, -2, 3)",
         "fmod(F, 2)",
         "F % -4",
         "F * 0 + 1",
         "F * -1",
         "(F + 1) - 3",
         "asfloat(asuint(T + 0.03125) ^ 0x80000000)",
         "f16tof32(f32tof16(T))",
         "(float#)(-I >> 27)"},
        {"I + I",
         "I - I",
         "I * I",
         "-I",
         "~I",
         "abs(I % 999)",
         "min(I, I)",
         "max(I, -3)",
         "I / ((I & 7) + 1)",
         "I % ((I & 7) + 2)",
         "I / -4",
         "I % 4",
         "I >> (U & 7)",
         "I << (I & 7)",
         "I >> 31",
         "I & I",
         "I | 5",
         "I ^ I",
         "B ? I : I",
         "B ? 3 : -I",
         "(int#)F",
         "(int#)-F",
         "(int#)U",
         "I - B",
         "B + B",
         "sign(I)",
         "sign(F)",
         "clamp(I, -5, 9)",
         "mad(I, I, I)",
         "(int#)dot(I, I)",
         "asint(T + 0.03125)",
         "(I + 3) * 5",
         "7 - I",
         "(int#)firstbithigh(I)"},
        {"U + U",
         "U - U",
         "U * U",
         "U + I",
         "I - U",
         "-U",
         "~U",
         "min(U, U)",
         "max(U, 9u)",
         "U / ((U & 7) + 1)",
         "U % ((U & 7) + 2)",
         "U / 3",
         "U % 8",
         "U >> (U & 7)",
         "U << U",
         "U >> 3 << 1",
         "U & U",
         "U | U",
         "U ^ I",
         "B ? U : U",
         "(uint#)abs(F)",
         "U * B",
         "U - B",
         "countbits(U)",
         "firstbitlow(U)",
         "firstbithigh(U)",
         "reversebits(U)",
         "asuint(-T - 0.03125)",
         "U * 0x9e3779b9u",
         "(U + 2) * 3 + 1",
         "(U & 0xff0u) >> 4"},
        {"F < F",     "F >= 1",   "F == F",         "F != 0",        "I <= I",        "I > -2",
         "I == I",    "U < U",    "U >= 7",         "U != U",        "I < U",         "!B",
         "!I",        "B && B",   "B || B",         "B && F",        "B == B",        "B != B",
         "B ? B : B", "(bool#)F", "(bool#)(U & 2)", "(bool#)any(B)", "(bool#)all(I)", "F > (U & 7)"},
    }};

    std::string value(Scalar scalar, int width, int depth) {
        if (depth == 0 || below(5) == 0) return stored_value(scalar, width);
        if (width > 1 && below(8) == 0) {
            const int first = 1 + below(width - 1);
            const std::string start = value(scalar, first, depth - 1);
            return format_text("{}({}, {})", name_of(scalar, width), start, value(scalar, width - first, depth - 1));
        }
        return "(" + expand(expressions[scalar][below(expressions[scalar].size())], scalar, width, depth - 1) + ")";
    }

    std::string assignment(const RandomVariable& to) {
        const auto& [place, type, writable] = to;
        const std::array<std::vector<std::string_view>, 4> patterns{{
            {" = T", " = T", " += T", " -= T", " = -T", " -= U & 7", " = I % 16", " *= -1", "++"},
            {" = I", " = I", " += I", " -= U", " *= I", " ^= I", " = F", " >>= 2", " /= 3", "--"},
            {" = U", " = U", " += U", " -= I", " |= U", " &= U", " = B", " <<= 1", " %= 11", "++"},
            {" = B", " = B", " = I", " = F"},
        }};
        const std::string_view pattern = patterns[type.scalar][below(patterns[type.scalar].size())];
        return place + expand(pattern, type.scalar, below(6) == 0 ? 1 : type.columns, below(4) == 0 ? 2 : 1) + "; ";
    }

    /// A copy of a whole array or struct, or an atomic operation, where the variables allow one.
    std::string whole_access() {
        const RandomVariable to = variables_[below(variables_.size())];
        const RandomVariable from = variables_[below(variables_.size())];
        if (to.is_writable && from.type.sizes.size() == 1 && from.text.starts_with('v') && below(2) == 0) {
            // A copy of an array, which outlives a change to the original.
            const RandomVariable copy{new_name(), from.type};
            std::string text = "{ " + declare(copy.type, copy.text) + " = " + from.text + "; ";
            text += assignment(from.is_writable ? place_in(from, true) : any_place(true));
            return text + "digest(" + place_in(copy, false).text + "); } ";
        }
        if (to.is_writable && to.type.structure >= 0 && to.type.structure == from.type.structure) {
            std::array sides{to.text, from.text};
            for (const int size : to.type.sizes) sides[0] += index_below(size, true);
            for (const int size : from.type.sizes) sides[1] += index_below(size, true);
            return format_text("{} = {}; ", sides[0], sides[1]);
        }
        const auto [place, type, writable] = place_in(to, true);
        const bool is_integer = type.scalar == whole || type.scalar == natural;
        if (!to.is_writable || !to.text.ends_with("[t]") || !is_integer || type.columns > 1)
            return assignment(any_place(true));
        const std::string_view operation = any_of({"Add", "Min", "Max", "Xor"});
        return format_text("Interlocked{}({}, {}); ", operation, place, value(type.scalar, 1, 1));
    }

    std::string call() {
        const int index = below(functions_.size());
        const RandomType& changed = functions_[index];
        const std::string argument = small_float(3, 1);
        const std::string start =
            changed.scalar == real ? small_float(changed.columns, 1) : value(changed.scalar, changed.columns, 1);
        return format_text("{{ {0} = {1}; i.x = f{2}(t, {3}, changed, out{2}); digest(changed); }} ",
                           declare(changed, "changed"), start, index, argument);
    }

    std::string block(int depth) {
        std::string text = "{ ";
        for (int count = 1 + below(2); count > 0; --count) text += statement(depth, false);
        return text + "} ";
    }

    std::string loop(int depth) {
        const std::string counter = new_name();
        const int kind = below(4);
        const std::string bound = kind == 0 ? "3" : "(" + value(natural, 1, 0) + " & 3)";
        variables_.push_back({counter, {natural, 1}, false});
        ++open_loops_;
        const std::string body = block(depth - 1);
        --open_loops_;
        variables_.pop_back();
        if (kind == 3)
            return format_text("{{ uint {0} = 0; [loop] do {1}while (++{0} < {2}); }} ", counter, body, bound);
        return format_text("{0} for (uint {1} = 0; {1} < {2}; ++{1}) {3}",
                           kind == 0 ? any_of({"", "[unroll]"}) : any_of({"", "[loop]"}), counter, bound, body);
    }

    std::string statement(int depth, bool is_outermost) {
        const int kind = below(depth == 0 ? 7 : 13);
        if (kind == 4) return whole_access();
        if (kind == 5 && !in_function_ && !functions_.empty()) return call();
        if (kind == 6 && open_loops_ > 0) return expand(any_of({"if (B) break; ", "if (B) continue; "}), truth, 1, 1);
        if (kind == 6 && in_function_) return expand("if (B) return I; ", truth, 1, 1);
        if (kind == 6 && is_outermost) return "digest(" + value(any_scalar(), 1 + below(4), 3) + ");";
        if (kind < 7) return assignment(any_place(true));
        if (kind >= 11) return loop(depth);
        std::string text = expand(kind == 10 ? "switch (U % 4) { case 1: " : "if (B) ", truth, 1, 1);
        text += block(depth - 1);
        if (kind == 7) return text;
        text += kind == 10 ? "break; case 0: case 3: " : "else ";
        text += block(depth - 1);
        return kind == 10 ? text + "break; } " : text;
    }

    std::mt19937 random_;
    std::array<std::vector<RandomType>, 2> structures_;
    std::vector<RandomVariable> variables_;
    std::vector<RandomType> functions_; // the type of each one's changed parameter
    std::string shared_setup_;
    int names_ = 0;
    int open_loops_ = 0;
    bool in_function_ = false;
    bool in_index_ = false;
};

/// FRAMEPROOF_TEST_SEEDS, such as 1000-5999, chooses other programs.
TEST_F(Differential, RandomProgramsAgree) {
    const std::string range = os::environment_variable("FRAMEPROOF_TEST_SEEDS").value_or("0-49");
    const int first = std::stoi(range);
    const int last = std::stoi(std::string(split(range, '-').back()));
    const Path file = source_path("renderer/compiler/vkd3d/corpus/random.hlsl");
    std::map<std::string, int> tally;
    for (int seed = first; seed <= last; ++seed) {
        std::string source = ProgramGenerator(seed).program();
        Outcome outcome = compare(file, source);
        const auto fails = [](const Outcome& each) { return !each.differences.empty() && !each.is_fxc_at_fault; };
        const std::string what = !outcome.fxc_error.empty()    ? "refused by FXC"
                                 : !outcome.refusal.empty()    ? "refused"
                                 : outcome.differences.empty() ? "agree"
                                 : outcome.is_fxc_at_fault     ? "miscompiled by FXC"
                                                               : "differ";
        ++tally[what];
        if (what != "agree")
            std::cout << "seed " << seed << ": " << what << ' ' << outcome.refusal << '\n' << std::flush;
        if (!fails(outcome)) continue;
        // For one seed, drops each line that the failure does not need, but those that fill groupshared memory.
        for (size_t end = source.size(); first == last && end > 0;) {
            const size_t start = source.rfind('\n', end - 2) + 1;
            const bool is_kept = source.substr(0, end).ends_with("SYNC\n");
            const std::string shorter = source.substr(0, start) + source.substr(std::exchange(end, start));
            if (const Outcome still = is_kept ? Outcome() : compare(file, shorter); fails(still)) {
                source = shorter;
                outcome = still;
            }
        }
        ADD_FAILURE() << "seed " << seed << ":\n" << outcome.differences << (first == last ? source : "");
    }
    for (const auto& [what, count] : tally) std::cout << count << ' ' << what << '\n';
    EXPECT_GE(tally["agree"], 0.8 * (last - first + 1));
}

} // namespace
} // namespace frameproof
