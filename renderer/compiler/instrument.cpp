#include "renderer/compiler/instrument.h"

#include "renderer/compiler/declarations.h"
#include "renderer/compiler/user_compiler.h"
#include "renderer/core/format.h"
#include "renderer/core/hash.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/core/values.h"
#include "renderer/shaders/sources.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace frameproof {
namespace {

using Variable = std::span<const HlslToken>; // a parameter, or a member of a struct

std::string logged_number_text(uint32_t kind, uint32_t bits) {
    const auto number = std::bit_cast<float>(bits);
    if (kind == 1) return std::to_string(static_cast<int32_t>(bits)); // as typed_values.hlsli numbers them
    if (kind == 2) return bits > UINT16_MAX ? format_text("{0} (0x{0:08X})", bits) : std::to_string(bits);
    return std::isnan(number) ? "NaN" : format_text("{}", number);
}

std::string bracketed_list(const std::vector<std::string>& parts) {
    return parts.size() == 1 ? parts[0] : format_text("({})", join(parts, ", "));
}

std::string line_directive(uint32_t line, const std::string& file) {
    return format_text("\n#line {} \"{}\"\n", line, replace_all(replace_all(file, "\\", "/"), "\"", "'"));
}

/// The tokens on the lines that they came from, so that a compiler's messages name those.
std::string text_on_own_lines(const PreprocessedSource& source) {
    const auto never_joins = [](char letter) {
        return std::string_view("()[].,;\n").find(letter) != std::string::npos;
    };
    std::string text;
    const HlslToken* last = nullptr;
    for (const HlslToken& token : source.tokens) {
        if (token.text.empty()) continue;
        if (!last || last->file != token.file || last->line != token.line || last->kind == HlslToken::Kind::pragma ||
            token.kind == HlslToken::Kind::pragma)
            text += last && last->file == token.file && last->line + 1 == token.line
                        ? "\n"
                        : line_directive(token.line, source.file_names[token.file]);
        else if (token.after_space || !(never_joins(text.back()) || never_joins(token.text[0])))
            text += ' ';
        text += token.text;
        last = &token;
    }
    return text;
}

/// The parameters of a function, by its head.
std::vector<Variable> parameters_in(Variable head) {
    const auto opening = static_cast<size_t>(std::ranges::find(head, "(", &HlslToken::text) - head.begin());
    const size_t closing = std::min(closing_bracket(head, opening), head.size() - 1);
    std::vector<Variable> parameters;
    for (size_t start = opening + 1, index = start, depth = 0; index <= closing; ++index) {
        depth += is_one_of(head[index].text, {"(", "<"}) ? 1 : 0;
        if (index == closing || (depth == 0 && head[index] == ",")) {
            parameters.push_back(head.subspan(start, index - start));
            start = index + 1;
        }
        depth -= is_one_of(head[index].text, {")", ">"}) ? 1 : 0;
    }
    return parameters;
}

/// The expression for the part of an input that has one of those semantics, which are in lower case. Empty if none has.
std::string part_with_semantic(const std::vector<HlslDeclaration>& declarations, Variable variable,
                               std::initializer_list<std::string_view> semantics, int depth = 0) {
    const auto colon = std::ranges::find(variable, ":", &HlslToken::text);
    if (colon - variable.begin() < 2 || has_word(variable, "out") || depth > 8) return "";
    const std::string& name = colon[-1].text;
    if (colon != variable.end()) {
        const std::string semantic = colon + 1 == variable.end() ? "" : to_lower(colon[1].text);
        return is_one_of(semantic.substr(0, semantic.size() - (semantic.ends_with('0') ? 1 : 0)), semantics) ? name
                                                                                                             : "";
    }
    std::string type = colon[-2].text;
    for (auto declared = declarations.rbegin(); declared != declarations.rend(); ++declared) {
        const Variable head = declared->head;
        if (head.size() == 3 && head[0] == "typedef" && head[2] == type) type = head[1].text;
        if (head.size() < 2 || head[0] != "struct" || head[1] != type) continue;
        for (const HlslDeclaration& member : top_level_declarations(declared->body))
            if (const std::string part = part_with_semantic(declarations, member.head, semantics, depth + 1);
                !part.empty())
                return format_text("{}.{}", name, part);
        type = head.back().text; // its base
    }
    return "";
}

/// Finds or adds the system values that tell a function's threads apart, and stores them as its first statement.
void store_thread_id(HlslTokens& tokens, const std::vector<HlslDeclaration>& declarations,
                     const HlslDeclaration& function, ShaderStage stage) {
    const auto token_at = [&](const HlslToken* token) -> std::string& { return tokens[token - tokens.data()].text; };
    const std::vector<Variable> parameters = parameters_in(function.head);
    std::vector<std::string> added;
    const auto value_of = [&](std::string_view type, std::string_view semantic) {
        for (const Variable parameter : parameters)
            if (std::string part = part_with_semantic(declarations, parameter, {semantic}); !part.empty()) return part;
        added.push_back(format_text("{0} frameproof_{1} : {1}", type, semantic));
        return format_text("frameproof_{}", semantic);
    };
    std::string id;
    if (stage == ShaderStage::compute) {
        id = format_text("frameproof_thread_id(frameproof_value({}))", value_of("uint3", "sv_dispatchthreadid"));
    } else if (stage == ShaderStage::pixel) {
        id = format_text("uint3({}.xy, 0)", value_of("float4", "sv_position"));
    } else if (stage == ShaderStage::vertex) {
        id = value_of("uint", "sv_vertexid");
        id = format_text("uint3({}, {}, 0)", id, value_of("uint", "sv_instanceid"));
    } else {
        id = format_text("uint3({}, 0, 0)", value_of("uint", "sv_primitiveid"));
    }
    token_at(function.body.data() - 1) += format_text(" frameproof_thread = {};", id);
    if (added.empty()) return;

    // What the rasteriser generates must follow a pixel shader's other inputs.
    const auto generated = std::ranges::find_if(parameters, [&](Variable parameter) {
        return stage == ShaderStage::pixel &&
               !part_with_semantic(declarations, parameter, {"sv_isfrontface", "sv_primitiveid", "sv_sampleindex"})
                    .empty();
    });
    const Variable last = parameters.back();
    if (generated != parameters.end())
        token_at(generated->data()).insert(0, added[0] + ", ");
    else if (last.size() == 1) // void
        token_at(last.data()) = join(added, ", ");
    else
        token_at(last.data() + last.size()).insert(0, (last.empty() ? "" : ", ") + join(added, ", "));
}

} // namespace

