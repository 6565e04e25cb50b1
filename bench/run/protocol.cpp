#include "bench/run/protocol.h"

#include "bench/judge/result_file.h"
#include "renderer/core/document.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/os/process.h"

namespace frameproof::bench {
namespace {

constexpr std::string_view report_opening = R"({"frameproof_run":)";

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
                format_text("{}: {} ended with code {} while timing it{}{}", to_utf8(request.input), to_utf8(program),
                            run.exit_code, errors.empty() ? "" : ": ", errors));
}

} // namespace

std::vector<std::string> run_arguments(const RunRequest& request) {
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
    for (const auto& [name, value] : request.options.entries())
        arguments.push_back(format_text("--{}={}", name, value));
    arguments.push_back("--input=" + to_utf8(request.input));
    return arguments;
}

std::string encode_report(const RunReport& report) {
    Json::Array frames;
    for (const FrameSample& frame : report.frames) frames.push_back(frame_json(frame));
    Json json = Json::Object{{"frameproof_run", protocol_version},
                             {"version", report.version},
                             {"adapter", report.adapter.name},
                             {"driver", report.adapter.driver},
                             {"runtime", report.adapter.runtime},
                             {"compiler", report.adapter.compiler},
                             {"settings", properties_json(report.settings)},
                             {"measures", measures_json(report.measures)},
                             {"warnings", Json::Array(report.warnings.begin(), report.warnings.end())},
                             {"picture", report.picture_hash},
                             {"frames", std::move(frames)}};
    if (report.can_busy_wait) json.set("can_busy_wait", true);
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
        throw InputError(format_text("{}: it reported no frames; is it a frameproof program?", to_utf8(program)));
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
    for (const Field& warning : root.at("warnings").items()) report.warnings.push_back(warning.text());
    for (const Field& frame : root.at("frames").items()) report.frames.push_back(read_frame(frame));
    return report;
}

RunReport run_in_child_process(const Path& program, const RunRequest& request, bool live) {
    const os::ProcessResult run =
        os::run_process({.program = program, .arguments = run_arguments(request), .capture_errors = !live});
    if (run.exit_code != 0) throw_failure(program, request, run);
    return decode_report(run.output, program);
}

} // namespace frameproof::bench
