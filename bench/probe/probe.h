#pragma once

// Lets frameproof time a Direct3D 12 program and test its pictures. One header, for C++17 or later.
//
//     frameproof::Probe probe(queue);
//     while (running) {
//         probe.begin_frame(list);
//         {
//             const auto scope = probe.scope(list, "shadows");
//             probe.count("draws", draw_shadows(list));
//         }
//         if (is_last_frame) probe.capture(list, "shadows", shadow_map, D3D12_RESOURCE_STATE_DEPTH_WRITE);
//         probe.end_frame(list);
//         ... Close, ExecuteCommandLists, Present
//     }
//
// When the probe is destroyed it writes what frameproof asked for. FRAMEPROOF_OUTPUT names a .csv for frame times, or a
// .png for the capture that has no name. FRAMEPROOF_OUTPUT_DIR names a folder for the other captures. With neither set,
// every call returns at once. Nothing here throws: after a failure the probe says why on stderr, does nothing more, and
// writes no picture and no times.

#ifndef __ID3D12Device_INTERFACE_DEFINED__ // the host may have its own copy, from the Agility SDK or vkd3d
#include <d3d12.h>
#endif
#if defined(_WIN32) && !defined(__VKD3D_H)
#include <dxgi1_4.h>
#elif defined(__linux__) && defined(__VKD3D_H) && defined(VK_VERSION_1_2)
#include <dlfcn.h>
// A host may link only libvkd3d-utils, which loads libvkd3d.
#pragma weak vkd3d_get_vk_physical_device
#pragma weak vkd3d_instance_from_device
#pragma weak vkd3d_instance_get_vk_instance
#endif

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <type_traits>
#include <utility>
#include <vector>

namespace frameproof {

struct CaptureOptions {
    DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN; // how to read a typeless texture
    UINT mip = 0;
    bool keep_alpha = false; // of a back buffer's formats, where it seldom means anything. Others always keep it
};

namespace probe_detail {

/// What went wrong. Empty when nothing did.
using Failure = std::string;

struct Release {
    void operator()(IUnknown* object) const { object->Release(); }
};

template <class Interface>
using Owned = std::unique_ptr<Interface, Release>;

/// Calls a Direct3D function whose last two arguments are an interface's id and where to put it.
template <class Interface, class Create>
bool create(Owned<Interface>& owned, Create call) {
    Interface* object = nullptr;
    if (FAILED(call(__uuidof(*object), reinterpret_cast<void**>(&object)))) return false;
    owned.reset(object);
    return true;
}

// Outside MSVC, the headers declare that a method returns a struct through a pointer.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FRAMEPROOF_GETTER(name, Result, Method)                                                                        \
    template <class Object>                                                                                            \
    auto name(Object* object, Result* result)->decltype(object->Method(result), void()) {                              \
        object->Method(result);                                                                                        \
    }                                                                                                                  \
    template <class Object>                                                                                            \
    void name(Object* object, void* result) {                                                                          \
        *static_cast<Result*>(result) = object->Method();                                                              \
    }                                                                                                                  \
    template <class Object>                                                                                            \
    Result name(Object* object) {                                                                                      \
        Result result{};                                                                                               \
        name(object, &result);                                                                                         \
        return result;                                                                                                 \
    }
// NOLINTEND(bugprone-macro-parentheses)
FRAMEPROOF_GETTER(resource_desc, D3D12_RESOURCE_DESC, GetDesc)
FRAMEPROOF_GETTER(queue_desc, D3D12_COMMAND_QUEUE_DESC, GetDesc)
FRAMEPROOF_GETTER(adapter_luid, LUID, GetAdapterLuid)
FRAMEPROOF_GETTER(cpu_start, D3D12_CPU_DESCRIPTOR_HANDLE, GetCPUDescriptorHandleForHeapStart)
FRAMEPROOF_GETTER(gpu_start, D3D12_GPU_DESCRIPTOR_HANDLE, GetGPUDescriptorHandleForHeapStart)
#undef FRAMEPROOF_GETTER

inline D3D12_RESOURCE_DESC buffer_desc(uint64_t bytes, D3D12_RESOURCE_FLAGS flags = D3D12_RESOURCE_FLAG_NONE) {
    return {D3D12_RESOURCE_DIMENSION_BUFFER, 0, bytes, 1, 1, 1, {}, {1, 0}, D3D12_TEXTURE_LAYOUT_ROW_MAJOR, flags};
}

/// Null after a failure.
inline Owned<ID3D12Resource> create_resource(ID3D12Device* device, D3D12_HEAP_TYPE type,
                                             const D3D12_RESOURCE_DESC& desc,
                                             D3D12_RESOURCE_STATES state = D3D12_RESOURCE_STATE_COPY_DEST) {
    const D3D12_HEAP_PROPERTIES heap{type, {}, {}, 0, 0};
    Owned<ID3D12Resource> resource;
    create(resource, [&](REFIID id, void** out) {
        return device->CreateCommittedResource(&heap, D3D12_HEAP_FLAG_NONE, &desc, state, nullptr, id, out);
    });
    return resource;
}

/// Gives `read` the first bytes of a readback buffer. False when it cannot be mapped.
template <class Read>
bool read_buffer(ID3D12Resource* buffer, size_t bytes, Read read) {
    const D3D12_RANGE range{0, bytes};
    const D3D12_RANGE nothing{0, 0};
    void* mapped = nullptr;
    if (FAILED(buffer->Map(0, &range, &mapped))) return false;
    read(static_cast<const char*>(mapped));
    buffer->Unmap(0, &nothing);
    return true;
}

inline bool write_buffer(ID3D12Resource* buffer, const void* source, size_t bytes) {
    const D3D12_RANGE nothing{0, 0};
    void* mapped = nullptr;
    if (FAILED(buffer->Map(0, &nothing, &mapped))) return false;
    std::memcpy(mapped, source, bytes);
    buffer->Unmap(0, nullptr);
    return true;
}

inline void transition(ID3D12GraphicsCommandList* list, ID3D12Resource* resource, D3D12_RESOURCE_STATES before,
                       D3D12_RESOURCE_STATES after, UINT subresource = D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES) {
    D3D12_RESOURCE_BARRIER barrier{};
    barrier.Transition = {resource, subresource, before, after};
    list->ResourceBarrier(1, &barrier);
}

/// Runs `copy`, which returns a Failure, with the resource in a state for that, and then puts it back in `state`.
template <class Copy>
Failure as_copy_source(ID3D12GraphicsCommandList* list, ID3D12Resource* resource, D3D12_RESOURCE_STATES state,
                       UINT subresource, Copy copy) {
    if (state & D3D12_RESOURCE_STATE_COPY_SOURCE) return copy();
    // A barrier that is not allowed would make the host's Close() fail.
    const auto of_compute = D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER | D3D12_RESOURCE_STATE_UNORDERED_ACCESS |
                            D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE | D3D12_RESOURCE_STATE_INDIRECT_ARGUMENT |
                            D3D12_RESOURCE_STATE_COPY_DEST;
    if (list->GetType() == D3D12_COMMAND_LIST_TYPE_COMPUTE && (state & ~of_compute))
        return "a resource in that state needs a direct list";
    if (D3D12_HEAP_PROPERTIES heap{}; state == D3D12_RESOURCE_STATE_COPY_DEST &&
                                      SUCCEEDED(resource->GetHeapProperties(&heap, nullptr)) &&
                                      heap.Type == D3D12_HEAP_TYPE_READBACK)
        return "the GPU cannot copy from a readback heap";
    transition(list, resource, state, D3D12_RESOURCE_STATE_COPY_SOURCE, subresource);
    Failure failure = copy();
    transition(list, resource, D3D12_RESOURCE_STATE_COPY_SOURCE, state, subresource);
    return failure;
}

/// Of the processor's clock, as GetClockCalibration reads it.
inline double cpu_ticks_per_ms() {
#ifdef _WIN32
    LARGE_INTEGER frequency;
    QueryPerformanceFrequency(&frequency);
    return static_cast<double>(frequency.QuadPart) / 1000;
#else
    return 1e6;
#endif
}

inline double now_ms() {
#ifdef _WIN32
    LARGE_INTEGER ticks;
    QueryPerformanceCounter(&ticks);
    return static_cast<double>(ticks.QuadPart) / cpu_ticks_per_ms();
#else
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
#endif
}

inline std::filesystem::path path_from_environment(const std::filesystem::path& variable) {
#ifdef _WIN32
    std::wstring path(GetEnvironmentVariableW(variable.c_str(), nullptr, 0), L'\0');
    path.resize(GetEnvironmentVariableW(variable.c_str(), path.data(), static_cast<DWORD>(path.size())));
    return path;
#else
    const char* path = std::getenv(variable.c_str());
    return path ? path : "";
#endif
}

inline std::string adapter_json(std::string_view name, std::string_view driver, bool is_software, uint32_t vendor) {
    const auto quote = [](std::string_view text) {
        std::string string = "\"";
        for (const char letter : text) {
            if (letter == '"' || letter == '\\') string += '\\';
            string += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
        }
        return string + '"';
    };
    return "{\"name\": " + quote(name) + ", \"driver\": " + quote(driver) +
           ", \"kind\": " + quote(is_software ? "software" : "hardware") +
           ", \"vendor_id\": " + std::to_string(vendor) + "}\n";
}

/// As `frameproof adapters` describes it, or empty. The libraries are loaded here, so that the host need not link them.
inline std::string describe_adapter([[maybe_unused]] ID3D12Device* device) {
#if defined(_WIN32) && !defined(__VKD3D_H)
    const auto function = GetProcAddress(LoadLibraryW(L"dxgi.dll"), "CreateDXGIFactory1");
    const auto create_factory = reinterpret_cast<decltype(&CreateDXGIFactory1)>(reinterpret_cast<void*>(function));
    Owned<IDXGIFactory4> factory;
    Owned<IDXGIAdapter1> adapter;
    DXGI_ADAPTER_DESC1 desc{};
    const LUID luid = adapter_luid(device);
    if (!create_factory || !create(factory, create_factory) ||
        !create(adapter, [&](REFIID id, void** out) { return factory->EnumAdapterByLuid(luid, id, out); }) ||
        FAILED(adapter->GetDesc1(&desc)))
        return "";
    char name[3 * sizeof desc.Description]{};
    WideCharToMultiByte(CP_UTF8, 0, desc.Description, -1, name, sizeof name, nullptr, nullptr);
    std::string driver = "unknown";
    if (LARGE_INTEGER version{}; SUCCEEDED(adapter->CheckInterfaceSupport(__uuidof(IDXGIDevice), &version))) {
        driver.clear();
        for (int shift = 48; shift >= 0; shift -= 16)
            driver += std::to_string(version.QuadPart >> shift & 0xFFFF) + (shift > 0 ? "." : "");
    }
    const bool is_basic_render = desc.VendorId == 0x1414 && desc.DeviceId == 0x8C; // it may lack the flag
    return adapter_json(name, driver, is_basic_render || (desc.Flags & DXGI_ADAPTER_FLAG_SOFTWARE) != 0, desc.VendorId);
#elif defined(__linux__) && defined(__VKD3D_H) && defined(VK_VERSION_1_2)
    void* const loader = dlopen("libvulkan.so.1", RTLD_NOW);
    if (!loader || !vkd3d_get_vk_physical_device) return "";
    const auto find = reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(loader, "vkGetInstanceProcAddr"));
    const auto get_properties = reinterpret_cast<PFN_vkGetPhysicalDeviceProperties2>(
        find(vkd3d_instance_get_vk_instance(vkd3d_instance_from_device(device)), "vkGetPhysicalDeviceProperties2KHR"));
    if (!get_properties) return "";
    VkPhysicalDeviceDriverProperties driver{};
    driver.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES;
    VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &driver, {}};
    get_properties(vkd3d_get_vk_physical_device(device), &all);
    return adapter_json(all.properties.deviceName, std::string(driver.driverName) + ' ' + driver.driverInfo,
                        all.properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU, all.properties.vendorID);
#else
    return "";
#endif
}

