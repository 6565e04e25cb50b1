#pragma once

#include "renderer/os/worker.h"

#include <functional>

namespace frameproof::os {

/// Deals the items 0 to count - 1, in ascending order, to that many workers, each driven by a thread of its own.
///
/// `attempt` returns false when the item lost its device, timed out or crashed. The worker's process is then ended,
/// with whatever it still runs. The cause may have been another worker's item, so if there are several workers, the
/// item is attempted once more with all their processes ended. `finish` is called for each item in order, one at a
/// time. An exception from either stops the dealing, and is rethrown.
///
/// With `needs_all`, two workers start at once, and the others only if it returns true once an item has been attempted.
void for_each_in_workers(size_t count, size_t workers, const std::function<bool(Worker&, size_t)>& attempt,
                         const std::function<void(size_t)>& finish, const std::function<bool()>& needs_all = {});

} // namespace frameproof::os
