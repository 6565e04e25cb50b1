// vkd3d compiles `a - b` as `a + -b`, and negates b before it converts it. So `1.5 - id.x` is about 4e9.
#include "renderer/compiler/declarations.h"
#include "renderer/compiler/vkd3d/rewrites.h"

#include <algorithm>
#include <map>
#include <set>

namespace frameproof {
namespace {

bool is_name(const HlslToken& token) {
    return token.kind == HlslToken::Kind::name;
}

bool is_numeric_type(std::string_view word) {
    const std::string_view scalar = word.substr(0, word.find_last_not_of("1234x") + 1);
    return is_one_of(
        scalar, {"bool", "int", "uint", "dword", "half", "float", "double", "min16float", "min16int", "min16uint"});
}

/// The names that may stand for an unsigned value: types, variables, members, functions and resources. Scopes are
/// ignored, since a name too many does no harm.
std::set<std::string> unsigned_names(const HlslTokens& tokens) {
    std::set<std::string> names{
        "unsigned",    "dword",        "asuint",      "f32tof16",          "countbits",
        "reversebits", "firstbithigh", "firstbitlow", "ByteAddressBuffer", "RWByteAddressBuffer"};
    for (size_t index = 0; index < tokens.size(); ++index) {
        const std::string& word = tokens[index].text;
        if (is_numeric_type(word) && word.find("uint") != std::string::npos) names.insert(word);
        if (!names.contains(word)) continue;
        size_t name = index + 1;
        if (word == "unsigned") ++name;
        if (name + 2 < tokens.size() && tokens[name] == "," && tokens[name + 2] == ">") name += 2;
        if (name < tokens.size() && tokens[name] == ">") ++name;
        if (name >= tokens.size() || !is_name(tokens[name])) continue;
        for (size_t at = name; at < tokens.size() && !is_one_of(tokens[at].text, {";", ")", "}"}); ++at) {
            if (at == name || (tokens[at - 1] == "," && !is_numeric_type(tokens[at].text)))
                names.insert(tokens[at].text);
            if (tokens[at] == "{" && tokens[at - 1] != "=") break;
            if (is_one_of(tokens[at].text, {"(", "[", "{"})) at = closing_bracket(tokens, at);
        }
    }
    return names;
}

bool ends_sum(const HlslToken& token) {
    return token.text.ends_with('=') || token.kind == HlslToken::Kind::pragma ||
           is_one_of(token.text, {"(",  ")",  "[", "]", "{", "}",  ",",  ";",      "?",    ":",    "<", ">",
                                  "&&", "||", "&", "|", "^", "<<", ">>", "return", "case", "else", "do"});
}

class Subtractions {
public:
    explicit Subtractions(const HlslTokens& tokens)
        : tokens_(tokens), unsigned_(unsigned_names(tokens)), openings_(tokens.size()) {
        std::vector<size_t> open;
        for (size_t index = 0; index < tokens.size(); ++index) {
            if (is_one_of(tokens[index].text, {"(", "["})) open.push_back(index);
            if (!is_one_of(tokens[index].text, {")", "]"}) || open.empty()) continue;
            openings_[index] = open.back();
            open.pop_back();
        }
        for (const HlslDeclaration& function : top_level_declarations(tokens))
            if (const std::string_view name = function.function_name(); !name.empty())
                add_function(name, *(std::ranges::find(function.head, "(", &HlslToken::text) - 2));
    }

