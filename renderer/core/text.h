#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace frameproof {

/// Lowers ASCII letters only, whatever the locale.
std::string to_lower(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);
/// "a, b and 4 more".
std::string first_few(std::span<const std::string> parts, size_t most, std::string_view separator = ", ");
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
/// A percent sign that begins no escape stands for itself, as programs that encode nothing write it.
std::string percent_decoded(std::string_view text);
std::string_view without_byte_order_mark(std::string_view text);

/// The whole text as a finite number, whatever the locale.
std::optional<double> parse_number(std::string_view text);

/// The known name that the fewest edits give, if at most that many do. Letter case is no edit, and a swap is one.
std::optional<std::string_view> nearest_name(std::string_view name, std::span<const std::string_view> known,
                                             size_t most_edits);
/// "; did you mean 'x'?" when a known name is close to `name`, otherwise a list of the known names.
std::string suggest(std::string_view name, std::span<const std::string_view> known);

/// Makes text inert in HTML and XML, as content or as an attribute value.
std::string escape_markup(std::string_view text);
/// Makes text inert in a Markdown paragraph or table cell.
std::string escape_markdown(std::string_view text);

} // namespace frameproof
