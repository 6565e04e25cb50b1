#include "bench/judge/csv.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <array>

namespace frameproof::bench {
namespace {

constexpr size_t most_title_lines = 100;

std::string_view take_cell(std::string_view& text, char separator) {
    const auto end = std::ranges::find_if(
        text, [separator](char letter) { return letter == separator || letter == '\n' || letter == '\r'; });
    const std::string_view cell(text.begin(), end);
    text.remove_prefix(cell.size());
    return cell;
}

void take_line_break(std::string_view& text) {
    text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
}

} // namespace

std::string heading_key(std::string_view heading) {
    std::string key = to_lower(heading);
    std::erase_if(key, [](char letter) { return (letter < 'a' || letter > 'z') && (letter < '0' || letter > '9'); });
    return key;
}

CsvReader::CsvReader(std::string_view text, std::string name, std::span<const std::string_view> key_columns)
    : rest_(text), name_(std::move(name)) {
    const auto is_key = [&](std::string_view cell) {
        return std::ranges::count(key_columns, heading_key(cell), heading_key) > 0;
    };
    while (headings_.empty() && !rest_.empty() && line_ < most_title_lines) {
        const std::string_view line = take_cell(rest_, '\n');
        take_line_break(rest_);
        line_ = next_line_++;
        for (const char separator : {';', ',', '\t', '|'}) {
            std::string_view unread = line;
            split_row(unread, separator);
            if (cells_.size() <= headings_.size() || std::ranges::none_of(cells_, is_key)) continue;
            set_headings({cells_.begin(), cells_.end()});
            separator_ = separator;
        }
    }
}

CsvReader::Column CsvReader::find(std::initializer_list<std::string_view> names) const {
    for (const std::string_view name : names) {
        const std::string key = heading_key(name);
        if (std::ranges::count(headings_, key, heading_key) > 1) fail(format_text("two columns are named {}", name));
        if (const auto found = std::ranges::find(headings_, key, heading_key); found != headings_.end())
            return found - headings_.begin();
    }
    return std::nullopt;
}

std::vector<std::string> CsvReader::take_footer(std::string_view start) {
    const size_t first = rest_.find_last_of('\n', rest_.find_last_not_of("\r\n")) + 1;
    std::string_view line = rest_.substr(first);
    if (!line.starts_with(start)) return {};
    rest_ = rest_.substr(0, first);
    std::vector<std::string> cells;
    for (const std::string_view cell : split(trim(line), separator_)) cells.emplace_back(cell);
    return cells;
}

void CsvReader::set_headings(std::vector<std::string> headings) {
    if (headings.size() > limits::capture_columns)
        fail(format_text("the header has more than {} cells, which is the limit", limits::capture_columns));
    headings_ = std::move(headings);
    notations_.resize(headings_.size());
}

std::string_view CsvReader::take_quoted(std::string_view& text, char separator) {
    std::string& cell = unquoted_.emplace_back();
    for (;; cell += '"') {
        const size_t close = std::min(text.find('"', 1), text.size());
        const std::string_view part = text.substr(1, close - 1);
        const size_t breaks = std::ranges::count(part, '\n');
        if (close == text.size() && breaks > 1) fail("a quotation mark is never closed");
        next_line_ += breaks;
        cell += part;
        text.remove_prefix(std::min(close + 1, text.size()));
        if (!text.starts_with('"')) return cell += take_cell(text, separator);
    }
}

bool CsvReader::split_row(std::string_view& text, char separator) {
    cells_.clear();
    if (!unquoted_.empty()) unquoted_.clear();
    for (;; text.remove_prefix(1)) {
        if (cells_.size() == limits::capture_columns)
            fail(format_text("the row has more than {} cells, which is the limit", limits::capture_columns));
        while (text.starts_with(' ')) text.remove_prefix(1);
        std::string_view cell = text.starts_with('"') ? take_quoted(text, separator) : take_cell(text, separator);
        if (!cell.empty() && (cell.front() <= ' ' || cell.back() <= ' ')) cell = trim(cell);
        cells_.push_back(cell);
        if (!text.starts_with(separator)) break;
    }
    if (text.empty()) return false;
    take_line_break(text);
    ++next_line_;
    return true;
}

bool CsvReader::next_row() {
    while (!rest_.empty()) {
        line_ = next_line_;
        const bool ended = split_row(rest_, separator_);
        const auto last = std::find_if(cells_.rbegin(), cells_.rend(), [](const auto& cell) { return !cell.empty(); });
        const auto filled = static_cast<size_t>(cells_.rend() - last);
        if (filled == 0 || cells_.front().starts_with("# ") || cells_.front() == "#") continue;
        if (filled > headings_.size() && !allows_extra_cells_)
            fail(format_text("the row has {} cells, and the header {}{}", filled, headings_.size(),
                             separator_ == ',' ? "; with decimal commas, separate the cells by semicolons" : ""));
        if (ended || cells_.size() >= headings_.size()) return true;
        tolerate(place(), "the last row is cut short", "leaves it out");
    }
    refuse_grouped_digits();
    return false;
}

void CsvReader::refuse_grouped_digits() {
    for (size_t column = 0; column < headings_.size(); ++column) {
        const Notation& notation = notations_[column];
        if (notation.mark == 0 || !notation.has_whole || notation.has_fraction) continue;
        line_ = notation.line;
        fail(format_text("{}: '{}' stands among whole numbers, so it may have a thousands separator or a decimal mark; "
                         "save it with no thousands separator, or with decimals in every cell",
                         headings_[column], notation.example));
    }
}

size_t CsvReader::lines_left() const {
    return std::ranges::count(rest_, '\n');
}

std::optional<double> CsvReader::unusual_number(Column column) {
    constexpr std::array<std::string_view, 8> absent{"na", "n/a", "#n/a", "nan", "-nan", "-nan(ind)", "null", "-"};
    const std::string_view cell = text(column);
    Notation& notation = notations_[*column];
    const auto mark = std::ranges::find_if(cell, [](char letter) { return letter == '.' || letter == ','; });
    const bool has_mark = mark != cell.end();
    const auto value = has_mark && *mark == ',' ? parse_number(replace_all(cell, ",", ".")) : parse_number(cell);
    if (!value && std::ranges::count(absent, to_lower(cell)) > 0) return std::nullopt;
    const auto refuse = [&](std::string_view cause) {
        fail(format_text("{}: '{}' {}", headings_[*column], cell.substr(0, 40), cause));
    };
    if (!value || *value < 0 || *value > largest_number) refuse("is not a number of 0 or more");

    if (!has_mark) {
        notation.has_whole |= *value > 0;
        return value;
    }
    if (notation.mark == 0) notation = {*mark, notation.has_whole, false, line_, std::string(cell)};
    if (notation.mark != *mark)
        refuse("has another decimal mark than the numbers above it; save it with no thousands separator");
    // Where a point groups thousands, a comma is the decimal mark, and semicolons separate the cells.
    const bool may_group = *mark == ',' || (separator_ == ';' && headings_.size() > 1);
    notation.has_fraction |= !may_group || cell.end() - mark != 4 || *value < 1 || *value >= 1000;
    return value;
}

std::string CsvReader::place() const {
    return format_text("{}:{}", name_, line_);
}

void CsvReader::fail(std::string_view cause) const {
    throw InputError(place(), cause);
}

} // namespace frameproof::bench
