// Loading OpenEXR's shared libraries would slow every start. So in the program this takes the place of the library's
// exr_openexr.cpp, which is in a module that is loaded for the first file that needs it.
#include "renderer/image/exr_header.h"
#include "renderer/os/shared_library.h"
#include "renderer/os/system.h"

namespace frameproof::exr {

void read_with_openexr(std::string_view bytes, std::span<const Part> parts, std::span<const Destination> destinations) {
    // It is beside the program in a build folder, and among the libraries once installed.
    Path folder = os::program_path().parent_path();
    if (!exists(folder / FRAMEPROOF_OPENEXR_MODULE)) folder /= FRAMEPROOF_MODULE_FOLDER;
    void* read = os::load_function(folder / FRAMEPROOF_OPENEXR_MODULE, "frameproof_read_with_openexr");
    reinterpret_cast<decltype(&read_with_openexr)>(read)(bytes, parts, destinations);
}

} // namespace frameproof::exr
