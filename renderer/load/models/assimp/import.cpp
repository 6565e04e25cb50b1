#include "renderer/load/models/assimp/import.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"
#include "renderer/core/values.h"
#include "renderer/os/system.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/version.h>

#include <mutex>
#include <set>

namespace frameproof::assimp {
namespace {

/// Linking Assimp would slow the start of every command, so its C interface is looked up when a file needs it.
#define ASSIMP_FUNCTION(name) reinterpret_cast<decltype(&(name))>(os::load_function(FRAMEPROOF_ASSIMP_LIBRARY, #name))

/// Assimp skips some faulty parts of a file, and only logs an error, as "Error, T0: cause".
void keep_error(const char* line, char* errors) {
    const std::string_view text = line;
    if (text.starts_with("Error"))
        reinterpret_cast<std::set<std::string>*>(errors)->emplace(trim(text.substr(text.find(':') + 1)));
}

/// One soname covers versions whose structs differ, such as 5.4.2 and 5.4.3.
void check_version(const std::string& file) {
    const Version found{ASSIMP_FUNCTION(aiGetVersionMajor)(), ASSIMP_FUNCTION(aiGetVersionMinor)(),
                        ASSIMP_FUNCTION(aiGetVersionPatch)()};
    if (!has_same_layout(found, {FRAMEPROOF_ASSIMP_VERSION}))
        throw InputError(file,
                         format_text("the system's Assimp is {}.{}.{}, whose data is laid out otherwise than this "
                                     "build of frameproof expects; build frameproof on this system",
                                     found[0], found[1], found[2]));
}

} // namespace

bool has_same_layout(const Version& first, const Version& second) {
    constexpr Version longer_keys{5, 4, 3};
    return first[0] == second[0] && first[1] == second[1] && (first < longer_keys) == (second < longer_keys);
}

ImportedScene import_scene(std::string_view text, const std::string& file, const ModelOptions& options) {
    static std::mutex mutex; // its log and its last error are global
    const std::scoped_lock lock(mutex);
    const TimedPhase phase("Assimp");
    const auto import = blame(file + ": this format needs Assimp, which cannot be loaded",
                              [] { return ASSIMP_FUNCTION(aiImportFileFromMemoryWithProperties); });
    check_version(file);

    const std::unique_ptr<aiPropertyStore, void (*)(aiPropertyStore*)> properties(
        ASSIMP_FUNCTION(aiCreatePropertyStore)(), ASSIMP_FUNCTION(aiReleasePropertyStore));
    const auto set = ASSIMP_FUNCTION(aiSetImportPropertyInteger);
    set(properties.get(), AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    set(properties.get(), AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, options.up ? 1 : 0);

    std::set<std::string> errors;
    const aiLogStream log{keep_error, reinterpret_cast<char*>(&errors)};
    ASSIMP_FUNCTION(aiAttachLogStream)(&log);
    ImportedScene scene(import(text.data(), static_cast<unsigned>(text.size()), 0, "dae", properties.get()),
                        ASSIMP_FUNCTION(aiReleaseImport));
    ASSIMP_FUNCTION(aiDetachLogStream)(&log);

    if (!scene) throw InputError(file, "Assimp: " + std::string(trim(ASSIMP_FUNCTION(aiGetErrorString)())));
    for (const std::string& error : errors) options.tolerate(file, "Assimp: " + error, "draws the rest");
    return scene;
}

} // namespace frameproof::assimp
