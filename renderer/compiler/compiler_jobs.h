#pragma once

#include "renderer/platform/worker.h"

#include <array>

namespace frameproof {

/// What a program must serve for UserCompiler to work in a process of its own.
extern const std::array<platform::WorkerJob, 2> compiler_jobs;

} // namespace frameproof
