#pragma once

#include "renderer/compiler/shader.h"

namespace frameproof {

/// Whether a thread is proved to make at most that many turns, in all its loops together. For DXBC, the proof follows
/// counters that start and end at constants. DXIL passes only when it has no loop.
bool loops_end_within(const Shader& shader, uint32_t turns);

} // namespace frameproof