std::string logged_value_text(std::span<const uint32_t> words) {
    const uint32_t type = words[0];
    if (type == 0) return "";
    std::vector<std::string> rows((type >> 4 & 3) + 1);
    for (size_t row = 0; row < rows.size(); ++row) {
        std::vector<std::string> numbers((type & 3) + 1);
        for (size_t column = 0; column < numbers.size(); ++column)
            numbers[column] = logged_number_text(type >> 8, words[1 + 4 * row + column]);
        rows[row] = bracketed_list(numbers);
    }
    return bracketed_list(rows);
}

uint32_t shader_step(std::string_view pass, int iteration) {
    static_assert(limits::passes <= 1 << step_iteration_bits);
    return static_cast<uint32_t>((hash_bytes(pass) | 1) << step_iteration_bits) | static_cast<uint32_t>(iteration);
}

std::string CheckSite::text() const {
    return format_text("{}({})", macro, join(arguments, ", "));
}

InstrumentedShader::InstrumentedShader(const ShaderCode& code, ShaderStage stage, const Settings& settings,
                                       bool has_tests)
    : code_(code), request_(compile_request(code, settings)) {
    request_.stage = stage;
    request_.compiler = "frameproof's preprocessor";
    CompileRequest marked = request_;
    marked.defines.emplace_back("FRAMEPROOF_INSTRUMENTED");
    if (has_tests) marked.defines.emplace_back("FRAMEPROOF_INSTRUMENTED_TESTS");
    SourceFiles included(include_reader(code, settings));
    source = preprocess(marked, included);
    source.file_texts.assign(source.file_texts.size(), {}); // they end with this function
    for (const auto& [path, hash] : included.record())
        if (hash != 0 && !is_builtin_header(path)) files.push_back(included.find(path)->path);

    // A compiler would refuse the log, which the user's root signature lacks.
    code_.root_signature = take_root_signature(source.tokens, code.entry);
}