/// Files that take their names together, at the end, so that a run which fails leaves none.
class StagedFiles {
public:
    Failure add(const std::filesystem::path& path, std::string_view bytes) {
        std::ofstream file(staged(paths_.emplace_back(path)), std::ios::binary);
        file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
        file.close();
        return file ? "" : cannot_write;
    }

    Failure commit() {
        std::error_code error;
        for (const std::filesystem::path& path : paths_)
            if (!error) std::filesystem::rename(staged(path), path, error);
        if (!error) paths_.clear();
        return error ? cannot_write : "";
    }

    void discard() {
        std::error_code absent;
        for (const std::filesystem::path& path : paths_) std::filesystem::remove(staged(path), absent);
        paths_.clear();
    }

private:
    static constexpr const char* cannot_write = "cannot write to FRAMEPROOF_OUTPUT or FRAMEPROOF_OUTPUT_DIR";
    static std::filesystem::path staged(std::filesystem::path path) { return path += ".tmp"; }

    std::vector<std::filesystem::path> paths_;
};

/// The direct queue and then the compute queues. Each has a fence, and those are signalled together.
class Queues {
public:
    Failure add(ID3D12Device* device, ID3D12CommandQueue* queue) {
        Owned<ID3D12Fence> fence;
        if (!create(fence, [&](REFIID id, void** out) { return device->CreateFence(signalled_, {}, id, out); }))
            return "cannot create a fence";
        queue->AddRef();
        all_.emplace_back(Owned<ID3D12CommandQueue>(queue), std::move(fence));
        return {};
    }

    [[nodiscard]] ID3D12CommandQueue* direct() const { return all_.front().first.get(); }

    [[nodiscard]] Failure check_list(ID3D12GraphicsCommandList* list) const {
        const D3D12_COMMAND_LIST_TYPE type = list->GetType();
        if (type == D3D12_COMMAND_LIST_TYPE_COMPUTE)
            return all_.size() > 1 ? "" : "a compute list needs its queue: call add_queue() first";
        return type == D3D12_COMMAND_LIST_TYPE_DIRECT ? "" : "only direct and compute lists can be timed or captured";
    }

    /// Returns a value for has_reached(), or zero after a failure.
    uint64_t signal() {
        ++signalled_;
        for (const auto& [queue, fence] : all_)
            if (FAILED(queue->Signal(fence.get(), signalled_))) return 0;
        return signalled_;
    }

    [[nodiscard]] bool has_reached(uint64_t value) const {
        return std::all_of(all_.begin(), all_.end(),
                           [&](const auto& each) { return each.second->GetCompletedValue() >= value; });
    }

    /// With no event, SetEventOnCompletion blocks.
    bool wait() {
        return signal() != 0 && std::all_of(all_.begin(), all_.end(), [&](const auto& each) {
                   return SUCCEEDED(each.second->SetEventOnCompletion(signalled_, nullptr));
               });
    }

private:
    std::vector<std::pair<Owned<ID3D12CommandQueue>, Owned<ID3D12Fence>>> all_;
    uint64_t signalled_ = 0;
};

inline std::string big_endian(uint32_t number) {
    return {static_cast<char>(number >> 24), static_cast<char>(number >> 16), static_cast<char>(number >> 8),
            static_cast<char>(number)};
}

inline std::string png_chunk(const std::string& type_and_data) {
    std::array<uint32_t, 256> table{};
    for (uint32_t byte = 0; byte < table.size(); ++byte) {
        uint32_t& entry = table[byte] = byte;
        for (int bit = 0; bit < 8; ++bit) entry = (entry >> 1) ^ (entry & 1 ? 0xEDB88320 : 0);
    }
    uint32_t crc = ~0U;
    for (const char byte : type_and_data) crc = table[(crc ^ static_cast<uint8_t>(byte)) & 0xFF] ^ (crc >> 8);
    return big_endian(static_cast<uint32_t>(type_and_data.size() - 4)) + type_and_data + big_endian(~crc);
}

/// An uncompressed RGBA PNG: frameproof reads it once, and compresses what it keeps. Each row starts with a filter
/// byte.
inline std::string encode_png(uint32_t width, uint32_t height, std::string_view rows) {
    uint32_t adler_low = 1;
    uint32_t adler_high = 0;
    for (const char byte : rows) {
        adler_low = (adler_low + static_cast<uint8_t>(byte)) % 65521;
        adler_high = (adler_high + adler_low) % 65521;
    }
    std::string data = "IDAT\x78\x01";
    while (!rows.empty()) {
        const std::string_view block = rows.substr(0, 0xFFFF);
        const size_t size = block.size();
        rows.remove_prefix(size);
        data += {static_cast<char>(rows.empty()), static_cast<char>(size), static_cast<char>(size >> 8),
                 static_cast<char>(~size), static_cast<char>(~size >> 8)};
        data += block;
    }
    const std::string header = "IHDR" + big_endian(width) + big_endian(height) + std::string{8, 6, 0, 0, 0};
    return "\x89PNG\r\n\x1A\n" + png_chunk(header) + png_chunk(data + big_endian(adler_high << 16 | adler_low)) +
           png_chunk("IEND");
}

