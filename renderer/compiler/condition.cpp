#include "renderer/compiler/macros.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <system_error>

namespace frameproof {
namespace {

/// Evaluates in 64 bits, which wrap. Where `live` is false, the value is not used, and division by zero is no fault.
class Condition {
public:
    Condition(std::span<const HlslToken> tokens, const HlslToken& directive) : rest_(tokens), directive_(directive) {}

    int64_t evaluate() {
        const Value value = conditional(true);
        if (!rest_.empty()) refuse();
        return static_cast<int64_t>(value.bits);
    }

private:
    struct Value {
        uint64_t bits = 0;
        bool is_unsigned = false;
    };

    [[noreturn]] void refuse() const {
        throw SourceFault(directive_, rest_.empty()
                                          ? "the condition is incomplete"
                                          : format_text("the condition cannot have '{}' here", rest_[0].text));
    }

    bool accept(std::string_view text) {
        if (rest_.empty() || rest_[0] != text) return false;
        rest_ = rest_.subspan(1);
        return true;
    }

    Value conditional(bool live) {
        if (++depth_ > limits::nesting) refuse();
        Value value = binary(1, live);
        if (accept("?")) {
            const Value chosen = conditional(live && value.bits != 0);
            if (!accept(":")) refuse();
            const Value other = conditional(live && value.bits == 0);
            value = {value.bits != 0 ? chosen.bits : other.bits, chosen.is_unsigned || other.is_unsigned};
        }
        --depth_;
        return value;
    }

    /// 0 for what is no binary operator.
    static int precedence(const HlslToken& token) {
        constexpr std::array<std::string_view, 10> levels{" || ",    " && ",        " | ",     " ^ ",   " & ",
                                                          " == != ", " < > <= >= ", " << >> ", " + - ", " * / % "};
        const std::string word = ' ' + token.text + ' ';
        const auto level = std::ranges::find_if(levels, [&](auto words) { return words.find(word) != words.npos; });
        return level == levels.end() ? 0 : static_cast<int>(level - levels.begin()) + 1;
    }

    Value binary(int least_precedence, bool live) {
        Value left = unary(live);
        while (!rest_.empty() && precedence(rest_[0]) >= least_precedence) {
            const HlslToken& operation = rest_[0];
            rest_ = rest_.subspan(1);
            const bool decided = (operation == "&&" && left.bits == 0) || (operation == "||" && left.bits != 0);
            const Value right = binary(precedence(operation) + 1, live && !decided);
            if (live && right.bits == 0 && (operation == "/" || operation == "%"))
                throw SourceFault(directive_, "the condition divides by zero");
            left = apply(operation.text, left, right);
        }
        return left;
    }

    static Value apply(std::string_view operation, Value left, Value right) {
        const bool is_shift = operation == "<<" || operation == ">>";
        const bool is_unsigned = left.is_unsigned || (right.is_unsigned && !is_shift);
        const uint64_t a = left.bits;
        const uint64_t b = right.bits;
        const bool a_negative = !is_unsigned && a >> 63 != 0;
        const bool b_negative = !is_unsigned && b >> 63 != 0;
        const bool less = a_negative == b_negative ? a < b : a_negative;
        const auto truth = [](bool holds) { return Value{holds ? 1U : 0U}; };
        if (operation == "||") return truth(a != 0 || b != 0);
        if (operation == "&&") return truth(a != 0 && b != 0);
        if (operation == "==" || operation == "!=") return truth((a == b) == (operation == "=="));
        if (operation == "<" || operation == ">=") return truth(less == (operation == "<"));
        if (operation == ">" || operation == "<=") return truth((!less && a != b) == (operation == ">"));
        if (operation == "<<") return {a << b % 64, is_unsigned};
        if (operation == ">>") return {a_negative ? ~(~a >> b % 64) : a >> b % 64, is_unsigned};

        const uint64_t size = b == 0 ? 0 : (a_negative ? 0 - a : a) / (b_negative ? 0 - b : b);
        const uint64_t quotient = a_negative == b_negative ? size : 0 - size;
        switch (operation[0]) {
        case '|': return {a | b, is_unsigned};
        case '^': return {a ^ b, is_unsigned};
        case '&': return {a & b, is_unsigned};
        case '+': return {a + b, is_unsigned};
        case '-': return {a - b, is_unsigned};
        case '*': return {a * b, is_unsigned};
        case '/': return {quotient, is_unsigned};
        default: return {a - quotient * b, is_unsigned};
        }
    }

    Value unary(bool live) {
        std::string signs;
        for (; !rest_.empty() && rest_[0].text.size() == 1 && std::strchr("+-~!", rest_[0].text[0]);
             rest_ = rest_.subspan(1))
            signs += rest_[0].text;
        Value value = primary(live);
        std::ranges::reverse(signs);
        for (const char sign : signs) {
            if (sign == '-') value.bits = 0 - value.bits;
            if (sign == '~') value.bits = ~value.bits;
            if (sign == '!') value = {value.bits == 0 ? 1U : 0U};
        }
        return value;
    }

    Value primary(bool live) {
        Value value;
        if (accept("(")) {
            value = conditional(live);
            if (!accept(")")) refuse();
            return value;
        }
        if (rest_.empty()) refuse();
        if (rest_[0].kind != HlslToken::Kind::name) { // a name that is no macro counts as 0
            const std::string text = to_lower(rest_[0].text);
            const int base = text.starts_with("0x") ? 16 : text.starts_with('0') ? 8 : 10;
            const auto [end, error] =
                std::from_chars(text.data() + (base == 16 ? 2 : 0), text.data() + text.size(), value.bits, base);
            const std::string_view suffix = end;
            if (error != std::errc() || suffix.find_first_not_of("ul") != suffix.npos) refuse();
            value.is_unsigned = suffix.find('u') != suffix.npos;
        }
        rest_ = rest_.subspan(1);
        return value;
    }

    std::span<const HlslToken> rest_;
    const HlslToken& directive_;
    int depth_ = 0;
};

} // namespace

int64_t evaluate_integer(std::span<const HlslToken> tokens, const HlslToken& directive) {
    return Condition(tokens, directive).evaluate();
}

} // namespace frameproof
