#pragma once

#include "renderer/scene/mesh.h"

#include <map>
#include <span>
#include <tuple>

namespace frameproof {

/// A corner of an OBJ element: places in the file's lists.
struct ObjCorner {
    static constexpr uint32_t none = UINT32_MAX;

    bool operator==(const ObjCorner&) const = default;

    uint32_t position = 0;
    uint32_t uv = none;
    uint32_t normal = none;
};

/// Gathers OBJ's elements, which index each attribute apart, into meshes that have one index for a vertex.
class ObjGeometry {
public:
    struct Batch {
        size_t material;
        Mesh mesh;
        std::vector<uint32_t> face_sizes; // in triangles
    };

    /// `order` lists places in `corners`, as whole points, lines or triangles. Returns how many vertices that made.
    /// Faces that lack normals are smoothed within their smoothing group, or left flat in group 0.
    size_t add(Topology topology, std::span<const ObjCorner> corners, std::span<const uint32_t> order, size_t material,
               uint32_t smoothing_group);
    /// A file with no elements is a cloud of its vertices.
    std::vector<Batch> finish();

    Vertices lists; // as in the file, so their lengths differ

private:
    enum class Normals : uint8_t { none, given, smoothed };
    using BatchKey = std::tuple<size_t, Topology, Normals>;
    struct BatchCorners {
        BatchKey key;
        std::vector<ObjCorner> vertices;
        std::vector<uint32_t> indices;
        std::vector<uint32_t> face_sizes;
    };

    /// Numbers the different uses of each position. A chain for each position is far quicker than a hash table.
    class UseTable {
    public:
        using Use = std::array<uint32_t, 3>;
        /// The number that this use has, which is `fresh` if it is new.
        uint32_t number(uint32_t position, const Use& use, size_t fresh);

    private:
        struct Link {
            Use use;
            uint32_t number;
            uint32_t earlier;
        };
        std::vector<uint32_t> latest_;
        std::vector<Link> links_;
    };

    [[nodiscard]] Mesh gather(BatchCorners& batch) const;

    std::map<BatchKey, uint32_t> batch_numbers_;
    std::vector<BatchCorners> batches_;
    uint32_t current_ = 0; // the batch of the last element
    UseTable vertex_uses_;
    UseTable smooth_uses_;
    Mesh smoothed_; // the faces to smooth, with a vertex for each position in each group
};

} // namespace frameproof
