#include "renderer/os/windows/win32.h"

#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/os/system.h"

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

Path full_path(const Path& path) {
    std::wstring full(longest_path, L'\0');
    full.resize(GetFullPathNameW(path.c_str(), longest_path, full.data(), nullptr));
    return full;
}

Path find_module(const Path& name, const char* extension, const Path& folder) {
    std::vector<Path> files{name.has_parent_path() ? name : folder / name};
    if (!name.has_parent_path())
        for (const Path& place : split_path_list(replace_all(environment_variable("PATH").value_or(""), "\"", "")))
            files.push_back(place / name);
    // std::filesystem cannot follow the links by which the Store installs programs such as python.exe.
    const auto is_file = [](const Path& file) {
        const DWORD attributes = GetFileAttributesW(file.c_str());
        return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY) == 0;
    };
    for (const Path& file : files) {
        if (const Path longer = Path(file).concat(extension); is_file(longer)) return full_path(longer);
        if (name.has_extension() && is_file(file)) return full_path(file);
    }
    return full_path(files.front());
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
