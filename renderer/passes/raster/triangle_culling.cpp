#include "renderer/passes/raster/triangle_culling.h"

#include <xsimd/xsimd.hpp>

#include <algorithm>

namespace frameproof {
namespace {

// Each lane has a triangle of its own.
using Floats = xsimd::batch<float>;
using Integers = xsimd::batch<int32_t>;
using Flags = xsimd::batch_bool<float>;
using Triple = std::array<Floats, 3>;

constexpr size_t block_size = 256;
using Column = std::array<float, block_size + Floats::size>;

/// A block of triangles, by corner and axis.
struct Corners {
    std::array<std::array<Column, 3>, 3> local;
    std::array<std::array<Column, 2>, 3> in_pixels;
};

Floats least_of(const Triple& values) {
    return min(values[0], min(values[1], values[2]));
}

Floats most_of(const Triple& values) {
    return max(values[0], max(values[1], values[2]));
}

/// Of a number that is not negative.
Floats whole_part(const Floats& value) {
    return to_float(to_int(value));
}

class TriangleCuller {
public:
    TriangleCuller(const Bounds& bounds, const Instance& instance, const CullingView& view) : view_(view) {
        const glm::dmat4 world = instance.matrix();
        const glm::dmat4 to_clip = glm::dmat4(view.view_projection) * world;
        for (int row = 0; row < 4; ++row)
            for (int column = 0; column < 4; ++column) rows_[row][column] = static_cast<float>(to_clip[column][row]);

        // The device rounds as it multiplies by two matrices, and we by their product. Together that is at most 13
        // times a float's precision, of the sum of the terms' magnitudes.
        constexpr double precision = 0x1p-24;
        const auto magnitudes = [](const glm::dmat4& m) {
            return glm::dmat4(abs(m[0]), abs(m[1]), abs(m[2]), abs(m[3]));
        };
        const glm::dvec4 terms = magnitudes(glm::dmat4(view.view_projection)) *
                                 (magnitudes(world) * glm::dvec4(max(abs(bounds.least), abs(bounds.most)), 1));
        const glm::dvec3 error = 16 * precision * (glm::dvec3(terms) + terms.w);
        double nearest = terms.w;
        for (int index = 0; index < 8; ++index)
            nearest = std::min(nearest, (to_clip * glm::dvec4(bounds.corner(index), 1)).w);
        nearest = 0.99 * std::max(nearest, terms.w / 64);
        error_ = error;
        nearest_ = static_cast<float>(nearest);

        constexpr double snap = 1.0 / 256; // Direct3D's 8 bits within a pixel
        const double side = std::max(view.size.width, view.size.height);
        margin_ = static_cast<float>(snap + side * (8 * precision + std::max(error.x, error.y) / nearest / 2));
    }

    /// Sets `kept` to 1 for each of the first `count` triangles that may cover a sample, and to 0 for the others.
    void test(Corners& corners, size_t count, Column& kept) const {
        Column small;
        for (size_t at = 0; at < count; at += Floats::size) classify(corners, at, kept, small);
        // Those that are still in doubt are packed together, so that no lane is idle in the costly test.
        std::array<uint16_t, block_size> places;
        size_t doubtful = 0;
        for (size_t at = 0; at < count; ++at) {
            places[doubtful] = static_cast<uint16_t>(at);
            doubtful += static_cast<size_t>(static_cast<int>(small[at]));
        }
        for (auto& corner : corners.in_pixels)
            for (Column& axis : corner) {
                for (size_t at = 0; at < doubtful; ++at) axis[at] = axis[places[at]];
                std::fill_n(&axis[doubtful], Floats::size, 0.0F);
            }
        for (size_t at = 0; at < doubtful; at += Floats::size)
            select(reaches_sample(corners, at), Floats(1), Floats(0)).store_unaligned(&small[at]);
        for (size_t at = 0; at < doubtful; ++at) kept[places[at]] = small[at];
    }

private:
    /// Projects the triangles, and marks those to keep, and those that depend on reaches_sample().
    void classify(Corners& corners, size_t at, Column& kept, Column& small) const {
        const Floats width(static_cast<float>(view_.size.width));
        const Floats height(static_cast<float>(view_.size.height));
        Triple x;
        Triple y;
        std::array<Triple, 6> within; // each plane of the view volume, by this much
        Triple w;
        for (size_t corner = 0; corner < 3; ++corner) {
            const auto local = [&](size_t axis) { return Floats::load_unaligned(&corners.local[corner][axis][at]); };
            const auto clip = [&](size_t row) {
                return rows_[row][0] * local(0) + rows_[row][1] * local(1) + rows_[row][2] * local(2) + rows_[row][3];
            };
            w[corner] = clip(3);
            for (size_t axis = 0; axis < 3; ++axis) {
                within[2 * axis][corner] = axis == 2 ? clip(axis) : w[corner] + clip(axis);
                within[2 * axis + 1][corner] = w[corner] - clip(axis);
            }
            const Floats scale = Floats(0.5F) / w[corner];
            x[corner] = within[0][corner] * scale * width;
            y[corner] = within[3][corner] * scale * height;
            x[corner].store_unaligned(&corners.in_pixels[corner][0][at]);
            y[corner].store_unaligned(&corners.in_pixels[corner][1][at]);
        }
        // Clipping makes new corners, which are rounded again, so only whole triangles are tested further.
        Flags whole = least_of(w) >= Floats(nearest_);
        Flags dropped(false);
        for (size_t plane = 0; plane < within.size(); ++plane) {
            const float error = error_[static_cast<int>(plane / 2)];
            whole = whole & (least_of(within[plane]) > Floats(error));
            dropped = dropped | (most_of(within[plane]) < Floats(-error));
        }

        const Floats margin(margin_);
        const Floats left = least_of(x);
        const Floats right = most_of(x);
        const Floats top = least_of(y);
        const Floats bottom = most_of(y);
        const Floats area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]); // doubled; clockwise
        const Floats doubt = 2.0F * margin * (right - left + bottom - top + 4.0F * margin);
        Flags unseen(false);
        if (view_.culls_clockwise) unseen = area > doubt;
        if (view_.culls_counter_clockwise) unseen = unseen | (area < -doubt);
        if (view_.samples == 1)
            unseen = unseen | !has_whole_number(left - margin - 0.5F, right + margin - 0.5F) |
                     !has_whole_number(top - margin - 0.5F, bottom + margin - 0.5F);
        dropped = dropped | (whole & unseen);

