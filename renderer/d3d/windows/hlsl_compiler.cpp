#include "renderer/d3d/hlsl_compiler.h"

#include "renderer/d3d/direct3d.h"
#include "renderer/os/windows/win32.h"

#include <d3dcompiler.h>

namespace frameproof::d3d {
namespace {

class Includer final : public ID3DInclude {
public:
    explicit Includer(const HlslRequest& request) : request_(request) {}

    HRESULT STDMETHODCALLTYPE Open(D3D_INCLUDE_TYPE /*type*/, LPCSTR name, LPCVOID /*parent*/, LPCVOID* data,
                                   UINT* size) noexcept override {
        const std::string* text = request_.include ? request_.include(name) : nullptr;
        if (!text) return E_FAIL;
        *data = text->data();
        *size = static_cast<UINT>(text->size());
        return S_OK;
    }
    HRESULT STDMETHODCALLTYPE Close(LPCVOID /*data*/) noexcept override { return S_OK; }

private:
    const HlslRequest& request_;
};

std::string bytes_of(ID3DBlob* blob) {
    return blob ? std::string(static_cast<const char*>(blob->GetBufferPointer()), blob->GetBufferSize()) : "";
}

} // namespace

HlslResult compile_hlsl(const HlslRequest& request) {
    std::vector<D3D_SHADER_MACRO> macros;
    macros.reserve(request.defines.size() + 1);
    for (const auto& [name, value] : request.defines) macros.push_back({name.c_str(), value.c_str()});
    macros.push_back({nullptr, nullptr});

    Includer includer(request);
    ComPtr<ID3DBlob> code;
    ComPtr<ID3DBlob> log;
    const HRESULT result =
        D3DCompile(request.source.data(), request.source.size(), request.name.c_str(), macros.data(), &includer,
                   request.entry.c_str(), request.profile.c_str(), request.flags, 0, &code, &log);
    std::string messages = bytes_of(log.Get());
    std::erase(messages, '\0');
    if (SUCCEEDED(result)) return {bytes_of(code.Get()), messages};
    return {"", messages.empty() ? request.name + ": " + describe(result) : messages};
}

std::string signed_bytecode(std::string bytecode) {
    return bytecode;
}

std::string bytecode_fault(std::string_view bytecode) {
    return is_unsigned_bytecode(bytecode) ? "it is not signed; use DXC 1.8.2502 or later, or put dxil.dll beside it"
                                          : "";
}

std::string hlsl_compiler_version() {
    return "d3dcompiler_47 " + os::library_version(L"d3dcompiler_47.dll");
}

} // namespace frameproof::d3d
