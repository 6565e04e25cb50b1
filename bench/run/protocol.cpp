#include "bench/run/protocol.h"

#include "bench/judge/result_file.h"
#include "renderer/core/document.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/write_file.h"
#include "renderer/os/system.h"

#include <algorithm>

namespace frameproof::bench {
namespace {

constexpr std::string_view report_opening = R"({"frameproof_run":)";
constexpr const char* options_variable = "FRAMEPROOF_RUN_OPTIONS";

Json span_json(const Span& span) {
    return Json::Array{span.start, span.length};
}

Span read_span(const Field& field) {
    const std::vector<Field> numbers = field.items();
    if (numbers.size() != 2) field.fail("expected a start and a length");
    return {numbers[0].number(), numbers[1].number(0, 1e30)};
}

Json frame_json(const FrameSample& frame) {
    Json::Array passes;
    for (const PassSample& pass : frame.passes)
        passes.emplace_back(Json::Object{{"name", pass.name}, {"span", span_json(pass.span)}});
    Json json = Json::Object{
        {"ms", frame.frame_ms},          {"record", span_json(frame.record)}, {"submit", span_json(frame.submit)},
        {"wait", span_json(frame.wait)}, {"png", span_json(frame.png)},       {"passes", std::move(passes)}};
    if (frame.gpu) json.set("gpu", span_json(*frame.gpu));
    return json;
}

FrameSample read_frame(const Field& field) {
    FrameSample frame{field.at("ms").number(0, 1e30), read_span(field.at("record")), read_span(field.at("submit")),
                      read_span(field.at("wait")), read_span(field.at("png"))};
    if (const auto gpu = field.find("gpu")) frame.gpu = read_span(*gpu);
    for (const Field& pass : field.at("passes").items())
        frame.passes.push_back({pass.at("name").text(), read_span(pass.at("span"))});
    return frame;
}

/// For a run that left no report: one of version 1.1, one with a bad argument, or a crash.
[[noreturn]] void throw_failure(const Path& program, const RunRequest& request, const os::ProcessResult& run) {
    constexpr std::string_view prefix = "frameproof: ";
    const std::string_view errors = trim(run.errors);
    const size_t message = errors.find(prefix);
    const auto code = static_cast<ExitCode>(run.exit_code);
    const bool ours = code >= ExitCode::bad_input && code <= ExitCode::internal_error;
    if (ours && message != std::string_view::npos)
        throw Error(code, std::string(errors.substr(message + prefix.size())));
    const bool crashed = run.exit_code < 0 || run.exit_code > 128;
    throw Error(ours      ? code
                : crashed ? ExitCode::device_failure
                          : ExitCode::bad_input,
                format_text("{}: {} ended with code {} while timing it{}{}", to_utf8(request.input), path_text(program),
                            run.exit_code, errors.empty() ? "" : ": ", errors));
}

} // namespace

os::ProcessRequest run_command(const Path& program, const RunRequest& request) {
    const Sampling& sampling = request.sampling;
    std::vector<std::string> arguments{"bench-run", format_text("--protocol={}", protocol_version),
                                       format_text("--warm-up={}", sampling.warm_up_seconds),
                                       format_text("--run-time={}", sampling.seconds),
                                       format_text("--frames-in-flight={}", sampling.frames_in_flight)};
    if (sampling.readback) arguments.emplace_back("--readback");
    if (sampling.png) arguments.emplace_back("--png");
    if (sampling.stable_power) arguments.emplace_back("--stable-power");
    if (sampling.busy_wait) arguments.emplace_back("--busy-wait");
    if (request.trial) arguments.emplace_back("--trial");
    if (request.frame) arguments.push_back(format_text("--frame={}", *request.frame));
    Json::Array newer;
    for (const auto& [name, value] : request.options.entries()) {
        if (name == "allow" || name == "strict" || name == "root" || name == "origin" || name == "scene-text")
            newer.emplace_back(Json::Array{name, value});
        else if (name != "allow-blank" && name != "lenient")
            arguments.push_back(format_text("--{}={}", name, value));
    }
    const Policy policy = request.options.settings().policy();
    if (policy.allows(DiagnosticKind::blank)) arguments.emplace_back("--allow-blank");
    if (policy.allows(DiagnosticKind::guess)) arguments.emplace_back("--lenient");
    arguments.push_back("--input=" + to_utf8(request.input));
    return {program, std::move(arguments), {{options_variable, to_json_text(std::move(newer), false)}}};
}

std::string encode_report(const RunReport& report) {
    Json::Array frames;
    for (const FrameSample& frame : report.frames) frames.push_back(frame_json(frame));
    Json::Array warnings;
    for (const Diagnostic& diagnostic : report.diagnostics) warnings.emplace_back(diagnostic.text());
    Json json = Json::Object{{"frameproof_run", protocol_version},
                             {"version", report.version},
                             {"adapter", report.adapter.name},
                             {"driver", report.adapter.driver},
                             {"runtime", report.adapter.runtime},
                             {"compiler", report.adapter.compiler},
                             {"settings", properties_json(report.settings)},
                             {"measures", measures_json(report.measures)},
                             {"warnings", std::move(warnings)},
                             {"diagnostics", findings_to_json(report.diagnostics)},
                             {"picture", report.picture_hash},
                             {"frames", std::move(frames)}};
    if (report.can_busy_wait) json.set("can_busy_wait", true);
    if (report.is_blank) json.set("blank", true);
    if (report.error) json.set("error", findings_to_json(std::vector{*report.error}));
    Json::Array files;
    for (const Path& file : report.files) files.emplace_back(to_utf8(file));
    if (!files.empty()) json.set("files", std::move(files));
    return std::string(trim(to_json_text(json, false))) + '\n' + report.png;
}

RunReport decode_report(std::string_view bytes, const Path& program) {
    // Drivers and their layers print to stdout too.
    const size_t start = bytes.find(report_opening);
    const size_t end = bytes.find('\n', start);
    if (end == std::string_view::npos)
        throw InputError(path_text(program), "it reported no frames; is it a frameproof program?");
    const Document document{program, parse_json(bytes.substr(start, end - start), to_utf8(program))};
    const Field root = document.root();
    root.at("frameproof_run").format_version(protocol_version);

    RunReport report{.version = root.at("version").text(),
                     .adapter = {.name = root.at("adapter").text(), .driver = root.at("driver").text()},
                     .settings = read_properties(root.at("settings")),
                     .measures = read_measures(root.at("measures")),
                     .picture_hash = root.at("picture").text(),
                     .png = std::string(bytes.substr(end + 1))};
    report.adapter.runtime = root.at("runtime").text();
    report.adapter.compiler = root.at("compiler").text();
    report.can_busy_wait = root.find("can_busy_wait").has_value();
    if (const auto files = root.find("files"))
        for (const Field& file : files->items()) report.files.push_back(utf8_path(file.text()));
    if (const auto error = root.find("error")) report.error = read_findings(*error).at(0);
    report.is_blank = root.find("blank").has_value();
    if (const auto diagnostics = root.find("diagnostics"))
        report.diagnostics = read_findings(*diagnostics);
    else // version 1.1
        for (const Field& warning : root.at("warnings").items())
            report.diagnostics.push_back({.cause = warning.text()});
    for (const Field& frame : root.at("frames").items()) report.frames.push_back(read_frame(frame));
    return report;
}

RunReport run_in_child_process(const Path& program, const RunRequest& request, bool live) {
    os::ProcessRequest command = run_command(program, request);
    command.capture_errors = !live;
    const os::ProcessResult run = os::run_process(command);
    if (run.exit_code == 0 || run.output.find(report_opening) != std::string::npos)
        if (RunReport report = decode_report(run.output, program); run.exit_code == 0 || report.error) return report;
    throw_failure(program, request, run);
}

void serve_run(RunRequest request, const FrameRateListener& listener) {
    constexpr size_t most_diagnostics = 100;
    const Document newer{options_variable,
                         parse_json(os::environment_variable(options_variable).value_or("[]"), options_variable)};
    for (const Field& option : newer.root().items())
        request.options.add(option.items().at(0).text(), option.items().at(1).text());
    // They go in the report, since every run would print the same ones.
    const DiagnosticLog log({}, DiagnosticLog::Mode::silent);
    RunReport report = sample_frames(request, listener);
    report.diagnostics = log.entries();
    std::ranges::stable_partition(report.diagnostics, &Diagnostic::fails);
    report.diagnostics.resize(std::min(report.diagnostics.size(), most_diagnostics));
    write_stdout(encode_report(report));
    if (report.error) throw_error(*report.error);
}

} // namespace frameproof::bench
