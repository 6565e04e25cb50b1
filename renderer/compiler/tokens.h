#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace frameproof {

/// A token of HLSL, as the preprocessor sees it.
struct HlslToken {
    enum class Kind : uint8_t {
        name,
        number,
        string,
        punctuation,
        pragma,     // a whole line, for the compiler
        hidden_line // a comment whose last backslash makes the next line of code part of it
    };

    bool operator==(std::string_view spelling) const { return text == spelling; }

    std::string text;
    Kind kind = Kind::punctuation;
    uint32_t file = 0; // its place in the list of the compilation's file names
    uint32_t line = 0;
    bool starts_line = false;
    bool after_space = false;
    bool never_expands = false; // a macro's name, met inside that macro
};

using HlslTokens = std::vector<HlslToken>;

/// Drops comments and joins continued lines. A comment that never ends becomes the token "/*".
HlslTokens tokenize_hlsl(std::string_view text, uint32_t file = 0);

/// Appends the tokens of `text`, as if they stood where `place` does.
void append_tokens(HlslTokens& tokens, std::string_view text, const HlslToken& place);
/// Puts text before the first token, whole and on that token's line.
void prepend_text(HlslTokens& tokens, std::string text);

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);
bool has_word(std::span<const HlslToken> tokens, std::string_view word);

/// The tokens as text, with a space where there was one.
std::string spell(std::span<const HlslToken> tokens);

/// The index of the bracket that closes the one at `opening`, or the number of tokens if either is missing.
size_t closing_bracket(std::span<const HlslToken> tokens, size_t opening);

} // namespace frameproof
