#pragma once

#include "renderer/core/document.h"
#include "renderer/core/error.h"

namespace frameproof {

/// A number, flag or text of a file, as it would be typed on the command line. The items of a list are joined.
std::string typed_text(const Field& value, std::string_view separator = ",");

/// None unless the text is a whole number from `least` to `most`.
std::optional<int64_t> parse_whole_number(std::string_view text, int64_t least, int64_t most);
/// These throw InputError with the cause alone.
int64_t whole_number_in(std::string_view text, int64_t least, int64_t most);
double number_in(std::string_view text, double least, double most);

/// Runs `action`, and reports an InputError from it at `field`.
template <class Action>
decltype(auto) blame(const Field& field, const Action& action) {
    try {
        return action();
    } catch (const InputError& error) {
        field.fail(error.what());
    }
}

/// The same for the value of an option or a key.
template <class Action>
decltype(auto) blame(std::string_view name, const Action& action) {
    try {
        return action();
    } catch (const InputError& error) {
        throw InputError(std::string(name) + ": " + error.what());
    }
}

} // namespace frameproof
