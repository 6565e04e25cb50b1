#include "cli/output_names.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/platform/system.h"

#include <algorithm>
#include <map>

namespace frameproof::cli {
namespace {

/// Keeps a picture from replacing a texture, as "-o {name}.png" beside chair.obj and its chair.png would.
void add_apart(const Path& path, FileSet& these, const FileSet& others) {
    std::error_code absent;
    const Path::string_type real = std::filesystem::canonical(path, absent);
    if (absent) return;
    if (others.contains(real))
        throw InputError(format_text(
            "{} is read by an input, and the output would replace it; choose another name or folder", to_utf8(path)));
    these.insert(real);
}

void check_pattern(const Destination& destination, size_t inputs) {
    if (destination.is_stdout() && destination.id.empty()) {
        if (inputs > 1) throw InputError("-o - writes one PNG, and there are several inputs");
        if (platform::stdout_is_terminal()) throw InputError("-o - would write a PNG to the terminal; redirect it");
        return;
    }
    // This also keeps a forgotten file name after -o from overwriting a model.
    const std::vector<std::string> extensions = destination.id.empty()
                                                    ? std::vector<std::string>{".png", ".exr"}
                                                    : std::vector<std::string>{".bin", ".npy", ".exr", ".png"};
    if (destination.is_stdout() || std::ranges::count(extensions, destination.extension()) == 0)
        throw InputError(format_text("{}: the name must end in {}", destination.option(), join(extensions, " or ")));
    if (to_utf8(destination.path("", 0)).find('{') != std::string::npos)
        advise(format_text("{}: only {{name}} and {{frame}} are replaced; other braces stay in the name",
                           destination.option()));
}

} // namespace

Path Destination::path(const std::string& input, int frame) const {
    return utf8_path(replace_all(replace_all(pattern, "{frame}", format_text("{:04}", frame)), "{name}",
                                 to_utf8(utf8_path(input).stem())));
}

OutputNames::OutputNames(std::vector<Destination> destinations, const std::vector<std::string>& inputs)
    : destinations_(std::move(destinations)) {
    std::map<Path, std::pair<const Destination*, const std::string*>> writers;
    for (const Destination& destination : destinations_) {
        check_pattern(destination, inputs.size());
        for (const std::string& input : inputs) {
            const auto [first, is_new] =
                writers.try_emplace(destination.path(input, 0).lexically_normal(), &destination, &input);
            if (is_new) continue;
            const auto [other, other_input] = first->second;
            if (other != &destination)
                throw InputError(format_text("{} and {} name the same file", other->option(), destination.option()));
            throw InputError(
                format_text("{} and {} would both be written to {}; {}", *other_input, input, to_utf8(first->first),
                            destination.pattern.find("{name}") == std::string::npos ? "put {name} in the output"
                                                                                    : "render them apart"));
        }
    }
}

void OutputNames::admit(const std::string& name, const Input& input) {
    const int frames = input.settings.frame_count();
    for (const Path& file : input.files) add_apart(file, read_, replaced_);
    for (const Destination& destination : destinations_) {
        if (frames > 1 && destination.is_stdout())
            throw InputError(format_text("-o - writes one PNG, and there are {} frames", frames));
        if (frames > 1 && destination.pattern.find("{frame}") == std::string::npos)
            throw InputError(format_text("{}: there are {} frames, so the output needs {{frame}} in its name",
                                         destination.option(), frames));
        for (int frame = 0; frame < frames; ++frame) add_apart(destination.path(name, frame), replaced_, read_);
    }
}

} // namespace frameproof::cli
