#include "renderer/core/format.h"
#include "renderer/core/values.h"
#include "renderer/load/models/gltf/compression.h"
#include "renderer/load/models/gltf/meshopt_codec.h"

namespace frameproof::gltf {

std::string decode_meshopt(const Field& compression, std::string_view data, ModelBudget& budget) {
    using enum meshopt::Filter;
    enum Codec : uint8_t { attributes, triangles };
    constexpr std::string_view modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES"};
    constexpr std::string_view filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"};
    constexpr std::array decoders{meshopt::decode_attributes, meshopt::decode_triangles, meshopt::decode_indices};
    constexpr size_t best_ratio = 1024; // 256 equal bytes take two bits

    const size_t mode = compression.at("mode").choice(modes);
    const auto filter_name = compression.find("filter");
    const auto filter = filter_name ? static_cast<meshopt::Filter>(filter_name->choice(filters)) : none;
    const size_t count = count_of(compression);
    const auto stride = static_cast<size_t>(compression.at("byteStride").integer(2, 256));
    const bool fits_mode = mode == attributes ? stride % 4 == 0 : (stride == 2 || stride == 4) && filter == none;
    const bool fits_filter =
        ((filter != octahedral && filter != color) || stride <= 8) && (filter != quaternion || stride == 8);
    if (!fits_mode || !fits_filter)
        compression.fail(format_text("byteStride {}, mode {} and filter {} do not go together", stride, modes[mode],
                                     filters[static_cast<size_t>(filter)]));
    if (mode == triangles && count % 3 != 0) compression.fail(format_text("{} indices are not whole triangles", count));
    if (count * stride / best_ratio > data.size())
        compression.fail(format_text("{} bytes of meshopt data cannot hold {} elements", data.size(), count));
    budget.bytes.spend(count * stride, compression);

    std::string bytes(count * stride, '\0');
    blame(compression, [&] { decoders.at(mode)(bytes, stride, data); });
    meshopt::undo_filter(filter, bytes, stride);
    return bytes;
}

} // namespace frameproof::gltf
