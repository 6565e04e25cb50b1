#include "renderer/os/worker_pool.h"

#include "renderer/core/interrupt.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <shared_mutex>
#include <utility>

namespace frameproof::os {

void for_each_in_workers(size_t count, size_t workers, const std::function<bool(Worker&, size_t)>& attempt,
                         const std::function<void(size_t)>& finish, const std::function<bool()>& needs_all) {
    std::vector<Worker> all(std::clamp<size_t>(count, 1, workers));
    std::mutex turnstile; // a shared_mutex alone may keep an exclusive lock waiting for ever
    std::shared_mutex running;
    const auto in_turn = [&](auto lock) {
        const std::scoped_lock turn(turnstile);
        lock.lock();
        return lock;
    };
    const auto succeeds = [&](Worker& worker, size_t index) {
        throw_if_interrupted();
        if (attempt(worker, index)) return true;
        worker.stop();
        return false;
    };
    const auto run_item = [&](Worker& worker, size_t index) {
        if (const auto beside = in_turn(std::shared_lock(running, std::defer_lock));
            succeeds(worker, index) || all.size() == 1)
            return;
        const auto alone = in_turn(std::unique_lock(running, std::defer_lock));
        for (Worker& other : all) other.stop();
        succeeds(worker, index);
    };

    std::mutex finishing;
    std::vector<bool> is_done(count);
    size_t finished = 0;
    std::atomic<size_t> next = 0;
    const auto drive = [&](Worker& worker, std::function<void()> after_first) {
        try {
            for (size_t index = next++; index < count; index = next++) {
                run_item(worker, index);
                if (after_first) std::exchange(after_first, nullptr)();
                const std::scoped_lock lock(finishing);
                for (is_done[index] = true; finished < count && is_done[finished];) finish(finished++);
            }
        } catch (...) {
            next = count;
            throw;
        }
        const std::shared_lock beside(running);
        worker.stop(); // a GPU's driver takes a while to let go, and this way all do so at once
    };
    std::vector<std::future<void>> others;
    const auto start_until = [&](size_t end) {
        while (others.size() + 1 < std::min(end, all.size()))
            others.push_back(std::async(std::launch::async, drive, std::ref(all[others.size() + 1]), nullptr));
    };
    start_until(needs_all ? 2 : all.size());
    drive(all.front(), [&] {
        if (needs_all && needs_all()) start_until(all.size());
    });
    for (std::future<void>& other : others) other.get();
}

} // namespace frameproof::os
