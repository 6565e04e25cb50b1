#include "golden/run/case_runner.h"

#include "golden/run/command_case.h"
#include "renderer/core/error.h"
#include "renderer/core/log.h"
#include "renderer/core/timings.h"

#include <algorithm>
#include <future>

namespace frameproof {
namespace {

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

/// For a case that has only limits.
CaseValues values_without_drawing(const Case& item) {
    CaseValues values;
    measure_input(load_case_input(item), values);
    return values;
}

void take_warnings(const DiagnosticLog& log, CaseResult& result) {
    for (const Diagnostic& entry : log.entries()) {
        std::string warning =
            Diagnostic{.place = entry.place == result.name ? "" : entry.place, .cause = entry.cause}.text();
        if (entry.is_finding() && std::ranges::count(result.warnings, warning) == 0)
            result.warnings.push_back(std::move(warning));
    }
}

} // namespace

CaseOutcome CaseOutcome::of(const Case& item) {
    return {{.name = item.name, .input = to_utf8(item.input), .tags = item.tags}};
}

void CaseOutcome::fail(const Error& error) {
    result = {.name = result.name,
              .status = Status::error,
              .exit_code = error.code(),
              .reasons = {error.what()},
              .input = result.input,
              .tags = result.tags,
              .seconds = result.seconds,
              .adapter = result.adapter,
              .warnings = result.warnings};
    files.clear();
}

CaseOutcome CaseRunner::run(const Case& item) {
    CaseOutcome outcome = CaseOutcome::of(item);
    CaseResult& result = outcome.result;
    if (!item.checks_anything()) {
        result.status = Status::skipped;
        result.reasons = {"it has only a budget, which 'frameproof bench' checks"};
        return outcome;
    }
    const double start = seconds_since_start();
    const DiagnosticLog log(item.options.settings().policy());
    try {

        auto golden = std::async(std::launch::async, [&] { return read_shared_golden(item); });
        const auto check = [&](const CaseValues& values) {
            take_warnings(log, result);
            outcome.files = check_case(item, values, golden.get(), goldens_, options_, result);
        };
        if (item.is_rendered && item.checks_values())
            check(draw(item, outcome).values);
        else
            check(item.is_rendered ? values_without_drawing(item) : values_from_program(item));
    } catch (const std::exception& exception) {
        outcome.fail(Error(diagnostic_of(exception)));
    }
    if (!item.frame) shot_.reset();
    take_warnings(log, result);
    result.seconds = seconds_since_start() - start;
    return outcome;
}

CaseRunner::DeviceSlot& CaseRunner::open_device(const DeviceSettings& settings) {
    DeviceSlot& slot = devices_[{settings.adapter, settings.debug}];
    try {
        if (!slot.renderer && slot.failure.empty()) slot.renderer.emplace(settings);
    } catch (const DeviceError& error) {
        slot.failure = error.what();
    }
    return slot;
}

void CaseRunner::load(const Case& item) {
    shot_.reset();
    // The first device is made meanwhile. It is a guess, since a scene file may name another.
    std::future<void> opening;
    if (devices_.empty())
        opening = std::async(std::launch::async, [&] { open_device(item.options.settings().device); });
    Input input = load_case_input(item);
    if (opening.valid()) opening.get();
    DeviceSlot& device = open_device(input.settings.device);
    if (!device.renderer) throw DeviceError(device.failure);
    shot_.emplace(*device.renderer, item, std::move(input), DiagnosticLog::current()->entries());
}

DrawnCase CaseRunner::draw(const Case& item, CaseOutcome& outcome) {
    if (!shot_ || !shot_->serves(item)) load(item);
    outcome.adapter_asked_for = shot_.value().device().adapter;
    std::optional<Renderer>& renderer = open_device(shot_.value().device()).renderer;
    outcome.result.adapter.emplace(renderer.value().adapter());
    outcome.is_on_gpu = renderer.value().adapter().kind == AdapterInfo::Kind::hardware;
    try {
        std::error_code unreadable;
        return shot_.value().draw(item, exists(goldens_.path_of(item.name, ""), unreadable));
    } catch (const DeviceError&) {
        shot_.reset();
        renderer.reset();
        throw;
    }
}

std::optional<Golden> CaseRunner::read_shared_golden(const Case& item) const {
    try {
        const Path path = goldens_.path_of(item.name, "");
        if (item.options.settings().confine) goldens_.confine(path);
        return item.has_golden ? std::optional(read_golden(path)) : std::nullopt;
    } catch (const InputError&) {
        // The adapter may have a golden of its own. If not, the check reads this one again and says why.
        return std::nullopt;
    }
}

} // namespace frameproof
