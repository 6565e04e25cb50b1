#include "renderer/core/log.h"
#include "renderer/core/parallel.h"
#include "renderer/core/timings.h"
#include "renderer/load/models/fbx/conversion.h"

#include <algorithm>
#include <cmath>

// FBX animates Euler angles, pivots and layers, along curves. We sample ufbx's result into linear keys: at each key and
// frame, and between them until a line fits. ufbx has a baker, but version 0.20's is wrong for inherited scale and for
// linked properties, and stops at the last key of a curve that repeats.

namespace frameproof::fbx {
namespace {

using Curves = std::vector<const ufbx_anim_curve*>;
using Numbers = std::vector<double>;

/// One or more channels that are evaluated together.
struct Track {
    Curves curves;
    std::vector<std::pair<Channel, size_t>> channels; // each with the numbers in its key
    std::function<Numbers(double)> evaluate;
    double radius = 0; // of the model, in the units of a translation
};

bool is_flat(const ufbx_keyframe& from, const ufbx_keyframe& to) {
    return from.value == to.value &&
           (from.interpolation != UFBX_INTERPOLATION_CUBIC || (from.right.dy == 0 && to.left.dy == 0));
}

bool moves(const ufbx_anim_curve* curve) {
    return std::ranges::adjacent_find(curve->keyframes, std::not_fn(is_flat)) != curve->keyframes.end();
}

class TrackSampler {
public:
    TrackSampler(Conversion& conversion, const ufbx_anim_stack& take, Track& track)
        : conversion_(conversion), take_(take), track_(track), where_(conversion.where(take.element)) {}

    void sample() {
        std::vector<std::pair<double, Numbers>> keys;
        for (const double time : key_times()) keys.emplace_back(time, evaluate(time));
        size_t first = 0;
        for (const auto& [channel, width] : track_.channels) {
            double largest = 0;
            for (const auto& [time, numbers] : keys)
                for (const double number : std::span(numbers).subspan(first, width))
                    largest = std::max(largest, std::abs(number));
            double tolerance = largest / (channel.property == Channel::Property::rotation ? 2000 : 20000);
            // A model that travels far is placed by its own size, as finely as floats allow.
            if (channel.property == Channel::Property::translation && track_.radius > 0)
                tolerance = std::clamp(track_.radius / 2000, largest * 1e-6, tolerance);
            tolerances_.resize(first += width, tolerance);
        }
        add_key(keys[0].first, keys[0].second);
        for (size_t at = 1; at < keys.size(); ++at)
            add_span(keys[at - 1].first, keys[at - 1].second, keys[at].first, keys[at].second, 0);
    }

private:
    static constexpr double instant = 1e-6; // the length of a step, in seconds

    Numbers evaluate(double time) {
        Numbers numbers = track_.evaluate(time);
        for (const double number : numbers)
            if (!(std::abs(number) <= std::numeric_limits<float>::max()))
                throw InputError(where_, "a key frame is not finite");
        return numbers;
    }

    /// The file's frames between two times, or as many of them as `most`.
    void add_frames(Numbers& times, double from, double to, double most) {
        const double stated = take_.element.scene->settings.frames_per_second;
        const double rate = stated >= 1 && stated <= 1000 ? stated : 30;
        const double stride = std::ceil((to - from) * rate / most);
        const double first = std::floor(from * rate + 0.01) + 1;
        for (int step = 0; step < most && (first + step * stride + 0.01) / rate < to; ++step)
            times.push_back((first + step * stride) / rate);
    }