/// Uncompressed texels, with a DX10 header that says what they are.
inline std::string encode_dds(uint32_t width, uint32_t height, DXGI_FORMAT format, std::string_view texels) {
    std::array<uint32_t, 37> header{0x20534444, 124, 0x1007, height, width}; // "DDS ", and the flags that all have
    const uint32_t pixel_format[]{32, 4, 0x30315844, 0, 0, 0, 0, 0, 0x1000}; // "DX10", and the caps of a texture
    const uint32_t dx10[]{static_cast<uint32_t>(format), D3D12_RESOURCE_DIMENSION_TEXTURE2D, 0, 1};
    std::memcpy(&header[19], pixel_format, sizeof pixel_format);
    std::memcpy(&header[32], dx10, sizeof dx10);
    return std::string(reinterpret_cast<const char*>(header.data()), sizeof header).append(texels);
}

/// `type` is NumPy's code, such as "f4".
inline std::string encode_npy(const std::string& type, size_t count, std::string_view values) {
    std::string header =
        "{'descr': '<" + type + "', 'fortran_order': False, 'shape': (" + std::to_string(count) + ",)}";
    header.resize(117, ' '); // the values start at a multiple of 64
    return std::string("\x93NUMPY\x01\x00\x76\x00", 10).append(header).append("\n").append(values);
}

/// Where red, green, blue and alpha lie in the 32 bits of a back buffer's pixel. Other formats have no bits.
struct PixelLayout {
    std::array<int, 4> shift;
    std::array<int, 4> bits;
};

inline PixelLayout pixel_layout(DXGI_FORMAT format) {
    switch (format) {
    case DXGI_FORMAT_R8G8B8A8_UNORM:
    case DXGI_FORMAT_R8G8B8A8_UNORM_SRGB: return {{0, 8, 16, 24}, {8, 8, 8, 8}};
    case DXGI_FORMAT_B8G8R8A8_UNORM:
    case DXGI_FORMAT_B8G8R8A8_UNORM_SRGB: return {{16, 8, 0, 24}, {8, 8, 8, 8}};
    case DXGI_FORMAT_R10G10B10A2_UNORM: return {{0, 10, 20, 30}, {10, 10, 10, 2}};
    default: return {};
    }
}

/// DXGI_FORMAT_UNKNOWN for a typeless format that has no usual meaning.
inline DXGI_FORMAT typed_format(DXGI_FORMAT format) {
    switch (format) {
    case DXGI_FORMAT_R8G8B8A8_TYPELESS: return DXGI_FORMAT_R8G8B8A8_UNORM;
    case DXGI_FORMAT_B8G8R8A8_TYPELESS: return DXGI_FORMAT_B8G8R8A8_UNORM;
    case DXGI_FORMAT_R10G10B10A2_TYPELESS: return DXGI_FORMAT_R10G10B10A2_UNORM;
    case DXGI_FORMAT_R32G32B32A32_TYPELESS:
    case DXGI_FORMAT_R32G32B32_TYPELESS:
    case DXGI_FORMAT_R16G16B16A16_TYPELESS:
    case DXGI_FORMAT_R32G32_TYPELESS:
    case DXGI_FORMAT_R16G16_TYPELESS:
    case DXGI_FORMAT_R32_TYPELESS:
    case DXGI_FORMAT_R8G8_TYPELESS:
    case DXGI_FORMAT_R16_TYPELESS:
    case DXGI_FORMAT_R8_TYPELESS: return DXGI_FORMAT_UNKNOWN;
    default: return format;
    }
}

struct DepthFormat {
    DXGI_FORMAT typed;
    DXGI_FORMAT typeless;
    DXGI_FORMAT sampled;
    DXGI_FORMAT plane; // of the depth alone, in a buffer
    uint32_t most;     // of a unorm
};

/// Null for a texture of colours.
inline const DepthFormat* depth_format(const D3D12_RESOURCE_DESC& desc) {
    static constexpr DepthFormat formats[]{
        {DXGI_FORMAT_D16_UNORM, DXGI_FORMAT_R16_TYPELESS, DXGI_FORMAT_R16_UNORM, DXGI_FORMAT_R16_TYPELESS, 0xFFFF},
        {DXGI_FORMAT_D24_UNORM_S8_UINT, DXGI_FORMAT_R24G8_TYPELESS, DXGI_FORMAT_R24_UNORM_X8_TYPELESS,
         DXGI_FORMAT_R32_TYPELESS, 0xFFFFFF},
        {DXGI_FORMAT_D32_FLOAT, DXGI_FORMAT_R32_TYPELESS, DXGI_FORMAT_R32_FLOAT, DXGI_FORMAT_R32_TYPELESS, 0},
        {DXGI_FORMAT_D32_FLOAT_S8X24_UINT, DXGI_FORMAT_R32G8X24_TYPELESS, DXGI_FORMAT_R32_FLOAT_X8X24_TYPELESS,
         DXGI_FORMAT_R32_TYPELESS, 0}};
    for (const DepthFormat& format : formats)
        if (desc.Format == format.typed ||
            (desc.Format == format.typeless && (desc.Flags & D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL)))
            return &format;
    return nullptr;
}

/// A resource on its way to a file, through a readback heap. The list that copies it also writes a mark before the
/// data, which tells that the list was submitted.
class Capture {
public:
    Capture(ID3D12Device* device, std::string_view stem) : name(stem), device_(device) {}

    /// One with no name has only its first subresource in `state`.
    Failure record_texture(ID3D12GraphicsCommandList* list, ID3D12Resource* texture, D3D12_RESOURCE_STATES state,
                           const CaptureOptions& options) {
        D3D12_RESOURCE_DESC desc = resource_desc(texture);
        desc.Alignment = 0;
        if (desc.Dimension == D3D12_RESOURCE_DIMENSION_BUFFER) return "it is a buffer: use capture_buffer()";
        if (options.mip >= desc.MipLevels) return "the texture has no such mip level";
        const DepthFormat* const depth = depth_format(desc);
        format_ = depth ? DXGI_FORMAT_R32_FLOAT : typed_format(options.format ? options.format : desc.Format);
        keep_alpha_ = options.keep_alpha;
        if (name.empty() && pixel_layout(format_).bits[0] == 0)
            return "it takes the formats R8G8B8A8, B8G8R8A8 and R10G10B10A2; give it a name to capture any other";
        if (format_ == DXGI_FORMAT_UNKNOWN) return "the texture is typeless: give its format in the options";
        if (desc.SampleDesc.Count > 1 && list->GetType() != D3D12_COMMAND_LIST_TYPE_DIRECT)
            return "a multisampled texture needs a direct list";
        if (options.format && !depth && row_bytes_of(desc, format_) != row_bytes_of(desc, desc.Format))
            return "the format in the options is not of the texture's family";
        if (name.empty() && desc.Dimension != D3D12_RESOURCE_DIMENSION_TEXTURE3D) desc.DepthOrArraySize = 1;

        return as_copy_source(list, texture, state, name.empty() ? 0 : D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES, [&] {
            return desc.SampleDesc.Count == 1 ? read_back(list, texture, desc, options.mip, depth)
                   : depth                    ? load_depth_samples(list, texture, desc, *depth)
                                              : resolve(list, texture, desc);
        });
    }

    /// `kind` is NumPy's letter for the numbers, each of which has `size` bytes.
    Failure record_buffer(ID3D12GraphicsCommandList* list, ID3D12Resource* buffer, D3D12_RESOURCE_STATES state,
                          char kind, size_t size, uint64_t first, uint64_t count) {
        const D3D12_RESOURCE_DESC desc = resource_desc(buffer);
        if (desc.Dimension != D3D12_RESOURCE_DIMENSION_BUFFER) return "it is a texture: use capture()";
        const uint64_t left = first < desc.Width / size ? desc.Width / size - first : 0;
        if (count == UINT64_MAX) count = left;
        if (count == 0 || count > left) return "the range is empty, or runs past the end of the buffer";
        number_type_ = kind + std::to_string(size);
        width_ = count;
        row_pitch_ = row_bytes_ = count * size;
        return as_copy_source(list, buffer, state, 0, [&] {
            if (!create_readback(list)) return no_memory;
            list->CopyBufferRegion(readback_.get(), data_start, buffer, first * size, row_bytes_);
            return "";
        });
    }

    /// Whether the GPU is done with it. This never waits.
    bool poll(Queues& queues) {
        if (fence_value_ == 0) {
            double mark = 0;
            read_buffer(readback_.get(), sizeof mark,
                        [&](const char* start) { std::memcpy(&mark, start, sizeof mark); });
            if (mark != mark_) return false;
            if (ID3D12CommandList* const list = std::exchange(own_list_, nullptr))
                queues.direct()->ExecuteCommandLists(1, &list);
            fence_value_ = queues.signal();
        }
        return fence_value_ != 0 && queues.has_reached(fence_value_);
    }

