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
void replace_intrinsic(HlslTokens& tokens, std::string_view name, std::string_view definition, bool matrices = false) {
    if (!has_word(tokens, name) || find_function(top_level_declarations(tokens), name)) return;
    for (HlslToken& token : tokens)
        if (token == name) token.text.insert(0, "frameproof_");
    std::string overloads;
    for (const std::string_view shape : split(matrices ? ",2,3,4,2x2,2x3,2x4,3x2,3x3,3x4,4x2,4x3,4x4" : ",2,3,4", ','))
        overloads += replace_all(definition, "#", shape);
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

} // namespace

void rewrite_for_any_compiler(HlslTokens& tokens) {
    HlslTokens joined;
    for (HlslToken& token : tokens) {
        if (token.text.starts_with('"') && !joined.empty() && joined.back().text.starts_with('"'))
            joined.back().text.replace(joined.back().text.size() - 1, 1, token.text, 1);
        else
            joined.push_back(std::move(token));
    }
    tokens = std::move(joined);
    make_derived_constants_static(tokens);
    // Both compilers divide one exponential by another, which gives NaN from about 89 on.
    replace_intrinsic(tokens, "tanh", "float# frameproof_tanh(float# x) { return abs(x) > 20 ? sign(x) : tanh(x); } ",
                      /*matrices=*/true);
}

void rewrite_for_vkd3d(HlslTokens& tokens) {
    evaluate_group_sizes(tokens);
    rewrite_logical_functions(tokens);
    convert_before_subtracting(tokens);
    for (size_t index = 0; index < tokens.size(); ++index) {
        HlslToken& token = tokens[index];
        if (token.kind == HlslToken::Kind::number)
            token.text = token == "1.#INF" ? "asfloat(0x7F800000)" : to_lower(token.text);
        if (token == "NonUniformResourceIndex") token.text.clear(); // vkd3d has no arrays to which it matters
        // Hints to the optimiser.
        if (index >= 2 && token == "]" && tokens[index - 2] == "[" &&
            is_one_of(tokens[index - 1].text, {"fastopt", "allow_uav_condition"}))
            tokens[index - 2].text = tokens[index - 1].text = token.text = "";
    }
    rewrite_resource_methods(tokens);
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

std::string feature_beyond_vkd3d(std::span<const HlslToken> line) {
    // A word that ends in * is a prefix.
    constexpr std::array<std::pair<std::string_view, std::string_view>, 11> features{{
        {"append, consume and counter buffers",
         "AppendStructuredBuffer ConsumeStructuredBuffer IncrementCounter DecrementCounter"},
        {"wave and quad operations", "WaveActive* WaveGet* WaveIs* WaveRead* WavePrefix* WaveMatch QuadRead*"},
        {"HLSL 2021", "template operator enum"},
        {"namespaces and classes", "namespace class interface"},
        {"16-bit and 64-bit types", "float16_t* int16_t* uint16_t* int64_t* uint64_t* double* asdouble"},
        {"descriptor heap indexing", "ResourceDescriptorHeap SamplerDescriptorHeap"},
        {"GetDimensions on buffers and on writable textures", "GetDimensions"},
        {"InterlockedMin and InterlockedMax on raw buffers", "InterlockedMin InterlockedMax"},
        {"the modifiers globallycoherent and sample", "globallycoherent sample"},
        {"texture buffers", "tbuffer TextureBuffer"},
        {"", "CalculateLevelOfDetail* GetSamplePosition EvaluateAttribute* msad4 mips sizeof CheckAccessFullyMapped"},
    }};
    for (const HlslToken& token : line)
        for (const auto& [feature, words] : features)
            for (const std::string_view word : split(words, ' '))
                if (word.ends_with('*') ? token.text.starts_with(word.substr(0, word.size() - 1)) : token == word)
                    return feature.empty() ? token.text : std::string(feature);
    return "";
}

} // namespace frameproof
