#include "renderer/d3d/compiler_call.h"

#include "renderer/d3d/dxc_interfaces.h"

#include <utf8/unchecked.h>

#include <algorithm>
#include <deque>
#include <memory>
#include <stdexcept>
#include <tuple>

#ifdef _WIN32
#include <d3dcompiler.h>
#endif

namespace frameproof::d3d {
namespace {

struct Releaser {
    void operator()(dxc::Unknown* object) const { object->release(); }
};
template <class Interface>
using Owned = std::unique_ptr<Interface, Releaser>;

std::string text_of(dxc::Blob* blob) {
    const Owned<dxc::Blob> owned(blob);
    return blob ? std::string(blob->data(), blob->size()) : "";
}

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
    explicit TextBlob(std::string text) : text_(std::move(text)) {}
    const char* data() override { return text_.data(); }
    size_t size() override { return text_.size(); }
    dxc::Status get_encoding(void* known, uint32_t* code_page) override {
        *static_cast<std::conditional_t<sizeof(wchar_t) == 2, int, bool>*>(known) = true;
        *code_page = dxc::utf8;
        return dxc::ok;
    }

private:
    std::string text_;
};

class DxcIncluder final : public Borrowed<dxc::IncludeHandler> {
public:
    explicit DxcIncluder(const IncludeCallback& include) : include_(include) {}
    dxc::Status load_source(const wchar_t* path, dxc::Blob** source) noexcept override {
        const std::wstring_view wide = path;
        std::string name;
        if constexpr (sizeof(wchar_t) == 2)
            utf8::unchecked::utf16to8(wide.begin(), wide.end(), std::back_inserter(name));
        else
            utf8::unchecked::utf32to8(wide.begin(), wide.end(), std::back_inserter(name));
        std::optional<std::string> text = include_({name});
        *source = text ? &blobs_.emplace_back(std::move(*text)) : nullptr;
        return text ? dxc::ok : dxc::file_not_found;
    }

private:
    const IncludeCallback& include_;
    std::deque<TextBlob> blobs_;
};

std::wstring widened(const std::string& text) {
    std::string valid;
    utf8::unchecked::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));
    std::wstring wide;
    if constexpr (sizeof(wchar_t) == 2)
        utf8::unchecked::utf8to16(valid.begin(), valid.end(), std::back_inserter(wide));
    else
        utf8::unchecked::utf8to32(valid.begin(), valid.end(), std::back_inserter(wide));
    return wide;
}

template <class Interface>
Owned<Interface> create_dxc(void* function) {
    void* object = nullptr;
    const bool made = reinterpret_cast<dxc::CreateInstance>(function)(dxc::compiler_class, Interface::id, &object) >= 0;
    return Owned<Interface>(made ? static_cast<Interface*>(object) : nullptr);
}

std::string dxc_version(void* function) {
    uint32_t major = 0;
    uint32_t minor = 0;
    Owned<dxc::VersionInfo> info = create_dxc<dxc::VersionInfo>(function);
    // Before 1.7.2212, IUnknown on Linux had a virtual destructor, which lies where we expect this method. It then
    // writes no version, and its object must not be released.
    if (info) info->get_version(&major, &minor);
    if (major == 0) std::ignore = info.release();
    if (major == 0 || !create_dxc<dxc::Compiler3>(function))
        throw std::runtime_error("this DXC is too old; use 1.7.2212 or later");

    std::string version = "DXC " + std::to_string(major) + '.' + std::to_string(minor);
    const auto commit = create_dxc<dxc::VersionInfo2>(function); // absent when it was built outside a git checkout
    uint32_t count = 0;
    static char* hash = nullptr; // kept, since each system frees it differently
    if (!commit || commit->get_commit(&count, &hash) < 0) return version;
    return version + '.' + std::to_string(count) + " (" + hash + ')';
}

CompilerOutput call_dxc(void* function, const CompilerCall& call, const IncludeCallback& include) {
    std::deque<std::wstring> wide;
    std::vector<const wchar_t*> arguments;
    const auto add = [&](const std::string& word) { arguments.push_back(wide.emplace_back(widened(word)).c_str()); };
    for (const std::string& word : {call.name, "-E" + call.entry, "-T" + call.profile}) add(word);
    for (const auto& [name, value] : call.defines) add(("-D" + name).append("=").append(value));
    for (const std::string& word : call.arguments) add(word);

    DxcIncluder includer(include);
    const dxc::Buffer source{call.source.data(), call.source.size(), dxc::utf8};
    const auto compiler = create_dxc<dxc::Compiler3>(function);
    void* object = nullptr;
    if (!compiler || compiler->compile(&source, arguments.data(), static_cast<uint32_t>(arguments.size()), &includer,
                                       dxc::OperationResult::id, &object) < 0)
        return {};
    const Owned<dxc::OperationResult> result(static_cast<dxc::OperationResult*>(object));
    CompilerOutput output;
    dxc::Status status = dxc::ok;
    if (dxc::Blob* log = nullptr; result->get_errors(&log) >= 0) output.messages = text_of(log);
    if (dxc::Blob* code = nullptr; result->get_status(&status) >= 0 && status >= 0 && result->get_result(&code) >= 0)
        output.bytecode = text_of(code);
    return output;
}