    /// Only once poll() is true. A capture with a name has its format's full precision.
    Failure encode(std::string& file, std::string& extension) const {
        std::string data;
        data.reserve(row_bytes_ * rows_);
        if (!read_buffer(readback_.get(), data_start + row_pitch_ * rows_, [&](const char* mapped) {
                for (size_t row = 0; row < rows_; ++row)
                    data.append(mapped + data_start + row * row_pitch_, row_bytes_);
            }))
            return "cannot map the readback buffer";
        const PixelLayout layout = pixel_layout(format_);
        if (layout.bits[3] > 0 && !keep_alpha_)
            for (size_t last = 3; last < data.size(); last += 4)
                data[last] |= static_cast<char>(0xFF00 >> layout.bits[3]);
        const auto width = static_cast<uint32_t>(width_);
        extension = !number_type_.empty() ? ".npy" : layout.bits[0] == 8 || name.empty() ? ".png" : ".dds";
        file = extension == ".npy"   ? encode_npy(number_type_, width_, data)
               : extension == ".png" ? encode_png(width, height_, png_rows(data, layout))
                                     : encode_dds(width, height_, format_, most_depth_ ? depth_floats(data) : data);
        return {};
    }

    std::string name;

private:
    static constexpr size_t data_start = D3D12_TEXTURE_DATA_PLACEMENT_ALIGNMENT;
    static constexpr const char* no_memory = "cannot create the resources for its copy";

    [[nodiscard]] UINT64 row_bytes_of(const D3D12_RESOURCE_DESC& texture, DXGI_FORMAT format) const {
        const D3D12_RESOURCE_DESC desc{
            D3D12_RESOURCE_DIMENSION_TEXTURE2D, 0, texture.Width, 4, 1, 1, format, {1, 0}, {}, {}};
        UINT64 bytes = 0;
        device_->GetCopyableFootprints(&desc, 0, 1, 0, nullptr, nullptr, &bytes, nullptr);
        return bytes;
    }

    /// One that lives until the GPU is done. Null after a failure.
    ID3D12Resource* temporary(D3D12_HEAP_TYPE type, D3D12_RESOURCE_DESC desc, D3D12_RESOURCE_STATES state) {
        desc.Alignment = 0;
        Owned<ID3D12Resource> resource = create_resource(device_, type, desc, state);
        ID3D12Resource* const pointer = resource.get();
        objects_.emplace_back(std::move(resource));
        return pointer;
    }

    template <class Interface, class Create>
    Interface* temporary(Create call) {
        Owned<Interface> object;
        create(object, call);
        Interface* const pointer = object.get();
        objects_.emplace_back(std::move(object));
        return pointer;
    }

    bool create_readback(ID3D12GraphicsCommandList* list) {
        readback_ = create_resource(device_, D3D12_HEAP_TYPE_READBACK, buffer_desc(data_start + row_pitch_ * rows_));
        ID3D12Resource* const mark =
            temporary(D3D12_HEAP_TYPE_UPLOAD, buffer_desc(sizeof mark_), D3D12_RESOURCE_STATE_GENERIC_READ);
        if (!readback_ || !mark || !write_buffer(mark, &mark_, sizeof mark_)) return false;
        list->CopyBufferRegion(readback_.get(), 0, mark, 0, sizeof mark_);
        return true;
    }

    /// Layers, or a volume's slices, are stacked from the top down.
    Failure read_back(ID3D12GraphicsCommandList* list, ID3D12Resource* texture, D3D12_RESOURCE_DESC desc, UINT mip,
                      const DepthFormat* depth) {
        D3D12_TEXTURE_COPY_LOCATION from{texture, D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX, {}};
        D3D12_TEXTURE_COPY_LOCATION to{nullptr, D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT, {}};
        D3D12_SUBRESOURCE_FOOTPRINT& size = to.PlacedFootprint.Footprint;
        if (depth) { // vkd3d gives no footprint of one plane, and takes this one, which is Windows's
            desc.Format = depth->plane;
            most_depth_ = depth->most;
        }
        UINT rows = 0;
        UINT64 row_bytes = 0;
        device_->GetCopyableFootprints(&desc, mip, 1, 0, &to.PlacedFootprint, &rows, &row_bytes, nullptr);
        if (rows == 0 || rows == UINT32_MAX) return "the texture's format cannot be copied";
        const UINT layers = desc.Dimension == D3D12_RESOURCE_DIMENSION_TEXTURE3D ? 1 : desc.DepthOrArraySize;
        size.RowPitch += size.RowPitch % data_start; // so that each layer is aligned too
        width_ = size.Width;
        height_ = size.Height * size.Depth * layers;
        rows_ = size_t{rows} * size.Depth * layers;
        row_bytes_ = row_bytes;
        row_pitch_ = size.RowPitch;
        if (!create_readback(list)) return no_memory;
        to.pResource = readback_.get();
        for (UINT layer = 0; layer < layers; ++layer) {
            from.SubresourceIndex = mip + layer * desc.MipLevels;
            to.PlacedFootprint.Offset = data_start + row_pitch_ * rows * layer;
            list->CopyTextureRegion(&to, 0, 0, 0, &from, nullptr);
        }
        return {};
    }

    /// A multisampled texture in another format of its family, and in `state`. Null after a failure.
    ID3D12Resource* copy_as(ID3D12GraphicsCommandList* list, ID3D12Resource* texture, DXGI_FORMAT format,
                            D3D12_RESOURCE_FLAGS flags, D3D12_RESOURCE_STATES state) {
        D3D12_RESOURCE_DESC desc = resource_desc(texture);
        desc.Format = format;
        desc.Flags = flags;
        desc.Layout = D3D12_TEXTURE_LAYOUT_UNKNOWN;
        ID3D12Resource* const copy = temporary(D3D12_HEAP_TYPE_DEFAULT, desc, D3D12_RESOURCE_STATE_COPY_DEST);
        if (!copy) return nullptr;
        list->CopyResource(copy, texture);
        transition(list, copy, D3D12_RESOURCE_STATE_COPY_DEST, state);
        return copy;
    }

    /// It goes through a typed copy, since vkd3d skips the resolve of a typeless texture.
    Failure resolve(ID3D12GraphicsCommandList* list, ID3D12Resource* texture, D3D12_RESOURCE_DESC desc) {
        D3D12_FEATURE_DATA_FORMAT_SUPPORT support{format_, {}, {}};
        if (FAILED(device_->CheckFeatureSupport(D3D12_FEATURE_FORMAT_SUPPORT, &support, sizeof support)) ||
            !(support.Support1 & D3D12_FORMAT_SUPPORT1_MULTISAMPLE_RESOLVE) ||
            !(support.Support1 & D3D12_FORMAT_SUPPORT1_BLENDABLE))
            return "the samples of this format, as of any integer format, cannot be resolved";
        if (desc.DepthOrArraySize != resource_desc(texture).DepthOrArraySize)
            return "a multisampled array needs a name";
        desc.Format = format_;
        desc.Flags = D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET;
        desc.Layout = D3D12_TEXTURE_LAYOUT_UNKNOWN;
        desc.SampleDesc = {1, 0};
        ID3D12Resource* const samples =
            copy_as(list, texture, format_, desc.Flags, D3D12_RESOURCE_STATE_RESOLVE_SOURCE);
        ID3D12Resource* const resolved = temporary(D3D12_HEAP_TYPE_DEFAULT, desc, D3D12_RESOURCE_STATE_RESOLVE_DEST);
        if (!samples || !resolved) return no_memory;
        for (UINT layer = 0; layer < desc.DepthOrArraySize; ++layer)
            list->ResolveSubresource(resolved, layer, samples, layer, format_);
        transition(list, resolved, D3D12_RESOURCE_STATE_RESOLVE_DEST, D3D12_RESOURCE_STATE_COPY_SOURCE);
        return read_back(list, resolved, desc, 0, nullptr);
    }