    Numbers key_times() {
        Numbers times;
        for (const ufbx_anim_curve* curve : track_.curves) {
            if (!moves(curve)) continue;
            const auto merged = static_cast<ptrdiff_t>(times.size());
            const ufbx_keyframe_list& keys = curve->keyframes;
            for (size_t at = 1; at < keys.count; ++at) {
                const ufbx_keyframe& from = keys[at - 1];
                const ufbx_keyframe& to = keys[at];
                if (is_flat(from, to)) continue;
                times.insert(times.end(), {from.time, to.time});
                if (from.interpolation == UFBX_INTERPOLATION_CONSTANT_PREV)
                    times.push_back(to.time - instant);
                else if (from.interpolation == UFBX_INTERPOLATION_CONSTANT_NEXT)
                    times.push_back(from.time + instant);
                else
                    add_frames(times, from.time, to.time, 512);
            }
            if (curve->pre_extrapolation.mode != UFBX_EXTRAPOLATION_CONSTANT ||
                curve->post_extrapolation.mode != UFBX_EXTRAPOLATION_CONSTANT) {
                times.insert(times.end(), {take_.time_begin, take_.time_end});
                add_frames(times, take_.time_begin, take_.time_end, 65'536);
            }
            std::sort(times.begin() + merged, times.end());
            std::inplace_merge(times.begin(), times.begin() + merged, times.end());
            times.erase(std::unique(times.begin(), times.end()), times.end());
            conversion_.samples.spend(times.size() - static_cast<size_t>(merged), where_);
        }
        return times.empty() ? Numbers{take_.time_begin} : times;
    }

    /// Adds the keys after `start`, up to `end`.
    void add_span(double start, const Numbers& first, double end, const Numbers& last, int depth) {
        constexpr int deepest = 5;
        if (depth == deepest || end - start < 10 * instant) return add_key(end, last);
        // A cubic can cross the line once between its ends, so one sample would not do.
        const std::array times{std::lerp(start, end, 1.0 / 3), std::lerp(start, end, 2.0 / 3)};
        const std::array thirds{evaluate(times[0]), evaluate(times[1])};
        if (fits(first, last, 1.0 / 3, thirds[0]) && fits(first, last, 2.0 / 3, thirds[1])) return add_key(end, last);
        conversion_.samples.spend(2, where_);
        add_span(start, first, times[0], thirds[0], depth + 1);
        add_span(times[0], thirds[0], times[1], thirds[1], depth + 1);
        add_span(times[1], thirds[1], end, last, depth + 1);
    }

    [[nodiscard]] bool fits(const Numbers& first, const Numbers& last, double share, const Numbers& between) const {
        for (size_t at = 0; at < between.size(); ++at)
            if (std::abs(std::lerp(first[at], last[at], share) - between[at]) > tolerances_[at]) return false;
        return true;
    }

    void add_key(double time, std::span<const double> numbers) {
        for (auto& [channel, width] : track_.channels) {
            const std::vector<float> key(numbers.begin(), numbers.begin() + static_cast<ptrdiff_t>(width));
            numbers = numbers.subspan(width);
            const auto repeats = [&, &values = channel.values](size_t back) {
                return values.size() >= back * key.size() &&
                       std::equal(key.begin(), key.end(), values.end() - static_cast<ptrdiff_t>(back * key.size()));
            };
            if (repeats(1) && repeats(2)) { // a value that holds needs only its first key and its last
                channel.times.pop_back();
            } else {
                conversion_.model.budget.key_numbers.spend(1 + width, where_);
                channel.values.insert(channel.values.end(), key.begin(), key.end());
            }
            channel.times.push_back(static_cast<float>(time - take_.time_begin));
        }
    }

    Conversion& conversion_;
    const ufbx_anim_stack& take_;
    Track& track_;
    std::string where_;
    Numbers tolerances_;
};

/// What a take animates, and with which curves.
class TakeTracks {
public:
    TakeTracks(Conversion& conversion, const ufbx_scene& scene, const ufbx_anim& anim)
        : conversion_(conversion), anim_(&anim) {
        for (const ufbx_anim_layer* layer : anim.layers) {
            for (const ufbx_anim_prop& property : layer->anim_props) {
                const ufbx_element& element = *property.element;
                Curves& curves = element.type == UFBX_ELEMENT_ANIM_LAYER ? layer_weights_ : curves_[&element];
                for (const ufbx_anim_curve* curve : property.anim_value->curves)
                    if (curve) curves.push_back(curve);
            }
        }
        for (const ufbx_element* element : scene.elements) {
            if (const ufbx_node* node = ufbx_as_node(element)) add_node(*node);
            if (const ufbx_blend_channel* blend = ufbx_as_blend_channel(element)) add_blend(*blend);
            if ((element->type == UFBX_ELEMENT_MATERIAL || element->type == UFBX_ELEMENT_TEXTURE) &&
                curves_.contains(element) && std::ranges::any_of(curves_[element], moves))
                warn(DiagnosticKind::fallback, conversion.where(*element), "materials and textures are not animated");
        }
    }

