#include "renderer/testing/testing.h"

#include "renderer/core/format.h"
#include "renderer/core/write_file.h"
#include "renderer/os/system.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <random>

namespace frameproof {

#ifndef _WIN32
// Tests, and the programs that they run, use the built-in compiler whatever is installed, unless they ask with UsingFxc
// or FRAMEPROOF_TEST_FXC names the library.
const bool has_chosen_compilers =
    setenv("FRAMEPROOF_FXC", os::environment_variable("FRAMEPROOF_TEST_FXC").value_or("").c_str(), 1) == 0 &&
    setenv("FRAMEPROOF_DXC", FRAMEPROOF_SOURCE_DIR "/.deps/compilers", 0) == 0;
#endif

void PrintTo(const Rgba8& pixel, std::ostream* stream) {
    *stream << format_text("({}, {}, {}, {})", pixel.r, pixel.g, pixel.b, pixel.a);
}

void PrintTo(const Image& image, std::ostream* stream) {
    *stream << format_text("a {}x{} image", image.size.width, image.size.height);
}

Path source_path(std::string_view relative) {
    // A cross-compiled build's own path has no drive letter.
    return std::filesystem::absolute(utf8_path(FRAMEPROOF_SOURCE_DIR)) / utf8_path(relative);
}

std::optional<Path> test_data(std::string_view relative) {
    const std::string root = os::environment_variable("FRAMEPROOF_TEST_DATA").value_or("");
    return root.empty() ? std::nullopt : std::optional(utf8_path(root) / utf8_path(relative));
}

TempFolder::TempFolder() {
    std::random_device random;
    do path_ = std::filesystem::temp_directory_path() / format_text("frameproof-test-{:08x}", random());
    while (!std::filesystem::create_directory(path_));
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

Path TempFolder::write(std::string_view name, std::string_view bytes) const {
    write_file(*this / name, bytes);
    return *this / name;
}

std::vector<std::string> TempFolder::files() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path_))
        if (!entry.is_directory()) names.push_back(to_utf8(entry.path().lexically_relative(path_)));
    std::sort(names.begin(), names.end());
    return names;
}

CapturedWarnings::CapturedWarnings()
    : previous_(set_warning_handler([this](std::string_view message) { text.append(message).append("\n"); })) {}

CapturedWarnings::~CapturedWarnings() {
    set_warning_handler(previous_);
}

Path frameproof_program() {
    return utf8_path(FRAMEPROOF_PROGRAM);
}

os::ProcessResult run_frameproof(std::vector<std::string> arguments,
                                 std::vector<std::pair<std::string, std::string>> environment) {
    return os::run_process({frameproof_program(), std::move(arguments), std::move(environment)});
}

os::ProcessResult run_frameproof_in(const Path& folder, std::vector<std::string> arguments,
                                    std::vector<std::pair<std::string, std::string>> environment) {
    return os::run_process({.program = absolute(frameproof_program()),
                            .arguments = std::move(arguments),
                            .environment = std::move(environment),
                            .folder = folder});
}

testing::AssertionResult contains(std::string_view text, std::string_view part) {
    const bool found = text.find(part) != std::string_view::npos;
    return testing::AssertionResult(found) << "'" << part << (found ? "' is in: " : "' is not in: ") << text;
}

testing::AssertionResult fails_with(ExitCode code, std::initializer_list<std::string_view> parts,
                                    const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        if (error.code() != code)
            return testing::AssertionFailure()
                   << "exit code " << static_cast<int>(error.code()) << ": " << error.what();
        for (const std::string_view part : parts)
            if (auto found = contains(error.what(), part); !found) return found;
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << "nothing was thrown";
}

testing::AssertionResult is_near(Rgba8 actual, Rgba8 expected, int levels) {
    const int error = std::max({std::abs(actual.r - expected.r), std::abs(actual.g - expected.g),
                                std::abs(actual.b - expected.b), std::abs(actual.a - expected.a)});
    return testing::AssertionResult(error <= levels)
           << testing::PrintToString(actual) << " is " << error << " levels from " << testing::PrintToString(expected);
}

Rgba8 encoded(double red, double green, double blue) {
    // Written out again, so that expected values do not pass through the code under test.
    const auto level = [](double linear) {
        linear = std::clamp(linear, 0.0, 1.0);
        const double curve = linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
        return static_cast<uint8_t>(std::lround(255 * curve));
    };
    return {level(red), level(green), level(blue), 255};
}

Rgba8 centre_of(const Image& image) {
    return image.at(image.size.width / 2, image.size.height / 2);
}

} // namespace frameproof
