#include "renderer/batch/overwrite_check.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/glob.h"
#include "renderer/core/stream_output.h"
#include "renderer/core/text.h"
#include "renderer/core/write_file.h"

#include <algorithm>
#include <cctype>
#include <cstring>

namespace frameproof {
namespace {

bool holds_another_kind(const Path& path, const FileKind& kind) {
    if (!kind.extension.empty() && lower_extension(path) == kind.extension) return false;
    const std::string start = start_of_file(path, kind.reach);
    return !start.empty() && start.find(kind.mark) == std::string::npos;
}

} // namespace

void FilesRead::add(const std::vector<Path>& files) {
    for (const Path& file : files) {
        if (std::error_code unreadable; !exists(file, unreadable)) continue;
        const Path real = real_path(file);
        const std::scoped_lock lock(mutex_);
        if (files_.insert(real.native()).second) by_time_.emplace(FileStamp(real).changed, real);
    }
}

void FilesRead::add_unfinished(const std::vector<Path>& files) {
    std::vector<Path> searched = files;
    for (const Path& file : files)
        if (lower_extension(file) == ".obj")
            for (const GlobMatch& library : find_files(file.parent_path(), "**/*.mtl"))
                searched.push_back(library.path);
    for (const Path& file : searched) {
        std::string text;
        try {
            text = replace_all(to_lower(read_file(file)), "%20", " ");
        } catch (const InputError&) {
            continue; // then it names nothing
        }
        // Whatever the format, a name ends in its extension. Where it starts is not known, so each start counts.
        constexpr size_t longest_name = 128;
        const std::scoped_lock lock(mutex_);
        for (const std::string_view extension : {".png", ".jpg", ".jpeg", ".webp", ".exr", ".npy", ".bin"})
            for (size_t at = text.find(extension); at != std::string::npos; at = text.find(extension, at + 1))
                for (size_t start = at;
                     start > 0 && at - start < longest_name && !std::strchr("/\\\"<>\n", text[start - 1]); --start)
                    if (start == 1 || !std::isalnum(static_cast<unsigned char>(text[start - 2])))
                        named_.try_emplace(text.substr(start - 1, at + extension.size() - start + 1),
                                           to_utf8(files.front()));
    }
}

bool FilesRead::check_replaced(const std::vector<std::string>& outputs) {
    bool replaces = false;
    for (const std::string& output : outputs) {
        std::error_code absent;
        if (!exists(utf8_path(output), absent)) continue;
        const Path real = real_path(utf8_path(output));
        replaces = true;
        const std::scoped_lock lock(mutex_);
        if (const auto named = named_.find(to_lower(to_utf8(real.filename()))); named != named_.end())
            throw InputError(output, format_text("{} did not load, and names a file like this one, which the output "
                                                 "would replace; choose another name or folder",
                                                 named->second));
        const auto [first, last] = by_time_.equal_range(FileStamp(real).changed);
        if (files_.contains(real.native()) ||
            std::any_of(first, last, [&](const auto& read) { return equivalent(read.second, real, absent); }))
            throw InputError(output,
                             "the output would replace an input, or a file that one reads; choose another name");
    }
    return replaces;
}

void refuse_overwrites(const std::vector<Output>& outputs, const std::vector<std::optional<Path>>& inputs) {
    FilesRead read;
    for (const auto& input : inputs)
        if (input) read.add({*input});
    std::set<Path> taken;
    for (const auto& [path, kind] : outputs) {
        if (!path) continue;
        if (*path == "-") throw InputError("'-' is no output here; name a file, or use --json where there is one");
        if (is_stream(*path)) continue;
        std::error_code absent;
        if (!taken.insert(absolute(*path, absent).lexically_normal()).second)
            throw InputError(to_utf8(*path), "two outputs have this name");
        if (!is_regular_file(*path, absent)) continue;
        read.check_replaced({to_utf8(*path)});
        if (kind && holds_another_kind(*path, *kind))
            throw InputError(to_utf8(*path),
                             format_text("the output would replace a file that is not {}; remove it, or choose "
                                         "another name",
                                         kind->name));
    }
}

} // namespace frameproof