    std::vector<Track> tracks;

private:
    /// None if the take animates none of these, nor what their properties are linked to.
    [[nodiscard]] std::optional<Curves> curves_of(std::vector<const ufbx_element*> elements) const {
        for (const ufbx_connection& link : elements.front()->connections_dst)
            if (link.src_prop.length > 0) elements.push_back(link.src);
        std::optional<Curves> all;
        for (const ufbx_element* element : elements) {
            const auto found = curves_.find(element);
            if (found == curves_.end()) continue;
            if (!all) all = layer_weights_;
            all->insert(all->end(), found->second.begin(), found->second.end());
        }
        return all;
    }

    void add_node(const ufbx_node& node) {
        std::vector<const ufbx_element*> causes{&node.element};
        for (const ufbx_node* above = node.parent; above; above = above->inherit_scale_node)
            if (above->scale_helper) causes.push_back(&above->scale_helper->element);
        const std::optional<Curves> curves = curves_of(std::move(causes));
        if (!curves) return;

        using enum Channel::Property;
        const Id<Node> id = conversion_.nodes[node.typed_id];
        tracks.push_back({*curves,
                          {{{id, translation}, 3}, {{id, rotation}, 4}, {{id, scale}, 3}},
                          [&node, anim = anim_](double time) {
                              const auto [t, r, s] = ufbx_evaluate_transform(anim, &node, time);
                              return Numbers{t.x, t.y, t.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z};
                          },
                          node.parent ? conversion_.mesh_radius / scale_of(node.parent->node_to_world) : 0});
        const auto [first, end] = conversion_.hidden_with.equal_range(node.element_id);
        if (first == end) return;
        Track& track = tracks.emplace_back(Track{*curves});
        for (auto entry = first; entry != end; ++entry)
            track.channels.push_back({{entry->second, visible, Channel::Interpolation::step}, 1});
        track.evaluate = [&node, anim = anim_, count = track.channels.size()](double time) {
            return Numbers(count, ufbx_evaluate_prop(anim, &node.element, "Visibility", time).value_real != 0 ? 1 : 0);
        };
    }

    void add_blend(const ufbx_blend_channel& blend) {
        const std::optional<Curves> curves = curves_of({&blend.element});
        for (auto [entry, end] = conversion_.morphed_by.equal_range(blend.element_id); curves && entry != end;
             ++entry) {
            const Channel channel{.node = entry->second.node,
                                  .property = Channel::Property::weights,
                                  .first_weight = entry->second.first_weight};
            tracks.push_back({*curves, {{channel, blend.keyframes.count}}, [&blend, anim = anim_](double time) {
                                  return shape_weights(blend, ufbx_evaluate_blend_weight(anim, &blend, time));
                              }});
        }
    }

    Conversion& conversion_;
    const ufbx_anim* anim_;
    std::map<const ufbx_element*, Curves> curves_;
    Curves layer_weights_;
};

/// ufbx ignores Mute and Solo. A layer that is silent becomes `empty`, since the first has to stay the base.
std::vector<ufbx_anim_layer*> playing_layers(const ufbx_anim_layer_list& all, ufbx_anim_layer& empty) {
    const auto is_solo = [](const ufbx_anim_layer* layer) { return ufbx_find_bool(&layer->props, "Solo", false); };
    const bool has_solo = std::ranges::any_of(all, is_solo);
    std::vector<ufbx_anim_layer*> layers(all.begin(), all.end());
    for (ufbx_anim_layer*& layer : layers)
        if (ufbx_find_bool(&layer->props, "Mute", false) || (has_solo && layer != all[0] && !is_solo(layer)))
            layer = &empty;
    return layers;
}

} // namespace

Animation convert_animation(Conversion& conversion, const ufbx_anim_stack& take) {
    const TimedPhase phase("sample animations");
    ufbx_anim_layer empty{};
    std::vector<ufbx_anim_layer*> layers = playing_layers(take.layers, empty);
    ufbx_anim anim = *take.anim;
    anim.layers = {layers.data(), layers.size()};
    std::vector<Track> tracks = TakeTracks(conversion, *take.element.scene, anim).tracks;
    parallel_for(tracks.size(), [&](size_t at) { TrackSampler(conversion, take, tracks[at]).sample(); });
    Animation animation{std::string(text_of(take.name))};
    for (Track& track : tracks)
        for (auto& [channel, width] : track.channels) animation.channels.push_back(std::move(channel));
    return animation;
}

} // namespace frameproof::fbx
