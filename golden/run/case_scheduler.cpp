#include "golden/run/case_scheduler.h"

#include "golden/run/case_worker.h"
#include "renderer/core/format.h"
#include "renderer/core/parallel.h"
#include "renderer/os/worker_pool.h"

#include <algorithm>
#include <mutex>
#include <set>

namespace frameproof {
namespace {

bool is_drawn(const Case* item) {
    return item->is_rendered && item->checks_anything();
}

/// Each worker pays for a device of its own, in time and in memory.
size_t default_worker_count(size_t cases) {
    constexpr size_t most = 8;
    constexpr size_t cases_for_worker = 12;
    return std::clamp<size_t>(cases / cases_for_worker, 1, std::min(core_count(), most));
}

class CaseScheduler {
public:
    CaseScheduler(const Suite& suite, const std::vector<const Case*>& cases, const RunOptions& options,
                  OutputBatch& staged)
        : suite_(suite), cases_(cases), options_(options), staged_(staged),
          workers_(options.jobs > 0 ? options.jobs : default_worker_count(cases.size())),
          // A lone case has no others to protect, and is quicker without a second process.
          isolates_(os::Worker::is_available() && std::ranges::count_if(cases, is_drawn) > 1),
          own_runner_(suite.goldens, options), results_(cases.size()) {}

    std::vector<CaseResult> run() {
        const auto report = [&](size_t index) {
            if (options_.on_result) options_.on_result(results_[index], index + 1, cases_.size());
        };
        // A GPU's driver makes devices and resources one at a time, so more than two workers only slow it.
        const auto needs_all = [&] {
            const std::scoped_lock lock(mutex_);
            return options_.jobs > 0 || !has_used_gpu_;
        };
        os::for_each_in_workers(cases_.size(), workers_, std::bind_front(&CaseScheduler::attempt, this), report,
                                needs_all);
        return std::move(results_);
    }

private:
    CaseOutcome outcome_of(os::Worker& worker, const Case& item) {
        if (!is_drawn(&item)) return CaseRunner(suite_.goldens, options_).run(item);
        if (!isolates_) {
            const std::scoped_lock lock(own_runner_mutex_);
            return own_runner_.run(item);
        }
        CaseOutcome outcome = CaseOutcome::of(item);
        try {
            outcome = run_case_in(worker, suite_, item, options_);
        } catch (const os::WorkerFailure& failure) {
            outcome.fail(DeviceError(format_text("the renderer {}", failure.what())));
        } catch (const Error& error) {
            outcome.fail(error);
        }
        return outcome;
    }

    bool attempt(os::Worker& worker, size_t index) {
        const bool is_alone = workers_ == 1 || !results_[index].name.empty();
        CaseOutcome outcome = outcome_of(worker, *cases_[index]);
        bool is_healthy = !isolates_ || outcome.result.exit_code != ExitCode::device_failure;
        {
            const std::scoped_lock lock(mutex_);
            // No fresh process helps with an adapter that is not there.
            if (!is_healthy && !outcome.result.adapter) {
                if (is_alone) lasting_failures_.insert(outcome.result.reasons);
                is_healthy = lasting_failures_.contains(outcome.result.reasons);
            }
            pins_.check(outcome);
            has_used_gpu_ |= outcome.is_on_gpu;
        }
        for (const CaseFile& file : outcome.files)
            file.is_golden ? stage_golden(staged_, file.path, file.bytes) : write_file(file.path, file.bytes);
        results_[index] = std::move(outcome.result);
        return is_healthy;
    }

    const Suite& suite_;
    const std::vector<const Case*>& cases_;
    const RunOptions& options_;
    OutputBatch& staged_;
    size_t workers_;
    bool isolates_;
    std::mutex own_runner_mutex_;
    CaseRunner own_runner_;
    std::vector<CaseResult> results_;

    std::mutex mutex_;
    AdapterPins pins_;
    bool has_used_gpu_ = false;
    std::set<std::vector<std::string>> lasting_failures_;
};

} // namespace

void AdapterPins::check(CaseOutcome& outcome) {
    if (!outcome.result.adapter) return;
    const std::string& now = outcome.result.adapter->name;
    const std::string& first = names_.try_emplace(outcome.adapter_asked_for, now).first->second;
    if (now == first) return;
    outcome.fail(DeviceError(format_text("the run began on {}, which has gone; the adapter '{}' now means {}", first,
                                         outcome.adapter_asked_for, now)));
    outcome.result.adapter.reset();
}

std::vector<CaseResult> run_cases(const Suite& suite, const std::vector<const Case*>& cases, const RunOptions& options,
                                  OutputBatch& staged) {
    return CaseScheduler(suite, cases, options, staged).run();
}

} // namespace frameproof
