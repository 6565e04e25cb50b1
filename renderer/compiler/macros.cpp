#include "renderer/compiler/macros.h"

#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <utility>

namespace frameproof {
namespace {

HlslToken stringize(const HlslTokens& argument) {
    return {'"' + replace_all(replace_all(spell(argument), "\\", "\\\\"), "\"", "\\\"") + '"', HlslToken::Kind::string};
}

/// As Microsoft's compilers do, this lets two tokens that do not make one stay apart.
void paste(HlslTokens& output, const HlslToken& right) {
    HlslTokens joined = tokenize_hlsl(output.back().text + right.text);
    if (joined.size() != 1) return output.push_back(right);
    output.back().text = std::move(joined[0].text);
    output.back().kind = joined[0].kind;
    output.back().never_expands = false;
}

} // namespace

/// The tokens that are still to be read: those of the macros being expanded, innermost first, and then the source's.
class MacroTable::Input {
public:
    explicit Input(HlslTokens tokens) { push(std::move(tokens), nullptr); }

    void push(HlslTokens tokens, Macro* macro) {
        if (macro) macro->is_expanding = true;
        levels_.push_back({std::move(tokens), 0, macro});
    }

    HlslToken* peek() {
        for (; !levels_.empty() && levels_.back().next == levels_.back().tokens.size(); levels_.pop_back())
            if (Macro* macro = levels_.back().macro) macro->is_expanding = false;
        return levels_.empty() ? nullptr : &levels_.back().tokens[levels_.back().next];
    }

    /// After peek() has found a token.
    HlslToken take() { return std::move(levels_.back().tokens[levels_.back().next++]); }

    bool take_if(std::string_view text) {
        if (!peek() || *peek() != text) return false;
        take();
        return true;
    }

