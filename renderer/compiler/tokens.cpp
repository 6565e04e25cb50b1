#include "renderer/compiler/tokens.h"

#include "renderer/core/text.h"

#include <algorithm>
#include <array>
#include <utility>

namespace frameproof {
namespace {

bool is_decimal_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_name_letter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' ||
           is_decimal_digit(letter);
}

size_t number_length(std::string_view text) {
    const bool hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    size_t length = 1;
    for (; length < text.size(); ++length) {
        const char letter = text[length];
        const char previous = text[length - 1];
        const std::string_view rest = text.substr(length);
        const bool is_swizzle = rest.size() > 1 && std::string_view("xyzwrgba").find(rest[1]) != std::string_view::npos;
        const bool is_sign = (letter == '+' || letter == '-') && (previous == 'e' || previous == 'E') && !hexadecimal;
        if (!is_name_letter(letter) && !(letter == '.' && !is_swizzle) && !is_sign &&
            !(previous == '.' && rest.starts_with("#INF")))
            break;
    }
    return length;
}

/// 0 when the quote is not closed on its line, as in `#error don't`.
size_t quoted_length(std::string_view text) {
    for (size_t index = 1; index < text.size() && text[index] != '\n'; index += text[index] == '\\' ? 2 : 1)
        if (text[index] == text[0]) return index + 1;
    return 0;
}

std::pair<HlslToken::Kind, size_t> first_token(std::string_view text) {
    constexpr std::array<std::string_view, 24> operators{"<<=", ">>=", "...", "##", "++", "--", "<<", ">>",
                                                         "<=",  ">=",  "==",  "!=", "&&", "||", "+=", "-=",
                                                         "*=",  "/=",  "%=",  "&=", "|=", "^=", "::", "/*"};
    if (is_decimal_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_decimal_digit(text[1])))
        return {HlslToken::Kind::number, number_length(text)};
    if (is_name_letter(text[0]))
        return {HlslToken::Kind::name, std::ranges::find_if_not(text, is_name_letter) - text.begin()};
    if (const size_t length = text[0] == '"' || text[0] == '\'' ? quoted_length(text) : 0)
        return {HlslToken::Kind::string, length};
    for (const std::string_view known : operators)
        if (known[0] == text[0] && text.starts_with(known)) return {HlslToken::Kind::punctuation, known.size()};
    return {HlslToken::Kind::punctuation, 1};
}

/// The text with its continued lines joined, and where each line of the original ends in it.
struct JoinedLines {
    explicit JoinedLines(std::string_view source) {
        for (const std::string_view line : split(source, '\n')) {
            const bool continues = line.ends_with('\\');
            text.append(line.substr(0, line.size() - (continues ? 1 : 0))).append(continues ? "" : "\n");
            line_ends.push_back(text.size());
        }
    }

    std::string text;
    std::vector<size_t> line_ends;
};

} // namespace

HlslTokens tokenize_hlsl(std::string_view text, uint32_t file) {
    const JoinedLines joined(text);
    HlslTokens tokens;
    HlslToken next{.file = file, .starts_line = true};
    uint32_t line = 0;
    for (size_t at = 0; at < joined.text.size();) {
        while (joined.line_ends[line] <= at) ++line;
        const std::string_view rest = std::string_view(joined.text).substr(at);
        size_t skipped = std::string_view(" \t\n\f\v").find(rest[0]) == std::string_view::npos ? 0 : 1;
        if (rest.starts_with("//")) {
            skipped = std::min(rest.find('\n'), rest.size());
            const std::string_view hidden =
                trim(rest.substr(0, skipped).substr(std::min(joined.line_ends[line] - at, skipped)));
            if (!hidden.empty() && !hidden.starts_with("//"))
                tokens.push_back({.kind = HlslToken::Kind::hidden_line, .file = file, .line = line + 1});
        } else if (const size_t end = rest.starts_with("/*") ? rest.find("*/", 2) : rest.npos; end != rest.npos) {
            skipped = end + 2;
        } else if (const size_t after = rest[0] == '\\' ? rest.find_first_not_of(" \t", 1) : rest.npos;
                   after != rest.npos && rest[after] == '\n') {
            skipped = after + 1; // a continued line with spaces after its backslash
        }
        if (skipped > 0) {
            next.starts_line = next.starts_line || rest[0] == '\n';
            next.after_space = true;
            at += skipped;
            continue;
        }
        const auto [kind, length] = first_token(rest);
        next.text = rest.substr(0, length);
        next.kind = kind;
        next.line = line + 1;
        tokens.push_back(std::exchange(next, {.file = file}));
        at = tokens.back() == "/*" ? joined.text.size() : at + length;
    }
    return tokens;
}

void append_tokens(HlslTokens& tokens, std::string_view text, const HlslToken& place) {
    for (HlslToken& token : tokenize_hlsl(text, place.file)) {
        token.line = place.line;
        tokens.push_back(std::move(token));
    }
}

void prepend_text(HlslTokens& tokens, std::string text) {
    tokens.insert(tokens.begin(), {std::move(text), HlslToken::Kind::punctuation, tokens[0].file, tokens[0].line});
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

bool has_word(std::span<const HlslToken> tokens, std::string_view word) {
    return std::ranges::find(tokens, word, &HlslToken::text) != tokens.end();
}

std::string spell(std::span<const HlslToken> tokens) {
    std::string text;
    for (const HlslToken& token : tokens) text.append(token.after_space && !text.empty() ? " " : "").append(token.text);
    return text;
}

size_t closing_bracket(std::span<const HlslToken> tokens, size_t opening) {
    int depth = 0;
    for (size_t index = opening; index < tokens.size(); ++index) {
        const HlslToken& token = tokens[index];
        if (token == "(" || token == "[" || token == "{") ++depth;
        if (depth == 0) break;
        if ((token == ")" || token == "]" || token == "}") && --depth == 0) return index;
    }
    return tokens.size();
}

} // namespace frameproof
