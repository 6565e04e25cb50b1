#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

/// The few interfaces of dxcapi.h that we call, which MinGW lacks. They use no Direct3D header, since on Linux DXC has
/// the native calling convention and a 32-bit wchar_t, and vkd3d has neither.
namespace frameproof::d3d::dxc {

using Status = int32_t;
inline constexpr Status ok = 0;
inline constexpr Status no_interface = static_cast<Status>(0x80004002);
inline constexpr Status file_not_found = static_cast<Status>(0x80070002);
inline constexpr uint32_t utf8 = 65001;

struct Guid {
    uint32_t first;
    uint16_t second;
    uint16_t third;
    std::array<uint8_t, 8> rest;

    bool operator==(const Guid&) const = default;
};

inline constexpr Guid compiler_class{0x73E22D93, 0xE6CE, 0x47F3, {0xB5, 0xBF, 0xF0, 0x66, 0x4F, 0x39, 0xC1, 0xB0}};

struct Unknown {
    static constexpr Guid id{0, 0, 0, {0xC0, 0, 0, 0, 0, 0, 0, 0x46}};
    virtual Status query_interface(const Guid& wanted, void** object) = 0;
    virtual uint32_t add_ref() = 0;
    virtual uint32_t release() = 0;
};

struct Blob : Unknown {
    static constexpr Guid id{0x8BA5FB08, 0x5195, 0x40E2, {0xAC, 0x58, 0x0D, 0x98, 0x9C, 0x3A, 0x01, 0x02}};
    virtual const char* data() = 0;
    virtual size_t size() = 0;
};

struct BlobEncoding : Blob {
    static constexpr Guid id{0x7241D424, 0x2646, 0x4191, {0x97, 0xC0, 0x98, 0xE9, 0x6E, 0x42, 0xFC, 0x68}};
    /// `known` is a BOOL, which has four bytes on Windows and one on Linux.
    virtual Status get_encoding(void* known, uint32_t* code_page) = 0;
};

struct IncludeHandler : Unknown {
    static constexpr Guid id{0x7F61FC7D, 0x950D, 0x467F, {0xB3, 0xE3, 0x3C, 0x02, 0xFB, 0x49, 0x18, 0x7C}};
    virtual Status load_source(const wchar_t* path, Blob** source) = 0;
};

struct OperationResult : Unknown {
    static constexpr Guid id{0xCEDB484A, 0xD4E9, 0x445A, {0xB9, 0x91, 0xCA, 0x21, 0xCA, 0x15, 0x7D, 0xC2}};
    virtual Status get_status(Status* status) = 0;
    virtual Status get_result(Blob** result) = 0;
    virtual Status get_errors(Blob** errors) = 0;
};

struct Buffer {
    const char* data;
    size_t size;
    uint32_t code_page;
};

struct Compiler3 : Unknown {
    static constexpr Guid id{0x228B4687, 0x5A6A, 0x4730, {0x90, 0x0C, 0x97, 0x02, 0xB2, 0x20, 0x3F, 0x54}};
    virtual Status compile(const Buffer* source, const wchar_t* const* arguments, uint32_t argument_count,
                           IncludeHandler* includes, const Guid& wanted, void** result) = 0;
};

struct VersionInfo : Unknown {
    static constexpr Guid id{0xB04F5B50, 0x2059, 0x4F12, {0xA8, 0xFF, 0xA1, 0xE0, 0xCD, 0xE1, 0xCC, 0x7E}};
    virtual Status get_version(uint32_t* major, uint32_t* minor) = 0;
    virtual Status get_flags(uint32_t* flags) = 0;
};

struct VersionInfo2 : VersionInfo {
    static constexpr Guid id{0xFB6904C4, 0x42F0, 0x4B62, {0x9C, 0x46, 0x98, 0x3A, 0xF7, 0xDA, 0x7C, 0x83}};
    virtual Status get_commit(uint32_t* count, char** hash) = 0;
};

using CreateInstance = Status (*)(const Guid& kind, const Guid& wanted, void** object);

} // namespace frameproof::d3d::dxc
