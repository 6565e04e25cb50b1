#pragma once

#include "bench/report/summary.h"

/// A summary in each of the formats that people read.
namespace frameproof::bench {

std::string terminal_text(const Summary& summary);
std::string markdown_text(const Summary& summary);

/// One file, with no script. `tone` is the class that colours the conclusion, and `more` is HTML that follows the
/// tables.
std::string html_page(const Summary& summary, std::string_view tone, std::string_view more);
/// `heading` and `figures` are HTML, and `facts` is text.
std::string html_section(std::string_view heading, std::string_view facts, std::string_view figures);

} // namespace frameproof::bench
