#include "renderer/compiler/declarations.h"
#include "renderer/compiler/dxbc_container.h"
#include "renderer/compiler/preprocessor.h"
#include "renderer/compiler/vkd3d/rewrites.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/d3d/hlsl_compiler.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <set>

namespace frameproof {
namespace {

constexpr std::string_view compiled_name = "frameproof-source";
constexpr std::string_view use_microsofts = "use Microsoft's compiler: set FRAMEPROOF_FXC, or in a checkout run "
                                            "scripts/setup compilers (for HLSL that only DXC "
                                            "takes, give --shader-model 6.0)";

using Line = std::span<const HlslToken>;

/// What vkd3d 2.1 lacks, which its errors do not tell from a mistake. It is known by a part of the message, by one of
/// some words in the line, or by both. A word that ends in * is a prefix.
struct MissingFeature {
    std::string_view name;
    std::string_view message;
    std::string_view words;
};

constexpr std::array<MissingFeature, 28> missing_features{{
    {"the choice of a resource at run time", "E5022", ""},
    {"a store to a component or a row that is chosen at run time", "Non-constant vector addressing on store", ""},
    {"a count of turns for this [unroll] loop", "Unable to unroll", ""},
    {"an entry point that shares its name with another function", "Multiple valid entry point", ""},
    {"static members of structs", "'static' are not allowed on struct fields", ""},
    {"methods of structs", "unexpected '(', expecting ';' or ','", ""},
    {"overloads that differ only in minimum precision", "is already defined", "min16* min10* min12*"},
    {"SampleGrad on an array of textures", "implicitly convert", "SampleGrad"},
    {"InterlockedExchange of floats", "but got 'float'", "InterlockedExchange"},
    {"SV_Coverage as an input", "Invalid semantic 'SV_Coverage'", ""},
    {"a Gather with four offsets", "Multiple Gather", ""},
    {"append, consume and counter buffers", "",
     "AppendStructuredBuffer ConsumeStructuredBuffer IncrementCounter DecrementCounter"},
    {"wave and quad operations", "", "WaveActive* WaveGet* WaveIs* WaveRead* WavePrefix* WaveMatch QuadRead*"},
    {"HLSL 2021", "", "template operator enum"},
    {"namespaces and classes", "", "namespace class interface"},
    {"16-bit and 64-bit integers and float16_t", "", "float16_t* int16_t* uint16_t* int64_t* uint64_t*"},
    {"doubles", "", "double* asdouble fma"},
    {"descriptor heap indexing", "", "ResourceDescriptorHeap SamplerDescriptorHeap"},
    {"GetDimensions on buffers and on writable textures", "", "GetDimensions"},
    {"InterlockedMin and InterlockedMax on raw buffers", "Method", "InterlockedMin InterlockedMax"},
    {"the modifier globallycoherent", "", "globallycoherent"},
    {"the modifier sample, and the sample[] of textures", "", "sample"},
    {"texture buffers", "", "tbuffer TextureBuffer"},
    {"CalculateLevelOfDetail", "", "CalculateLevelOfDetail*"},
    {"sample positions and EvaluateAttribute", "",
     "GetSamplePosition GetRenderTargetSamplePosition EvaluateAttribute*"},
    {"the mips[] of textures", "", "mips"},
    {"msad4", "", "msad4"},
    {"CheckAccessFullyMapped", "", "CheckAccessFullyMapped"},
}};

bool explains(const MissingFeature& feature, std::string_view message, Line line) {
    const auto is_in_line = [&](std::string_view word) {
        return std::ranges::any_of(line, [&](const HlslToken& token) {
            return word.ends_with('*') ? token.text.starts_with(word.substr(0, word.size() - 1)) : token == word;
        });
    };
    return message.find(feature.message) != std::string_view::npos &&
           (feature.words.empty() || std::ranges::any_of(split(feature.words, ' '), is_in_line));
}

/// "FILE:LINE: text", and that line of the source.
std::string at_line(const PreprocessedSource& source, const HlslToken& token, std::string_view text) {
    constexpr size_t longest = 200;
    const std::string_view line = source.line_of(token);
    return format_text("{}: {}{}{}", source.place(token), text, line.empty() ? "" : "\n    ", line.substr(0, longest));
}

std::string lacking(const PreprocessedSource& source, const HlslToken& token, std::string_view feature) {
    return format_text("{}\nTo run this shader, {}.",
                       at_line(source, token, format_text("the built-in compiler lacks {}", feature)), use_microsofts);
}

/// The text for the compiler, in which each line comes from one line of the user's files.
class CompiledText {
public:
    explicit CompiledText(const PreprocessedSource& source) : source_(source) {
        const std::span tokens(source.tokens);
        for (auto start = tokens.begin(), end = start; start != tokens.end(); start = end) {
            end = std::find_if(start + 1, tokens.end(), [&](const HlslToken& token) {
                return token.file != start->file || token.line != start->line ||
                       token.kind == HlslToken::Kind::pragma || start->kind == HlslToken::Kind::pragma;
            });
            for (const HlslToken& token : Line(start, end)) text.append(token.text) += ' ';
            text += '\n';
            if (start->kind != HlslToken::Kind::pragma) lines_.emplace_back(start, end); // as vkd3d counts them
        }
    }

