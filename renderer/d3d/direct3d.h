#pragma once

// Direct3D 12's declarations, set up so that the same calls reach Windows's runtime or vkd3d.

// clang-format off
#ifdef _WIN32
#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>
#include <rpc.h>
#include <rpcndr.h> // first, since MinGW's serves well but refuses the version that d3d12.h asks for
#include <directx/d3d12.h>
#include <wrl/client.h>
#else
// vkd3d's methods use the Windows calling convention, and return structs through a pointer as under MinGW.
#include <basetsd.h>
#undef STDMETHODCALLTYPE
#define STDMETHODCALLTYPE __attribute__((ms_abi))
#include <wsl/winadapter.h>
#include <wsl/wrladapter.h>
#define _WIN32 // NOLINT(bugprone-reserved-identifier)
#include <directx/d3d12.h>
#undef _WIN32
#endif
#ifndef _MSC_VER
#include <dxguids/dxguids.h>
#endif
// clang-format on

#include <string>
#include <string_view>

namespace frameproof::d3d {

using Microsoft::WRL::ComPtr;

/// A result's name and meaning, such as "out of memory (E_OUTOFMEMORY)".
std::string describe(HRESULT result);

/// Throws DeviceError when `result` is a failure. `action` completes "cannot ...".
void check(HRESULT result, std::string_view action);

// The methods that return a struct, whose declarations depend on the compiler.
D3D12_CPU_DESCRIPTOR_HANDLE cpu_start(ID3D12DescriptorHeap* heap);
D3D12_GPU_DESCRIPTOR_HANDLE gpu_start(ID3D12DescriptorHeap* heap);
uint64_t allocation_size(ID3D12Device* device, const D3D12_RESOURCE_DESC& desc);

} // namespace frameproof::d3d
