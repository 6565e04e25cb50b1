#include "renderer/batch/destinations.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/os/system.h"

#include <algorithm>
#include <array>
#include <map>

namespace frameproof {
namespace {

void check_pattern(const Destination& destination, size_t inputs) {
    if (destination.is_stdout() && destination.id.empty()) {
        if (inputs > 1) throw InputError("-o - writes one PNG, and there are several inputs");
        if (os::stdout_is_terminal()) throw InputError("-o - would write a PNG to the terminal; redirect it");
        return;
    }
    // This also keeps a forgotten file name after -o from overwriting a model.
    const std::vector<std::string> extensions = destination.id.empty()
                                                    ? std::vector<std::string>{".png", ".jpg", ".webp", ".exr"}
                                                    : std::vector<std::string>{".bin", ".npy", ".exr", ".png"};
    if (destination.is_stdout() || std::ranges::count(extensions, destination.extension()) == 0)
        throw InputError(destination.option(), format_text("the name must end in {}", join(extensions, " or ")));
    if (to_utf8(destination.path({}, 0)).find('{') != std::string::npos)
        advise(destination.option(),
               "only {name}, {dir}, {ext} and {frame} are replaced; other braces stay in the name");
}

/// The placeholder that tells two inputs apart.
std::string_view placeholder_between(const InputFile& first, const InputFile& second) {
    if (utf8_path(first.file).stem() != utf8_path(second.file).stem()) return "{name}";
    return first.folder != second.folder ? "{dir}" : "{ext}";
}

} // namespace

std::string Destination::extension() const {
    const std::string given = is_stdout() ? ".png" : lower_extension(utf8_path(pattern));
    return given == ".jpeg" ? ".jpg" : given;
}

Path Destination::path(const InputFile& input, int frame) const {
    const Path file = utf8_path(input.file);
    const std::array<std::pair<std::string_view, std::string>, 4> values{
        {{"{name}", to_utf8(file.stem())},
         {"{dir}", input.folder},
         {"{ext}", to_utf8(file.extension()).erase(0, 1)},
         {"{frame}", format_text("{:04}", frame)}}};
    // In one pass, since a file's name may hold a placeholder too.
    std::string text;
    for (std::string_view rest = pattern; !rest.empty();) {
        const auto* found = std::find_if(values.data(), values.data() + values.size(),
                                         [&](const auto& value) { return rest.starts_with(value.first); });
        if (found == values.data() + values.size()) {
            text += rest.front();
            rest.remove_prefix(1);
            continue;
        }
        text += found->second;
        rest.remove_prefix(found->first.size());
        // An empty {dir} takes its slash along, or "{dir}/a.png" would start at the root.
        const bool starts_name = text.empty() || text.ends_with('/') || text.ends_with('\\');
        if (found->second.empty() && starts_name)
            rest.remove_prefix(std::min(rest.find_first_not_of("/\\"), rest.size()));
    }
    return utf8_path(text);
}

void check_destinations(const std::vector<Destination>& destinations, const std::vector<InputFile>& inputs) {
    std::map<std::string, std::pair<const Destination*, const InputFile*>> writers;
    for (const Destination& destination : destinations) {
        check_pattern(destination, inputs.size());
        for (const InputFile& input : inputs) {
            const std::string name = to_utf8(destination.path(input, 0).lexically_normal());
            const auto [first, is_new] =
                writers.try_emplace(os::system_name() == "windows" ? to_lower(name) : name, &destination, &input);
            if (is_new) continue;
            const auto [other, other_input] = first->second;
            if (other != &destination)
                throw InputError(format_text("{} and {} name the same file", other->option(), destination.option()));
            const std::string_view missing = placeholder_between(*other_input, input);
            throw InputError(format_text(
                "{} and {} would both be written to {}; {}", other_input->file, input.file, name,
                destination.has(missing) ? "render them apart" : format_text("put {} in the output", missing)));
        }
    }
}

std::vector<std::string> output_files(const std::vector<Destination>& destinations, const InputFile& input,
                                      int frames) {
    std::vector<std::string> files;
    for (const Destination& destination : destinations) {
        const int count = destination.is_animation(frames) ? 1 : frames;
        if (count > 1 && destination.is_stdout())
            throw InputError(format_text("-o - writes one PNG, and there are {} frames", frames));
        if (count > 1 && !destination.has("{frame}"))
            throw InputError(destination.option(),
                             format_text("there are {} frames, so the output needs {{frame}} in its name{}", frames,
                                         destination.id.empty() ? ", or to be a .webp" : ""));
        for (int frame = 0; frame < count && !destination.is_stdout(); ++frame)
            files.push_back(to_utf8(destination.path(input, frame)));
    }
    return files;
}

} // namespace frameproof
