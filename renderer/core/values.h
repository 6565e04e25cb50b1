#pragma once

#include "renderer/core/document.h"
#include "renderer/core/error.h"

#include <functional>

namespace frameproof {

/// A number, flag or text of a file, as it would be typed on the command line. The items of a list are joined.
std::string typed_text(const Field& value, std::string_view separator = ",");

/// None unless the text is a whole number from `least` to `most`.
std::optional<int64_t> parse_whole_number(std::string_view text, int64_t least, int64_t most);
/// These throw InputError with the cause alone.
int64_t whole_number_in(std::string_view text, int64_t least, int64_t most);
double number_in(std::string_view text, double least, double most);

/// Calls `visit` with each way to pick one index below each of `sizes`; the last turns fastest. Returns false, having
/// called nothing, when there are more than `most`.
[[nodiscard]] bool for_each_combination(std::span<const size_t> sizes, size_t most,
                                        const std::function<void(std::span<const size_t>)>& visit);

/// Runs `action`, and reports an InputError from it at a place: a Field, or the name of an option, a key or a file.
template <class Place, class Action>
decltype(auto) blame(const Place& place, const Action& action) {
    try {
        return action();
    } catch (const InputError& error) {
        if constexpr (std::is_same_v<Place, Field>)
            throw InputError(error.diagnostic().within(place.where()));
        else
            throw InputError(error.diagnostic().within(place));
    }
}

} // namespace frameproof
