#include "renderer/os/folder_lock.h"

#include <cerrno>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace frameproof::os {

std::shared_ptr<void> try_lock_folder(const Path& folder) {
    struct OpenFolder {
        ~OpenFolder() { close(descriptor); }
        int descriptor = -1;
    };
    auto lock = std::make_shared<OpenFolder>();
    lock->descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (flock(lock->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return nullptr;
    return lock;
}

} // namespace frameproof::os
