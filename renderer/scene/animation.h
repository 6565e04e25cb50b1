#pragma once

#include "renderer/scene/math.h"
#include "renderer/scene/table.h"

#include <functional>
#include <span>
#include <string>
#include <variant>

namespace frameproof {

struct Camera;
struct Light;
struct Material;
struct Node;

template <class T>
using Setter = std::function<void(T&, std::span<const double>)>;

/// Key frames of one property of a node, of its light or camera, or of a material.
struct Channel {
    enum class Property : uint8_t { translation, rotation, scale, weights, visible, other };
    enum class Interpolation : uint8_t { step, linear, cubic };

    /// The value at a time, held before the first key and after the last.
    [[nodiscard]] std::vector<double> sample(double time) const;

    Id<Node> node;
    Property property = Property::translation;
    Interpolation interpolation = Interpolation::linear;
    std::vector<float> times;  // at least one, never decreasing
    std::vector<float> values; // as in glTF: a rotation is x, y, z, w; a cubic key is in-tangent, value, out-tangent
    size_t first_weight = 0;   // for a channel that moves only some of the weights
    Id<Material> material;     // in place of `node`
    std::variant<Setter<Material>, Setter<Light>, Setter<Camera>> set; // what `other` stands for
};

struct Animation {
    std::string name;
    std::vector<Channel> channels;
    /// The stretch of time over which its channels repeat; 0 plays them once.
    double loop_seconds = 0;
};

struct Skin {
    std::vector<Id<Node>> joints;
    std::vector<glm::dmat4> inverse_binds; // one for each joint
};

} // namespace frameproof
