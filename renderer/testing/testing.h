#pragma once

#include "renderer/core/error.h"
#include "renderer/core/files.h"
#include "renderer/core/log.h"
#include "renderer/image/image.h"
#include "renderer/os/process.h"

#include <gtest/gtest.h>

#include <functional>

namespace frameproof {

void PrintTo(const Rgba8& pixel, std::ostream* stream);
void PrintTo(const Image& image, std::ostream* stream);

/// A file of the checkout, by its path from the root.
Path source_path(std::string_view relative);

/// A file of the outside test data, or none when FRAMEPROOF_TEST_DATA is unset.
std::optional<Path> test_data(std::string_view relative);

#define SKIP_WITHOUT_TEST_DATA()                                                                                       \
    if (!test_data("")) GTEST_SKIP() << "FRAMEPROOF_TEST_DATA is unset"

/// A new folder that is removed with its contents.
class TempFolder {
public:
    TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder();

    [[nodiscard]] const Path& path() const { return path_; }
    Path operator/(std::string_view name) const { return path_ / utf8_path(name); }
    /// The same as text, for a command's arguments.
    [[nodiscard]] std::string argument(std::string_view name) const { return to_utf8(*this / name); }
    /// Writes a file, and returns its path.
    Path write(std::string_view name, std::string_view bytes) const;
    /// The relative paths of all files below it, sorted.
    [[nodiscard]] std::vector<std::string> files() const;

private:
    Path path_;
};

/// Collects warnings while it lives.
class CapturedWarnings {
public:
    CapturedWarnings();
    CapturedWarnings(const CapturedWarnings&) = delete;
    CapturedWarnings& operator=(const CapturedWarnings&) = delete;
    ~CapturedWarnings();

    std::string text;

private:
    WarningHandler previous_;
};

Path frameproof_program();
/// Runs that program.
os::ProcessResult run_frameproof(std::vector<std::string> arguments,
                                 std::vector<std::pair<std::string, std::string>> environment = {});

/// The same in another working folder.
os::ProcessResult run_frameproof_in(const Path& folder, std::vector<std::string> arguments,
                                    std::vector<std::pair<std::string, std::string>> environment = {});

testing::AssertionResult contains(std::string_view text, std::string_view part);

/// Whether `action` throws an Error with that exit code, whose message holds each of `parts`.
testing::AssertionResult fails_with(ExitCode code, std::initializer_list<std::string_view> parts,
                                    const std::function<void()>& action);

/// Whether no channel is more than `levels` off.
testing::AssertionResult is_near(Rgba8 actual, Rgba8 expected, int levels = 1);

/// The opaque pixel that encodes a linear colour.
Rgba8 encoded(double red, double green, double blue);

Rgba8 centre_of(const Image& image);

} // namespace frameproof
