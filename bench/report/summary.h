#pragma once

#include "bench/judge/outcome.h"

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

Summary summarise(const Outcome& outcome);

} // namespace frameproof::bench
