#include "cli/program.h"
#include "cli/render_worker.h"
#include "golden/run/case_worker.h"
#include "renderer/compiler/user_compiler.h"
#include "renderer/core/error.h"
#include "renderer/os/system.h"

int main(int argc, char** argv) {
    std::vector<std::string> arguments = frameproof::os::start_program(argc, argv);
    std::vector<frameproof::os::JobType> jobs = frameproof::compiler_jobs();
    jobs.insert(jobs.end(), {frameproof::cli::render_worker_job, frameproof::case_job});
    frameproof::os::serve_if_worker(argc, argv, jobs);
    const int code = frameproof::cli::run_program(std::move(arguments));
    // After a timeout or Ctrl-C a shader may still be running, and the driver's own clean-up would wait for it.
    if (code != static_cast<int>(frameproof::ExitCode::ok)) frameproof::os::exit_at_once(code);
    return code;
}
