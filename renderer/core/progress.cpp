#include "renderer/core/progress.h"

#include "renderer/core/format.h"

#include <cmath>
#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <utility>

namespace frameproof {
namespace {

ProgressHandler progress_handler;

} // namespace

ProgressHandler set_progress_handler(ProgressHandler handler) {
    return std::exchange(progress_handler, std::move(handler));
}

Progress::~Progress() {
    if (shown_) progress_handler({});
}

void Progress::report(double share, uint64_t rays) {
    const auto now = std::chrono::steady_clock::now();
    if (start_share_ == 0) {
        start_ = now;
        start_share_ = share;
        start_rays_ = rays;
    }
    const double seconds = std::chrono::duration<double>(now - start_).count();
    if (!progress_handler || share <= start_share_ || seconds <= 0) return;
    shown_ = true;
    const auto left = static_cast<int64_t>(std::ceil(seconds * (1 - share) / (share - start_share_)));
    progress_handler(format_text("{}: {}%, {} min {} s left, {:.1f} million rays a second", name_,
                                 static_cast<int>(100 * share), left / 60, left % 60,
                                 static_cast<double>(rays - start_rays_) / seconds / 1e6));
}

Activity::Activity(std::string name) {
    if (!progress_handler) return;
    thread_ = std::jthread([name = std::move(name)](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any never;
        int seconds = 0;
        while (!never.wait_for(lock, stop, std::chrono::seconds(1), [&] { return stop.stop_requested(); }))
            progress_handler(format_text("{}: {} s", name, ++seconds));
        if (seconds > 0) progress_handler({});
    });
}

} // namespace frameproof
