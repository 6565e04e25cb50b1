#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <thread>
#include <utility>

namespace frameproof {

/// Takes a line that replaces the one before, and an empty one at the end. At first nothing shows them.
using ProgressHandler = std::function<void(std::string_view)>;
/// Returns the previous one. Not safe while a frame is being submitted.
ProgressHandler set_progress_handler(ProgressHandler handler);

/// Tells the handler how far the rays of one picture are, and how long the rest will take.
class Progress {
public:
    explicit Progress(std::string name) : name_(std::move(name)) {}
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    /// `share` is from 0 to 1, and `rays` counts from the start.
    void report(double share, uint64_t rays);

private:
    std::string name_;
    // Of the first report, since the work before it includes compiling.
    std::chrono::steady_clock::time_point start_;
    double start_share_ = 0;
    uint64_t start_rays_ = 0;
    bool shown_ = false;
};

/// While it lives, tells the handler each second how long a step has taken whose end is not known.
class Activity {
public:
    explicit Activity(std::string name);

private:
    std::jthread thread_;
};

} // namespace frameproof
