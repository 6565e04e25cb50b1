#pragma once

#include "renderer/compiler/compiler.h"
#include "renderer/compiler/tokens.h"

namespace frameproof {

struct PreprocessedSource {
    /// "FILE:LINE", where the user wrote it.
    [[nodiscard]] std::string place(const HlslToken& token) const;
    /// That line as it is written. Empty after a #line.
    [[nodiscard]] std::string_view line_of(const HlslToken& token) const;

    HlslTokens tokens;
    std::vector<std::string> file_names;
    std::vector<std::string_view> file_texts; // in the request and the SourceFiles
    std::vector<std::string> warnings;        // about what may change the picture
    std::string messages;                     // other warnings, one to a line
};

/// The C preprocessor. vkd3d's own expands a macro inside itself without end, ignores function-like macros from the
/// command line, warns of what is inside `#if 0`, and loses count of the lines. Throws InputError.
PreprocessedSource preprocess(const CompileRequest& request, SourceFiles& files);

} // namespace frameproof
