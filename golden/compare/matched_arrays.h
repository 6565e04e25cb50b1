#pragma once

#include "golden/compare/compare.h"

namespace frameproof {

/// Two arrays, brought to one layout where their files only spell the same thing differently: a flat list of a
/// picture's or a table's values, a unorm as its integers, RGB without alpha, and grey as one channel.
/// An array is copied only when that takes a change.
class MatchedArrays {
public:
    MatchedArrays(const Pixels& reference, const Pixels& test);

    [[nodiscard]] const Pixels& reference() const { return copies_[0] ? *copies_[0] : *given_[0]; }
    [[nodiscard]] const Pixels& test() const { return copies_[1] ? *copies_[1] : *given_[1]; }
    /// Why their values cannot be paired, if so.
    [[nodiscard]] std::optional<std::string> mismatch() const;

private:
    std::array<const Pixels*, 2> given_;
    std::array<std::optional<Pixels>, 2> copies_;
};

} // namespace frameproof
