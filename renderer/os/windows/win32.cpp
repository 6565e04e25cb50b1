#include "renderer/os/windows/win32.h"

#include "renderer/core/format.h"

#include <system_error>
#include <vector>

namespace frameproof::os {

std::wstring to_wide(std::string_view utf8) {
    std::wstring utf16(utf8.size(), L'\0');
    const auto size = static_cast<int>(utf8.size());
    utf16.resize(MultiByteToWideChar(CP_UTF8, 0, utf8.data(), size, utf16.data(), size));
    return utf16;
}

std::string from_wide(std::wstring_view wide) {
    std::string utf8(3 * wide.size(), '\0');
    utf8.resize(WideCharToMultiByte(CP_UTF8, 0, wide.data(), static_cast<int>(wide.size()), utf8.data(),
                                    static_cast<int>(utf8.size()), nullptr, nullptr));
    return utf8;
}

void check_win32(bool succeeded, const char* function) {
    if (!succeeded) throw std::system_error(static_cast<int>(GetLastError()), std::system_category(), function);
}

std::string dotted_version(uint64_t packed) {
    return format_text("{}.{}.{}.{}", packed >> 48, packed >> 32 & 0xFFFF, packed >> 16 & 0xFFFF, packed & 0xFFFF);
}

std::string library_version(const wchar_t* library) {
    std::vector<std::byte> block(GetFileVersionInfoSizeW(library, nullptr));
    void* root = nullptr;
    UINT size = 0;
    if (block.empty() || !GetFileVersionInfoW(library, 0, static_cast<DWORD>(block.size()), block.data()) ||
        !VerQueryValueW(block.data(), L"\\", &root, &size) || size < sizeof(VS_FIXEDFILEINFO))
        return "unknown";
    const auto* info = static_cast<const VS_FIXEDFILEINFO*>(root);
    return dotted_version(uint64_t{info->dwFileVersionMS} << 32 | info->dwFileVersionLS);
}

} // namespace frameproof::os
