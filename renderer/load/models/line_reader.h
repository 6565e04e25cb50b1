#pragma once

#include "renderer/core/files.h"

#include <cstdint>

namespace frameproof {

/// Reads a text format line by line and word by word. Each failure is an InputError: "FILE:LINE: cause".
class LineReader {
public:
    /// In OBJ and MTL, a word that begins with # begins a comment, and a backslash continues a line.
    enum class Dialect : uint8_t { plain, wavefront };

    LineReader(std::string_view text, const Path& path, Dialect dialect = Dialect::plain);

    /// Moves to the next line that has a word. False at the end of the file.
    bool next_line();
    [[nodiscard]] bool at_line_end() const { return line_.empty(); }
    /// Empty at the end of the line.
    std::string_view word();
    /// The same, leaving it to be read.
    [[nodiscard]] std::string_view peek() const;
    /// The next word, for a caller that skips those it does not know: a character that hides a known one is refused.
    std::string_view keyword();
    /// What is left of the line, which may have spaces and # in it, as names do.
    std::string_view rest();
    /// Makes the end of what rest() returned the words to read next.
    void put_back(std::string_view words) { line_ = words; }

    /// The next word, as a number within the range of a float.
    double number() { return to_number(word()); }
    [[nodiscard]] double to_number(std::string_view text) const;
    /// The same, but NaN for a word that some C library prints for a number that is not finite.
    double number_or_nan();
    [[nodiscard]] int64_t to_integer(std::string_view text) const;

    /// The bytes after the current line.
    [[nodiscard]] std::string_view unread() const { return text_; }
    [[nodiscard]] std::string where() const;
    [[noreturn]] void fail(std::string_view cause) const;
    [[noreturn]] void fail_expecting(std::string_view expected, std::string_view found) const;

private:
    std::string_view take_line();
    void skip_blanks();

    std::string_view text_;
    std::string_view line_;    // from the next word on; empty at a comment
    std::string_view comment_; // from a # on
    std::string converted_;
    std::string joined_;
    size_t line_number_ = 0;
    std::string file_;
    Dialect dialect_;
};

} // namespace frameproof
