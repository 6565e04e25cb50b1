#pragma once

#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/load/models/common/model_options.h"

#include <atomic>
#include <string>
#include <string_view>

namespace frameproof {

/// A running total with a limit.
template <class Total>
class BasicQuota {
public:
    BasicQuota(uint64_t limit, std::string_view unit) : limit_(limits::for_this_build(limit)), unit_(unit) {}

    /// Call it before allocating. Past the limit it calls `place.fail(cause)`, which must throw.
    void spend(uint64_t amount, const auto& place) {
        if (!try_spend(amount)) refuse(place);
    }
    /// The same, where the place is a file's name.
    void spend(uint64_t amount, const std::string& name) {
        if (!try_spend(amount)) throw FinalInputError(name, refusal());
    }
    void start_at(uint64_t amount) { spent_ = amount; }

private:
    bool try_spend(uint64_t amount) { return amount <= limit_ && (spent_ += amount) <= limit_; }
    void refuse(const auto& place) const {
        try {
            place.fail(refusal());
        } catch (const InputError& error) {
            throw FinalInputError(error.diagnostic());
        }
    }
    [[nodiscard]] std::string refusal() const {
        return format_text("this brings the total past the limit of {} {}", limit_, unit_);
    }

    uint64_t limit_;
    std::string_view unit_;
    Total spent_ = 0;
};

/// Safe on any thread.
using Quota = BasicQuota<std::atomic<uint64_t>>;
/// For one thread, which spends from it for each vertex.
using LocalQuota = BasicQuota<uint64_t>;

/// What one model may expand to. References and compression let a small file ask for a great deal.
struct ModelBudget {
    Quota bytes{2 * limits::file_bytes, "bytes of data"};
    LocalQuota vertices{limits::scene_vertices, "vertices"};
    LocalQuota indices{limits::scene_indices, "indices"};
    Quota nodes{limits::scene_nodes, "nodes"};
    Quota instances{limits::scene_instances, "instances"};
    Quota lights{limits::lights, "lights"};
    Quota key_numbers{limits::animation_numbers, "numbers in key frames and skins"};
    Quota texture_pixels{limits::scene_texture_pixels, "texture pixels"};
    Quota triangulation{limits::triangulation_steps, "steps in splitting concave polygons"};
};

} // namespace frameproof
