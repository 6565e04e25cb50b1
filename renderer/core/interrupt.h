#pragma once

namespace frameproof {

/// Unwinds the stack after Ctrl-C, so that temporary files are removed. It is no std::exception, so that code
/// which carries on after an error does not swallow it.
struct Interrupted {};

/// Safe in a signal handler.
void request_interrupt();

/// Long loops and waits call this.
void throw_if_interrupted();

} // namespace frameproof