#ifdef _WIN32

class FxcIncluder final : public ID3DInclude {
public:
    explicit FxcIncluder(const IncludeCallback& include) : include_(include) {}
    HRESULT STDMETHODCALLTYPE Open(D3D_INCLUDE_TYPE /*type*/, LPCSTR name, LPCVOID parent, LPCVOID* data,
                                   UINT* size) noexcept override {
        const auto found = std::ranges::find_if(texts_, [&](const std::string& text) { return text.data() == parent; });
        std::optional<std::string> text =
            include_({name, found == texts_.end() ? 0 : static_cast<uint64_t>(found - texts_.begin()) + 1});
        if (!text) return E_FAIL;
        *size = static_cast<UINT>(text->size());
        *data = texts_.emplace_back(std::move(*text)).data();
        return S_OK;
    }
    HRESULT STDMETHODCALLTYPE Close(LPCVOID /*data*/) noexcept override { return S_OK; }

private:
    const IncludeCallback& include_;
    std::deque<std::string> texts_;
};

std::string text_of(ID3DBlob* blob) {
    const auto release = [](ID3DBlob* owned) { owned->Release(); };
    const std::unique_ptr<ID3DBlob, decltype(release)> owned(blob, release);
    return blob ? std::string(static_cast<const char*>(blob->GetBufferPointer()), blob->GetBufferSize()) : "";
}

CompilerOutput call_fxc(void* function, const CompilerCall& call, const IncludeCallback& include) {
    std::vector<D3D_SHADER_MACRO> macros;
    macros.reserve(call.defines.size() + 1);
    for (const auto& [name, value] : call.defines) macros.push_back({name.c_str(), value.c_str()});
    macros.push_back({nullptr, nullptr});

    FxcIncluder includer(include);
    ID3DBlob* code = nullptr;
    ID3DBlob* log = nullptr;
    const HRESULT result = reinterpret_cast<decltype(&D3DCompile)>(function)(
        call.source.data(), call.source.size(), call.name.c_str(), macros.data(), &includer, call.entry.c_str(),
        call.profile.c_str(), call.flags, 0, &code, &log);
    CompilerOutput output{text_of(code), text_of(log)};
    if (FAILED(result)) output.bytecode.clear();
    return output;
}

std::string fxc_version(void* function) {
    HMODULE library = nullptr;
    HRSRC resource = nullptr;
    if (!GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, static_cast<LPCWSTR>(function), &library) ||
        !(resource = FindResourceW(library, L"#1", L"#16")))
        throw std::runtime_error("it has no version resource");
    constexpr size_t header_bytes = 40; // of VS_VERSIONINFO
    const auto* info = reinterpret_cast<const VS_FIXEDFILEINFO*>(
        static_cast<const char*>(LockResource(LoadResource(library, resource))) + header_bytes);
    const auto dotted = [](DWORD pair) { return std::to_string(HIWORD(pair)) + '.' + std::to_string(LOWORD(pair)); };
    return "FXC " + dotted(info->dwFileVersionMS) + '.' + dotted(info->dwFileVersionLS);
}

#else

[[noreturn]] std::string fxc_version(void* /*function*/) {
    throw std::runtime_error("FXC exists only as a Windows library");
}

CompilerOutput call_fxc(void* function, const CompilerCall& /*call*/, const IncludeCallback& /*include*/) {
    fxc_version(function);
}

#endif

} // namespace

CompilerOutput call_compiler(CompilerKind kind, void* function, const CompilerCall& call,
                             const IncludeCallback& include) {
    CompilerOutput output = (kind == CompilerKind::fxc ? call_fxc : call_dxc)(function, call, include);
    std::erase(output.messages, '\0');
    if (output.bytecode.empty() && output.messages.empty()) output.messages = "the compiler failed, and gave no reason";
    return output;
}

std::string ask_version(CompilerKind kind, void* function) {
    return (kind == CompilerKind::fxc ? fxc_version : dxc_version)(function);
}

} // namespace frameproof::d3d
