// The entry of the module that openexr_loader.cpp loads.
#include "renderer/image/exr_header.h"

extern "C" [[gnu::visibility("default")]] void
frameproof_read_with_openexr(std::string_view bytes, std::span<const frameproof::exr::Part> parts,
                             std::span<const frameproof::exr::Destination> destinations) {
    frameproof::exr::read_with_openexr(bytes, parts, destinations);
}
