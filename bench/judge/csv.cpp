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

/// A spreadsheet's summary of the rows above is no frame.
bool is_comment_or_summary(const std::string& first_cell) {
    constexpr std::array<std::string_view, 6> labels{"total", "sum", "average", "avg", "mean", "median"};
    return first_cell.starts_with("# ") || first_cell == "#" ||
           (first_cell.size() < 10 && std::ranges::count(labels, heading_key(first_cell)) > 0);
}

std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
    return line;
}

} // namespace

std::string heading_key(std::string_view heading) {
    std::string key = to_lower(heading);
    std::erase_if(key, [](char letter) { return (letter < 'a' || letter > 'z') && (letter < '0' || letter > '9'); });
    return key;
}

CsvReader::CsvReader(std::string_view text, std::string name, std::span<const std::string_view> key_columns)
    : rest_(without_byte_order_mark(text)), name_(std::move(name)) {
    if (text.substr(0, 8).find('\0') != std::string_view::npos)
        throw InputError(format_text("{}: this is UTF-16 or binary data; save it as UTF-8", name_));
    const auto is_key = [&](const std::string& cell) {
        return std::ranges::any_of(key_columns, [&](auto key) { return heading_key(cell) == heading_key(key); });
    };
    while (headings_.empty() && !rest_.empty() && line_ < most_title_lines) {
        const std::string_view line = take_line(rest_);
        line_ = next_line_++;
        for (const char separator : {';', ',', '\t', '|'}) {
            std::string_view unread = line;
            split_row(unread, separator);
            if (cells_.size() <= headings_.size() || std::ranges::none_of(cells_, is_key)) continue;
            headings_ = cells_;
            separator_ = separator;
        }
    }
    if (headings_.empty())
        throw InputError(format_text("{}: found no header with one of the columns {}", name_,
                                     join(std::vector<std::string>(key_columns.begin(), key_columns.end()), ", ")));
    decimal_marks_.resize(headings_.size());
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

bool CsvReader::split_row(std::string_view& text, char separator) {
    cells_.assign(1, "");
    bool quoted = false;
    bool ended = false;
    while (!text.empty() && !ended) {
        const char letter = text.front();
        text.remove_prefix(1);
        if (letter == '\r' && text.starts_with('\n')) continue;
        const bool is_break = letter == '\n' || letter == '\r';
        if (is_break) ++next_line_;
        if (letter == '"' && quoted && text.starts_with('"')) {
            cells_.back() += letter;
            text.remove_prefix(1);
        } else if (letter == '"' && (quoted || trim(cells_.back()).empty())) {
            quoted = !quoted;
        } else if (letter == separator && !quoted) {
            if (cells_.size() == limits::capture_columns)
                fail(format_text("the row has more than {} cells, which is the limit", limits::capture_columns));
            cells_.emplace_back();
        } else if (is_break && !quoted) {
            ended = true;
        } else {
            cells_.back() += letter;
        }
    }
    if (quoted && next_line_ > line_ + 1) fail("a quotation mark is never closed");
    for (std::string& cell : cells_) cell = std::string(trim(cell));
    return ended;
}

bool CsvReader::next_row() {
    while (!rest_.empty()) {
        line_ = next_line_;
        const bool ended = split_row(rest_, separator_);
        const auto last = std::find_if(cells_.rbegin(), cells_.rend(), [](const auto& cell) { return !cell.empty(); });
        const auto filled = static_cast<size_t>(cells_.rend() - last);
        if (filled == 0 || is_comment_or_summary(cells_.front())) continue;
        if (filled > headings_.size())
            fail(format_text("the row has {} cells, and the header {}{}", filled, headings_.size(),
                             separator_ == ',' ? "; with decimal commas, separate the cells by semicolons" : ""));
        if (ended || cells_.size() >= headings_.size()) return true;
        advise("", format_text("{}:{}: the last row is cut short, and is left out", name_, line_));
    }
    return false;
}

size_t CsvReader::lines_left() const {
    return std::ranges::count(rest_, '\n');
}

std::string_view CsvReader::text(Column column) const {
    return column && *column < cells_.size() ? std::string_view(cells_[*column]) : "";
}

std::optional<double> CsvReader::number(Column column) {
    constexpr std::array<std::string_view, 7> absent{"", "na", "n/a", "#n/a", "nan", "null", "-"};
    const std::string_view cell = text(column);
    const auto value = parse_number(replace_all(cell, ",", "."));
    if (!value && std::ranges::count(absent, to_lower(cell)) > 0) return std::nullopt;
    const auto refuse = [&](std::string_view cause) {
        fail(format_text("{}: '{}' {}", headings_[*column], cell.substr(0, 40), cause));
    };
    if (!value || *value < 0 || *value > 1e12) refuse("is not a number of 0 or more");
    // Where both marks occur, one of them groups thousands, and 1,234 could be either.
    if (const size_t mark = cell.find_first_of(".,"); mark != std::string_view::npos) {
        char& expected = decimal_marks_[*column];
        if (expected != 0 && expected != cell[mark])
            refuse("has another decimal mark than the numbers above it; save it with no thousands separator");
        expected = cell[mark];
    }
    return value;
}

void CsvReader::fail(std::string_view cause) const {
    throw InputError(format_text("{}:{}: {}", name_, line_, cause));
}

} // namespace frameproof::bench
