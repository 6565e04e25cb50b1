#pragma once

#include "renderer/batch/input_files.h"
#include "renderer/core/files.h"

namespace frameproof {

/// One file of each frame: the picture, or a target or buffer.
struct Destination {
    [[nodiscard]] bool is_stdout() const { return pattern == "-"; }
    /// With its dot, in lower case. That of a JPEG is ".jpg".
    [[nodiscard]] std::string extension() const;
    [[nodiscard]] bool has(std::string_view placeholder) const {
        return pattern.find(placeholder) != std::string::npos;
    }
    /// Whether a sequence of that length goes into one file.
    [[nodiscard]] bool is_animation(int frames) const {
        return frames > 1 && extension() == ".webp" && !has("{frame}");
    }
    [[nodiscard]] Path path(const InputFile& input, int frame) const;
    /// As it was typed, for messages.
    [[nodiscard]] std::string option() const { return id.empty() ? "-o " + pattern : "--save " + id + '=' + pattern; }

    void serialize(auto& archive) { archive(id, pattern); }

    std::string id; // empty for the picture
    std::string pattern;
};

/// Throws InputError for a name of an unknown kind, and where two outputs would be one file.
void check_destinations(const std::vector<Destination>& destinations, const std::vector<InputFile>& inputs);

/// Every file that an input with that many frames writes. Throws InputError when a destination cannot take them.
std::vector<std::string> output_files(const std::vector<Destination>& destinations, const InputFile& input, int frames);

} // namespace frameproof