    /// `a - b` becomes `a - (true ? (b) : (a))`, which has b's value and the type that the two have in common.
    [[nodiscard]] HlslTokens rewritten() const {
        HlslTokens output;
        std::map<size_t, std::string> closings; // to follow the token of that index
        for (size_t index = 0; index < tokens_.size(); ++index) {
            const HlslToken& token = tokens_[index];
            output.push_back(token);
            const bool subtracts = index > 0 && (token == "-=" || (token == "-" && ends_operand(index - 1)));
            if (const size_t end = subtracts ? right_end(index) : 0; subtracts && may_be_unsigned(index + 1, end)) {
                if (const std::string left = same_type_as(left_start(index), index); !left.empty()) {
                    append_tokens(output, "( true ? (", token);
                    closings[end - 1].insert(0, ") : ( " + left + " ) ) ");
                }
            }
            if (const auto closing = closings.find(index); closing != closings.end())
                append_tokens(output, closing->second, token);
        }
        return output;
    }

private:
    void add_function(std::string_view name, const HlslToken& returned) {
        const auto [known, is_new] = returned_types_.emplace(name, returned.text);
        // Overloads that all return floats need only that said of them.
        if (!is_new && known->second != returned.text)
            known->second = known->second.starts_with("float") && returned.text.starts_with("float") ? "float" : "";
    }

    [[nodiscard]] bool closes_condition(size_t index) const {
        return openings_[index] > 0 && is_one_of(tokens_[openings_[index] - 1].text, {"if", "for", "while"});
    }

    /// Whether a sign after this token is a binary operator.
    [[nodiscard]] bool ends_operand(size_t index) const {
        const HlslToken& token = tokens_[index];
        if (token == ")") {
            const size_t opening = openings_[index];
            return !closes_condition(index) && (opening + 2 != index || !is_numeric_type(tokens_[opening + 1].text));
        }
        return is_one_of(token.text, {"]", "++", "--"}) ||
               (token.kind != HlslToken::Kind::punctuation && !ends_sum(token));
    }

    [[nodiscard]] size_t left_start(size_t index) const {
        for (; index > 0; --index) {
            if (is_one_of(tokens_[index - 1].text, {")", "]"}) && !closes_condition(index - 1))
                index = openings_[index - 1] + 1;
            else if (ends_sum(tokens_[index - 1]))
                break;
        }
        return index;
    }

    [[nodiscard]] size_t right_end(size_t minus) const {
        size_t index = minus + 1;
        for (; index < tokens_.size(); ++index) {
            const std::string& text = tokens_[index].text;
            if (text == "(" || text == "[")
                index = closing_bracket(tokens_, index);
            else if (tokens_[minus] == "-="
                         ? is_one_of(text, {";", ",", ")", "]", "}"})
                         : ends_sum(tokens_[index]) || (is_one_of(text, {"+", "-"}) && ends_operand(index - 1)))
                break;
        }
        return std::min(index, tokens_.size());
    }

    [[nodiscard]] bool may_be_unsigned(size_t start, size_t end) const {
        return std::ranges::any_of(std::span(tokens_).first(end).subspan(start), [&](const HlslToken& token) {
            if (token.kind != HlslToken::Kind::number) return unsigned_.contains(token.text);
            return token.text.find_first_of("uU") != std::string::npos;
        });
    }

    /// An expression with the type of those tokens, and none of their side effects. Empty when that cannot be had.
    [[nodiscard]] std::string same_type_as(size_t start, size_t end) const {
        std::string text;
        for (size_t index = start; index < end; ++index) {
            const std::string& word = tokens_[index].text;
            const auto function = returned_types_.find(word);
            if (function != returned_types_.end() && tokens_[index + 1] == "(") {
                if (function->second.empty() || function->second == ">") return "";
                text += "( ( " + function->second + " ) 0 ) ";
                index = closing_bracket(tokens_, index + 1);
            } else if (word.ends_with('=') && !is_one_of(word, {"==", "!=", "<=", ">="})) {
                return "";
            } else if (word != "++" && word != "--") {
                text += word + ' ';
            }
        }
        return text;
    }

    const HlslTokens& tokens_;
    std::set<std::string> unsigned_;
    std::vector<size_t> openings_; // of each closing bracket
    std::map<std::string, std::string> returned_types_;
};

} // namespace

void convert_before_subtracting(HlslTokens& tokens) {
    tokens = Subtractions(tokens).rewritten();
}

} // namespace frameproof
