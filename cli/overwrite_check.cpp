#include "cli/overwrite_check.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/stream_output.h"

#include <fstream>
#include <set>

namespace frameproof::cli {
namespace {

bool holds_another_kind(const Path& path, const FileKind& kind) {
    if (!kind.extension.empty() && lower_extension(path) == kind.extension) return false;
    std::string start(kind.reach, '\0');
    std::ifstream stream(path, std::ios::binary);
    start.resize(static_cast<size_t>(stream.read(start.data(), std::ssize(start)).gcount()));
    return !start.empty() && start.find(kind.mark) == std::string::npos;
}

} // namespace

void refuse_overwrites(const std::vector<Output>& outputs, const std::vector<std::optional<Path>>& inputs) {
    std::set<Path> taken;
    for (const auto& [path, kind] : outputs) {
        if (!path) continue;
        if (*path == "-") throw InputError("'-' is no output here; name a file, or use --json where there is one");
        if (is_stream(*path)) continue;
        std::error_code absent;
        if (!taken.insert(absolute(*path, absent).lexically_normal()).second)
            throw InputError(to_utf8(*path), "two outputs have this name");
        if (!is_regular_file(*path, absent)) continue;
        for (const auto& input : inputs)
            if (input && equivalent(*path, *input, absent))
                throw InputError(to_utf8(*path), "the output would replace an input");
        if (kind && holds_another_kind(*path, *kind))
            throw InputError(to_utf8(*path),
                             format_text("the output would replace a file that is not {}; remove it, or choose "
                                         "another name",
                                         kind->name));
    }
}

} // namespace frameproof::cli
