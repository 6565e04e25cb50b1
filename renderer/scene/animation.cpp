#include "renderer/scene/animation.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace frameproof {
namespace {

std::vector<double> slerp_keys(const float* from, const float* to, double blend) {
    const auto quaternion = [](const float* key) { return glm::normalize(glm::dquat(key[3], key[0], key[1], key[2])); };
    const glm::dquat result = glm::slerp(quaternion(from), quaternion(to), blend);
    return {result.x, result.y, result.z, result.w};
}

} // namespace

std::vector<double> Channel::sample(double time) const {
    const bool cubic = interpolation == Interpolation::cubic;
    const size_t stride = values.size() / times.size();
    const size_t width = cubic ? stride / 3 : stride;
    const auto value_of = [&](size_t key) { return values.data() + key * stride + (cubic ? width : 0); };

    // Compared as floats, so that a time typed as a key's decimal lands on that key.
    const auto next =
        static_cast<size_t>(std::upper_bound(times.begin(), times.end(), static_cast<float>(time)) - times.begin());
    const size_t key = next == 0 ? 0 : next - 1;
    const float* from = value_of(key);
    std::vector<double> result(from, from + width);
    if (next == 0 || next == times.size() || interpolation == Interpolation::step) return result;

    const float* to = value_of(next);
    const double span = static_cast<double>(times[next]) - times[key];
    const double t = std::clamp((time - times[key]) / span, 0.0, 1.0);
    if (!cubic && property == Property::rotation) return slerp_keys(from, to, t);
    // The cubic is a Hermite spline, whose tangents are per second.
    const double blend = cubic ? t * t * (3 - 2 * t) : t;
    for (size_t index = 0; index < width; ++index) {
        result[index] += blend * (static_cast<double>(to[index]) - from[index]);
        if (cubic) result[index] += span * t * (1 - t) * ((1 - t) * (from + width)[index] - t * (to - width)[index]);
    }
    return result;
}

} // namespace frameproof