void InstrumentedShader::number_sites(const std::function<uint32_t(CheckSite, size_t)>& number_of) {
    HlslTokens& tokens = source.tokens;
    for (size_t index = 2; index < tokens.size(); ++index) {
        // FRAMEPROOF_VALUE would make a negative int of so large a literal.
        if (index > 2 && tokens[index - 3] == "FRAMEPROOF_VALUE" &&
            parse_whole_number(tokens[index].text, int64_t{INT32_MAX} + 1, UINT32_MAX) &&
            tokens[index].text.find_first_not_of("0123456789") == std::string::npos)
            tokens[index].text += 'u';
        if (tokens[index] != "frameproof_site") continue;
        const std::string& function = tokens[index - 2].text;
        CheckSite site{source.place(tokens[index]), function.substr(function.find('_') + 1)};
        for (char& letter : site.macro) letter = letter >= 'a' ? static_cast<char>(letter - 'a' + 'A') : letter;
        for (size_t next = index + 1; next < tokens.size() && tokens[next] != ","; ++next)
            if (const std::string quoted = std::exchange(tokens[next].text, ""); quoted.starts_with('"'))
                site.arguments.push_back(quoted.substr(1, quoted.size() - 2));
        tokens[index].text = format_text("{}u", number_of(std::move(site), index));
    }
}

void InstrumentedShader::pass_thread_id() {
    const std::vector<HlslDeclaration> declarations = top_level_declarations(source.tokens);
    // Of overloads, the last is the entry point. A hull shader has a second one.
    std::string name = code_.entry;
    for (auto function = declarations.rbegin(); function != declarations.rend() && !name.empty(); ++function) {
        if (function->function_name() != name) continue;
        const auto second = function->attribute("patchconstantfunc");
        name = second && second->size() == 3 ? replace_all((*second)[1].text, "\"", "") : "";
        store_thread_id(source.tokens, declarations, *function, request_.stage);
    }
}

/// Shader model 5.0 has no spaces. The last registers leave the user's resources where the compiler would put them.
std::string InstrumentedShader::free_register(char letter, int last) const {
    const HlslTokens& tokens = source.tokens;
    if (request_.model > 0x50 || needs_model_5_1(tokens)) return format_text("register({}0, space31415)", letter);
    while (last > 0 && has_word(tokens, format_text("{}{}", letter, last))) --last;
    return format_text("register({}{})", letter, last);
}

ShaderCode InstrumentedShader::code(const std::string& macros, std::string_view before, std::string_view after) const {
    const auto builtin = [](std::string_view name) {
        const std::string file(name);
        return name.empty() ? "" : line_directive(1, "frameproof/" + file) + shader_sources().at(file);
    };
    ShaderCode made = code_;
    made.code = format_text("#define FRAMEPROOF_LOG_REGISTER {}\n#define FRAMEPROOF_CONSTANT_REGISTER {}\n"
                            "#define FRAMEPROOF_VALUE_WORDS {}\n{}{}{}{}{}\n",
                            free_register('u', 63), free_register('b', 13), logged_value_words, macros,
                            builtin("typed_values.hlsli"), builtin(before), text_on_own_lines(source), builtin(after));
    made.defines.clear();
    made.compiler_options = request_.options;
    if (request_.is_model_stated) made.shader_model = format_text("{}.{}", request_.model >> 4, request_.model & 15);
    return made;
}

} // namespace frameproof
