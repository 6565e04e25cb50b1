#pragma once

#include "renderer/compiler/shader_library.h"
#include "renderer/scene/viewpoint.h"
#include "renderer/shaders/constants.h"

namespace frameproof {

/// The punctual lights of a scene, as lights.hlsli reads them.
class Lights {
public:
    /// Throws InputError when there are too many.
    explicit Lights(const Scene& scene);

    [[nodiscard]] Macros macros() const;
    [[nodiscard]] int shadow_count() const { return shadow_count_; }
    /// The maps are layers of one texture, so all have the largest size that a light asks for.
    [[nodiscard]] int shadow_side() const { return shadow_side_; }

    struct Placed {
        std::vector<hlsl::LightConstants> constants;
        std::vector<Viewpoint> shadow_views; // by layer
    };
    [[nodiscard]] Placed place(const DrawList& draws) const;

private:
    std::vector<std::pair<Id<Node>, const Light*>> lights_;
    int shadow_count_ = 0;
    int shadow_side_ = 0;
};

bool casts_shadow(const Material& material);

} // namespace frameproof
