#include "renderer/load/models/assimp/import.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"
#include "renderer/core/values.h"
#include "renderer/os/shared_library.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>

#include <algorithm>
#include <mutex>
#include <set>

namespace frameproof::assimp {
namespace {

/// Linking Assimp would slow the start of every command, so its C interface is looked up when a file needs it.
#define ASSIMP_FUNCTION(name) reinterpret_cast<decltype(&(name))>(os::load_function(FRAMEPROOF_ASSIMP_LIBRARY, #name))

/// A file system that holds one file, so that a model can name no other behind the back of --confine.
class OneFileSystem {
public:
    OneFileSystem(std::string name, std::string_view bytes) : name_(std::move(name)), bytes_(bytes) {}

    aiFileIO callbacks() { return {open, close, reinterpret_cast<char*>(this)}; }

private:
    struct Stream : aiFile {
        std::string_view bytes;
        size_t position = 0;
    };

    static Stream& stream(aiFile* file) { return *static_cast<Stream*>(file); }

    static aiFile* open(aiFileIO* system, const char* name, const char* /*mode*/) {
        const auto& self = *reinterpret_cast<OneFileSystem*>(system->UserData);
        if (name != self.name_) return nullptr;
        return new Stream{{.ReadProc = read,
                           .TellProc = [](aiFile* file) { return stream(file).position; },
                           .FileSizeProc = [](aiFile* file) { return stream(file).bytes.size(); },
                           .SeekProc = seek},
                          self.bytes_};
    }

    static void close(aiFileIO* /*system*/, aiFile* file) { delete &stream(file); }

    static size_t read(aiFile* file, char* to, size_t size, size_t count) {
        Stream& from = stream(file);
        count = size == 0 ? 0 : std::min(count, (from.bytes.size() - from.position) / size);
        from.position += from.bytes.copy(to, size * count, from.position);
        return count;
    }

    static aiReturn seek(aiFile* file, size_t offset, aiOrigin origin) {
        Stream& moved = stream(file);
        offset += origin == aiOrigin_CUR ? moved.position : origin == aiOrigin_END ? moved.bytes.size() : 0;
        if (offset > moved.bytes.size()) return aiReturn_FAILURE;
        moved.position = offset;
        return aiReturn_SUCCESS;
    }

    std::string name_;
    std::string_view bytes_;
};

/// Assimp skips some faulty parts of a file, and only logs an error, as "Error, T0: cause".
void keep_error(const char* line, char* errors) {
    const std::string_view text = line;
    for (const char* harmless : {"no material assigned", "additional binormal layer", "additional tangent layer"})
        if (text.find(harmless) != std::string_view::npos) return;
    if (text.starts_with("Error"))
        reinterpret_cast<std::set<std::string>*>(errors)->emplace(trim(text.substr(text.find(':') + 1)));
}

} // namespace

ImportedScene import_scene(std::string_view bytes, const Path& path, const ModelOptions& options) {
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
        throw InputError(to_utf8(path), "the text is UTF-16; save it as UTF-8");
    static std::mutex mutex; // its log and its last error are global
    const std::scoped_lock lock(mutex);
    const TimedPhase phase("Assimp");
    const auto import = blame(to_utf8(path) + ": this format needs Assimp, which cannot be loaded",
                              [] { return ASSIMP_FUNCTION(aiImportFileExWithProperties); });

    const std::unique_ptr<aiPropertyStore, void (*)(aiPropertyStore*)> properties(
        ASSIMP_FUNCTION(aiCreatePropertyStore)(), ASSIMP_FUNCTION(aiReleasePropertyStore));
    const auto set = ASSIMP_FUNCTION(aiSetImportPropertyInteger);
    set(properties.get(), AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    set(properties.get(), AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, options.up ? 1 : 0);

    std::set<std::string> errors;
    const aiLogStream log{keep_error, reinterpret_cast<char*>(&errors)};
    const std::string name = "model" + lower_extension(path);
    OneFileSystem files(name, bytes);
    aiFileIO callbacks = files.callbacks();
    ASSIMP_FUNCTION(aiAttachLogStream)(&log);
    ImportedScene scene(import(name.c_str(), 0, &callbacks, properties.get()), ASSIMP_FUNCTION(aiReleaseImport));
    ASSIMP_FUNCTION(aiDetachLogStream)(&log);

    if (!scene)
        throw InputError(to_utf8(path),
                         replace_all(trim(ASSIMP_FUNCTION(aiGetErrorString)()), name, to_utf8(path.filename())));
    for (const std::string& error : errors) tolerate(to_utf8(path), "Assimp: " + error, "draws the rest");
    return scene;
}

} // namespace frameproof::assimp
