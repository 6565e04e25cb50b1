#include "golden/compare/matched_arrays.h"

#include "golden/compare/compare_pictures.h"
#include "golden/compare/value_tolerance.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>

namespace frameproof {
namespace {

bool has_one_type(const Pixels& array) {
    return std::ranges::count(array.channels, array.channels.front().type, &Pixels::Channel::type) ==
           std::ssize(array.channels);
}

bool has_names(const Pixels& array) {
    return !array.channels.front().name.empty();
}

/// .npy does not say whether (N, K) is a picture or a buffer of K fields, and a flat list fits either.
std::optional<Pixels> reshaped_like(const Pixels& array, const Pixels& model) {
    const bool is_flat = array.is_buffer && array.channels.size() == 1;
    const bool is_table =
        model.is_buffer && !array.is_buffer && array.channels.size() == 1 && array.size.height == model.size.width;
    const bool is_same = array.is_buffer == model.is_buffer && array.size == model.size;
    if (is_same || !(is_flat || is_table) || array.count() != model.count() * model.channels.size())
        return std::nullopt;
    Pixels reshaped{model.size, model.is_buffer, model.channels, array.bytes};
    for (Pixels::Channel& channel : reshaped.channels) channel.type = array.channels.front().type;
    return reshaped;
}

std::optional<Pixels> as_unorm_like(const Pixels& array, const Pixels& model) {
    const NumberType type = array.channels.front().type;
    if (!is_unorm(model.channels.front().type) || !has_one_type(array) ||
        (type != NumberType::uint8 && type != NumberType::uint16))
        return std::nullopt;
    Pixels retyped = array;
    for (Pixels::Channel& channel : retyped.channels)
        channel.type = type == NumberType::uint8 ? NumberType::unorm8 : NumberType::unorm16;
    return retyped;
}

std::optional<Pixels> as_rgba_like(const Pixels& array, const Pixels& model) {
    const size_t count = array.channels.size();
    const bool is_like_png = count < 3 && model.is_rgba();
    const bool lacks_alpha = count == 3 && model.channels.size() == 4 && channel_text(model, 3).ends_with('A');
    if (array.is_buffer || !(is_like_png || lacks_alpha) || is_integer(array.channels.front().type))
        return std::nullopt;
    return to_rgba(array);
}

std::string channels_text(const Pixels& array) {
    if (!has_names(array)) return std::to_string(array.channels.size());
    std::vector<std::string> names;
    names.reserve(array.channels.size());
    for (const Pixels::Channel& channel : array.channels) names.push_back(channel.name);
    return join(names, " ");
}

} // namespace

MatchedArrays::MatchedArrays(const Pixels& reference_array, const Pixels& test_array)
    : given_{&reference_array, &test_array} {
    for (const auto convert : {reshaped_like, as_unorm_like, as_rgba_like}) {
        if (auto converted = convert(reference(), test())) copies_[0] = std::move(converted);
        if (auto converted = convert(test(), reference())) copies_[1] = std::move(converted);
    }
}

std::optional<std::string> MatchedArrays::mismatch() const {
    const Pixels& expected = reference();
    const Pixels& found = test();
    if (expected.is_buffer || found.is_buffer) {
        const auto describe = [](const Pixels& array) {
            return !array.is_buffer ? format_text("a {}x{} picture", array.size.width, array.size.height)
                   : array.channels.size() == 1
                       ? format_text("{} values", array.count())
                       : format_text("{} elements of {} values", array.count(), array.channels.size());
        };
        if (describe(expected) != describe(found))
            return format_text("the sizes differ: expected {}, found {}", describe(expected), describe(found));
        // Fields are matched by their place, since NumPy's names need not be a shader's.
        if (channels_text(expected) == channels_text(found) ||
            !std::ranges::is_permutation(expected.channels, found.channels, {}, &Pixels::Channel::name,
                                         &Pixels::Channel::name))
            return std::nullopt;
        return format_text("the fields are in another order: expected {}, found {}", channels_text(expected),
                           channels_text(found));
    }
    if (expected.size != found.size) return explain_sizes(expected.size, found.size);
    // One layer is matched in RGBA order whatever its name, and several by their names.
    const bool names_count = expected.channels.size() > 4 && has_names(expected) && has_names(found);
    if (expected.channels.size() == found.channels.size() &&
        (!names_count || channels_text(expected) == channels_text(found)))
        return std::nullopt;
    const bool has_layers = std::max(expected.channels.size(), found.channels.size()) > 4;
    return format_text("the channels differ: expected {}, found {}{}", channels_text(expected), channels_text(found),
                       has_layers ? "; choose one with the option 'layer'" : "");
}

} // namespace frameproof
