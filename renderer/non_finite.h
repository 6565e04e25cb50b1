#pragma once

#include "renderer/renderer.h"

#include <optional>

namespace frameproof {

struct NonFinitePixels {
    std::string message;              // how many, the first, and the pass
    std::vector<uint8_t> picture_map; // 1 for each such pixel of the picture; empty when they are only in a target
};

/// Finds NaN and infinities that users' shaders write to the picture or to an 8- or 16-bit target, where they turn
/// black or white. It draws the frame again with floats in their place, so the frame itself is never changed.
/// An input with no such shader costs nothing. Use it on the renderer's thread.
class NonFiniteCheck {
public:
    /// `passes` are those of the input's shot. The renderer must outlive this.
    NonFiniteCheck(Renderer& renderer, Input input, std::vector<PassInfo> passes, bool checks_picture);

    std::optional<NonFinitePixels> find(int frame);

private:
    [[nodiscard]] Input in_floats(size_t pass_count, const std::vector<std::string>& names) const;
    std::optional<std::string> find_source(int frame);

    Renderer& renderer_;
    Input input_;
    std::vector<PassInfo> passes_;
    std::vector<std::string> watched_; // the resources in which such values would be lost
    std::optional<Shot> shot_;
    std::optional<std::string> source_;
};

/// Those of a shot's passes that are the input's own, in order.
std::vector<PassInfo> user_passes(std::vector<PassInfo> passes);

} // namespace frameproof
