#include "renderer/compiler/declarations.h"
#include "renderer/compiler/preprocessor.h"
#include "renderer/compiler/vkd3d/rewrites.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/d3d/hlsl_compiler.h"
#include "renderer/os/system.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace frameproof {
namespace {

constexpr std::string_view compiled_name = "frameproof-source";
constexpr std::string_view try_dxc = "try --shader-model 6.0, which compiles with DXC";

bool builtin_is_vkd3d() {
    return os::system_name() == "linux";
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
            for (const HlslToken& token : lines_.emplace_back(start, end)) text.append(token.text) += ' ';
            text += '\n';
            if (start->kind != HlslToken::Kind::pragma) lines_without_pragmas_.push_back(lines_.back());
        }
    }

    /// The line that a message is about, and the rest of the message. FXC writes "NAME(LINE,COLUMNS): text". vkd3d
    /// writes "NAME:LINE:COLUMN: text", and does not count pragmas.
    [[nodiscard]] std::pair<std::span<const HlslToken>, std::string_view> locate(std::string_view message) const {
        const size_t name = message.find(compiled_name);
        const size_t rest = message.find(": ", name);
        if (rest == std::string_view::npos || lines_without_pragmas_.empty()) return {{}, message};
        const size_t mark = name + compiled_name.size();
        const auto& lines = message[mark] == '(' ? lines_ : lines_without_pragmas_;
        size_t number = 0;
        std::from_chars(&message[mark + 1], &message[rest + 1], number);
        return {lines[std::clamp<size_t>(number, 1, lines.size()) - 1], message.substr(rest + 2)};
    }

    [[nodiscard]] std::string with_places(std::string_view messages) const {
        std::vector<std::string> placed;
        for (const std::string_view message : split(trim(messages), '\n')) {
            const auto [line, rest] = locate(message);
            std::string whole = (line.empty() ? "" : source_.place(line[0]) + ": ") + std::string(rest);
            if (placed.empty() || placed.back() != whole) placed.push_back(std::move(whole));
        }
        return join(placed, "\n");
    }

    std::string text;

private:
    const PreprocessedSource& source_;
    std::vector<std::span<const HlslToken>> lines_;
    std::vector<std::span<const HlslToken>> lines_without_pragmas_;
};

/// What to add to vkd3d's errors, which do not tell a missing feature from a mistake.
std::string advice_after(const CompiledText& compiled, std::string_view messages) {
    constexpr std::string_view unimplemented = "not yet implemented feature: ";
    for (const std::string_view message : split(messages, '\n')) {
        if (message.find(": E5") == std::string_view::npos) continue;
        std::string feature = feature_beyond_vkd3d(compiled.locate(message).first);
        if (message.find(": E5022") != std::string_view::npos) feature = "the choice of a resource at run time";
        if (const size_t at = message.find(unimplemented); feature.empty() && at != std::string_view::npos)
            feature = format_text(
                "this ({})", message.substr(at + unimplemented.size(), message.size() - at - unimplemented.size() - 1));
        if (!feature.empty()) return format_text("The built-in compiler lacks {}; {}.", feature, try_dxc);
        break;
    }
    return format_text("If your engine's compiler takes this file, {}.", try_dxc);
}

/// Takes the entry point's root signature out of the source, since vkd3d would only warn of it.
std::string take_root_signature(HlslTokens& tokens, std::string_view entry) {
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

} // namespace

CompileResult compile_dxbc(const CompileRequest& asked, SourceFiles& files) {
    PreprocessedSource source = preprocess(asked, files);
    CompileRequest request = asked;
    // vkd3d's 5.1 adds only spaces, and takes away arrays of resources.
    if (builtin_is_vkd3d()) request.model = 0x50;
    if (needs_model_5_1(source.tokens)) request.model = 0x51;

    CompileResult result{.warnings = source.warnings, .const_globals = const_globals(source.tokens)};
    rewrite_for_any_compiler(source.tokens);
    result.root_signature = take_root_signature(source.tokens, request.entry);
    if (builtin_is_vkd3d()) {
        // vkd3d takes one, and then reads another buffer in its place.
        if (const auto found = std::ranges::find(source.tokens, "tbuffer", &HlslToken::text);
            found != source.tokens.end())
            request.refuse(format_text("{}: the built-in compiler lacks tbuffer; {}", source.place(*found), try_dxc));
        result.raw_buffers = writable_raw_buffers(source.tokens);
        rewrite_for_vkd3d(source.tokens);
    }

    d3d::HlslRequest lowered{.name = std::string(compiled_name), .entry = request.entry, .flags = fxc_flags(request)};
    std::optional<CompiledText> compiled;
    d3d::HlslResult output;
    const auto attempt = [&] {
        lowered.source = compiled.emplace(source).text;
        lowered.profile = request.profile();
        output = d3d::compile_hlsl(lowered);
    };
    const auto vkd3d_failed_with = [&](std::string_view text) {
        return builtin_is_vkd3d() && output.bytecode.empty() && output.messages.find(text) != std::string::npos;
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
    result.messages = trim(source.messages + compiled->with_places(output.messages));
    if (output.bytecode.empty())
        request.refuse(result.messages + '\n' + (builtin_is_vkd3d() ? advice_after(*compiled, output.messages) : ""));
    if (std::ranges::count(request.options, "-WX") > 0 && !result.messages.empty()) request.refuse(result.messages);
    result.bytecode = std::move(output.bytecode);
    return result;
}

} // namespace frameproof
