#include "renderer/os/folder_lock.h"

#include "renderer/os/windows/win32.h"

namespace frameproof::os {

std::shared_ptr<void> try_lock_folder(const Path& folder) {
    HANDLE file = CreateFileW((folder / ".frameproof.lock").c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS,
                              FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, nullptr);
    if (file == INVALID_HANDLE_VALUE && GetLastError() == ERROR_SHARING_VIOLATION) return nullptr;
    return std::make_shared<UniqueHandle>(file == INVALID_HANDLE_VALUE ? nullptr : file);
}

} // namespace frameproof::os
