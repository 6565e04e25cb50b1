#include "renderer/compiler/vkd3d/rewrites.h"

#include "renderer/compiler/declarations.h"
#include "renderer/compiler/macros.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <set>

namespace frameproof {
namespace {

// A rewrite changes the text of tokens in place, so that they keep their lines. One may come to hold several, or none.

/// A uniform's initialiser cannot read another uniform.
void make_derived_constants_static(HlslTokens& tokens) {
    std::set<std::string> uniforms;
    for (const HlslDeclaration& declaration : top_level_declarations(tokens)) {
        bool is_derived = false;
        for (const auto& [name, initialiser] : declaration.initialised_globals()) {
            for (size_t index = 0; index < initialiser.size(); ++index)
                if (uniforms.contains(initialiser[index].text) && (index == 0 || initialiser[index - 1] != "."))
                    is_derived = true;
            uniforms.insert(name);
        }
        if (is_derived && has_word(declaration.head, "const"))
            tokens[declaration.head.data() - tokens.data()].text.insert(0, "static ");
    }
}

/// Replaces the calls of an intrinsic with those of a function of ours. In `definition`, # stands for each shape.
void replace_intrinsic(HlslTokens& tokens, std::string_view name, std::string_view definition) {
    if (!has_word(tokens, name) || find_function(top_level_declarations(tokens), name)) return;
    for (HlslToken& token : tokens)
        if (token == name) token.text.insert(0, "frameproof_");
    if (definition.find('#') == std::string_view::npos) return prepend_text(tokens, std::string(definition));
    std::string overloads;
    for (const std::string_view shape : {"", "2", "3", "4"}) overloads += replace_all(definition, "#", shape);
    prepend_text(tokens, overloads);
}

/// The ranges of the arguments of the call whose bracket opens at that index.
std::vector<std::span<HlslToken>> call_arguments(HlslTokens& tokens, size_t opening) {
    const size_t closing = closing_bracket(tokens, opening);
    if (closing == tokens.size()) return {};
    std::vector<std::span<HlslToken>> arguments;
    for (size_t start = opening + 1, index = start; index <= closing; ++index) {
        if (is_one_of(tokens[index].text, {"(", "[", "{"})) index = closing_bracket(tokens, index);
        if (index != closing && tokens[index] != ",") continue;
        arguments.push_back(std::span(tokens).subspan(start, index - start));
        start = index + 1;
    }
    return arguments;
}

/// vkd3d takes only literals in [numthreads].
void evaluate_group_sizes(HlslTokens& tokens) {
    std::map<std::string, int64_t> constants;
    const auto evaluate = [&](std::span<const HlslToken> expression) -> std::optional<int64_t> {
        HlslTokens numbers(expression.begin(), expression.end());
        for (HlslToken& token : numbers) {
            if (token.kind != HlslToken::Kind::name) continue;
            if (!constants.contains(token.text)) return std::nullopt;
            token = {std::to_string(constants[token.text]), HlslToken::Kind::number};
        }
        try {
            return evaluate_integer(numbers, tokens[0]);
        } catch (const SourceFault&) {
            return std::nullopt; // vkd3d reports it
        }
    };
    for (const HlslDeclaration& declaration : top_level_declarations(tokens)) {
        const std::span<const HlslToken> head = declaration.head; // static const uint name = value
        if (head.size() > 5 && has_word(head.first(2), "static") && has_word(head.first(2), "const") &&
            is_one_of(head[2].text, {"int", "uint"}) && head[4] == "=")
            if (const auto value = evaluate(head.subspan(5))) constants[head[3].text] = *value;
        const auto attribute = declaration.attribute("numthreads");
        if (!attribute || attribute->empty()) continue;
        for (const std::span<HlslToken> argument : call_arguments(tokens, attribute->data() - tokens.data())) {
            const std::optional<int64_t> value = evaluate(argument);
            if (!value) continue;
            for (HlslToken& token : argument) token.text.clear();
            argument[0].text = std::to_string(*value);
        }
    }
}

/// HLSL 2021's select, and and or are what ?:, && and || were before it.
void rewrite_logical_functions(HlslTokens& tokens) {
    const std::vector<HlslDeclaration> declarations = top_level_declarations(tokens);
    using Operators = std::vector<std::string_view>;
    std::map<const HlslToken*, std::string> replacements;
    for (const auto& [name, operators] : {std::pair{"select", Operators{"?", ":"}}, {"and", {"&&"}}, {"or", {"||"}}}) {
        if (find_function(declarations, name)) continue;
        for (size_t index = 0; index + 1 < tokens.size(); ++index) {
            if (tokens[index] != name || tokens[index + 1] != "(") continue;
            const std::vector<std::span<HlslToken>> arguments = call_arguments(tokens, index + 1);
            if (arguments.size() != operators.size() + 1) continue;
            replacements[&tokens[index]] = "(";
            for (size_t place = 0; place < operators.size(); ++place)
                replacements[arguments[place + 1].data() - 1] = format_text(") {} (", operators[place]);
            replacements[std::to_address(arguments.back().end())] = "))";
        }
    }
    HlslTokens output;
    for (HlslToken& token : tokens) {
        if (const auto replacement = replacements.find(&token); replacement != replacements.end())
            append_tokens(output, replacement->second, token);
        else
            output.push_back(std::move(token));
    }
    tokens = std::move(output);
}

bool is_matrix_type(std::string_view word) {
    const std::string_view scalar = word.substr(0, word.find_last_not_of("1234x") + 1);
    return word == "matrix" ||
           (word.size() == scalar.size() + 3 && is_one_of(scalar, {"float", "half", "int", "uint", "bool"}));
}

/// vkd3d never initialises a static variable that is declared in a cbuffer, so it goes before the cbuffer.
void hoist_static_members(HlslTokens& tokens) {
    for (const HlslDeclaration& buffer : top_level_declarations(tokens)) {
        if (!has_word(buffer.head, "cbuffer")) continue;
        HlslToken* start = &tokens[buffer.head.data() - tokens.data()];
        for (const HlslDeclaration& member : top_level_declarations(buffer.body)) {
            if (member.has_body || !has_word(member.head, "static") || member.head.end() == buffer.body.end()) continue;
            HlslToken* const first = &tokens[member.head.data() - tokens.data()];
            start = std::rotate(start, first, first + member.head.size() + 1);
        }
    }
}

/// To FXC, a hexadecimal or an octal number is unsigned. To vkd3d, `x / 0xFFFFFFFF` would be -x.
std::string literal_for_vkd3d(std::string_view number) {
    if (number == "1.#INF") return "asfloat(0x7F800000)";
    const std::string text = to_lower(number);
    const bool is_octal = text.size() > 1 && text[0] == '0' && text.find_first_not_of("01234567") == std::string::npos;
    return is_octal || (text.starts_with("0x") && text.find_first_of("ul") == std::string::npos) ? text + 'u' : text;
}

} // namespace

void rewrite_for_vkd3d(HlslTokens& tokens) {
    make_derived_constants_static(tokens);
    hoist_static_members(tokens);
    evaluate_group_sizes(tokens);
    rewrite_logical_functions(tokens);
    for (size_t index = 0; index < tokens.size(); ++index) {
        HlslToken& token = tokens[index];
        if (token.kind == HlslToken::Kind::number) token.text = literal_for_vkd3d(token.text);
        if (token == "NonUniformResourceIndex") token.text.clear(); // vkd3d has no arrays to which it matters
        // To FXC, a buffer's matrices are column-major whatever the default is.
        if (index >= 2 && tokens[index - 2].text.ends_with("StructuredBuffer") && is_matrix_type(token.text))
            token.text.insert(0, "column_major ");
        // Hints to the optimiser.
        if (index >= 2 && token == "]" && tokens[index - 2] == "[" &&
            is_one_of(tokens[index - 1].text, {"fastopt", "allow_uav_condition"}))
            tokens[index - 2].text = tokens[index - 1].text = token.text = "";
    }
    rewrite_resource_methods(tokens);
    replace_intrinsic(tokens, "D3DCOLORtoUBYTE4", // vkd3d's returns floats
                      "int4 frameproof_D3DCOLORtoUBYTE4(float4 x) { return D3DCOLORtoUBYTE4(x); } ");
    replace_intrinsic(tokens, "isnan", "bool# frameproof_isnan(float# x) { return (asuint(x) << 1) > 0xFF000000u; } ");
    replace_intrinsic(tokens, "isfinite",
                      "bool# frameproof_isfinite(float# x) { return (asuint(x) << 1) < 0xFF000000u; } ");
    replace_intrinsic(tokens, "reversebits",
                      "uint# frameproof_reversebits(uint# x) { x = x << 16 | x >> 16;"
                      " x = (x & 0x00FF00FFu) << 8 | (x >> 8 & 0x00FF00FFu);"
                      " x = (x & 0x0F0F0F0Fu) << 4 | (x >> 4 & 0x0F0F0F0Fu);"
                      " x = (x & 0x33333333u) << 2 | (x >> 2 & 0x33333333u);"
                      " return (x & 0x55555555u) << 1 | (x >> 1 & 0x55555555u); } ");
}

} // namespace frameproof
