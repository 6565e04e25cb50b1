#include "renderer/core/files.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/long_path.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <fstream>

namespace frameproof {
namespace {

[[noreturn]] void refuse_file(const Path& path, std::string_view cause) {
    throw InputError(to_utf8(path), cause);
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
    if (error) throw_error(system_diagnostic(to_utf8(path), error, error.message() + long_path_advice(path)));
    if (is_directory(status)) refuse_file(path, "this is a folder, not a file");
    if (!is_regular_file(status)) refuse_file(path, "not a regular file");

    std::ifstream stream(path, std::ios::binary | std::ios::ate);
    if (const std::error_code cause(errno, std::generic_category()); !stream)
        throw_error(system_diagnostic(to_utf8(path), cause, cause.message()));
    const auto size = static_cast<uint64_t>(stream.tellg());
    if (size == 0) refuse_file(path, "the file is empty");
    if (size > limits::file_bytes)
        refuse_file(path, format_text("the file has {} bytes; the limit is {}", size, limits::file_bytes));

    std::string bytes(size, '\0');
    if (!stream.seekg(0).read(bytes.data(), static_cast<std::streamsize>(size))) refuse_file(path, "reading failed");
    if (bytes.starts_with("version https://git-lfs.github.com/spec/"))
        refuse_file(path, "this is a Git LFS pointer, not the file itself; run 'git lfs pull'");
    return bytes;
}

Path relative_path(const Path& path, const Path& base) {
    if (path.is_relative() && base == ".") return path.lexically_normal();
    const Path relative = (real_path(path.parent_path()) / path.filename()).lexically_relative(real_path(base));
    return relative.empty() ? path : relative; // on another drive
}

} // namespace frameproof