    [[nodiscard]] std::string with_places(std::string_view messages) const {
        std::vector<std::string> placed;
        for (const std::string_view message : split(trim(messages), '\n')) {
            const auto [line, rest] = locate(message);
            std::string whole = line.empty() ? std::string(rest) : at_line(source_, line[0], rest);
            if (placed.empty() || placed.back() != whole) placed.push_back(std::move(whole));
        }
        return join(placed, "\n");
    }

    /// The missing feature behind the first error, or else all that vkd3d said.
    [[nodiscard]] std::string refusal(std::string_view messages) const {
        constexpr std::string_view unimplemented = "not yet implemented feature: ";
        const std::vector<std::string_view> all = split(messages, '\n');
        const auto first = std::ranges::find_if(all, [](auto message) { return message.find(": E5") != message.npos; });
        if (const auto [line, rest] = locate(first == all.end() ? "" : *first); !line.empty()) {
            for (const MissingFeature& feature : missing_features)
                if (explains(feature, rest, line)) return lacking(source_, line[0], feature.name);
            if (const size_t at = rest.find(unimplemented); at != std::string_view::npos)
                return lacking(source_, line[0], rest.substr(0, rest.size() - 1).substr(at + unimplemented.size()));
        }
        return format_text("{}\nIf your engine's compiler takes this file, {}.", with_places(messages), use_microsofts);
    }

    std::string text;

private:
    /// The line of a message, "NAME:LINE:COLUMN: text", and that text.
    [[nodiscard]] std::pair<Line, std::string_view> locate(std::string_view message) const {
        const size_t rest = message.find(": ");
        if (!message.starts_with(compiled_name) || rest == std::string_view::npos || lines_.empty())
            return {{}, message};
        size_t number = 0;
        std::from_chars(&message[compiled_name.size() + 1], &message[rest + 1], number);
        return {lines_[std::clamp<size_t>(number, 1, lines_.size()) - 1], message.substr(rest + 2)};
    }