    /// Not every device can resolve depth, so a shader reads each pixel's first sample from a copy. It runs later, on
    /// a list of our own, which leaves the host's pipeline and descriptor heaps as they are.
    Failure load_depth_samples(ID3D12GraphicsCommandList* list, ID3D12Resource* texture,
                               const D3D12_RESOURCE_DESC& desc, const DepthFormat& depth) {
        width_ = desc.Width;
        rows_ = height_ = desc.Height * desc.DepthOrArraySize;
        row_pitch_ = row_bytes_ = sizeof(float) * width_;
        ID3D12Resource* const samples = copy_as(list, texture, depth.typeless, D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL,
                                                D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE);
        ID3D12Resource* const values = temporary(
            D3D12_HEAP_TYPE_DEFAULT, buffer_desc(row_bytes_ * rows_, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS),
            D3D12_RESOURCE_STATE_COMMON);
        D3D12_COMPUTE_PIPELINE_STATE_DESC compute{};
        compute.CS = {depth_shader, sizeof depth_shader};
        compute.pRootSignature = temporary<ID3D12RootSignature>([&](REFIID id, void** out) {
            return device_->CreateRootSignature(0, depth_shader, sizeof depth_shader, id, out);
        });
        auto* const pipeline = temporary<ID3D12PipelineState>(
            [&](REFIID id, void** out) { return device_->CreateComputePipelineState(&compute, id, out); });
        const D3D12_DESCRIPTOR_HEAP_DESC one_view{D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, 1,
                                                  D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE, 0};
        auto* const heap = temporary<ID3D12DescriptorHeap>(
            [&](REFIID id, void** out) { return device_->CreateDescriptorHeap(&one_view, id, out); });
        auto* const allocator = temporary<ID3D12CommandAllocator>(
            [&](REFIID id, void** out) { return device_->CreateCommandAllocator({}, id, out); });
        if (!samples || !values || !pipeline || !heap || !allocator || !create_readback(list)) return no_memory;
        own_list_ = temporary<ID3D12GraphicsCommandList>(
            [&](REFIID id, void** out) { return device_->CreateCommandList(0, {}, allocator, pipeline, id, out); });
        if (!own_list_) return no_memory;

        D3D12_SHADER_RESOURCE_VIEW_DESC view{};
        view.Format = depth.sampled;
        view.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE2DMSARRAY;
        view.Shader4ComponentMapping = D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING;
        view.Texture2DMSArray.ArraySize = desc.DepthOrArraySize;
        device_->CreateShaderResourceView(samples, &view, cpu_start(heap));
        transition(own_list_, values, D3D12_RESOURCE_STATE_COMMON, D3D12_RESOURCE_STATE_UNORDERED_ACCESS);
        own_list_->SetDescriptorHeaps(1, &heap);
        own_list_->SetComputeRootSignature(compute.pRootSignature);
        own_list_->SetComputeRootDescriptorTable(0, gpu_start(heap));
        own_list_->SetComputeRootUnorderedAccessView(1, values->GetGPUVirtualAddress());
        own_list_->Dispatch(static_cast<UINT>(width_ + 7) / 8, (desc.Height + 7) / 8, desc.DepthOrArraySize);
        transition(own_list_, values, D3D12_RESOURCE_STATE_UNORDERED_ACCESS, D3D12_RESOURCE_STATE_COPY_SOURCE);
        own_list_->CopyBufferRegion(readback_.get(), data_start, values, 0, row_bytes_ * rows_);
        return SUCCEEDED(own_list_->Close()) ? "" : "cannot record the list that reads its samples";
    }

    [[nodiscard]] std::string png_rows(const std::string& pixels, const PixelLayout& layout) const {
        std::string rows;
        rows.reserve(pixels.size() + height_);
        for (size_t at = 0; at < pixels.size(); at += 4) {
            if (at % row_bytes_ == 0) rows += '\0';
            uint32_t pixel = 0;
            std::memcpy(&pixel, &pixels[at], 4);
            for (size_t channel = 0; channel < 4; ++channel) {
                const uint32_t most = (1U << layout.bits[channel]) - 1;
                rows += static_cast<char>((255 * (pixel >> layout.shift[channel] & most) + most / 2) / most);
            }
        }
        return rows;
    }

    /// A float tells every level of 24 bits from the next.
    [[nodiscard]] std::string depth_floats(const std::string& levels) const {
        const size_t size = row_bytes_ / width_;
        std::string floats(levels.size() / size * sizeof(float), '\0');
        for (size_t index = 0; index < levels.size() / size; ++index) {
            uint32_t level = 0;
            std::memcpy(&level, &levels[index * size], size);
            const float depth = static_cast<float>(level & most_depth_) / static_cast<float>(most_depth_);
            std::memcpy(&floats[index * sizeof depth], &depth, sizeof depth);
        }
        return floats;
    }

    // From FXC, as cs_5_0 and stripped of reflection:
    //     Texture2DMSArray<float> depth : register(t0);
    //     RWStructuredBuffer<float> values : register(u0);
    //     [RootSignature("DescriptorTable(SRV(t0)), UAV(u0)")] [numthreads(8, 8, 1)]
    //     void main(uint3 at : SV_DispatchThreadID) {
    //         uint4 size;
    //         depth.GetDimensions(size.x, size.y, size.z, size.w);
    //         if (all(at.xy < size.xy)) values[(at.z * size.y + at.y) * size.x + at.x] = depth.Load(at, 0);
    //     }
    // clang-format off
    static constexpr uint32_t depth_shader[]{
        0x43425844, 0xB84776F4, 0xBF3B0F6C, 0xA9F92AF5, 0xD6835CBD, 1, 548, 4, 48, 64, 80, 448, 0x4E475349, 8, 0, 8,
        0x4E47534F, 8, 0, 8, 0x58454853, 360, 0x50050, 90, 0x100086A, 0x4004858, 0x107000, 0, 0x5555, 0x400009E,
        0x11E000, 0, 4, 0x200005F, 0x20072, 0x2000068, 2, 0x400009B, 8, 8, 1, 0x8900103D, 0x80000242, 0x155543,
        0x100032, 0, 0x4001, 0, 0x107E46, 0, 0x600004F, 0x1000C2, 0, 0x20406, 0x100406, 0, 0x7000001, 0x100042, 0,
        0x10003A, 0, 0x10002A, 0, 0x304001F, 0x10002A, 0, 0x7000023, 0x100022, 0, 0x2002A, 0x10001A, 0, 0x2001A,
        0x8000023, 0x100012, 0, 0x10001A, 0, 0x10000A, 0, 0x2000A, 0x4000036, 0x100072, 1, 0x20246, 0x5000036, 0x100082,
        1, 0x4001, 0, 0x8B00002E, 0x80000242, 0x155543, 0x100022, 0, 0x100E46, 1, 0x107E16, 0, 0x4001, 0, 0x90000A8,
        0x11E012, 0, 0x10000A, 0, 0x4001, 0, 0x10001A, 0, 0x1000015, 0x100003E, 0x30535452, 92, 2, 2, 24, 0, 92, 0, 0,
        0, 48, 4, 0, 80, 1, 56, 0, 1, 0, 0, 0, 0xFFFFFFFF, 0, 0, 0};
    // clang-format on

    ID3D12Device* device_;
    Owned<ID3D12Resource> readback_;
    std::vector<Owned<IUnknown>> objects_;
    ID3D12GraphicsCommandList* own_list_ = nullptr; // until it is submitted
    double mark_ = now_ms();                        // not one that an earlier capture may have left in the same memory
    uint64_t fence_value_ = 0;

    size_t width_ = 0;
    uint32_t height_ = 1;
    size_t rows_ = 1; // of pixels, or of compressed blocks
    size_t row_bytes_ = 0;
    size_t row_pitch_ = 0;
    DXGI_FORMAT format_ = DXGI_FORMAT_UNKNOWN;
    uint32_t most_depth_ = 0; // of depth that is a unorm
    bool keep_alpha_ = false;
    std::string number_type_; // of a buffer
};

/// The captures of a run. Each is written as soon as the GPU is done with it, so that they do not pile up in memory.
class Captures {
public:
    /// Either path may be empty, and its captures are then not wanted.
    Captures(ID3D12Device* device, Queues& queues, StagedFiles& files, std::filesystem::path picture,
             std::filesystem::path folder)
        : device_(device), queues_(queues), files_(files), picture_(std::move(picture)), folder_(std::move(folder)) {}

    /// `record` is given the new Capture.
    template <class Record>
    Failure add(ID3D12GraphicsCommandList* list, std::optional<std::string_view> name, ID3D12Resource* resource,
                Record record) {
        Failure failure = list && resource ? queues_.check_list(list) : "the list or the resource is null";
        if (failure.empty() && name) failure = claim(*name);
        if (failure.empty() && !(name ? folder_ : picture_).empty()) {
            Capture& capture = *pending_.emplace_back(std::make_unique<Capture>(device_, name.value_or("")));
            if (!name) last_unnamed_ = &capture;
            failure = record(capture);
        }
        return failure.empty() ? write_done() : "the capture" + quoted(name.value_or("")) + ": " + failure;
    }

