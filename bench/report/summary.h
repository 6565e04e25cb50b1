#pragma once

#include <string>
#include <string_view>
#include <vector>

/// A summary in each of the formats that people read.
namespace frameproof::bench {

struct TextTable {
    using Row = std::vector<std::string>;

    std::string title;
    Row headings;
    size_t label_columns = 1; // the others hold figures, and are aligned to the right
    std::vector<Row> rows;
};

/// An outcome in words and tables, as plain text. The terminal, Markdown and HTML each lay it out in their own way.
struct Summary {
    std::string title;
    std::string subject; // what was measured
    std::string context; // the device and the version
    std::vector<TextTable> tables;
    std::vector<std::string> findings;
    std::string conclusion; // empty when there was nothing to judge
};

std::string terminal_text(const Summary& summary);
std::string markdown_text(const Summary& summary);

std::string markdown_table(const TextTable& table);
std::string html_table(const TextTable& table);

/// `tone` is the class that colours the conclusion, and `more` is HTML that follows the tables.
std::string html_article(const Summary& summary, std::string_view tone, std::string_view more);
/// The element that styles articles, and nothing else of a page that holds them.
std::string html_style();
/// One file, of that article.
std::string html_page(const Summary& summary, std::string_view article, std::string_view script = {});
/// `heading` and `figures` are HTML, and `facts` is text.
std::string html_section(std::string_view heading, std::string_view facts, std::string_view figures);

} // namespace frameproof::bench
