#pragma once

#include <charconv>
#include <deque>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace frameproof::bench {

/// What headings are matched by: their letters and digits, in lower case.
std::string heading_key(std::string_view heading);

/// Reads CSV row by row, as programs and spreadsheets save it: with commas, semicolons or tabs, either decimal mark,
/// a title above the header, and empty rows. Each failure is an InputError: "NAME:LINE: cause".
class CsvReader {
public:
    /// Of a column that the table may lack.
    using Column = std::optional<size_t>;

    /// The header is the first row that has one of `key_columns`; without one there are no headings.
    /// `text` must outlive the reader.
    CsvReader(std::string_view text, std::string name, std::span<const std::string_view> key_columns);

    [[nodiscard]] const std::vector<std::string>& headings() const { return headings_; }
    /// The first of these columns that the table has.
    [[nodiscard]] Column find(std::initializer_list<std::string_view> names) const;
    /// Takes the last line off the table if it starts so, and returns its cells.
    std::vector<std::string> take_footer(std::string_view start);
    void set_headings(std::vector<std::string> headings);
    void allow_extra_cells() { allows_extra_cells_ = true; }

    /// Moves to the next row that is not empty. False at the end, once the numbers that were read have one meaning.
    bool next_row();
    [[nodiscard]] size_t lines_left() const;
    [[nodiscard]] std::span<const std::string_view> cells() const { return cells_; }
    [[nodiscard]] std::string_view text(const Column& column) const {
        return column && *column < cells_.size() ? cells_[*column] : std::string_view();
    }
    /// None for an empty cell, or one such as NA. Anything else must be a number that is not negative.
    std::optional<double> number(const Column& column) {
        if (text(column).empty()) return std::nullopt;
        // Nearly every cell of a long capture ends here.
        if (double value = 0; notations_[*column].mark == '.' && notations_[*column].has_fraction) {
            const std::string_view& cell = cells_[*column];
            const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
            if (error == std::errc{} && end == cell.data() + cell.size() && value >= 0 && value <= largest_number)
                return value;
        }
        return unusual_number(column);
    }

    /// Of the current row.
    [[nodiscard]] std::string place() const;
    [[noreturn]] void fail(std::string_view cause) const;

private:
    static constexpr double largest_number = 1e12;

    /// How the numbers of a column have been written so far.
    struct Notation {
        char mark = 0;
        bool has_whole = false;
        bool has_fraction = false; // a mark that cannot be a thousands separator
        size_t line = 0;           // of the first number with a mark
        std::string example;
    };

    /// Returns whether the row ended in a line break.
    bool split_row(std::string_view& text, char separator);
    std::string_view take_quoted(std::string_view& text, char separator);
    std::optional<double> unusual_number(Column column);
    void refuse_grouped_digits();

    std::string_view rest_;
    std::string name_;
    size_t line_ = 0; // of the current row
    size_t next_line_ = 1;
    char separator_ = ';'; // of a single column too, where a comma can only be part of a number
    bool allows_extra_cells_ = false;
    std::vector<std::string> headings_;
    std::vector<Notation> notations_;
    std::vector<std::string_view> cells_;
    std::deque<std::string> unquoted_; // holds the cells of this row that had quotation marks
};

} // namespace frameproof::bench