    /// Only once the GPU is done with the host's lists.
    Failure finish() {
        for (const auto& capture : pending_) capture->poll(queues_);
        if (!queues_.wait()) return "the device was lost";
        if (Failure failure = write_done(); !failure.empty()) return failure;
        for (const auto& capture : pending_)
            if ((!capture->name.empty() || capture.get() == last_unnamed_) && !capture->poll(queues_))
                return "the capture" + quoted(capture->name) + ": its list was never submitted to a known queue";
        return last_unnamed_ ? write(*last_unnamed_) : "";
    }

    [[nodiscard]] bool is_empty() const { return !last_unnamed_ && (folder_.empty() || names_.empty()); }

private:
    static std::string quoted(std::string_view name) { return name.empty() ? "" : " '" + std::string(name) + "'"; }

    /// A name must be a file's on every system.
    Failure claim(std::string_view name) {
        std::string lower(name);
        for (char& letter : lower) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 32) : letter;
        if (lower.empty() || lower.size() > 100 || lower.front() == '.' || lower.front() == ' ' ||
            lower.back() == '.' || lower.back() == ' ' ||
            lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_. ") != std::string::npos)
            return "a name has 1 to 100 letters, digits, '-' and '_' of ASCII, with dots and spaces only between them";
        const std::string base = lower.substr(0, lower.find('.'));
        const bool is_port = base.size() == 4 && base[3] >= '0' && base[3] <= '9' &&
                             (base.compare(0, 3, "com") == 0 || base.compare(0, 3, "lpt") == 0);
        if (is_port || base == "con" || base == "prn" || base == "aux" || base == "nul")
            return "Windows keeps that name for a device";
        return names_.insert(lower).second ? "" : "an earlier capture has that name, whatever its letter case";
    }

    Failure write(const Capture& capture) {
        std::string file;
        std::string extension;
        if (Failure failure = capture.encode(file, extension); !failure.empty()) return failure;
        if (capture.name.empty()) return files_.add(picture_, file);
        const std::filesystem::path path = folder_ / (capture.name + extension);
        if (std::error_code unreadable; std::filesystem::exists(path, unreadable))
            return "the capture" + quoted(capture.name) + ": FRAMEPROOF_OUTPUT_DIR already has that file";
        return files_.add(path, file);
    }

    /// Of the captures with no name, only the last counts.
    Failure write_done() {
        for (auto each = pending_.begin(); each != pending_.end();) {
            if (each->get() == last_unnamed_ || !(*each)->poll(queues_)) {
                ++each;
                continue;
            }
            if (Failure failure = (*each)->name.empty() ? "" : write(**each); !failure.empty()) return failure;
            each = pending_.erase(each);
        }
        return {};
    }

    ID3D12Device* device_;
    Queues& queues_;
    StagedFiles& files_;
    std::filesystem::path picture_;
    std::filesystem::path folder_;
    std::set<std::string> names_;
    std::vector<std::unique_ptr<Capture>> pending_;
    Capture* last_unnamed_ = nullptr;
};

/// The queries for the start and the end of a span. With no heap, the span is not timed.
struct QueryPair {
    /// Queues run in any order, so a compute list resolves its own queries. It does so one by one, or lavapipe 22
    /// would take the first only after the dispatches.
    void write(ID3D12GraphicsCommandList* list, UINT which) const {
        if (heap) list->EndQuery(heap, D3D12_QUERY_TYPE_TIMESTAMP, first + which);
        if (is_async) resolve(list, first + which, 1);
    }
    void resolve(ID3D12GraphicsCommandList* list, UINT from, UINT count) const {
        if (heap) list->ResolveQueryData(heap, D3D12_QUERY_TYPE_TIMESTAMP, from, count, ticks, from * sizeof(uint64_t));
    }

    ID3D12QueryHeap* heap = nullptr;
    ID3D12Resource* ticks = nullptr;
    UINT first = 0;
    bool is_async = false;
};

/// The timestamps of one type of queue. Queries come from a ring of batches, each of which serves many frames and is
/// read back once its fence has passed.
class Timestamps {
public:
    struct Span {
        size_t frame = 0;
        size_t column = 0;
        uint64_t begin = 0; // in ticks
        uint64_t end = 0;
    };

    Failure start(ID3D12Device* device, ID3D12CommandQueue* queue) {
        UINT64 frequency = 0;
        if (FAILED(queue->GetTimestampFrequency(&frequency)) || frequency == 0) return "the queue has no timestamps";
        if (queue_) return frequency == ticks_per_second_ ? "" : "the compute queues' clocks have different rates";
        queue_ = queue;
        ticks_per_second_ = frequency;
        const D3D12_QUERY_HEAP_DESC desc{D3D12_QUERY_HEAP_TYPE_TIMESTAMP, 2 * spans_in_a_batch, 0};
        for (Batch& batch : batches_) {
            batch.spans.reserve(spans_in_a_batch);
            batch.ticks = create_resource(device, D3D12_HEAP_TYPE_READBACK, buffer_desc(desc.Count * sizeof(uint64_t)));
            if (!create(batch.heap, [&](REFIID id, void** out) { return device->CreateQueryHeap(&desc, id, out); }) ||
                !batch.ticks)
                return "cannot create the timestamp queries";
        }
        return {};
    }

    /// Between frames, moves on from a batch that is half full.
    bool advance(Queues& queues) {
        if (Batch& full = batches_[current_]; full.fence_value == 0 && full.spans.size() > spans_in_a_batch / 2) {
            if ((full.fence_value = queues.signal()) == 0) return false;
            current_ = (current_ + 1) % batches_.size();
        }
        Batch& batch = batches_[current_];
        return batch.fence_value == 0 || !queues.has_reached(batch.fence_value) || collect(batch);
    }

    /// Rather than wait for the GPU to give queries back, it gives none.
    QueryPair add(size_t frame, size_t column) {
        Batch& batch = batches_[current_];
        if (batch.fence_value != 0 || batch.spans.size() == spans_in_a_batch) return {};
        batch.spans.push_back({frame, column, 0, 0});
        return {batch.heap.get(), batch.ticks.get(), next_query() - 2, false};
    }

    [[nodiscard]] UINT next_query() const { return static_cast<UINT>(2 * batches_[current_].spans.size()); }

    /// Only once the GPU is done. Queues whose clocks cannot be calibrated, as on some Vulkan drivers, share one.
    bool finish() {
        if (queue_ && FAILED(queue_->GetClockCalibration(&gpu_origin_, &cpu_origin_))) gpu_origin_ = cpu_origin_ = 0;
        return std::all_of(batches_.begin(), batches_.end(),
                           [&](Batch& batch) { return batch.spans.empty() || collect(batch); });
    }

    /// Ticks are subtracted as integers: a double cannot hold a large count to the tick.
    [[nodiscard]] double milliseconds(uint64_t from, uint64_t to) const {
        return 1000 * static_cast<double>(static_cast<int64_t>(to - from)) / static_cast<double>(ticks_per_second_);
    }

    /// On the processor's clock, which is the same for every queue.
    [[nodiscard]] double start_ms(const Span& span) const {
        return static_cast<double>(cpu_origin_) / cpu_ticks_per_ms() + milliseconds(gpu_origin_, span.begin);
    }

    // A vector would now and then copy all that it holds, in the middle of a timed frame.
    std::deque<Span> spans;

private:
    static constexpr UINT spans_in_a_batch = 2048;

    struct Batch {
        Owned<ID3D12QueryHeap> heap;
        Owned<ID3D12Resource> ticks;
        std::vector<Span> spans;
        uint64_t fence_value = 0; // not zero while it waits for the GPU
    };

    bool collect(Batch& batch) {
        return read_buffer(batch.ticks.get(), 2 * batch.spans.size() * sizeof(uint64_t), [&](const char* ticks) {
            for (Span span : batch.spans) {
                std::memcpy(&span.begin, std::exchange(ticks, ticks + 8), 8);
                std::memcpy(&span.end, std::exchange(ticks, ticks + 8), 8);
                spans.push_back(span);
            }
            batch.spans.clear();
            batch.fence_value = 0;
        });
    }

    ID3D12CommandQueue* queue_ = nullptr;
    UINT64 ticks_per_second_ = 0;
    UINT64 gpu_origin_ = 0;
    UINT64 cpu_origin_ = 0;
    std::array<Batch, 4> batches_;
    size_t current_ = 0;
};

/// Names, numbered in the order in which they came.
class Columns {
public:
    size_t find_or_add(std::string_view name) {
        const auto found = numbers_.find(name);
        return (found != numbers_.end() ? found : numbers_.emplace(name, size()).first)->second;
    }

    [[nodiscard]] size_t size() const { return numbers_.size(); }

    [[nodiscard]] std::string headings(const char* prefix) const {
        std::vector<std::string> names(size());
        for (const auto& [name, column] : numbers_)
            for (const char letter : name) names[column].append(letter == '"' ? 2 : 1, letter);
        std::string cells;
        for (const std::string& name : names) cells.append(",\"").append(prefix).append(name).append("\"");
        return cells;
    }

private:
    std::map<std::string, size_t, std::less<>> numbers_;
};

