#pragma once

#include <zlib.h>

#include <algorithm>
#include <string>
#include <string_view>

namespace frameproof {

/// For tests and the fuzzer: a ZIP archive with no compression. In `listing`, each file follows a line "@@NAME".
inline std::string zip_of(std::string_view listing) {
    const auto little_endian = [](size_t value, int bytes) {
        std::string out;
        for (int at = 0; at < bytes; ++at) out += static_cast<char>(value >> (8 * at));
        return out;
    };
    std::string files;
    std::string directory;
    size_t count = 0;
    for (size_t at = listing.find("@@"); at != std::string_view::npos; ++count) {
        const size_t next = listing.find("\n@@", at);
        const std::string_view whole = listing.substr(at + 2, next - at - 2);
        const std::string_view name = whole.substr(0, whole.find('\n'));
        const std::string_view data = whole.substr(std::min(name.size() + 1, whole.size()));
        const uLong checksum = crc32(0, reinterpret_cast<const Bytef*>(data.data()), static_cast<uInt>(data.size()));
        const std::string header = little_endian(20, 2) + std::string(8, '\0') + little_endian(checksum, 4) +
                                   little_endian(data.size(), 4) + little_endian(data.size(), 4) +
                                   little_endian(name.size(), 2) + little_endian(0, 2);
        directory.append("PK\1\2\24").append(1, '\0').append(header).append(10, '\0');
        directory.append(little_endian(files.size(), 4)).append(name);
        files.append("PK\3\4").append(header).append(name).append(data);
        at = next == std::string_view::npos ? next : next + 1;
    }
    return files + directory + "PK\5\6" + little_endian(0, 4) + little_endian(count, 2) + little_endian(count, 2) +
           little_endian(directory.size(), 4) + little_endian(files.size(), 4) + little_endian(0, 2);
}

} // namespace frameproof
