#include "renderer/batch/input_files.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/glob.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/core/utf8.h"
#include "renderer/load/models/model.h"

#include <algorithm>
#include <optional>
#include <set>

namespace frameproof {
namespace {

Path normal_folder(const Path& folder) {
    // The path must end in a separator, and Windows drops a last ".".
    return (std::filesystem::absolute(folder / ".") / "").lexically_normal().parent_path();
}

class InputFinder {
public:
    explicit InputFinder(const Options& options) : options_(options) {}

    void add_argument(const std::string& argument) {
        std::error_code absent;
        if (!argument.starts_with('@') || exists(utf8_path(argument), absent)) return add(argument);
        const std::string name = argument.substr(1);
        const std::string lines = replace_all(read_text(utf8_path(name)), "\r", "\n");
        bool has_input = false;

        for (std::string_view line : split(lines, '\n')) {
            line = trim(line);
            // As Explorer's "Copy as path" and spreadsheets write them.
            if (line.size() > 2 && line.front() == '"' && line.back() == '"') line = line.substr(1, line.size() - 2);
            const bool is_there = !line.empty() && exists(utf8_path(line), absent);
            if (line.empty() || (line.starts_with('#') && !is_there)) continue;
            add(is_there ? std::string(line) : replace_all(line, "\\", "/"));
            has_input = true;
        }
        if (!has_input) throw InputError(name, "the list names no input");
    }

    InputFiles finish() {
        for (InputFile& input : found_.files) {
            const Path folder = normal_folder(utf8_path(input.file).parent_path());
            // Inputs on different drives share no folder.
            const Path below =
                shared_.value_or("").empty() ? folder.relative_path() : folder.lexically_relative(*shared_);
            if (below != ".") input.folder = to_utf8(below);
        }
        return std::move(found_);
    }

private:
    void add(const std::string& name) {
        std::error_code absent;
        const Path path = utf8_path(name);
        if (is_directory(path, absent)) return add_folder(path);
        const std::string origin = to_utf8(glob_folder(name) / ".");
        const auto matches =
            is_glob(name) && !exists(path, absent) ? find_files({}, name, reader_of(origin)) : std::vector<GlobMatch>();
        for (const GlobMatch& match : matches) add_file(to_utf8(match.path), origin);
        if (matches.empty()) add_file(name);
    }

    void add_folder(const Path& folder) {
        bool has_model = false;
        for (const GlobMatch& match : find_files(folder, "**/*", reader_of(to_utf8(folder)))) {
            if (is_model_file(match.path)) {
                add_file(to_utf8(match.path.lexically_normal()), to_utf8(folder));
                has_model = true;
            } else {
                ++found_.passed_over[lower_extension(match.path)];
            }
        }
        if (!has_model) throw InputError(to_utf8(folder), "there is no model in this folder or below it");
        share(folder);
    }

    [[nodiscard]] FileReader reader_of(const std::string& origin) const {
        return reader_for(Options(options_).add("origin", origin).settings());
    }

    void add_file(const std::string& name, const std::string& origin = "") {
        const Path path = utf8_path(name);
        if (!seen_.insert(to_utf8(normal_folder(path.parent_path()) / path.filename())).second) return;
        if (found_.files.size() == limits::batch_inputs)
            throw InputError(format_text("there are more than {} inputs, which is the limit", limits::batch_inputs));
        found_.files.push_back({.file = name, .origin = origin});
        share(path.parent_path());
    }

    void share(const Path& folder) {
        const Path own = normal_folder(folder);
        const Path before = shared_.value_or(own);
        const auto end = std::mismatch(own.begin(), own.end(), before.begin(), before.end()).first;
        Path common;
        for (auto part = own.begin(); part != end; ++part) common /= *part;
        shared_ = common;
    }

    const Options& options_;
    InputFiles found_;
    std::set<std::string> seen_;
    std::optional<Path> shared_;
};

} // namespace

bool is_rendered_file(const Path& path) {
    const std::string extension = lower_extension(path);
    return is_model_file(path) || extension == ".json" || extension == ".xml" || extension == ".hlsl";
}

InputFiles find_inputs(const std::vector<std::string>& arguments, const Options& options) {
    InputFinder finder(options);
    for (const std::string& argument : arguments) finder.add_argument(argument);
    return finder.finish();
}

} // namespace frameproof
