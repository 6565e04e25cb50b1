#include "golden/run/runner.h"

#include "golden/run/case_shot.h"
#include "golden/run/command_case.h"
#include "golden/run/devices.h"
#include "renderer/core/failure.h"
#include "renderer/core/format.h"
#include "renderer/core/hash.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"
#include "renderer/core/values.h"
#include "renderer/core/warning_log.h"
#include "renderer/core/workers.h"

#include <algorithm>
#include <deque>
#include <future>

namespace frameproof {
namespace {

/// What a case needs before it can be checked.
struct CaseWork {
    std::optional<Input> input; // none when the case before has the same
    std::optional<Frame> frame;
    CaseValues values;
    std::optional<Golden> golden;
};

/// The picture of a case's `command` or `image`.
CaseValues values_from_program(const Case& item) {
    const bool is_file = item.command.empty();
    const std::string bytes = is_file ? read_case_file(item, item.input) : run_case_command(item);
    Operand picture =
        Operand::decode(bytes, is_file ? to_utf8(item.input) : "the output of " + item.command.front(), item.layer);
    const Size size = picture.size();
    CaseValues values{std::move(picture)};
    if (const std::string extension = lower_extension(item.input);
        is_file && (extension == ".npy" || extension == ".exr"))
        values.picture_extension = extension;
    values.numbers = Json::Object{
        {"width", size.width}, {"height", size.height}, {"pixels", size.area()}, {"file_bytes", bytes.size()}};
    return values;
}

/// Times one stage of a case, and gives the case its warnings and its failure. Output that cannot be written ends the
/// run.
template <class Stage>
void run_stage(CaseResult& result, Stage stage) {
    if (result.status == Status::error || result.status == Status::skipped) return;
    const double start = seconds_since_start();
    WarningLog log;
    try {
        const WarningLog::Scope scope(&log);
        stage();
    } catch (const OutputError&) {
        throw;
    } catch (const std::exception& exception) {
        const Error error = to_error(exception);
        result.status = Status::error;
        result.exit_code = error.code();
        result.approvable = false;
        result.reasons = {error.what()};
        result.outputs.clear();
    }
    for (std::string& warning : log.messages) {
        if (warning.starts_with(result.name + ": ")) warning.erase(0, result.name.size() + 2);
        if (std::ranges::count(result.warnings, warning) == 0) result.warnings.push_back(std::move(warning));
    }
    result.seconds += seconds_since_start() - start;
}

/// Three stages overlap: later cases load on threads of their own, this thread renders one case at a time, so that a
/// device failure belongs to that case, and earlier cases are checked by a queue, straight from their readback heaps.
class CasePipeline {
public:
    CasePipeline(const Suite& suite, const std::vector<const Case*>& cases, const RunOptions& options,
                 OutputBatch& staged)
        : cases_(cases), options_(options), staged_(staged), goldens_(suite.goldens), results_(cases.size()),
          is_done_(cases.size()) {}

    std::vector<CaseResult> run() {
        const size_t width = std::clamp<size_t>(core_count() / 2, 1, 4);
        std::deque<std::future<std::shared_ptr<CaseWork>>> loading;
        JobQueue checks(width);
        for (size_t index = 0; index < cases_.size(); ++index) {
            throw_if_interrupted();
            // The first case shares the processor only with the making of the device.
            load_ahead(loading, index, 1);
            warm_up(*cases_[index]);
            std::shared_ptr<CaseWork> work = loading.front().get();
            loading.pop_front();
            load_ahead(loading, index + 1, width);
            if (cases_[index]->is_rendered && cases_[index]->checks_values())
                run_stage(results_[index], [&] { render(index, *work); });
            checks.push([this, index, work = std::move(work)] { check(index, *work); });
        }
        checks.finish();
        return std::move(results_);
    }

private:
    void load_ahead(std::deque<std::future<std::shared_ptr<CaseWork>>>& loading, size_t first, size_t count) {
        while (loading.size() < count && first + loading.size() < cases_.size())
            loading.push_back(std::async(std::launch::async, &CasePipeline::load, this, first + loading.size()));
    }

    std::shared_ptr<CaseWork> load(size_t index) {
        const Case& item = *cases_[index];
        results_[index] = {.name = item.name, .input = to_utf8(item.input), .tags = item.tags};
        if (!item.checks_anything()) {
            results_[index].status = Status::skipped;
            results_[index].reasons = {"it has only a budget, which 'frameproof bench' checks"};
        }
        auto work = std::make_shared<CaseWork>();
        run_stage(results_[index], [&] {
            if (item.is_rendered && !item.checks_values()) {
                measure_input(load_case_input(item), work->values);
            } else if (item.is_rendered) {
                if (index == 0 || !share_input(*cases_[index - 1], item)) work->input = load_case_input(item);
            } else {
                work->values = values_from_program(item);
            }
            try {
                const Path path = goldens_.path_of(item.name, "");
                if (item.options.settings().confine) goldens_.confine(path);
                if (item.has_golden) work->golden = read_golden(path);
            } catch (const InputError&) {
                // The adapter may have a golden of its own. If not, the check reads this one again and says why.
            }
        });
        return work;
    }

