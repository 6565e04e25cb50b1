#include "cli/picture_names.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/platform/system.h"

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

} // namespace

PictureNames::PictureNames(std::string pattern, const std::vector<std::string>& inputs) : pattern_(std::move(pattern)) {
    if (is_stdout()) {
        if (inputs.size() > 1) throw InputError("-o - writes one PNG, and there are several inputs");
        if (platform::stdout_is_terminal()) throw InputError("-o - would write a PNG to the terminal; redirect it");
        return;
    }
    // This also keeps a forgotten file name after -o from overwriting a model.
    if (lower_extension(utf8_path(pattern_)) != ".png")
        throw InputError(format_text("-o {}: the output is a PNG, so its name must end in .png", pattern_));
    if (to_utf8(path("", 0)).find('{') != std::string::npos)
        advise(format_text("-o {}: only {{name}} and {{frame}} are replaced; other braces stay in the name", pattern_));
    std::map<Path, const std::string*> writers;
    for (const std::string& input : inputs) {
        const auto [first, is_new] = writers.emplace(path(input, 0), &input);
        if (!is_new)
            throw InputError(format_text(
                "{} and {} would both be written to {}; {}", *first->second, input, to_utf8(first->first),
                pattern_.find("{name}") == std::string::npos ? "put {name} in the output" : "render them apart"));
    }
}

void PictureNames::admit(const std::string& name, const Input& input) {
    const int frames = input.settings.frame_count();
    if (frames > 1 && is_stdout())
        throw InputError(format_text("-o - writes one PNG, and there are {} frames", frames));
    if (frames > 1 && pattern_.find("{frame}") == std::string::npos)
        throw InputError(
            format_text("-o {}: there are {} frames, so the output needs {{frame}} in its name", pattern_, frames));
    for (const Path& file : input.files) add_apart(file, read_, replaced_);
    for (int frame = 0; frame < frames; ++frame) add_apart(path(name, frame), replaced_, read_);
}

Path PictureNames::path(const std::string& input, int frame) const {
    return utf8_path(replace_all(replace_all(pattern_, "{frame}", format_text("{:04}", frame)), "{name}",
                                 to_utf8(utf8_path(input).stem())));
}

} // namespace frameproof::cli
