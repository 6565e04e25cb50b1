#include "renderer/d3d/dxc.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/d3d/dxc_interfaces.h"
#include "renderer/os/shared_library.h"
#include "renderer/os/system.h"

#include <deque>
#include <memory>

namespace frameproof::d3d {
namespace {

struct DxcReleaser {
    void operator()(dxc::Unknown* object) const { object->release(); }
};
template <class Interface>
using DxcPointer = std::unique_ptr<Interface, DxcReleaser>;

/// An object that we own, and that outlives the call which is given it.
template <class Interface>
struct Borrowed : Interface {
    dxc::Status query_interface(const dxc::Guid& wanted, void** object) override {
        const bool is_ours = wanted == Interface::id || wanted == dxc::Unknown::id ||
                             (std::is_base_of_v<dxc::Blob, Interface> && wanted == dxc::Blob::id);
        *object = is_ours ? this : nullptr;
        return is_ours ? dxc::ok : dxc::no_interface;
    }
    uint32_t add_ref() override { return 1; }
    uint32_t release() override { return 1; }
};

class TextBlob final : public Borrowed<dxc::BlobEncoding> {
public:
    explicit TextBlob(std::string_view text) : text_(text) {}
    const char* data() override { return text_.data(); }
    size_t size() override { return text_.size(); }
    dxc::Status get_encoding(void* known, uint32_t* code_page) override {
        *static_cast<std::conditional_t<sizeof(wchar_t) == 2, int, bool>*>(known) = true;
        *code_page = dxc::utf8;
        return dxc::ok;
    }

private:
    std::string_view text_;
};

class DxcIncluder final : public Borrowed<dxc::IncludeHandler> {
public:
    explicit DxcIncluder(const DxcIncludes& includes) : includes_(includes) {}
    dxc::Status load_source(const wchar_t* path, dxc::Blob** source) noexcept override {
        *source = nullptr;
        try {
            if (const std::string* text = includes_(os::from_wide(path))) *source = &blobs_.emplace_back(*text);
        } catch (const std::exception&) {
            // A name that is not valid text names no file.
        }
        return *source ? dxc::ok : dxc::file_not_found;
    }

private:
    const DxcIncludes& includes_;
    std::deque<TextBlob> blobs_;
};

Path dxc_library() {
    const Path name = os::shared_library_name("dxcompiler");
    std::error_code ignored;
    if (const std::string chosen = os::environment_variable("FRAMEPROOF_DXC").value_or(""); !chosen.empty()) {
        const Path path = absolute(utf8_path(chosen));
        return is_directory(path, ignored) ? path / name : path;
    }
    const Path beside = os::program_path().parent_path() / name;
    return exists(beside, ignored) ? beside : name;
}

template <class Interface>
DxcPointer<Interface> create_dxc() {
    try {
        static const auto create =
            reinterpret_cast<dxc::CreateInstance>(os::load_function(dxc_library(), "DxcCreateInstance"));
        void* object = nullptr;
        if (create(dxc::compiler_class, Interface::id, &object) < 0) throw InputError("this version is too old");
        return DxcPointer<Interface>(static_cast<Interface*>(object));
    } catch (const InputError& error) {
        throw InputError(format_text(
            "shader model 6 needs DXC, which cannot be loaded: {}\nGet {} from "
            "https://github.com/microsoft/DirectXShaderCompiler/releases or the Vulkan SDK, and put it beside "
            "frameproof or set FRAMEPROOF_DXC to it.",
            error.what(), to_utf8(os::shared_library_name("dxcompiler"))));
    }
}

std::string take_blob(dxc::OperationResult& result, dxc::Status (dxc::OperationResult::*get)(dxc::Blob**)) {
    dxc::Blob* blob = nullptr;
    if ((result.*get)(&blob) < 0 || !blob) return "";
    const DxcPointer<dxc::Blob> owned(blob);
    return {blob->data(), blob->size()};
}

} // namespace

DxcResult compile_with_dxc(std::string_view source, const std::vector<std::string>& arguments,
                           const DxcIncludes& includes) {
    std::deque<std::wstring> wide;
    std::vector<const wchar_t*> pointers;
    pointers.reserve(arguments.size());
    for (const std::string& argument : arguments) pointers.push_back(wide.emplace_back(os::to_wide(argument)).c_str());

    DxcIncluder includer(includes);
    const auto compiler = create_dxc<dxc::Compiler3>();
    const dxc::Buffer buffer{source.data(), source.size(), dxc::utf8};
    void* object = nullptr;
    dxc::Status status = compiler->compile(&buffer, pointers.data(), static_cast<uint32_t>(pointers.size()), &includer,
                                           dxc::OperationResult::id, &object);
    DxcResult compiled;
    if (const DxcPointer<dxc::OperationResult> result{static_cast<dxc::OperationResult*>(object)}) {
        compiled.messages = take_blob(*result, &dxc::OperationResult::get_errors);
        std::erase(compiled.messages, '\0');
        if (result->get_status(&status) >= 0 && status >= 0)
            compiled.bytecode = take_blob(*result, &dxc::OperationResult::get_result);
    }
    if (compiled.bytecode.empty() && compiled.messages.empty())
        compiled.messages = format_text("DXC gave no bytecode, and the status 0x{:08X}", static_cast<uint32_t>(status));
    return compiled;
}

std::string dxc_version() {
    static const std::string version = [] {
        const auto info = create_dxc<dxc::VersionInfo2>();
        uint32_t major = 0;
        uint32_t minor = 0;
        uint32_t commits = 0;
        static char* hash = nullptr; // kept, since each system frees it differently
        if (info->get_version(&major, &minor) < 0 || info->get_commit(&commits, &hash) < 0)
            throw InputError("DXC does not tell its version");
        return format_text("DXC {}.{}.{} ({})", major, minor, commits, hash);
    }();
    return version;
}

} // namespace frameproof::d3d