    /// Makes the device while the input loads. It is a guess, since a scene file may name another.
    void warm_up(const Case& item) {
        try {
            if (item.is_rendered && item.checks_values()) devices_.get(item.options.settings().device);
        } catch (const DeviceError&) {
            // If the case needs this device, render() gets the same error and reports it.
        }
    }

    void render(size_t index, CaseWork& work) {
        const Case& item = *cases_[index];
        if (!shot_ || !shot_->serves(item)) {
            shot_.reset();
            Input input = work.input ? std::move(*work.input) : load_case_input(item);
            Renderer& renderer = devices_.get(input.settings.device);
            shot_.emplace(renderer, item, std::move(input), results_[index].warnings);
        }
        const DeviceSettings device = shot_->device();
        results_[index].adapter.emplace(devices_.get(device).adapter());
        try {
            DrawnCase drawn = shot_->draw(item, work.golden.has_value());
            work.frame = std::move(drawn.frame);
            work.values = std::move(drawn.values);
        } catch (const DeviceError&) {
            shot_.reset();
            devices_.discard(device, item.name);
            throw;
        }
    }

    void check(size_t index, CaseWork& work) {
        run_stage(results_[index], [&] {
            for (const CaseFile& file :
                 check_case(*cases_[index], work.values, std::move(work.golden), goldens_, options_, results_[index]))
                file.is_golden ? stage_golden(staged_, file.path, file.bytes) : write_file(file.path, file.bytes);
        });
        const std::scoped_lock lock(mutex_);
        is_done_[index] = true;
        for (; reported_ < cases_.size() && is_done_[reported_]; ++reported_)
            if (options_.on_result) options_.on_result(results_[reported_], reported_ + 1, cases_.size());
    }

    const std::vector<const Case*>& cases_;
    const RunOptions& options_;
    OutputBatch& staged_;
    GoldenFolder goldens_;
    Devices devices_;
    std::vector<CaseResult> results_;
    std::optional<CaseShot> shot_;

    std::mutex mutex_;
    std::vector<bool> is_done_;
    size_t reported_ = 0;
};

std::string relative_text(const Path& path, const Path& base) {
    std::error_code error;
    const Path relative = std::filesystem::proximate(path, std::filesystem::absolute(base, error), error);
    return to_utf8(error ? path : relative);
}

/// "a, b, c and 4 more".
std::string brief_list(const std::vector<std::string>& names) {
    constexpr size_t most = 5;
    const std::string list = join(std::span(names).first(std::min(names.size(), most)), ", ");
    return names.size() > most ? format_text("{} and {} more", list, names.size() - most) : list;
}

/// What goes unchecked in a run, and is the fault of no one case.
std::vector<std::string> warnings_of_run(const Suite& suite, const std::vector<const Case*>& cases,
                                         const std::vector<std::string>& unused_goldens, const RunOptions& options) {
    std::vector<std::string> warnings;
    std::vector<std::string> names;
    for (const Case* item : cases)
        if (item->budget && !options.ignore_budgets) names.push_back(item->name);
    if (!names.empty())
        warnings.push_back(
            format_text("'test' does not check the budget of {}; run 'frameproof bench' on the suite, and give "
                        "'test' --ignore-budgets",
                        brief_list(names)));
    std::set<std::string> reported;
    for (const CaseGlob& glob : suite.globs) {
        names.clear();
        for (const std::string& golden : unused_goldens) {
            const std::string common = golden.starts_with('@') ? golden.substr(golden.find('/') + 1) : golden;
            if (common.starts_with(glob.name_prefix) && reported.insert(golden).second) names.push_back(golden);
        }
        if (!names.empty())
            warnings.push_back(
                format_text("'{}' may have lost files, since no case uses {}; if they are gone for good, delete "
                            "those goldens",
                            glob.pattern, brief_list(names)));
    }
    return warnings;
}

} // namespace

RunResults run_suite(const Suite& suite, const RunOptions& options) {
    const double start = seconds_since_start();
    const std::vector<const Case*> chosen = select_cases(suite, options.selection);
    if (std::ranges::none_of(chosen, &Case::checks_anything))
        throw InputError(
            format_text("{}: nothing to test: each case has only a budget, which 'frameproof bench' checks",
                        to_utf8(suite.document->path)));
    uint64_t selection = 0;
    for (const Case* item : chosen) selection = hash_bytes(item->name, selection);

    clear_results(options.results, options.junit);
    const std::vector<const Case*> cases = take_shard(chosen, options.shard);
    OutputBatch staged;
    RunResults run{.folder = options.results,
                   .suite = relative_text(suite.document->path, "."),
                   .suite_from_results = relative_text(suite.document->path, options.results),
                   .shard = options.shard,
                   .selection = format_text("{:016x}", selection),
                   .cases = CasePipeline(suite, cases, options, staged).run(),
                   .unused_goldens = GoldenFolder(suite.goldens).unused_by(suite.cases),
                   .fail_on_unused = options.fail_on_unused,
                   .strict = options.strict};
    run.warnings = warnings_of_run(suite, cases, run.unused_goldens, options);
    for (const std::string& warning : run.warnings) warn(warning);
    run.seconds = seconds_since_start() - start;
    if (options.on_finish) options.on_finish(run, staged);
    staged.commit();
    return run;
}

} // namespace frameproof
