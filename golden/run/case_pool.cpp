#include "golden/run/case_pool.h"

#include "golden/run/shader_test_job.h"
#include "renderer/core/log.h"
#include "renderer/jobs/watch.h"

#include <algorithm>
#include <span>

namespace frameproof {
namespace {

/// The cases of one job: several only if they are tests of one file, which are compiled together.
using CaseGroup = std::span<const Case>;

std::vector<CaseGroup> groups_of(const std::vector<Case>& cases) {
    std::vector<CaseGroup> groups;
    for (const Case& item : cases) {
        const Case* last = groups.empty() ? nullptr : &groups.back().back();
        if (last && last->test && item.test && !last->fault && last->input == item.input &&
            last->options == item.options && groups.back().size() < tests_in_a_shader)
            groups.back() = {groups.back().data(), groups.back().size() + 1};
        else
            groups.emplace_back(&item, 1);
    }
    return groups;
}

class PoolRun {
public:
    PoolRun(const CasePool& pool, const std::vector<Case>& cases)
        : pool_(pool), cases_(cases), outcomes_(cases.size()) {}

    void run() {
        for (std::vector<CaseGroup> groups = groups_of(cases_); !groups.empty(); groups = std::exchange(again_, {}))
            run_jobs(
                plan(groups), [&](Executor& executor, size_t index) { attempt(executor, groups[index]); },
                [&](size_t index, const std::optional<Diagnostic>& error) { finish(groups[index], error); });
    }

private:
    struct Outcome {
        CaseResult result;
        std::vector<Diagnostic> diagnostics;
        bool is_reported = false; // of a test, whose file's job may yet fail
    };

    [[nodiscard]] size_t index_of(const Case& item) const { return static_cast<size_t>(&item - cases_.data()); }

    [[nodiscard]] JobPlan plan(const std::vector<CaseGroup>& groups) const {
        JobPlan plan{.jobs = pool_.jobs, .kept = pool_.watch ? &pool_.watch->workspaces : nullptr};
        // A lone case has no others to protect from its frames.
        const bool has_several = std::ranges::count_if(cases_, &Case::needs_device) > 1;
        for (const CaseGroup& group : groups) {
            const Case& item = group.front();
            JobPlan::Item& planned =
                plan.items.emplace_back(plan_input(item.picture.empty() ? item.input : item.picture, item.options));
            if (!item.picture.empty()) planned.file = item.name;
            if (!item.is_rendered) planned.input.clear();
            planned.isolated = item.checks_anything() && !item.fault && (planned.isolated || has_several);
        }
        return plan;
    }

    void attempt(Executor& executor, CaseGroup group) {
        for (const Case& item : group) outcomes_[index_of(item)] = {CaseResult::of(item)};
        const Case& item = group.front();
        if (item.fault && item.fault->fails()) throw_error(*item.fault);
        if (item.test) return attempt_tests(executor, group);

        Outcome& outcome = outcomes_[index_of(item)];
        if (item.fault || !item.checks_anything()) {
            outcome.result.status = Status::skipped;
            outcome.result.reasons = {item.fault             ? item.fault->text()
                                      : item.picture.empty() ? "it has only a budget, which 'frameproof bench' checks"
                                                             : "it has no golden and nothing to 'expect'"};
            return;
        }
        if (!item.command.empty() && item.picture.empty()) return; // a budget, which has held
        const DiagnosticLog log({}, DiagnosticLog::Mode::silent);
        const AtExit keep([&] { outcome.diagnostics = log.entries(); });
        CaseJob job{item, pool_.checks};
        if (item.options.has("confine")) job.options.roots = FileReader::within(job.options.goldens).roots();
        // What is known to be wrong must not replace what is right.
        job.options.update &= item.known_failure.empty();
        std::vector<CaseFile> files;
        executor.run(job, [&](CaseJob::Reply reply) {
            outcome.result = std::move(reply.result);
            files = std::move(reply.files);
        });
        // The debug layer may have spoken after the job had judged the picture.
        if (outcome.result.status == Status::updated && log.has_failure())
            outcome.result.reasons.clear();
        else
            pool_.on_files(index_of(item), files);
    }

    /// Each test gets the warnings that came since the one before it.
    void attempt_tests(Executor& executor, CaseGroup group) {
        const DiagnosticLog log({}, DiagnosticLog::Mode::silent);
        size_t next = index_of(group.front());
        ptrdiff_t heard = 0;
        executor.run(ShaderTestJob{{group.begin(), group.end()}}, [&](CaseResult result) {
            const std::vector<Diagnostic> all = log.entries();
            outcomes_[next++] = {
                std::move(result), {all.begin() + std::exchange(heard, std::ssize(all)), all.end()}, true};
        });
    }

    void finish(CaseGroup group, const std::optional<Diagnostic>& error) {
        if (error && error->code == ExitCode::output_failure) throw_error(*error);
        for (const Case& item : group) {
            auto [result, diagnostics, is_reported] = std::move(outcomes_[index_of(item)]);
            if (error && !is_reported) {
                // One test that hangs must not be blamed on the others of its file.
                if (error->code == ExitCode::device_failure && group.size() > 1) {
                    again_.emplace_back(&item, 1);
                    continue;
                }
                result = {.name = result.name,
                          .input = result.input,
                          .tags = result.tags,
                          .adapter = result.adapter,
                          .explanation = result.explanation};
                diagnostics.push_back(*error);
            }
            result.add_diagnostics(diagnostics);
            for (const Diagnostic& one : diagnostics)
                if (!one.fails()) relay(one.is_finding() ? one.within(result.name) : one);
            pool_.on_result(index_of(item), std::move(result));
        }
    }

    const CasePool& pool_;
    const std::vector<Case>& cases_;
    std::vector<Outcome> outcomes_;
    std::vector<CaseGroup> again_;
};

} // namespace

void CasePool::run(const std::vector<Case>& cases) const {
    PoolRun(*this, cases).run();
}

} // namespace frameproof
