#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/load/models/assimp/conversion.h"
#include "renderer/scene/scene.h"

#include <algorithm>

namespace frameproof::assimp {
namespace {

glm::vec3 value_of(const aiVectorKey& key) {
    return {key.mValue.x, key.mValue.y, key.mValue.z};
}

glm::vec4 value_of(const aiQuatKey& key) {
    return {key.mValue.x, key.mValue.y, key.mValue.z, key.mValue.w};
}

class AnimationConverter {
public:
    AnimationConverter(Conversion& conversion, const aiAnimation& source)
        : conversion_(conversion), scene_(conversion.model.scene),
          ticks_per_second_(source.mTicksPerSecond > 0 ? source.mTicksPerSecond : 25) {}

    void add_motion(const aiNodeAnim& source) {
        const std::string_view name = text_of(source.mNodeName);
        const auto found = conversion_.nodes.find(name);
        if (found == conversion_.nodes.end())
            return tolerate(to_utf8(conversion_.path), format_text("'{}' is animated, but is no node", name),
                            "skips its animation");
        add_transform(found->second, array_of(source.mPositionKeys, source.mNumPositionKeys),
                      array_of(source.mRotationKeys, source.mNumRotationKeys),
                      array_of(source.mScalingKeys, source.mNumScalingKeys));
    }

    void add_morphing(const aiMeshMorphAnim& source) {
        const auto [first, last] = conversion_.morphing.equal_range(text_of(source.mName));
        for (auto entry = first; entry != last; ++entry) {
            Channel channel{entry->second, Channel::Property::weights};
            std::vector<float> weights = scene_.nodes[channel.node].weights;
            for (const aiMeshMorphKey& key : array_of(source.mKeys, source.mNumKeys)) {
                for (size_t at = 0; at < key.mNumValuesAndWeights; ++at)
                    if (key.mValues[at] < weights.size())
                        weights[key.mValues[at]] = static_cast<float>(key.mWeights[at]);
                add_key(channel, key.mTime, weights);
            }
            if (!channel.times.empty()) channels.push_back(std::move(channel));
        }
    }

    std::vector<Channel> channels;

private:
    void add_key(Channel& channel, double ticks, std::span<const float> values) {
        conversion_.model.budget.key_numbers.spend(1 + values.size(), conversion_);
        const auto time = static_cast<float>(ticks / ticks_per_second_);
        if (!std::isfinite(time) || !std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
            conversion_.fail("a key frame is not finite");
        if (!channel.times.empty() && time < channel.times.back())
            conversion_.fail("a key time is earlier than the one before it");
        channel.times.push_back(time);
        channel.values.insert(channel.values.end(), values.begin(), values.end());
    }

    void add_transform(Id<Node> node, std::span<const aiVectorKey> translations, std::span<const aiQuatKey> rotations,
                       std::span<const aiVectorKey> scales) {
        replace_matrix_with_transform(scene_.nodes[node]);
        const auto add = [&](Channel::Property property, const auto& keys) {
            Channel channel{node, property};
            for (const auto& key : keys) {
                const auto value = value_of(key);
                add_key(channel, key.mTime, {glm::value_ptr(value), sizeof value / sizeof(float)});
            }
            if (!keys.empty()) channels.push_back(std::move(channel));
        };
        add(Channel::Property::translation, translations);
        add(Channel::Property::rotation, rotations);
        add(Channel::Property::scale, scales);
    }

    Conversion& conversion_;
    Scene& scene_;
    double ticks_per_second_;
};

} // namespace

Animation convert_animation(Conversion& conversion, const aiAnimation& source) {
    AnimationConverter converter(conversion, source);
    for (const aiNodeAnim* channel : array_of(source.mChannels, source.mNumChannels)) converter.add_motion(*channel);
    for (const aiMeshMorphAnim* channel : array_of(source.mMorphMeshChannels, source.mNumMorphMeshChannels))
        converter.add_morphing(*channel);
    return {std::string(text_of(source.mName)), std::move(converter.channels)};
}

} // namespace frameproof::assimp
