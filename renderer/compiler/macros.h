#pragma once

#include "renderer/compiler/tokens.h"

#include <functional>
#include <map>
#include <stdexcept>

namespace frameproof {

/// A fault at a token. preprocess() turns it into an InputError with the file and the line.
struct SourceFault : std::runtime_error {
    SourceFault(const HlslToken& token, const std::string& cause)
        : std::runtime_error(cause), file(token.file), line(token.line) {}
    uint32_t file;
    uint32_t line;
};

/// The macros of the C preprocessor.
class MacroTable {
public:
    /// Takes a #define line from its name on. Returns false when it changes an existing macro.
    bool define(std::span<const HlslToken> line);
    void undefine(const std::string& name) { macros_.erase(name); }
    [[nodiscard]] bool is_defined(const std::string& name) const { return macros_.contains(name); }

    /// With `in_condition`, `defined NAME` becomes 0 or 1.
    HlslTokens expand(HlslTokens input, bool in_condition = false);

private:
    struct Macro {
        bool has_parameters = false;
        bool is_variadic = false;
        std::vector<std::string> parameters;
        HlslTokens body;
        bool is_expanding = false;
    };
    class Input;

    HlslTokens substitute(const Macro& macro, const HlslToken& call, const std::vector<HlslTokens>& arguments,
                          bool in_condition);
    void charge(const HlslToken& call, size_t tokens);

    std::map<std::string, Macro, std::less<>> macros_;
    uint64_t tokens_made_ = 0;
    int depth_ = 0;
};

/// The value of an expression as #if reads it, once its macros have been expanded. `directive` is for messages.
int64_t evaluate_integer(std::span<const HlslToken> tokens, const HlslToken& directive);

} // namespace frameproof
