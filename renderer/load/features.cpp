#include "renderer/load/features.h"

namespace frameproof {

std::vector<Feature> optional_features() {
    return {{"draco", FRAMEPROOF_HAS_DRACO != 0},     {"meshopt", true},
            {"webp", FRAMEPROOF_HAS_WEBP != 0},       {"assimp", FRAMEPROOF_HAS_ASSIMP != 0},
            {"openexr", FRAMEPROOF_HAS_OPENEXR != 0}, {"libdeflate", FRAMEPROOF_HAS_LIBDEFLATE != 0}};
}

} // namespace frameproof
