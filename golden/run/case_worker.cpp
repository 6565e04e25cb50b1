#include "golden/run/case_worker.h"

#include "golden/compare/tolerance.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"

#include <map>

// A request is {case, suite, results folder, tolerance, flags, then a name and a value for each override}.
// A reply is {result, adapter setting, kind of device, then a kind, a path and the bytes for each file}.
namespace frameproof {
namespace {

using os::Message;

Suite suite_of(const Message& request) {
    const DiagnosticLog said_already({}, DiagnosticLog::Mode::silent);
    Options overrides;
    for (size_t at = 5; at + 1 < request.size(); at += 2) overrides.add(request[at], request[at + 1]);
    return load_suite(utf8_path(request.at(1)), overrides);
}

/// What a worker keeps from its first request to its last.
struct WorkerState {
    explicit WorkerState(const Message& request)
        : suite(suite_of(request)), options{.results = utf8_path(request.at(2)),
                                            .tolerance = request.at(3).empty()
                                                             ? std::nullopt
                                                             : std::optional(Tolerance::parse(request[3])),
                                            .update = request.at(4).at(0) == '1',
                                            .per_adapter = request[4].at(1) == '1',
                                            .strict = request[4].at(2) == '1'},
          runner(suite.goldens, options) {
        for (const Case& item : suite.cases) cases[item.name] = &item;
    }

    Suite suite;
    RunOptions options;
    CaseRunner runner;
    std::map<std::string_view, const Case*> cases;
};

Message serve_case(const Message& request) {
    static WorkerState state(request);
    const auto found = state.cases.find(request.at(0));
    if (found == state.cases.end()) throw InputError("the case left the suite while that was running");
    CaseOutcome outcome = state.runner.run(*found->second);
    Message reply{to_json_text(outcome.result.to_json(), false), outcome.adapter_asked_for,
                  outcome.is_on_gpu ? "gpu" : "software"};
    for (CaseFile& file : outcome.files) {
        reply.insert(reply.end(), {file.is_golden ? "golden" : "picture", to_utf8(file.path)});
        reply.push_back(std::move(file.bytes));
    }
    return reply;
}

} // namespace

const os::WorkerJob case_job{"case", serve_case};

CaseOutcome run_case_in(os::Worker& worker, const Suite& suite, const Case& item, const RunOptions& options) {
    Message request{item.name, to_utf8(suite.document->path), to_utf8(options.results),
                    options.tolerance ? to_text(*options.tolerance) : "",
                    format_text("{:d}{:d}{:d}", options.update, options.per_adapter, options.strict)};
    for (const auto& [name, value] : suite.overrides.entries()) request.insert(request.end(), {name, value});
    Message reply = worker.run(case_job, request);

    const Document result{suite.document->path, parse_json(reply.at(0), "a worker's result")};
    CaseOutcome outcome{.result = CaseResult::from_json(result.root()),
                        .adapter_asked_for = reply.at(1),
                        .is_on_gpu = reply.at(2) == "gpu"};
    for (size_t at = 3; at + 2 < reply.size(); at += 3)
        outcome.files.push_back({utf8_path(reply[at + 1]), std::move(reply[at + 2]), reply[at] == "golden"});
    return outcome;
}

} // namespace frameproof
