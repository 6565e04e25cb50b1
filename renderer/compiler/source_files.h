#pragma once

#include "renderer/core/files.h"

#include <map>
#include <span>

namespace frameproof {

/// A file's bytes as a compiler wants them. Throws InputError when they are not text.
std::string hlsl_text(std::string_view bytes, const Path& file);

/// Whether a path ends in frameproof/test.hlsli or frameproof/debug.hlsli. Those are built in, and lie in every folder.
bool is_builtin_header(const Path& path);

/// The files that one compilation includes, and a record of every place where it looked.
class SourceFiles {
public:
    struct File {
        Path path; // as the disk spells it, so that #pragma once knows the file under any spelling
        std::string text;
    };

    explicit SourceFiles(FileReader reader) : reader_(std::move(reader)) {}

    /// Null when there is no such file. Letter case is ignored, as on Windows. Throws InputError.
    const File* find(const Path& path);
    /// The file of an #include. `chain` lists the files that are open, outermost first. It is looked for beside the
    /// last, in `folders`, and then beside the others. Throws InputError.
    const File& find_include(const std::string& name, std::span<const Path> chain, std::span<const Path> folders);

    /// Each path that find() was given, with a hash of what was there.
    using Record = std::map<Path, uint64_t>;
    [[nodiscard]] Record record() const;
    /// Whether find() still gives what an earlier record() says.
    bool matches(const Record& record);

private:
    FileReader reader_;
    std::map<Path, std::optional<File>> files_;
};

} // namespace frameproof
