#pragma once

#include "bench/judge/outcome.h"

namespace frameproof::bench {

/// The benchmarks of any number of outcomes as one list, for the report that they share with tests.
class Overview {
public:
    /// In the order of the list. One is `measured` when no time of it was judged.
    enum class Status : uint8_t { slower, failed, inconclusive, missing, faster, not_slower, unchanged, measured };

    /// A benchmark, or the failures of an outcome that are about no one benchmark.
    struct Row {
        [[nodiscard]] std::string_view status_name() const;

        std::string name; // with its file, if another file has that name too
        Status status = Status::measured;
        bool fails = false;
        std::string culprit; // "pass 'blur'" or "CPU", for one that is slower
        std::vector<std::string> reasons;
    };

    Overview() = default;
    explicit Overview(std::vector<Outcome> outcomes);

    [[nodiscard]] bool empty() const { return outcomes_.empty(); }
    [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
    [[nodiscard]] bool passed() const;
    /// "1 slower, 3 unchanged".
    [[nodiscard]] std::string tally() const;
    /// A sentence for each benchmark that two files measured alike.
    [[nodiscard]] const std::vector<std::string>& repeats() const { return repeats_; }
    /// The tables of each outcome.
    [[nodiscard]] std::vector<std::string> markdown_tables() const;
    /// A style sheet, the list, and an article for each outcome.
    [[nodiscard]] std::string html() const;

private:
    std::vector<Outcome> outcomes_;
    std::vector<Row> rows_;
    std::vector<std::string> repeats_;
};

} // namespace frameproof::bench
