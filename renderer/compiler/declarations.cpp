#include "renderer/compiler/declarations.h"

#include "renderer/core/text.h"

#include <algorithm>

namespace frameproof {
namespace {

using TokenSpan = std::span<const HlslToken>;

size_t index_of(TokenSpan tokens, std::string_view text) {
    return std::ranges::find(tokens, text, &HlslToken::text) - tokens.begin();
}

/// Adds the semantics in `tokens`, and those of the structs that they name, in lower case.
void gather_semantics(TokenSpan tokens, std::vector<const HlslDeclaration*>& unvisited,
                      std::vector<std::string>& found) {
    for (size_t index = 0; index < tokens.size(); ++index) {
        if (index > 0 && tokens[index - 1] == ":") found.push_back(to_lower(tokens[index].text));
        const auto named = std::ranges::find_if(
            unvisited, [&](const HlslDeclaration* type) { return type->head[1] == tokens[index].text; });
        if (named == unvisited.end()) continue;
        const HlslDeclaration& type = **named;
        unvisited.erase(named);
        gather_semantics(type.body, unvisited, found);
    }
}

std::vector<std::string> output_semantics(const std::vector<HlslDeclaration>& declarations, TokenSpan head) {
    std::vector<const HlslDeclaration*> structs;
    for (const HlslDeclaration& declaration : declarations)
        if (declaration.has_body && declaration.head.size() > 1 && declaration.head[0] == "struct" &&
            structs.size() < 4096)
            structs.push_back(&declaration);
    const size_t opening = index_of(head, "(");
    const size_t closing = closing_bracket(head, opening);
    std::vector<std::string> semantics;
    gather_semantics(head.first(opening), structs, semantics);
    gather_semantics(head.subspan(closing), structs, semantics);
    for (size_t index = opening; index < closing; ++index) {
        const TokenSpan rest = head.subspan(index, closing - index);
        if (rest[0] == "out" || rest[0] == "inout")
            gather_semantics(rest.first(index_of(rest, ",")), structs, semantics);
    }
    return semantics;
}

void join_strings(HlslTokens& tokens) {
    HlslTokens joined;
    for (HlslToken& token : tokens) {
        if (token.text.starts_with('"') && !joined.empty() && joined.back().text.starts_with('"'))
            joined.back().text.replace(joined.back().text.size() - 1, 1, token.text, 1);
        else
            joined.push_back(std::move(token));
    }
    tokens = std::move(joined);
}

} // namespace

std::optional<TokenSpan> HlslDeclaration::attribute(std::string_view name) const {
    for (size_t opening = 0, closing = 0; opening < attributes.size(); opening = closing + 1) {
        closing = closing_bracket(attributes, opening);
        if (closing > opening + 1 && to_lower(attributes[opening + 1].text) == name)
            return attributes.subspan(opening + 2, closing - opening - 2);
    }
    return std::nullopt;
}

std::string_view HlslDeclaration::function_name() const {
    const size_t opening = index_of(head, "(");
    const bool is_function = has_body && opening > 1 && opening < head.size() && head[opening - 2] != ":";
    return is_function ? std::string_view(head[opening - 1].text) : "";
}

std::vector<std::pair<std::string, TokenSpan>> HlslDeclaration::initialised_globals() const {
    std::vector<std::pair<std::string, TokenSpan>> globals;
    if (has_body || has_word(head, "static")) return globals;
    size_t name = 0;
    bool after_name = false;
    for (size_t index = 0; index < head.size(); ++index) {
        if (head[index] == "=") {
            size_t end = index;
            while (++end < head.size() && head[end] != ",")
                if (is_one_of(head[end].text, {"(", "{", "["}))
                    end = std::min(closing_bracket(head, end), head.size() - 1);
            globals.emplace_back(head[name].text, head.subspan(index + 1, end - index - 1));
            index = end;
            after_name = false;
        } else if (is_one_of(head[index].text, {"(", "[", ":"})) {
            after_name = true;
            if (head[index] != ":") index = closing_bracket(head, index);
        } else if (head[index] == ",") {
            after_name = false;
        } else if (!after_name) {
            name = index;
        }
    }
    return globals;
}

std::vector<HlslDeclaration> top_level_declarations(TokenSpan tokens) {
    std::vector<HlslDeclaration> declarations;
    while (!tokens.empty()) {
        if (tokens[0] == ";" || tokens[0].kind == HlslToken::Kind::pragma) {
            tokens = tokens.subspan(1);
            continue;
        }
        size_t start = 0;
        while (start < tokens.size() && tokens[start] == "[")
            start = std::min(closing_bracket(tokens, start) + 1, tokens.size());
        size_t end = start;
        for (bool has_initialiser = false; end < tokens.size() && tokens[end] != ";"; ++end) {
            has_initialiser = has_initialiser || tokens[end] == "=";
            if (tokens[end] == "{" && !has_initialiser) break;
            if (tokens[end] == "{" || tokens[end] == "(")
                end = std::min(closing_bracket(tokens, end), tokens.size() - 1);
        }
        HlslDeclaration& found =
            declarations.emplace_back(HlslDeclaration{tokens.first(start), tokens.subspan(start, end - start)});
        found.has_body = end < tokens.size() && tokens[end] == "{";
        if (found.has_body) {
            const size_t closing = closing_bracket(tokens, end);
            found.body = tokens.subspan(end + 1, closing - end - 1);
            end = closing;
        }
        tokens = tokens.subspan(std::min(end + 1, tokens.size()));
    }
    return declarations;
}

const HlslDeclaration* find_function(const std::vector<HlslDeclaration>& declarations, std::string_view name) {
    const auto found = std::ranges::find(declarations, name, &HlslDeclaration::function_name);
    return found == declarations.end() || name.empty() ? nullptr : &*found;
}

std::map<std::string, bool> initialised_constants(TokenSpan tokens) {
    std::map<std::string, bool> constants;
    for (const HlslDeclaration& outer : top_level_declarations(tokens))
        for (const HlslDeclaration& declaration :
             has_word(outer.head, "cbuffer") ? top_level_declarations(outer.body) : std::vector{outer})
            for (const auto& [name, initialiser] : declaration.initialised_globals())
                constants[name] = has_word(declaration.head, "const");
    return constants;
}

std::string take_root_signature(HlslTokens& tokens, std::string_view entry) {
    join_strings(tokens);
    std::string text;
    for (const HlslDeclaration& function : top_level_declarations(tokens)) {
        const auto arguments = function.attribute("rootsignature");
        if (!arguments || arguments->size() != 3 || arguments->data() + 3 == tokens.data() + tokens.size()) continue;
        if (function.function_name() == entry) text = (*arguments)[1].text;
        for (HlslToken& token : std::span(tokens).subspan(arguments->data() - tokens.data() - 2, 6)) token.text.clear();
    }
    std::erase(tokens, "");
    return text;
}

bool needs_model_5_1(const HlslTokens& tokens) {
    for (size_t index = 0; index + 1 < tokens.size(); ++index) {
        if (tokens[index] == "ConstantBuffer" && tokens[index + 1] == "<") return true;
        if (tokens[index] != "register") continue;
        const size_t closing = std::min(closing_bracket(tokens, index + 1), tokens.size() - 1);
        if (tokens[closing - 1].text.starts_with("space")) return true;
    }
    return false;
}

ShaderStage infer_stage(const std::vector<HlslDeclaration>& declarations, const HlslDeclaration& function) {
    if (function.attribute("numthreads")) return ShaderStage::compute;
    if (function.attribute("maxvertexcount")) return ShaderStage::geometry;
    if (function.attribute("patchconstantfunc")) return ShaderStage::hull;
    if (function.attribute("domain")) return ShaderStage::domain;
    const std::vector<std::string> outputs = output_semantics(declarations, function.head);
    const auto is_pixel_output = [](const std::string& semantic) {
        return semantic.starts_with("sv_target") || semantic.starts_with("sv_depth") || semantic == "sv_coverage" ||
               semantic == "sv_stencilref";
    };
    return outputs.empty() || std::ranges::any_of(outputs, is_pixel_output) ? ShaderStage::pixel : ShaderStage::vertex;
}

} // namespace frameproof