        constexpr float most_rows = 128;
        const Floats samples(static_cast<float>(view_.samples));
        const Flags is_small = Flags((view_.samples == 1 || view_.samples == 4) && margin_ < 0.25F) & whole &
                               (abs(area) * samples < Floats(4)) & ((bottom - top) * samples < Floats(most_rows));
        select(dropped, Floats(0), Floats(1)).store_unaligned(&kept[at]);
        select(is_small & !dropped, Floats(1), Floats(0)).store_unaligned(&small[at]);
    }

    /// For an interval that ends above -2.
    static Flags has_whole_number(const Floats& from, const Floats& to) { return whole_part(to + 2.0F) >= from + 2.0F; }

    /// Goes down the rows of samples. In Direct3D's standard pattern, each sample of a pixel has a row of its own.
    [[nodiscard]] Flags reaches_sample(const Corners& corners, size_t at) const {
        const Floats margin(margin_);
        Triple x;
        Triple y;
        for (size_t corner = 0; corner < 3; ++corner) {
            x[corner] = Floats::load_unaligned(&corners.in_pixels[corner][0][at]);
            y[corner] = Floats::load_unaligned(&corners.in_pixels[corner][1][at]);
        }
        struct Edge {
            Floats top, bottom, left, right, slope, slack;
        };
        std::array<Edge, 3> edges;
        for (size_t from = 0; from < 3; ++from) {
            const size_t to = (from + 1) % 3;
            const Floats rise = y[to] - y[from];
            const Floats slope = (x[to] - x[from]) / select(abs(rise) < Floats(1e-9F), Floats(1e-9F), rise);
            edges[from] = {min(y[from], y[to]) - margin,
                           max(y[from], y[to]) + margin,
                           min(x[from], x[to]),
                           max(x[from], x[to]),
                           slope,
                           margin * abs(slope)};
        }

        const auto samples = static_cast<float>(view_.samples);
        const Floats bottom = most_of(y) + margin;
        Flags reached(false);
        for (Integers row = to_int(max((least_of(y) - margin) * samples + 0.5F, Floats(0)));; row += Integers(1)) {
            const Floats level = (to_float(row) + 0.5F) * (1 / samples);
            if (!any((level <= bottom) & !reached)) return reached;
            Floats left(1e6F);
            Floats right(0);
            for (size_t from = 0; from < 3; ++from) {
                const Edge& edge = edges[from];
                const Flags crosses = (level >= edge.top) & (level <= edge.bottom);
                const Floats crossing = x[from] + (level - y[from]) * edge.slope;
                left = select(crosses, min(left, max(crossing - edge.slack, edge.left)), left);
                right = select(crosses, max(right, min(crossing + edge.slack, edge.right)), right);
            }
            // 6, 14, 2 and 10 sixteenths of a pixel.
            const Floats offset =
                view_.samples == 1
                    ? Floats(0.5F)
                    : to_float(((row & Integers(1)) << 3) - ((row & Integers(2)) << 1) + Integers(6)) * (1.0F / 16);
            reached = reached | has_whole_number(left - margin - offset, right + margin - offset);
        }
    }

    const CullingView& view_;
    std::array<std::array<Floats, 4>, 4> rows_; // of the matrix from the mesh to clip space
    glm::vec3 error_;                           // the most that the device's distance to a plane differs from ours
    float nearest_;                             // the least w for which the margin holds
    float margin_;                              // the most that the device's corner differs from ours, in pixels
};

} // namespace

TriangleSubset cull_triangles(const Mesh& mesh, const Bounds& bounds, size_t first, const Instance& instance,
                              const CullingView& view) {
    const TriangleCuller culler(bounds, instance, view);
    const size_t end = std::min(first + triangles_per_subset, primitive_count(mesh));
    TriangleSubset subset;
    std::array<uint16_t, 1024> recent{}; // a direct-mapped cache of places in subset.vertices
    Corners corners{};
    Column kept;
    for (; first < end; first += block_size) {
        const size_t count = std::min(block_size, end - first);
        for (size_t at = 0; at < count; ++at)
            for (size_t corner = 0; corner < 3; ++corner) {
                const glm::vec3& position = mesh.vertices.positions[vertex_of_corner(mesh, 3 * (first + at) + corner)];
                for (int axis = 0; axis < 3; ++axis) corners.local[corner][axis][at] = position[axis];
            }
        culler.test(corners, count, kept);
        for (size_t at = 0; at < count; ++at) {
            if (kept[at] == 0) continue;
            for (size_t corner = 0; corner < 3; ++corner) {
                const uint32_t vertex = vertex_of_corner(mesh, 3 * (first + at) + corner);
                uint16_t& place = recent[vertex % recent.size()];
                if (subset.vertices.empty() || subset.vertices[place] != vertex) {
                    place = static_cast<uint16_t>(subset.vertices.size());
                    subset.vertices.push_back(vertex);
                }
                subset.indices.push_back(place);
            }
        }
    }
    return subset;
}

} // namespace frameproof