    const PreprocessedSource& source_;
    std::vector<Line> lines_;
};

/// Whether that bracket is an index on the left of an assignment, and a name that is on both sides is incremented or
/// decremented. FXC evaluates the left side first, and vkd3d the right.
bool depends_on_order(Line tokens, size_t opening) {
    const size_t closing = closing_bracket(tokens, opening);
    size_t equals = closing + 1;
    while (equals < tokens.size() && (tokens[equals] == "." || tokens[equals] == "["))
        equals = tokens[equals] == "." ? equals + 2 : closing_bracket(tokens, equals) + 1;
    if (equals >= tokens.size() || !tokens[equals].text.ends_with('=') ||
        is_one_of(tokens[equals].text, {"==", "!=", "<=", ">="}))
        return false;
    size_t end = equals;
    while (end < tokens.size() && !is_one_of(tokens[end].text, {";", ",", ")", "]", "}"}))
        end = (is_one_of(tokens[end].text, {"(", "[", "{"}) ? closing_bracket(tokens, end) : end) + 1;
    for (size_t index = opening + 1; index < end && end < tokens.size(); ++index) {
        const std::string& name = tokens[index].text;
        if (tokens[index].kind == HlslToken::Kind::name &&
            (is_one_of(tokens[index - 1].text, {"++", "--"}) || is_one_of(tokens[index + 1].text, {"++", "--"})) &&
            has_word(tokens.first(closing).subspan(opening), name) && has_word(tokens.first(end).subspan(equals), name))
            return true;
    }
    return false;
}

/// What vkd3d would take, and compile to something else than FXC does. corrections.cpp finds more.
void refuse_miscompiled(const CompileRequest& request, const PreprocessedSource& source) {
    const auto refuse = [&](const HlslToken& token, std::string_view feature) {
        request.refuse(lacking(source, token, feature));
    };
    for (size_t index = 0; const HlslToken& token : source.tokens) {
        if (token == "tbuffer") refuse(token, "tbuffer");
        if (token == "[" && depends_on_order(source.tokens, index))
            refuse(token, "FXC's order for an assignment whose two sides share a variable that it changes");
        ++index;
    }
    std::set<std::string> misplaced; // structs
    for (const HlslDeclaration& declaration : top_level_declarations(source.tokens)) {
        const bool is_struct = declaration.head.size() > 1 && declaration.head[0] == "struct";
        for (const HlslToken& token : is_struct || has_word(declaration.head, "cbuffer") ? declaration.body : Line()) {
            if (!token.text.starts_with("min16") && !token.text.starts_with("double") &&
                !misplaced.contains(token.text))
                continue;
            if (&token == &declaration.body.back() || (&token)[1].kind != HlslToken::Kind::name) continue;
            if (!is_struct) refuse(token, "FXC's layout for doubles and minimum precision in a cbuffer");
            misplaced.insert(declaration.head[1].text);
        }
    }
}

/// vkd3d ignores `precise`, so every sum and product of floats is marked. The hash is cleared, to be made again.
void mark_as_precise(std::string& bytecode) {
    constexpr std::array<uint32_t, 7> arithmetic{0, 14, 15, 16, 17, 50, 56}; // add, div, dp2 to dp4, mad and mul
    constexpr uint32_t every_component = 0xFU << 19;
    const ContainerPart program = dxbc_program({bytecode, compiled_name});
    for (size_t at = 8; at < program.bytes.size(); at += 4 * std::max(program.word(at) >> 24 & 0x7F, 1U)) {
        const uint32_t marked = program.word(at) | every_component;
        if (std::ranges::count(arithmetic, marked & 0x7FF) > 0)
            std::memcpy(&bytecode[program.bytes.data() - bytecode.data() + at], &marked, sizeof marked);
    }
    bytecode.replace(4, 16, 16, '\0');
}

} // namespace

CompileResult compile_dxbc(const CompileRequest& asked, SourceFiles& files) {
    PreprocessedSource source = preprocess(asked, files);
    CompileRequest request = asked;
    // vkd3d's 5.1 adds only spaces, and takes away arrays of resources.
    request.model = needs_model_5_1(source.tokens) ? 0x51 : 0x50;

    CompileResult result{.warnings = source.warnings, .initialised = initialised_constants(source.tokens)};
    result.root_signature = take_root_signature(source.tokens, request.entry); // vkd3d would only warn of it
    refuse_miscompiled(request, source);
    result.raw_buffers = writable_raw_buffers(source.tokens);
    rewrite_for_vkd3d(source.tokens);

    d3d::HlslRequest lowered{.name = std::string(compiled_name), .entry = request.entry, .flags = fxc_flags(request)};
    std::optional<CompiledText> compiled;
    d3d::HlslResult output;
    const auto attempt = [&] {
        lowered.source = compiled.emplace(source).text;
        lowered.profile = request.profile();
        output = d3d::compile_hlsl(lowered);
    };
    const auto vkd3d_failed_with = [&](std::string_view text) {
        return output.bytecode.empty() && output.messages.find(text) != std::string::npos;
    };
    attempt();
    if ((vkd3d_failed_with(": E5022") || vkd3d_failed_with("resource array")) && split_resource_arrays(source.tokens)) {
        request.model = 0x51;
        attempt();
    }
    if (vkd3d_failed_with(": E5003")) {
        result.warnings.push_back(
            compiled->with_places(output.messages) +
            "\nThe shader writes to a global that is not static, which Microsoft's compilers refuse");
        lowered.writable_globals = true;
        attempt();
    }
    if (output.bytecode.empty()) request.refuse(source.messages + compiled->refusal(output.messages));
    result.messages = trim(source.messages + compiled->with_places(output.messages));
    if (std::ranges::count(request.options, "-WX") > 0 && !result.messages.empty()) request.refuse(result.messages);
    result.bytecode = std::move(output.bytecode);
    if (has_word(source.tokens, "precise") || std::ranges::count(request.options, "-Gis") > 0)
        mark_as_precise(result.bytecode);
    return result;
}

} // namespace frameproof
