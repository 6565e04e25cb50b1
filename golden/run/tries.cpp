#include "golden/run/tries.h"

#include "golden/run/case_pool.h"
#include "golden/run/results_folder.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/progress.h"

#include <algorithm>
#include <deque>

namespace frameproof {
namespace {

bool deserves_retry(const CaseResult& result) {
    return result.status <= Status::failed;
}

bool is_checked(const CaseResult& result) {
    const auto lacks_golden = [](const auto& part) {
        return part.second->keeps(Picture::candidate) && part.second->needs_golden && part.second->golden_hash.empty();
    };
    return std::ranges::none_of(result.parts(), lacks_golden) &&
           std::ranges::none_of(result.findings, [](const Diagnostic& one) {
               return one.kind == DiagnosticKind::unchecked && one.fails();
           });
}

/// A known failure excuses a mismatch, but not a case that could not be run or checked.
void judge_known_failure(const Case& item, bool is_against_base, CaseResult& result) {
    result.known_failure = item.known_failure;
    if (item.known_failure.empty()) return;
    if (result.status == Status::failed && is_checked(result)) {
        result.status = Status::known;
        result.exit_code = ExitCode::ok;
        result.approvable = false;
    } else if (result.status == Status::passed && !(is_against_base && (item.has_golden || !item.outputs.empty()))) {
        // A base may well share the fault, and so match.
        result.fail({format_text("it passes, so remove its 'known-failure': {}", item.known_failure)},
                    ExitCode::check_failed);
    }
}

bool has_pictures(const CaseResult& result) {
    return std::ranges::any_of(result.parts(), [](const auto& part) { return !part.second->pictures.empty(); });
}

void mark_flaky(CaseResult& result) {
    result.status = Status::flaky;
    result.exit_code = ExitCode::ok;
    result.approvable = false;
}

/// Of the tries of a case, the first that has pictures is kept.
void add_try(CaseResult& kept, CaseResult later) {
    const bool is_flaky = later.is_ok() && later.status != Status::updated;
    if (is_flaky) later.reasons = kept.reasons;
    kept.tries = later.tries;
    if (!has_pictures(kept) || later.status == Status::updated) kept = std::move(later);
    if (is_flaky) mark_flaky(kept);
}

/// The cases of one try.
struct Round {
    int number = 1;
    std::vector<Case> cases;
    std::vector<Tries::Results*> results; // where that of each goes
    std::deque<CommandCases> commands;
};

/// Runs the command, and adds those of its pictures that the filters choose and that have not passed already.
void add_pictures(Tries& tries, const Case& item, Tries::Results& earlier, Round& round) {
    const Activity activity("running " + item.name);
    const DiagnosticLog log(item.options.settings().policy());
    const CommandCases& command =
        round.commands.emplace_back(item, tries.suite.cases, tries.checks, tries.picture_goldens[item.name]);
    for (const Diagnostic& finding : findings_of(log.entries()))
        if (std::ranges::count(tries.findings, finding) == 0) tries.findings.push_back(finding);

    const Selection& selection = tries.options.selection;
    for (const Case& picture : command.cases) {
        const auto result = earlier.find(picture.name);
        if ((command.has_failed || selection.matches(item.name) || selection.matches(picture.name)) &&
            (result == earlier.end() || deserves_retry(result->second)))
            round.cases.push_back(picture);
    }
    // A command that failed before has now run, and its pictures have other names.
    if (const auto own = earlier.find(item.name); own != earlier.end() && own->second.status == Status::error &&
                                                  std::ranges::count(command.cases, item.name, &Case::name) == 0) {
        own->second.tries = round.number;
        mark_flaky(own->second);
    }
}

void run_round(const Tries& tries, const Round& round, OutputBatch& pictures) {
    const std::vector<Case>& cases = round.cases;
    std::vector<bool> keeps_pictures(cases.size());
    for (size_t index = 0; index < cases.size(); ++index) {
        const auto earlier = round.results[index]->find(cases[index].name);
        keeps_pictures[index] = earlier == round.results[index]->end() || !has_pictures(earlier->second);
    }
    const auto stage = [&](size_t index, const std::vector<CaseFile>& files) {
        for (const CaseFile& file : files)
            if (file.is_golden)
                stage_golden(tries.new_goldens, file.path, file.bytes);
            else if (keeps_pictures[index])
                stage_picture(pictures, tries.options.results, file.path, file.bytes);
    };
    size_t done = 0;
    const auto take = [&](size_t index, CaseResult result) {
        result.tries = round.number;
        if (tries.conclude) tries.conclude(cases[index], result);
        judge_known_failure(cases[index], tries.options.against.has_value(), result);
        if (tries.options.on_result) tries.options.on_result(result, ++done, cases.size());
        if (const auto [kept, is_first] = round.results[index]->try_emplace(cases[index].name, result); !is_first)
            add_try(kept->second, std::move(result));
    };
    CasePool{tries.checks, tries.options.jobs, tries.options.watch, stage, take}.run(cases);
}

} // namespace

void Tries::run(const std::vector<Case>& chosen, std::vector<Results>& results) {
    std::vector<bool> is_kept(results.size());
    std::transform(results.begin(), results.end(), is_kept.begin(), [](const Results& one) { return !one.empty(); });
    OutputBatch pictures;
    for (int number = 1; number <= options.retries + 1; ++number) {
        Round round{number};
        for (size_t index = 0; index < chosen.size(); ++index) {
            const Case& item = chosen[index];
            const auto is_due = [&](const auto& entry) { return deserves_retry(entry.second) && !is_kept[index]; };
            if (number == 1 ? is_kept[index] : std::ranges::none_of(results[index], is_due)) continue;
            // Commands run first, and one by one: an engine may expect to have the GPU and its caches to itself.
            if (item.command.empty() || !item.checks_anything())
                round.cases.push_back(item);
            else
                add_pictures(*this, item, results[index], round);
            round.results.resize(round.cases.size(), &results[index]);
        }
        if (adjust) std::ranges::for_each(round.cases, adjust);
        run_round(*this, round, pictures);
    }
    pictures.commit();
}

} // namespace frameproof
