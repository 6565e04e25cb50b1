#pragma once

#include "renderer/core/error.h"
#include "renderer/scene/material.h"
#include "renderer/scene/settings.h"

#include <atomic>
#include <memory>
#include <string_view>

namespace frameproof {

/// An error that ModelOptions::attempt passes on as it is: a limit.
struct FinalInputError : InputError {
    using InputError::InputError;
};

/// How to read a model. Settings has the same members, and docs/models.md their meanings.
struct ModelOptions {
    static ModelOptions from(const Settings& settings);

    /// For a fault that only a guess can get past. It throws InputError, or under --lenient warns and returns.
    /// `remedy` says what is then done, as in "leaves the texture out".
    void tolerate(std::string_view place, std::string_view fault, std::string_view remedy) const;
    void tolerate(const Diagnostic& fault, std::string_view remedy) const;
    /// Runs `action`, and tolerates its InputError. Returns whether there was none.
    bool attempt(std::string_view remedy, const auto& action) const {
        try {
            action();
            return true;
        } catch (const FinalInputError&) {
            throw;
        } catch (const InputError& error) {
            tolerate(error.diagnostic(), remedy);
            return false;
        }
    }

    std::optional<std::string> scene;
    std::optional<std::string> variant;
    bool lenient = false;
    std::vector<std::string> ignored_extensions;
    std::optional<UpAxis> up;
    std::optional<Rgba8> color;

    /// What the scene that the model joins has already counted towards limits::scene_texture_pixels.
    uint64_t scene_pixels = 0;
    /// If its images have more pixels than this in all, only their headers are read: see Scene::image_sources.
    uint64_t decoded_pixels = UINT64_MAX;
    std::shared_ptr<std::atomic<size_t>> fault_count = std::make_shared<std::atomic<size_t>>();
};

/// White, matt and double-sided, since most formats promise no winding.
Material plain_material();
/// The same in grey or in the colour of --color, for a mesh that has neither a material nor vertex colours.
Material default_material(const ModelOptions& options);

} // namespace frameproof
