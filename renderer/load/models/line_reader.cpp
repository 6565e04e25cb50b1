#include "renderer/load/models/line_reader.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/core/utf8.h"

#include <algorithm>
#include <cfloat>
#include <charconv>
#include <cmath>
#include <utility>

namespace frameproof {
namespace {

bool is_blank(char character) {
    return static_cast<unsigned char>(character) <= ' ';
}

std::string_view without_trailing_blanks(std::string_view text) {
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

} // namespace

LineReader::LineReader(std::string_view text, const Path& path, Dialect dialect)
    : text_(without_byte_order_mark(text)), file_(to_utf8(path)), dialect_(dialect) {
    if (is_utf16(text)) text_ = converted_ = decode_text(std::string(text), file_); // UTF-8 is read in place
}

std::string_view LineReader::take_line() {
    const auto end = std::find_if(text_.begin(), text_.end(), [](char c) { return c == '\n' || c == '\r'; });
    const std::string_view line(text_.begin(), end);
    text_.remove_prefix(line.size());
    for (const char ending : {'\r', '\n'})
        if (text_.starts_with(ending)) text_.remove_prefix(1);
    ++line_number_;
    return without_trailing_blanks(line);
}

bool LineReader::next_line() {
    line_ = {};
    while (line_.empty() && !text_.empty()) {
        line_ = take_line();
        skip_blanks();
        if (dialect_ != Dialect::wavefront || !line_.ends_with('\\')) continue;
        for (joined_ = line_; joined_.ends_with('\\'); joined_ += take_line()) joined_.back() = ' ';
        line_ = without_trailing_blanks(joined_);
        skip_blanks();
    }
    return !line_.empty();
}

void LineReader::skip_blanks() {
    while (!line_.empty() && is_blank(line_.front())) line_.remove_prefix(1);
    comment_ = dialect_ == Dialect::wavefront && line_.starts_with('#') ? std::exchange(line_, {}) : std::string_view();
}

std::string_view LineReader::peek() const {
    return {line_.begin(), std::find_if(line_.begin(), line_.end(), [](char c) { return is_blank(c); })};
}

std::string_view LineReader::word() {
    const std::string_view found = peek();
    line_.remove_prefix(found.size());
    skip_blanks();
    return found;
}

std::string_view LineReader::keyword() {
    const std::string_view found = word();
    if (std::ranges::any_of(found, [](unsigned char byte) { return byte > 127; }))
        fail_expecting("a keyword in ASCII, with no no-break space or other hidden character", found);
    return found;
}

std::string_view LineReader::rest() {
    return std::exchange(line_.empty() ? comment_ : line_, {});
}

double LineReader::to_number(std::string_view text) const {
    const auto value = parse_number(text);
    if (!value && text.find(',') != std::string_view::npos) fail_expecting("a number with a decimal point", text);
    if (!value) fail_expecting("a finite number", text);
    if (std::abs(*value) > FLT_MAX) fail_expecting("a number within the range of a float", text);
    return *value;
}

double LineReader::number_or_nan() {
    // The usual number is read in place, without first looking for the end of its word.
    double usual = 0;
    const char* last = line_.data() + line_.size();
    if (const auto [end, error] = std::from_chars(line_.data(), last, usual);
        error == std::errc{} && std::abs(usual) <= FLT_MAX && (end == last || is_blank(*end))) {
        line_ = {end, last};
        skip_blanks();
        return usual;
    }
    const std::string_view text = word();
    if (const auto value = parse_number(text); value && std::abs(*value) <= FLT_MAX) return *value;
    const std::string lower = to_lower(text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0));
    for (const char* start : {"nan", "inf", "1.#"}) // as in nan(ind), infinity, 1.#QNAN and 1.#IND00
        if (lower.starts_with(start)) return NAN;
    return to_number(text);
}

int64_t LineReader::to_integer(std::string_view text) const {
    int64_t value = 0;
    const char* last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), last, value);
    if (error != std::errc{} || end != last) fail_expecting("a whole number", text);
    return value;
}

std::string LineReader::where() const {
    return format_text("{}:{}", file_, line_number_);
}

void LineReader::fail(std::string_view cause) const {
    throw InputError(where(), cause);
}

void LineReader::fail_expecting(std::string_view expected, std::string_view found) const {
    constexpr size_t longest_quote = 40;
    if (!found.empty()) fail(format_text("expected {}, found '{}'", expected, found.substr(0, longest_quote)));
    fail(format_text("expected {}, but the {}", expected, text_.empty() ? "file is cut short" : "line ends"));
}

} // namespace frameproof
