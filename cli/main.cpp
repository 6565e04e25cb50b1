#include "cli/program.h"
#include "golden/run/compare_inputs.h"
#include "golden/run/dump.h"
#include "golden/run/shader_test_job.h"
#include "renderer/batch/info.h"
#include "renderer/batch/render_job.h"
#include "renderer/compiler/user_compiler.h"
#include "renderer/core/error.h"
#include "renderer/os/system.h"

int main(int argc, char** argv) {
    using namespace frameproof;
    std::vector<std::string> arguments = os::start_program(argc, argv);
    std::vector<os::JobType> jobs = compiler_jobs();
    jobs.insert(jobs.end(),
                {session_job_type<RenderJob>(), session_job_type<InfoJob>(), session_job_type<CaseJob>(),
                 session_job_type<ShaderTestJob>(), session_job_type<CompareJob>(), session_job_type<DumpJob>()});
    os::serve_if_worker(argc, argv, jobs);
    const int code = cli::run_program(std::move(arguments));
    // After a timeout or Ctrl-C a shader may still be running, and the driver's own clean-up would wait for it.
    if (code != static_cast<int>(ExitCode::ok)) os::exit_at_once(code);
    return code;
}
