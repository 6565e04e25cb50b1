#include "renderer/core/format.h"
#include "renderer/load/models/gltf/compression.h"

#if FRAMEPROOF_HAS_MESHOPTIMIZER
#include <meshoptimizer.h>
#endif

namespace frameproof::gltf {

#if FRAMEPROOF_HAS_MESHOPTIMIZER

std::string decode_meshopt(const Field& compression, std::string_view data, ModelBudget& budget) {
    enum Mode { attributes, triangles };
    enum Filter { none, octahedral, quaternion };
    constexpr std::string_view modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES"};
    constexpr std::string_view filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"};
    using Decoder = int (*)(void*, size_t, size_t, const unsigned char*, size_t);
    const Decoder decoders[] = {meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    const std::array unfilters{meshopt_decodeFilterOct, meshopt_decodeFilterQuat, meshopt_decodeFilterExp};
    constexpr size_t best_ratio = 64; // 16 equal bytes take two bits

    const size_t mode = compression.at("mode").choice(modes);
    const auto filter_name = compression.find("filter");
    const size_t filter = filter_name ? filter_name->choice(filters) : size_t{none};
    const size_t count = count_of(compression);
    const auto stride = static_cast<size_t>(compression.at("byteStride").integer(2, 256));

    // The library asserts all of this, and does not report it.
    const bool fits_mode = mode == attributes ? stride % 4 == 0 : (stride == 2 || stride == 4) && filter == none;
    const bool fits_filter = (filter != octahedral || stride <= 8) && (filter != quaternion || stride == 8);
    if (!fits_mode || !fits_filter)
        compression.fail(format_text("byteStride {}, mode {} and filter {} do not go together", stride, modes[mode],
                                     filters[filter]));
    if (mode == triangles && count % 3 != 0) compression.fail(format_text("{} indices are not whole triangles", count));
    if (count * stride / best_ratio > data.size())
        compression.fail(format_text("{} bytes of meshopt data cannot hold {} elements", data.size(), count));

    budget.bytes.spend(count * stride, compression);
    std::string bytes(count * stride, '\0');
    if (decoders[mode](bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(data.data()), data.size()))
        compression.fail("the meshopt data is damaged");
    if (filter != none) unfilters[filter - 1](bytes.data(), count, stride);
    return bytes;
}

#else

std::string decode_meshopt(const Field& compression, std::string_view /*data*/, ModelBudget& /*budget*/) {
    compression.fail("this build of frameproof lacks meshoptimizer");
}

#endif

} // namespace frameproof::gltf