    std::vector<HlslTokens> take_arguments(const HlslToken& call, const Macro& macro, const MacroTable& table) {
        const size_t wanted = macro.parameters.size();
        std::vector<HlslTokens> arguments(1);
        for (int depth = 0;;) {
            if (!peek()) throw SourceFault(call, format_text("the call of the macro '{}' has no ')'", call.text));
            HlslToken token = take();
            depth += token == "(" ? 1 : token == ")" ? -1 : 0;
            if (depth < 0) break;
            const auto named = table.macros_.find(token.text);
            if (named != table.macros_.end() && named->second.is_expanding) token.never_expands = true;
            if (token == "," && depth == 0 && !(macro.is_variadic && arguments.size() == wanted))
                arguments.emplace_back();
            else
                arguments.back().push_back(std::move(token));
        }
        if (macro.is_variadic && arguments.size() + 1 == wanted) arguments.emplace_back();
        if (wanted == 0 && arguments.size() == 1 && arguments[0].empty()) arguments.clear();
        if (arguments.size() != wanted)
            throw SourceFault(
                call, format_text("the macro '{}' takes {} arguments, not {}", call.text, wanted, arguments.size()));
        return arguments;
    }

private:
    struct Level {
        HlslTokens tokens;
        size_t next;
        Macro* macro;
    };
    std::vector<Level> levels_;
};

bool MacroTable::define(std::span<const HlslToken> line) {
    const HlslToken& name = line.front();
    if (name.kind != HlslToken::Kind::name)
        throw SourceFault(name, format_text("'{}' cannot be the name of a macro", name.text));
    Macro macro{.has_parameters = line.size() > 1 && line[1] == "(" && !line[1].after_space};
    const size_t body = macro.has_parameters ? closing_bracket(line, 1) + 1 : 1;
    for (size_t index = 2; index + 1 < body; index += 2) {
        macro.is_variadic = line[index] == "..." && index + 2 == body;
        if ((line[index].kind != HlslToken::Kind::name && !macro.is_variadic) || body > line.size() ||
            (index + 2 < body && line[index + 1] != ","))
            throw SourceFault(name, format_text("the parameters of the macro '{}' are malformed", name.text));
        macro.parameters.push_back(macro.is_variadic ? "__VA_ARGS__" : line[index].text);
    }
    macro.body.assign(line.begin() + static_cast<std::ptrdiff_t>(std::min(body, line.size())), line.end());

    const auto old = macros_.find(name.text);
    const bool is_same = old == macros_.end() ||
                         std::ranges::equal(old->second.body, macro.body, {}, &HlslToken::text, &HlslToken::text);
    macros_[name.text] = std::move(macro);
    return is_same;
}

void MacroTable::charge(const HlslToken& call, size_t tokens) {
    throw_if_interrupted();
    tokens_made_ += tokens;
    if (tokens_made_ > limits::shader_tokens || depth_ > limits::nesting)
        throw SourceFault(call, format_text("macros expand to more than {} tokens or {} levels", limits::shader_tokens,
                                            limits::nesting));
}

HlslTokens MacroTable::substitute(const Macro& macro, const HlslToken& call, const std::vector<HlslTokens>& arguments,
                                  bool in_condition) {
    const HlslTokens& body = macro.body;
    const auto argument_for = [&](size_t index) -> const HlslTokens* {
        const auto found =
            index < body.size() ? std::ranges::find(macro.parameters, body[index].text) : macro.parameters.end();
        return found == macro.parameters.end() ? nullptr : &arguments[found - macro.parameters.begin()];
    };
    HlslTokens output;
    bool has_left_side = false;
    for (size_t index = 0; index < body.size(); ++index) {
        if (body[index] == "##") continue;
        const bool pastes_left = index > 0 && body[index - 1] == "##";
        const bool pastes_right = index + 1 < body.size() && body[index + 1] == "##";
        const bool after_space = body[index].after_space;
        HlslTokens part{body[index]};
        if (body[index] == "#" && argument_for(index + 1))
            part = {stringize(*argument_for(++index))};
        else if (const HlslTokens* argument = argument_for(index))
            part = pastes_left || pastes_right ? *argument : expand(*argument, in_condition);

        auto rest = part.begin();
        if (!part.empty()) part[0].after_space = after_space;
        if (pastes_left && has_left_side && !part.empty()) paste(output, *rest++);
        output.insert(output.end(), rest, part.end());
        has_left_side = !part.empty() || (pastes_left && has_left_side);
        // A long token costs as much as many short ones.
        size_t cost = 1;
        for (const HlslToken& token : std::span(output).last(part.size())) cost += 1 + token.text.size() / 32;
        charge(call, cost);
    }
    for (HlslToken& token : output) {
        token.file = call.file;
        token.line = call.line;
    }
    if (!output.empty()) output[0].after_space = call.after_space;
    return output;
}

HlslTokens MacroTable::expand(HlslTokens input, bool in_condition) {
    if (depth_ > 0 && !input.empty()) charge(input[0], input.size());
    ++depth_;
    Input pending(std::move(input));
    HlslTokens output;
    while (pending.peek()) {
        HlslToken token = pending.take();
        const auto found = token.kind == HlslToken::Kind::name ? macros_.find(token.text) : macros_.end();
        if (in_condition && token == "defined") {
            const bool bracketed = pending.take_if("(");
            const std::string name = pending.peek() ? pending.take().text : "";
            if (name.empty() || (bracketed && !pending.take_if(")")))
                throw SourceFault(token, "'defined' needs the name of a macro");
            token = {is_defined(name) ? "1" : "0", HlslToken::Kind::number, token.file, token.line};
        } else if (token == "__LINE__") {
            token = {std::to_string(token.line), HlslToken::Kind::number, token.file, token.line};
        } else if (found != macros_.end() && !token.never_expands) {
            Macro& macro = found->second;
            token.never_expands = macro.is_expanding;
            if (!macro.is_expanding && (!macro.has_parameters || pending.take_if("("))) {
                const auto arguments =
                    macro.has_parameters ? pending.take_arguments(token, macro, *this) : std::vector<HlslTokens>();
                pending.push(substitute(macro, token, arguments, in_condition), &macro);
                continue;
            }
        }
        output.push_back(std::move(token));
    }
    --depth_;
    return output;
}

} // namespace frameproof
