#include "renderer/load/models/gltf/topology.h"

namespace frameproof::gltf {

Topology topology_of(Mode mode) {
    if (mode == Mode::points) return Topology::points;
    return mode < Mode::triangles ? Topology::lines : Topology::triangles;
}

bool is_list(Mode mode) {
    return mode == Mode::points || mode == Mode::lines || mode == Mode::triangles;
}

size_t list_length(Mode mode, size_t count) {
    switch (mode) {
    case Mode::points: return count;
    case Mode::lines: return count - count % 2;
    case Mode::line_loop: return count < 2 ? 0 : 2 * count;
    case Mode::line_strip: return count < 2 ? 0 : 2 * (count - 1);
    case Mode::triangles: return count - count % 3;
    default: return count < 3 ? 0 : 3 * (count - 2);
    }
}

std::vector<uint32_t> to_list(Mode mode, std::span<const uint32_t> indices) {
    const size_t length = list_length(mode, indices.size());
    std::vector<uint32_t> list;
    list.reserve(length);
    for (size_t i = 0; list.size() < length; ++i) {
        if (mode == Mode::triangle_strip)
            list.insert(list.end(), {indices[i], indices[i + 1 + i % 2], indices[i + 2 - i % 2]});
        else if (mode == Mode::triangle_fan)
            list.insert(list.end(), {indices[i + 1], indices[i + 2], indices[0]});
        else
            list.insert(list.end(), {indices[i], indices[(i + 1) % indices.size()]});
    }
    return list;
}

} // namespace frameproof::gltf
