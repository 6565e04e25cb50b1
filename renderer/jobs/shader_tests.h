#pragma once

#include "renderer/jobs/session.h"

namespace frameproof {

/// Compilers take more than twice as long for twice the code.
inline constexpr size_t tests_in_a_shader = 20;

/// A TEST or TEST_RANGE of <frameproof/test.hlsli>.
struct ShaderTest {
    std::string name;
    std::string place;       // "FILE:LINE"
    std::vector<Path> files; // the file of tests, and all that it includes
};

/// In the file's order. Needs no device. Throws InputError, also for a file with no test.
std::vector<ShaderTest> find_shader_tests(const Path& file, const Options& options);

/// Runs the named tests, in that order, and reports each once; no failures means that it passed. Each failure is text
/// that starts "FILE:LINE: ". What a test prints is a finding, given just before its report.
/// Throws InputError if the file does not compile, or DeviceError.
void run_shader_tests(
    Session& session, const Path& file, const Options& options, const std::vector<std::string>& names,
    const std::function<void(size_t index, std::vector<std::string> failures, const AdapterInfo&)>& report);

} // namespace frameproof
