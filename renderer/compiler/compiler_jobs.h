#pragma once

#include "renderer/os/worker.h"

#include <array>

namespace frameproof {

/// What a program must serve for UserCompiler to work in a process of its own.
extern const std::array<os::WorkerJob, 2> compiler_jobs;

} // namespace frameproof
