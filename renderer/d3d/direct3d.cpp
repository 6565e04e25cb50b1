#include "renderer/d3d/direct3d.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"

namespace frameproof::d3d {

std::string describe(HRESULT result) {
    switch (static_cast<uint32_t>(result)) {
    case 0x80004001: return "not implemented by this runtime (E_NOTIMPL)";
    case 0x80004002: return "not supported by this runtime (E_NOINTERFACE)";
    case 0x80004005: return "the driver failed (E_FAIL)";
    case 0x8007000E: return "out of memory (E_OUTOFMEMORY)";
    case 0x80070057: return "the runtime refused an argument (E_INVALIDARG); --debug may say which";
    case 0x887A0001: return "an invalid call (DXGI_ERROR_INVALID_CALL)";
    case 0x887A0004: return "not supported by this adapter (DXGI_ERROR_UNSUPPORTED)";
    case 0x887A0005: return "the device was removed (DXGI_ERROR_DEVICE_REMOVED)";
    case 0x887A0006:
        return "the device hung (DXGI_ERROR_DEVICE_HUNG); Windows resets a GPU whose work takes over 2 s, whatever "
               "--timeout says, so shorten the shader or use --warp";
    case 0x887A0007: return "the device was reset (DXGI_ERROR_DEVICE_RESET)";
    case 0x887A0020: return "the driver had an internal error (DXGI_ERROR_DRIVER_INTERNAL_ERROR)";
    case 0x887A002D: return "Windows's optional feature Graphics Tools is missing (DXGI_ERROR_SDK_COMPONENT_MISSING)";
    default: return format_text("error 0x{:08X}", static_cast<uint32_t>(result));
    }
}

void check(HRESULT result, std::string_view action) {
    if (FAILED(result)) throw DeviceError(format_text("cannot {}: {}", action, describe(result)));
}

D3D12_CPU_DESCRIPTOR_HANDLE cpu_start(ID3D12DescriptorHeap* heap) {
#ifdef _MSC_VER
    return heap->GetCPUDescriptorHandleForHeapStart();
#else
    D3D12_CPU_DESCRIPTOR_HANDLE handle{};
    return *heap->GetCPUDescriptorHandleForHeapStart(&handle);
#endif
}

D3D12_GPU_DESCRIPTOR_HANDLE gpu_start(ID3D12DescriptorHeap* heap) {
#ifdef _MSC_VER
    return heap->GetGPUDescriptorHandleForHeapStart();
#else
    D3D12_GPU_DESCRIPTOR_HANDLE handle{};
    return *heap->GetGPUDescriptorHandleForHeapStart(&handle);
#endif
}

uint64_t allocation_size(ID3D12Device* device, const D3D12_RESOURCE_DESC& desc) {
#ifdef _MSC_VER
    return device->GetResourceAllocationInfo(0, 1, &desc).SizeInBytes;
#else
    D3D12_RESOURCE_ALLOCATION_INFO info{};
    return device->GetResourceAllocationInfo(&info, 0, 1, &desc)->SizeInBytes;
#endif
}

} // namespace frameproof::d3d