/// Made of integers, so that the host's locale cannot change the decimal mark. An unknown time is negative, and empty.
inline std::string csv_time(double milliseconds) {
    if (milliseconds < 0) return "";
    const auto nanoseconds = static_cast<uint64_t>(milliseconds * 1e6);
    return std::to_string(nanoseconds / 1'000'000) + '.' +
           std::to_string(1'000'000 + nanoseconds % 1'000'000).substr(1);
}

/// A span in milliseconds.
struct Interval {
    size_t frame = 0;
    size_t column = 0;
    double start = 0;
    double length = 0;
};

/// Each frame's part of the time in which any queue was busy. An overlap belongs to the interval that began first. A
/// sum would count it twice, and so call it a regression when work is moved to a compute queue.
inline std::vector<double> busy_times(std::vector<Interval> work, size_t frames) {
    std::sort(work.begin(), work.end(), [](const Interval& a, const Interval& b) { return a.start < b.start; });
    std::vector<double> times(frames);
    double busy_until = -HUGE_VAL;
    for (const Interval& interval : work) {
        const double overlap = busy_until > interval.start ? busy_until - interval.start : 0;
        if (overlap > interval.length) continue;
        times[interval.frame] += interval.length - overlap;
        busy_until = interval.start + interval.length;
    }
    return times;
}

/// The times and the counters of every frame.
class FrameTimes {
public:
    Failure add_queue(ID3D12Device* device, ID3D12CommandQueue* queue, bool is_async) {
        return (is_async ? async_ : direct_).start(device, queue);
    }

    Failure begin_frame(ID3D12GraphicsCommandList* list, Queues& queues, size_t scopes_per_frame) {
        if (frame_start_ >= 0) return "begin_frame() was called twice with no end_frame()";
        if (list->GetType() != D3D12_COMMAND_LIST_TYPE_DIRECT) return "begin_frame() takes a direct list";
        frame_start_ = now_ms();
        if (frames_.empty()) last_end_ = frame_start_;
        if (!direct_.advance(queues) || !async_.advance(queues)) return "cannot read the timestamps";

        // At random, so that the turns cannot keep missing a pass that runs every other frame.
        stride_ = scope_count_ <= scopes_per_frame ? 1 : (scope_count_ - 1) / scopes_per_frame + 1;
        turn_ = random_() % stride_;
        // A timestamp waits for the work before it. Neighbours are timed together, so that they share those waits.
        neighbours_ = std::clamp<size_t>((passes_.size() + stride_ - 1) / stride_, 1, scopes_per_frame);
        scope_count_ = 0;
        frame_query_ = add_span(direct_, no_column);
        frame_query_.write(list, 0);
        return {};
    }

    /// A scope on a compute queue is part of the GPU time, so it has queries even when its name has no turn.
    QueryPair add_scope(std::string_view name, bool is_async) {
        if (frame_start_ < 0 && !is_async) return {};
        const size_t column = passes_.find_or_add(name);
        const bool has_turn = column / neighbours_ % stride_ == turn_;
        if (is_async) return add_span(async_, has_turn ? column : no_column);
        ++scope_count_;
        return has_turn ? add_span(direct_, column) : QueryPair{};
    }

    void count(std::string_view name, uint64_t amount) {
        const size_t column = counters_.find_or_add(name);
        frame_.counts.resize(counters_.size());
        frame_.counts[column] += amount;
    }

    Failure end_frame(ID3D12GraphicsCommandList* list) {
        if (frame_start_ < 0) return "end_frame() was called with no begin_frame()";
        if (list->GetType() != D3D12_COMMAND_LIST_TYPE_DIRECT) return "end_frame() takes a direct list";
        frame_query_.write(list, 1);
        frame_query_.resolve(list, frame_query_.first, direct_.next_query() - frame_query_.first);
        const double now = now_ms();
        frame_.frame_ms = now - std::exchange(last_end_, now);
        frame_.cpu_ms = now - std::exchange(frame_start_, -1);
        frames_.push_back(std::exchange(frame_, {}));
        return {};
    }

    /// Only once the GPU is done with every frame.
    Failure to_csv(std::string& csv) {
        if (frames_.empty()) return "frame times are wanted, and end_frame() was never called";
        if (!direct_.finish() || !async_.finish()) return "cannot read the timestamps";
        std::vector<Interval> work = intervals_of(async_);
        std::vector<Interval> intervals = work;
        for (Interval interval : intervals_of(direct_)) {
            // One queue's frames never overlap, even if its clock starts again after the GPU has slept.
            if (async_.spans.empty()) interval.start = -HUGE_VAL;
            (interval.column == no_column ? work : intervals).push_back(interval);
        }
        const std::vector<double> gpu_ms = busy_times(std::move(work), frames_.size());
        std::sort(intervals.begin(), intervals.end(), [](const auto& a, const auto& b) { return a.frame < b.frame; });

        csv = "frame_ms,cpu_ms,gpu_ms" + passes_.headings("pass_ms/") + counters_.headings("counter/") + '\n';
        auto interval = intervals.cbegin();
        for (size_t index = 0; index < frames_.size(); ++index) {
            Frame& frame = frames_[index];
            std::vector<double> times(passes_.size(), -1);
            for (; interval != intervals.cend() && interval->frame == index; ++interval)
                if (const size_t column = interval->column; column != no_column)
                    times[column] = (times[column] < 0 ? 0 : times[column]) + interval->length;
            times.insert(times.begin(), gpu_ms[index]);
            csv += csv_time(frame.frame_ms) + ',' + csv_time(frame.cpu_ms);
            for (const double time : times) csv += ',' + csv_time(frame.is_complete ? time : -1);
            frame.counts.resize(counters_.size());
            for (const uint64_t count : frame.counts) csv += ',' + std::to_string(count);
            csv += '\n';
        }
        return {};
    }

private:
    static constexpr size_t no_column = SIZE_MAX;

    struct Frame {
        double frame_ms = 0;
        double cpu_ms = 0;
        bool is_complete = true; // every span had queries, and no timestamp was zero or reversed
        std::vector<uint64_t> counts;
    };

    QueryPair add_span(Timestamps& timestamps, size_t column) {
        QueryPair queries = timestamps.add(frames_.size(), column);
        queries.is_async = &timestamps == &async_;
        if (!queries.heap) frame_.is_complete = false;
        return queries;
    }

    std::vector<Interval> intervals_of(const Timestamps& queue) {
        std::vector<Interval> intervals;
        intervals.reserve(queue.spans.size());
        for (const Timestamps::Span& span : queue.spans) {
            if (span.frame == frames_.size()) continue; // that frame never ended
            if (span.begin == 0 || span.end < span.begin)
                frames_[span.frame].is_complete = false;
            else
                intervals.push_back(
                    {span.frame, span.column, queue.start_ms(span), queue.milliseconds(span.begin, span.end)});
        }
        return intervals;
    }

    Timestamps direct_;
    Timestamps async_;
    Columns passes_;
    Columns counters_;
    std::deque<Frame> frames_;
    std::minstd_rand random_;
    double last_end_ = 0;

    // The frame that is being recorded.
    Frame frame_;
    double frame_start_ = -1;
    QueryPair frame_query_;
    size_t scope_count_ = 0;
    size_t stride_ = 1;     // one group of columns in so many is timed
    size_t neighbours_ = 1; // in a group
    size_t turn_ = 0;
};

} // namespace probe_detail

/// Any thread may call any method. The lists that it is given must run on its queues. A render pass allows no capture
/// and no end_frame(). With enhanced barriers, capture a texture in the common layout, as D3D12_RESOURCE_STATE_COMMON.
class Probe {
public:
    /// Times the commands that are recorded while it lives. It must end before its list is closed, and on a direct
    /// list before the frame.
    class [[nodiscard]] Scope {
    public:
        Scope(ID3D12GraphicsCommandList* list, probe_detail::QueryPair queries) : list_(list), queries_(queries) {
            queries_.write(list_, 0);
        }
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope() { queries_.write(list_, 1); }

    private:
        ID3D12GraphicsCommandList* list_;
        probe_detail::QueryPair queries_;
    };

    /// `queue` is a direct queue. The paths, when given, replace FRAMEPROOF_OUTPUT and FRAMEPROOF_OUTPUT_DIR.
    explicit Probe(ID3D12CommandQueue* queue, const std::filesystem::path& output = {},
                   const std::filesystem::path& folder = {}) noexcept {
        attempt([&] {
            output_ = output.empty() ? probe_detail::path_from_environment("FRAMEPROOF_OUTPUT") : output;
            folder_ = folder.empty() ? probe_detail::path_from_environment("FRAMEPROOF_OUTPUT_DIR") : folder;
            return start(queue);
        });
    }
    Probe(const Probe&) = delete;
    Probe& operator=(const Probe&) = delete;
    ~Probe() { finish(); }

