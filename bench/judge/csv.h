#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace frameproof::bench {

/// What headings are matched by: their letters and digits, in lower case.
std::string heading_key(std::string_view heading);

/// Reads CSV row by row, as programs and spreadsheets save it: with commas, semicolons or tabs, either decimal mark,
/// a title above the header, empty rows and a row of totals. Each failure is an InputError: "NAME:LINE: cause".
class CsvReader {
public:
    /// Of a column that the table may lack.
    using Column = std::optional<size_t>;

    /// The header is the first row that has one of `key_columns`. `text` must outlive the reader.
    CsvReader(std::string_view text, std::string name, std::span<const std::string_view> key_columns);

    [[nodiscard]] const std::vector<std::string>& headings() const { return headings_; }
    /// The first of these columns that the table has.
    [[nodiscard]] Column find(std::initializer_list<std::string_view> names) const;

    /// Moves to the next row that is not empty. False at the end.
    bool next_row();
    [[nodiscard]] size_t lines_left() const;
    [[nodiscard]] std::string_view text(Column column) const;
    /// None for an empty cell, or one such as NA. Anything else must be a number that is not negative.
    std::optional<double> number(Column column);

    [[noreturn]] void fail(std::string_view cause) const;

private:
    /// Returns whether the row ended in a line break.
    bool split_row(std::string_view& text, char separator);

    std::string_view rest_;
    std::string name_;
    size_t line_ = 0; // of the current row
    size_t next_line_ = 1;
    char separator_ = ';';            // of a single column too, where a comma can only be a decimal mark
    std::vector<char> decimal_marks_; // the first that was seen in each column
    std::vector<std::string> headings_;
    std::vector<std::string> cells_;
};

} // namespace frameproof::bench
