#include "renderer/d3d/compiler_library.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/os/system.h"

#include <map>

namespace frameproof::d3d {
namespace {

#ifdef _WIN32
constexpr bool has_native_dlls = true;
#else
constexpr bool has_native_dlls = false;
#endif

class NativeCompiler final : public LoadedCompiler {
public:
    explicit NativeCompiler(const CompilerLibrary& library)
        : kind_(library.kind), function_(os::load_function(library.file, exported_function(kind_))) {
        version = ask_version(kind_, function_);
    }
    CompilerOutput compile(const CompilerCall& call, const IncludeCallback& include) override {
        return call_compiler(kind_, function_, call, include);
    }

private:
    CompilerKind kind_;
    void* function_;
};

std::string how_to_get(CompilerKind kind) {
    if (kind == CompilerKind::fxc)
        return "Set FRAMEPROOF_FXC to the x64 d3dcompiler_47.dll of Windows or its SDK, or to nothing for the built-in "
               "compiler.";
    return format_text("Get {} from https://github.com/microsoft/DirectXShaderCompiler/releases or the Vulkan SDK, and "
                       "put it beside frameproof or set FRAMEPROOF_DXC to it.{}",
                       to_utf8(os::shared_library_name("dxcompiler")),
                       has_native_dlls ? ""
                                       : " The newest needs glibc 2.38. With Wine, dxcompiler.dll works too; in a "
                                         "checkout, `scripts/setup compilers` installs both.");
}

LoadedCompiler& load(const CompilerLibrary& library) {
    static std::mutex mutex;
    static std::map<std::pair<CompilerKind, Path>, std::unique_ptr<LoadedCompiler>> all;
    const std::scoped_lock lock(mutex);
    std::unique_ptr<LoadedCompiler>& loaded = all[{library.kind, library.file}];
    try {
        if constexpr (!has_native_dlls)
            if (!loaded && lower_extension(library.file) == ".dll") loaded = load_under_wine(library);
        if (!loaded) loaded = std::make_unique<NativeCompiler>(library);
    } catch (const std::runtime_error& error) {
        throw InputError(format_text("{} cannot be loaded from {}: {}\n{}",
                                     library.kind == CompilerKind::fxc ? "FXC" : "shader model 6 needs DXC, which",
                                     to_utf8(library.file), error.what(), how_to_get(library.kind)));
    }
    return *loaded;
}

std::optional<Path> first_in(const std::vector<Path>& folders, const Path& name) {
    std::error_code ignored;
    for (const Path& folder : folders)
        if (exists(folder / name, ignored)) return folder / name;
    return std::nullopt;
}

std::optional<Path> beside_program(const Path& name) {
    const Path folder = os::program_path().parent_path();
    return first_in({folder, folder / "compilers"}, name);
}

/// The file that a variable names, or in the folder that it names the first of `names` that is there.
std::optional<Path> chosen_by(const char* variable, const std::vector<Path>& names) {
    const std::string value = os::environment_variable(variable).value_or("");
    if (value.empty()) return std::nullopt;
    Path path = absolute(utf8_path(value));
    if (std::error_code ignored; !is_directory(path, ignored)) return path;
    for (const Path& name : names)
        if (std::optional<Path> found = first_in({path}, name)) return found;
    return path / names.front();
}

bool is_on_library_path(const Path& name) {
    try {
        return os::load_function(name, exported_function(CompilerKind::dxc)) != nullptr;
    } catch (const InputError&) {
        return false;
    }
}

} // namespace

std::string CompilerLibrary::version() const {
    return load(*this).version;
}

CompilerOutput CompilerLibrary::compile(const CompilerCall& call, const IncludeCallback& include) const {
    return load(*this).compile(call, include);
}

std::optional<CompilerLibrary> find_fxc() {
    const Path name = "d3dcompiler_47.dll";
    std::optional<Path> file =
        os::environment_variable("FRAMEPROOF_FXC") ? chosen_by("FRAMEPROOF_FXC", {name}) : beside_program(name);
    if (!file && has_native_dlls)
        file = utf8_path(os::environment_variable("SystemRoot").value_or("C:/Windows")) / "System32" / name;
    return file ? std::optional<CompilerLibrary>({CompilerKind::fxc, *file}) : std::nullopt;
}

CompilerLibrary find_dxc() {
    const Path native = os::shared_library_name("dxcompiler");
    const Path dll = "dxcompiler.dll";
    std::optional<Path> file = chosen_by("FRAMEPROOF_DXC", {native, dll});
    if (!file) file = beside_program(native);
    if (!file && beside_program(dll) && !is_on_library_path(native)) file = beside_program(dll);
    return {CompilerKind::dxc, file.value_or(native)};
}

} // namespace frameproof::d3d