    /// What frameproof asked for. A program may draw fewer frames for pictures.
    [[nodiscard]] bool wants_picture() const noexcept { return mode_ == Mode::pictures; }
    [[nodiscard]] bool wants_times() const noexcept { return mode_ == Mode::times; }

    /// Lets scope() and the captures take the lists of a compute queue. Its scopes count towards the GPU time.
    void add_queue(ID3D12CommandQueue* queue) noexcept {
        if (mode_ == Mode::off) return;
        attempt([&]() -> Failure {
            if (!queue || probe_detail::queue_desc(queue).Type != D3D12_COMMAND_LIST_TYPE_COMPUTE)
                return "add_queue() takes a compute queue";
            if (Failure failure = queues_.add(device_.get(), queue); !failure.empty()) return failure;
            return times_ ? times_->add_queue(device_.get(), queue, true) : "";
        });
    }

    /// A timestamp keeps the GPU from overlapping work. So in a frame with more scopes than this, which is 6 at first,
    /// their names take turns, and each is timed in only some frames. SIZE_MAX times every scope in every frame.
    void set_scopes_per_frame(size_t count) noexcept { scopes_per_frame_ = count > 0 ? count : 1; }

    /// Takes the frame's first list, after any wait for the GPU or the swap chain. The frame before must be submitted.
    void begin_frame(ID3D12GraphicsCommandList* list) noexcept {
        attempt_in(Mode::times, [&] { return times_->begin_frame(list, queues_, scopes_per_frame_); });
    }

    /// Scopes may nest, and those of one name in a frame are added up. Between frames, one on a direct list is not
    /// timed, and one on a compute list belongs to the next frame.
    Scope scope(ID3D12GraphicsCommandList* list, std::string_view name) noexcept {
        probe_detail::QueryPair queries;
        attempt_in(Mode::times, [&] {
            Failure failure = queues_.check_list(list);
            if (failure.empty()) queries = times_->add_scope(name, list->GetType() == D3D12_COMMAND_LIST_TYPE_COMPUTE);
            return failure;
        });
        return {list, queries};
    }

    /// Adds to a counter, which starts from zero after each end_frame(). Budgets know it as "counter/NAME".
    void count(std::string_view name, uint64_t amount = 1) noexcept {
        attempt_in(Mode::times, [&] {
            times_->count(name, amount);
            return Failure();
        });
    }

    /// Copies a texture, all of which is in `state`, and leaves it so. Each name is a test case, and serves once in a
    /// run. Layers are stacked, and samples are resolved. Depth has no stencil, and is that of the first sample.
    void capture(ID3D12GraphicsCommandList* list, std::string_view name, ID3D12Resource* texture,
                 D3D12_RESOURCE_STATES state, const CaptureOptions& options = {}) noexcept {
        add_capture(list, name, texture,
                    [&](Capture& capture) { return capture.record_texture(list, texture, state, options); });
    }

    /// The run's one picture, in 8 bits, from the first mip of a back buffer's format. The last such copy counts.
    void capture(ID3D12GraphicsCommandList* list, ID3D12Resource* texture, D3D12_RESOURCE_STATES state,
                 bool keep_alpha = false) noexcept {
        add_capture(list, std::nullopt, texture, [&](Capture& capture) {
            return capture.record_texture(list, texture, state, {DXGI_FORMAT_UNKNOWN, 0, keep_alpha});
        });
    }

    /// Copies `count` numbers of a buffer from the one with the index `first`, or all of them.
    template <class Number>
    void capture_buffer(ID3D12GraphicsCommandList* list, std::string_view name, ID3D12Resource* buffer,
                        D3D12_RESOURCE_STATES state, uint64_t first = 0, uint64_t count = UINT64_MAX) noexcept {
        static_assert(std::is_arithmetic_v<Number> && sizeof(Number) <= 8, "a buffer is read as floats or integers");
        const char kind = std::is_floating_point_v<Number> ? 'f' : std::is_signed_v<Number> ? 'i' : 'u';
        add_capture(list, name, buffer, [&](Capture& capture) {
            return capture.record_buffer(list, buffer, state, kind, sizeof(Number), first, count);
        });
    }

    /// Takes the frame's last list, before it is closed.
    void end_frame(ID3D12GraphicsCommandList* list) noexcept {
        attempt_in(Mode::times, [&] { return times_->end_frame(list); });
    }

    /// Waits for the queues, which nothing else here does, and writes the files. The destructor calls it.
    void finish() noexcept {
        if (!device_) return;
        attempt([&] { return wait_and_write(); });
        mode_ = Mode::off;
        times_.reset();
        captures_.reset();
        queues_ = {};
        device_.reset();
    }

private:
    using Capture = probe_detail::Capture;
    using Failure = probe_detail::Failure;
    enum class Mode : uint8_t { off, times, pictures };

    /// Runs an action that returns a Failure, with the probe locked.
    template <class Action>
    void attempt(Action action) noexcept {
        while (locked_.exchange(true, std::memory_order_acquire)) {
        }
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
        try {
            stop_after(action());
        } catch (...) {
            std::fputs("frameproof probe: out of memory\n", stderr);
            mode_ = Mode::off;
        }
#else
        stop_after(action());
#endif
        locked_.store(false, std::memory_order_release);
    }

    template <class Action>
    void attempt_in(Mode mode, Action action) noexcept {
        if (mode_ == mode) attempt([&] { return mode_ == mode ? action() : Failure(); });
    }

    template <class Record>
    void add_capture(ID3D12GraphicsCommandList* list, std::optional<std::string_view> name, ID3D12Resource* resource,
                     Record record) noexcept {
        attempt_in(Mode::pictures, [&] { return captures_->add(list, name, resource, record); });
    }

    /// The host may exit with 0, and write pictures of its own, so error.txt tells frameproof that ours are missing.
    void stop_after(const Failure& failure) {
        if (failure.empty()) return;
        std::fprintf(stderr, "frameproof probe: %s\n", failure.c_str());
        files_.discard();
        if (mode_.exchange(Mode::off) == Mode::pictures && !folder_.empty())
            std::ofstream(folder_ / "error.txt", std::ios::app) << "frameproof probe: " << failure << '\n';
    }

    Failure start(ID3D12CommandQueue* queue) {
        if (output_.empty() && folder_.empty()) return {};
        const bool is_times = output_.extension() == ".csv";
        if (!is_times && !output_.empty() && output_.extension() != ".png")
            return "FRAMEPROOF_OUTPUT must end in .csv or .png";
        if (!queue) return "the queue is null";
        if (!probe_detail::create(device_, [&](REFIID id, void** out) { return queue->GetDevice(id, out); }))
            return "the queue has no device";
        if (Failure failure = queues_.add(device_.get(), queue); !failure.empty()) return failure;
        mode_ = is_times ? Mode::times : Mode::pictures;
        if (is_times) return times_.emplace().add_queue(device_.get(), queue, false);
        captures_.emplace(device_.get(), queues_, files_, output_, folder_);
        return {};
    }

    Failure wait_and_write() {
        // Even a probe that has failed must wait: the GPU uses its heaps.
        if (!queues_.wait() || FAILED(device_->GetDeviceRemovedReason())) return "the device was lost";
        if (mode_ == Mode::off) return {};
        std::string csv;
        Failure failure = times_ ? times_->to_csv(csv) : captures_->finish();
        if (failure.empty() && times_) failure = files_.add(output_, csv);
        // No failure, since the host may write its pictures itself.
        if (captures_ && captures_->is_empty())
            std::fputs("frameproof probe: a picture is wanted, and capture() was never called for one\n", stderr);
        if (const std::string adapter = folder_.empty() ? "" : probe_detail::describe_adapter(device_.get());
            failure.empty() && !adapter.empty())
            failure = files_.add(folder_ / "adapter.json", adapter);
        return failure.empty() ? files_.commit() : failure;
    }

    std::atomic<Mode> mode_{Mode::off};
    std::atomic<bool> locked_{false};
    std::atomic<size_t> scopes_per_frame_{6};
    std::filesystem::path output_;
    std::filesystem::path folder_;
    probe_detail::Owned<ID3D12Device> device_;
    probe_detail::Queues queues_;
    probe_detail::StagedFiles files_;
    std::optional<probe_detail::FrameTimes> times_;
    std::optional<probe_detail::Captures> captures_;
};

} // namespace frameproof
