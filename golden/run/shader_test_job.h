#pragma once

#include "golden/run/case_job.h"
#include "renderer/core/log.h"
#include "renderer/core/timings.h"
#include "renderer/jobs/shader_tests.h"

namespace frameproof {

/// Runs tests of one HLSL file, which is compiled once for them all. It replies for each, in order.
struct ShaderTestJob {
    static constexpr std::string_view name = "shader tests";
    using Reply = CaseResult;

    void serialize(auto& archive) { archive(cases); }
    void run(Session& session, const Replies<ShaderTestJob>& reply) const {
        const Case& file = cases.front();
        const DiagnosticLog log(file.options.settings().policy());
        std::vector<std::string> names(cases.size());
        std::ranges::transform(cases, names.begin(), [](const Case& item) { return item.test.value_or(""); });
        double start = seconds_since_start();
        run_shader_tests(session, file.input, file.options, names,
                         [&](size_t index, const std::vector<std::string>& failures, const AdapterInfo& adapter) {
                             CaseResult result = CaseResult::of(cases[index]);
                             result.adapter.emplace(adapter);
                             result.seconds = seconds_since_start() - std::exchange(start, seconds_since_start());
                             if (!failures.empty()) result.fail(failures, ExitCode::check_failed);
                             reply(std::move(result));
                         });
    }

    std::vector<Case> cases;
};

} // namespace frameproof
