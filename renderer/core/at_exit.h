#pragma once

#include <utility>

namespace frameproof {

/// Calls a function as its scope ends, by an exception too.
template <class Action>
class AtExit {
public:
    explicit AtExit(Action action) : action_(std::move(action)) {}
    AtExit(const AtExit&) = delete;
    AtExit& operator=(const AtExit&) = delete;
    ~AtExit() { action_(); }

private:
    Action action_;
};

} // namespace frameproof
