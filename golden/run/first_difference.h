#pragma once

#include "golden/run/explanation.h"
#include "renderer/jobs/write_record.h"

namespace frameproof {

/// The writes of a run, each paired with the same write of the golden's run.
class WriteComparison {
public:
    /// Both are of the same frame, have digests, and must outlive this.
    WriteComparison(const WriteRecord& golden, const WriteRecord& run);

    /// Whether the two are known to differ anywhere, if only in a name.
    [[nodiscard]] bool has_changes() const;

    struct Found {
        std::pair<int, int> order; // the frame, and the place in it
        Explanation::Difference difference;
        bool is_certain = true; // otherwise the write is not the same each time, and may or may not have changed
        bool is_builtin = false;
    };
    /// The earliest write from which a chain of writes that differ leads to the result, in either run. `matters` is
    /// asked of a write that the next in such a chain may well ignore.
    [[nodiscard]] std::optional<Found> first_difference(std::optional<size_t> golden_result,
                                                        std::optional<size_t> result,
                                                        const std::function<bool(size_t)>& matters) const;

private:
    enum class State : uint8_t { same, uncertain, different };
    /// How many frames before the last it is, and its index.
    using Step = std::pair<size_t, size_t>;
    using Follows = std::function<bool(const WriteInfo::Source&)>;

    void pair_up(const std::function<bool(size_t golden, size_t write)>& is_match);
    [[nodiscard]] State state_of(size_t frames_back, std::optional<size_t> write) const;
    /// The writes of one of the records that differ, and lead to its result through others that do.
    [[nodiscard]] std::set<Step> chains(const WriteRecord& record, size_t result, const Follows& follows) const;
    [[nodiscard]] std::optional<Found> first_written(size_t result, const Follows& follows) const;
    [[nodiscard]] std::optional<Found> first_removed(size_t golden_result) const;

    const WriteRecord& golden_;
    const WriteRecord& run_;
    size_t frames_;                                // that both have
    std::vector<std::optional<size_t>> in_golden_; // for each write of the run
    std::vector<std::optional<size_t>> in_run_;    // for each of the golden's
    bool has_same_names_ = false;
};

} // namespace frameproof
