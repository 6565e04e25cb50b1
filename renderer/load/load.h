#pragma once

#include "renderer/scene/input.h"
#include "renderer/scene/options.h"

namespace frameproof {

/// Loads and validates a scene, a model or a pixel shader, chosen by the file's extension. The result's settings are
/// the defaults, replaced by the file's own, replaced by `options`. Needs no device. Throws InputError.
Input load_input(const std::filesystem::path& path, const Options& options = {});

/// The same through a reader, whose history then tells what even a failed load has read.
/// If the images have more than `decoded_pixels` in all, it reads only their headers. Renderer::prepare then decodes
/// them from their files, and uploads only what the frames of the sequence can sample: draw none past its end.
Input load_input(const std::filesystem::path& path, const Options& options, const FileReader& files,
                 uint64_t decoded_pixels = UINT64_MAX);
FileReader reader_for(const std::filesystem::path& path, const Options& options);
/// A loaded input under other options, of which none may be one that changes how it loads.
Input with_options(const Input& input, const Options& options);

} // namespace frameproof
