#include "renderer/load/models/zip_archive.h"

#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"
#include "renderer/load/models/common/model_options.h"

#include <libdeflate.h>
#include <unzip.h>

#include <algorithm>

namespace frameproof {
namespace {

bool inflate_exactly(std::string_view packed, std::string& bytes) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor) throw std::bad_alloc();
    return libdeflate_deflate_decompress(decompressor.get(), packed.data(), packed.size(), bytes.data(), bytes.size(),
                                         nullptr) == LIBDEFLATE_SUCCESS;
}

} // namespace

ZipArchive::ZipArchive(std::string_view bytes, const Path& path)
    : bytes_(bytes), file_(to_utf8(path)), unzip_(nullptr, unzClose) {
    zlib_filefunc64_def memory{};
    memory.zopen64_file = [](void*, const void* self, int) { return const_cast<void*>(self); };
    memory.zread_file = [](void*, void* self, void* to, uLong size) {
        auto& archive = *static_cast<ZipArchive*>(self);
        const size_t count = archive.bytes_.copy(static_cast<char*>(to), size, archive.position_);
        archive.position_ += count;
        return static_cast<uLong>(count);
    };
    memory.ztell64_file = [](void*, void* self) -> ZPOS64_T { return static_cast<ZipArchive*>(self)->position_; };
    memory.zseek64_file = [](void*, void* self, ZPOS64_T offset, int origin) -> long {
        auto& archive = *static_cast<ZipArchive*>(self);
        if (origin == ZLIB_FILEFUNC_SEEK_CUR) offset += archive.position_;
        if (origin == ZLIB_FILEFUNC_SEEK_END) offset += archive.bytes_.size();
        if (offset > archive.bytes_.size()) return -1;
        archive.position_ = offset;
        return 0;
    };
    memory.zclose_file = [](void*, void*) { return 0; };
    memory.zerror_file = [](void*, void*) { return 1; }; // asked only after a short read
    unzip_.reset(unzOpen2_64(this, &memory));
    if (!unzip_)
        throw InputError(file_, bytes.starts_with("PK") ? "the ZIP archive has no directory: it is cut short or damaged"
                                                        : "this is not a ZIP archive");

    std::string name(UINT16_MAX, '\0');
    unz_global_info64 directory{};
    unzGetGlobalInfo64(unzip_.get(), &directory);
    for (uint64_t number = 0; number < directory.number_entry; ++number) {
        unz_file_info64 info{};
        unz64_file_pos position{};
        if ((number == 0 ? unzGoToFirstFile : unzGoToNextFile)(unzip_.get()) != UNZ_OK ||
            unzGetCurrentFileInfo64(unzip_.get(), &info, name.data(), UINT16_MAX, nullptr, 0, nullptr, 0) != UNZ_OK ||
            unzGetFilePos64(unzip_.get(), &position) != UNZ_OK)
            throw InputError(file_, "the ZIP archive's directory is damaged");
        const Entry added{position.pos_in_zip_directory, position.num_of_file, info.crc};
        Entry& first = entries_.try_emplace(key_of({name.data(), info.size_filename}), added).first->second;
        if (first.checksum != added.checksum) first.is_ambiguous = true;
    }
}

std::string ZipArchive::key_of(std::string_view name) {
    const std::string path = to_lower(replace_all(percent_decoded(name), "\\", "/"));
    std::vector<std::string> segments;
    for (const std::string_view segment : split(path, '/')) {
        if (segment == ".." && !segments.empty()) segments.pop_back();
        if (!segment.empty() && segment != "." && segment != "..") segments.emplace_back(segment);
    }
    return join(segments, "/");
}

std::vector<std::string> ZipArchive::names() const {
    std::vector<std::string> keys;
    keys.reserve(entries_.size());
    for (const auto& [key, entry] : entries_) keys.push_back(key);
    return keys;
}

std::string ZipArchive::where(std::string_view name) const {
    return format_text("{}: {}", file_, name);
}

std::string ZipArchive::read(std::string_view name) {
    const TimedPhase phase("unzip");
    const auto found = entries_.find(key_of(name));
    if (found == entries_.end()) throw InputError(where(name), "the archive has no such file");
    if (found->second.is_ambiguous) throw InputError(where(name), "the archive has two different files of this name");
    const unz64_file_pos position{found->second.directory_offset, found->second.number};
    unz_file_info64 info{};
    if (unzGoToFilePos64(unzip_.get(), &position) != UNZ_OK ||
        unzGetCurrentFileInfo64(unzip_.get(), &info, nullptr, 0, nullptr, 0, nullptr, 0) != UNZ_OK)
        throw InputError(where(name), "its entry in the archive is damaged");
    if ((info.flag & 1) != 0) throw InputError(where(name), "it is encrypted");
    if (info.compression_method != 0 && info.compression_method != Z_DEFLATED)
        throw InputError(where(name), format_text("it is compressed by method {}, and only Deflate is supported",
                                                  info.compression_method));

    const uint64_t most = std::min(
        limits::for_this_build(limits::unpacked_bytes) + limits::unpacked_ratio * bytes_.size(), limits::file_bytes);
    if (info.uncompressed_size > most - unpacked_)
        throw FinalInputError(where(name),
                              format_text("it expands to {} bytes, past the limit of {} for an archive of {} bytes",
                                          info.uncompressed_size, most, bytes_.size()));
    unpacked_ += info.uncompressed_size;
    // minizip finds the data, and libdeflate expands it, three times as fast as zlib would.
    const bool is_found = unzOpenCurrentFile2(unzip_.get(), nullptr, nullptr, /*raw=*/1) == UNZ_OK;
    const uint64_t start = std::min<uint64_t>(unzGetCurrentFileZStreamPos64(unzip_.get()), bytes_.size());
    unzCloseCurrentFile(unzip_.get());
    const std::string_view packed = bytes_.substr(start, info.compressed_size);
    std::string bytes(info.uncompressed_size, '\0');
    const bool is_whole =
        is_found && (info.compression_method == 0 ? packed.copy(bytes.data(), bytes.size()) == bytes.size()
                                                  : inflate_exactly(packed, bytes));
    if (!is_whole || libdeflate_crc32(0, bytes.data(), bytes.size()) != info.crc)
        throw InputError(where(name), "its data is damaged: the size or the checksum is wrong");
    return bytes;
}

} // namespace frameproof
