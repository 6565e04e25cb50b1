#include "golden/run/base_drawing.h"

#include "golden/run/tries.h"
#include "golden/suite/names.h"
#include "renderer/core/log.h"

namespace frameproof {
namespace {

/// The base of a comparison is not on trial: whatever it draws stands for the golden.
void make_reference(Case& item) {
    item.options.add("allow", "unchecked,nan,blank,assertion,validation");
    item.expectations.clear();
    item.limits.clear();
    item.own_keys.clear();
    item.known_failure.clear();
    item.mask.reset();
    item.ignore.clear();
}

std::set<std::string> names_of(const std::vector<Case>& cases) {
    std::set<std::string> names;
    for (const Case& item : cases) names.insert(item.name);
    return names;
}

} // namespace

BaseDrawing::BaseDrawing(const Suite& base, const std::vector<Case>& cases, const RunOptions& options)
    : base_(base), checks_{.goldens = scratch_.path() / "goldens",
                           .roots = FileReader::within(scratch_.path()).roots(),
                           .tolerance = options.tolerance,
                           .is_base = true} {
    std::set<std::string> wanted;
    for (const Case& item : cases)
        if (item.has_golden || !item.outputs.empty() || item.overrides) wanted.insert(item.name);
    std::vector<Case> chosen;
    for (const Case& item : base.cases)
        if (wanted.contains(item.name) && !item.test) chosen.push_back(item);

    const RunOptions drawing{.results = scratch_.path() / "results",
                             .selection = options.selection,
                             .jobs = options.jobs,
                             .retries = options.retries};
    const DiagnosticLog unheard({}, DiagnosticLog::Mode::silent);
    OutputBatch goldens;
    Tries tries{base, drawing, {.goldens = checks_.goldens, .roots = checks_.roots, .update = true},
                {},   goldens, make_reference};
    std::vector<Tries::Results> results(chosen.size());
    tries.run(chosen, results);
    for (Tries::Results& of_case : results)
        for (auto& [name, result] : of_case)
            if (!result.is_ok()) failures_.emplace(name, std::move(result));
    goldens.commit();
}

std::vector<std::string> BaseDrawing::unused_by(const Suite& suite, const Selection& selection) const {
    std::vector<std::string> unused = GoldenFolder(checks_.goldens).unused_by(suite.cases);
    const std::set<std::string> kept = names_of(suite.cases);
    for (const Case& item : base_.cases)
        if (!kept.contains(item.name) && selection.chooses(item)) unused.push_back(item.name);
    return unused;
}

void BaseDrawing::conclude(const Case& item, CaseResult& result) const {
    result.approvable = false;
    for (CaseResult& output : result.outputs) output.approvable = false;
    if (result.status != Status::missing) return;
    // A command that failed is under its own name, above those of its pictures.
    for (std::string name = result.name; !name.empty();
         name.erase(name.find('/') == std::string::npos ? 0 : name.rfind('/'))) {
        const auto failure = failures_.find(name);
        if (failure == failures_.end()) continue;
        for (const std::string& reason : failure->second.reasons) result.reasons.push_back("in the base: " + reason);
        if (failure->second.exit_code == ExitCode::device_failure) result.fail({}, ExitCode::device_failure);
        return;
    }
    // Otherwise it is new, and no golden can be approved for it.
    const Diagnostic finding = item.options.settings().policy().judge(
        DiagnosticKind::missing, "", "it is new, so the base has nothing to compare it with");
    result.reasons = {finding.text()};
    if (finding.fails()) return;
    result.status = Status::skipped;
    result.exit_code = ExitCode::ok;
}

} // namespace frameproof
