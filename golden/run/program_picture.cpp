#include "golden/run/program_picture.h"

#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/jobs/non_finite.h"

#include <algorithm>

namespace frameproof {
namespace {

/// Its errors do not give the temporary path.
std::string read_picture(const Path& file, const std::string& name) {
    try {
        return read_file(file);
    } catch (const InputError& error) {
        throw InputError(name, error.diagnostic().cause);
    }
}

/// Black all over, and so what an engine leaves when it draws nothing. A varying alpha is a picture of its own.
bool is_all_black(const Operand& picture) {
    if (const auto view = picture.view()) {
        const Rgba8 black{0, 0, 0, view->row(0)->a};
        for (int y = 0; y < view->size.height; ++y)
            if (std::count(view->row(y), view->row(y) + view->size.width, black) < view->size.width) return false;
        return true;
    }
    const Pixels& array = picture.numbers();
    for (size_t element = 0; element < array.count(); ++element)
        for (size_t channel = 0; channel < array.channels.size(); ++channel)
            if (array.at(element, channel) != (channel == 3 ? array.at(0, 3) : 0)) return false;
    return !array.is_buffer;
}

/// Another program's picture cannot be drawn to order, but it can be held to its size and depth.
void check_render_options(const Case& item, const Settings& settings, const Operand& picture, CaseValues& made) {
    constexpr std::array<std::string_view, 9> general{"timeout", "adapter", "warp",    "confine",    "debug",
                                                      "allow",   "strict",  "lenient", "allow-blank"};
    const Size size = picture.size();
    const auto bits = static_cast<int>(8 * size_of(picture.type()));
    for (const std::string& key : item.own_keys) {
        if (key == "size" && size != settings.size && !picture.is_buffer())
            made.broken_limits.push_back(format_text("the picture is {}x{}, and the case's size is {}x{}", size.width,
                                                     size.height, settings.size.width, settings.size.height));
        if (key == "bit-depth" && bits != settings.bit_depth)
            made.broken_limits.push_back(
                format_text("the picture has {} bits, and the case's bit-depth is {}", bits, settings.bit_depth));
        if (key == "tolerance-elsewhere" && !item.adapter.find("name"))
            advise("", "'tolerance-elsewhere' needs an adapter, which only a command can record; 'tolerance' applies");
        if (key == "frame" || (key == "budget" && item.command.empty()) ||
            (item.options.has(key) && key != "size" && key != "bit-depth" && std::ranges::count(general, key) == 0))
            warn(DiagnosticKind::unchecked, "", format_text("'{}' has no effect on another program's picture", key));
    }
}

} // namespace

void hold_to_limits(const AssetLimits& limits, const Json& numbers, std::string_view word, CaseValues& made) {
    for (const auto& [name, most] : limits) {
        const Json* found = numbers.find(name);
        if (!found)
            warn(DiagnosticKind::unchecked, "", format_text("its input has no {} to hold to a {}", name, word));
        else if (const double value = std::get<double>(found->value); value > most)
            made.broken_limits.push_back(format_text("{} is {}, over its {} of {}", name, value, word, most));
    }
}

CaseValues values_from_program(const Case& item) {
    const Settings settings = item.options.settings();
    const bool is_file = item.command.empty();
    const std::string name = is_file ? to_utf8(item.input) : format_text("the picture of '{}'", item.name);
    const std::string bytes = is_file ? reader_for(settings).read(item.input) : read_picture(item.picture, name);
    Operand picture = Operand::decode(bytes, name, item.layer);
    CaseValues made{.size = picture.size()};
    if (const std::string extension = lower_extension(is_file ? item.input : item.picture);
        extension == ".npy" || extension == ".exr")
        made.picture_extension = extension;
    hold_to_limits(item.limits,
                   Json::Object{{"width", made.size.width},
                                {"height", made.size.height},
                                {"pixels", made.size.area()},
                                {"file_bytes", bytes.size()}},
                   "limit", made);
    check_render_options(item, settings, picture, made);
    if (!item.checks_values()) return made;

    if (item.has_golden && is_all_black(picture))
        warn(DiagnosticKind::blank, name, "the picture is all black (--allow-blank accepts that)");
    if (!picture.view()) {
        NonFiniteValues found(picture.numbers(), stated_values(item, "", picture.numbers()));
        if (const auto fault = found.fault("the picture", !picture.is_buffer())) {
            warn(DiagnosticKind::nan, name, *fault);
            if (!picture.is_buffer()) made.non_finite = std::move(found.map);
        }
    }
    made.outputs.push_back({"", std::move(picture)});
    return made;
}

} // namespace frameproof
