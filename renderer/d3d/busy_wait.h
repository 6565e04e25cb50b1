#pragma once

namespace frameproof::d3d {

/// From now on, this process spins while it waits for a GPU. A core that sleeps wakes late and cold, by an amount that
/// differs from process to process. Call it before the device is made.
void enable_busy_waiting();
bool is_busy_waiting();

} // namespace frameproof::d3d
