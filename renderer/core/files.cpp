#include "renderer/core/files.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/long_path.h"
#include "renderer/core/pages.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <fstream>

namespace frameproof {
namespace {

[[noreturn]] void refuse_file(const Path& path, std::string_view cause) {
    throw InputError(format_text("{}: {}", to_utf8(path), cause));
}

} // namespace

Path utf8_path(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

std::string to_utf8(const Path& path) {
    const std::u8string text = path.generic_u8string();
    return {text.begin(), text.end()};
}

std::string lower_extension(const Path& path) {
    return to_lower(to_utf8(path.extension()));
}

std::string read_file(const Path& path) {
    std::error_code error;
    const auto status = std::filesystem::status(path, error);
    if (status.type() == std::filesystem::file_type::not_found)
        refuse_file(path, "no such file" + long_path_advice(path));
    if (error) refuse_file(path, error.message() + long_path_advice(path));
    if (is_directory(status)) refuse_file(path, "this is a folder, not a file");
    if (!is_regular_file(status)) refuse_file(path, "not a regular file");

    std::ifstream stream(path, std::ios::binary | std::ios::ate);
    if (!stream) refuse_file(path, std::generic_category().message(errno));
    const auto size = static_cast<uint64_t>(stream.tellg());
    if (size == 0) refuse_file(path, "the file is empty");
    if (size > limits::file_bytes)
        refuse_file(path, format_text("the file has {} bytes; the limit is {}", size, limits::file_bytes));

    auto bytes = large_zeroed<std::string>(size);
    if (!stream.seekg(0).read(bytes.data(), static_cast<std::streamsize>(size))) refuse_file(path, "reading failed");
    if (bytes.starts_with("version https://git-lfs.github.com/spec/"))
        refuse_file(path, "this is a Git LFS pointer, not the file itself; run 'git lfs pull'");
    return bytes;
}

FileReader::FileReader(const std::optional<Path>& root) {
    if (!root) return;
    std::error_code error;
    root_ = std::filesystem::canonical(*root, error);
    if (error) refuse_file(*root, "cannot confine reads to this folder: " + error.message());
}

std::string FileReader::read(const Path& path) const {
    if (root_) {
        std::error_code error;
        const Path real = std::filesystem::weakly_canonical(std::filesystem::absolute(path), error);
        if (error || std::mismatch(root_->begin(), root_->end(), real.begin(), real.end()).first != root_->end())
            refuse_file(path, format_text("outside {}, to which reads are confined", to_utf8(*root_)));
    }
    std::string bytes = read_file(path);
    const std::scoped_lock lock(history_->mutex);
    history_->paths.push_back(path);
    return bytes;
}

std::vector<Path> FileReader::history() const {
    const std::scoped_lock lock(history_->mutex);
    return history_->paths;
}

Path FileReader::resolve(const Path& referrer, std::string_view reference) {
    const std::string name = replace_all(reference, "\\", "/");
    // On Windows, opening //host/share would connect to that host.
    if (name.starts_with("//") || name.find("://") != std::string::npos)
        refuse_file(referrer, format_text("'{}' is a network address; only local files are read", reference));
    return referrer.parent_path() / utf8_path(name);
}

} // namespace frameproof
