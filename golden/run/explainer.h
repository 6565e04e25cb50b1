#pragma once

#include "golden/run/explanation.h"
#include "golden/run/run_record.h"

namespace frameproof {

/// Makes the record of a case's run for its goldens, and compares it with theirs. It draws and reads nothing until it
/// is asked, so a case that passes pays nothing. An output's `id` is empty for the picture.
class Explainer {
public:
    /// `inputs` are as Explanation::inputs.
    Explainer(Drawing& drawing, int frame, AdapterRecord adapter, std::vector<std::string> inputs)
        : drawing_(drawing), frame_(frame), adapter_(std::move(adapter)), inputs_(std::move(inputs)) {}

    /// Golden::run, for an output's values in this run.
    Json record(const std::string& id) { return run_of(id).to_json(adapter_); }
    /// The same for a golden that the output matches, if its own is out of date and this adapter may renew it.
    std::optional<Json> renewed_record(const Golden& golden, const std::string& id);

    /// For an output that differs from its golden. Adds the changed inputs, and keeps the earliest difference so far.
    void explain(const Golden& golden, const std::string& id, Explanation& explanation);
    /// As find_objects.
    std::optional<Image> explain_pixels(const Image& heat_map, Explanation& explanation) const;

private:
    const RunRecord& run_of(const std::string& id);
    /// Why the writes of the two runs cannot be compared; empty if they can.
    [[nodiscard]] std::string why_incomparable(const RunRecord& golden, std::string_view name) const;
    void find_first_difference(const RunRecord& golden, Explanation& explanation);

    Drawing& drawing_;
    int frame_;
    AdapterRecord adapter_;
    std::vector<std::string> inputs_;

    std::optional<RunRecord> run_;
    std::vector<FileDigest> digests_;          // of the inputs
    std::optional<std::pair<int, int>> first_; // the order of the difference that is kept
};

} // namespace frameproof
