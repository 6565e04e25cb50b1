#include "renderer/compiler/user_includes.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"

#include <algorithm>

namespace frameproof {

std::string hlsl_text(std::string_view bytes, const Path& file) {
    if (bytes.find('\0') != std::string_view::npos)
        throw InputError(format_text("{}: this is not UTF-8 text; if it is UTF-16, save it as UTF-8", to_utf8(file)));
    return replace_all(without_byte_order_mark(bytes), "\r\n", "\n") + '\n';
}

UserIncludes::UserIncludes(Path main_file, const Settings& settings)
    : folders_(settings.include_folders), files_(settings.confine), included_{{std::move(main_file)}} {}

const std::string* UserIncludes::operator()(std::string_view name, const char* parent) {
    if (!failure_.empty()) return nullptr;
    const auto found = std::find_if(included_.begin(), included_.end(),
                                    [&](const Included& file) { return file.text.data() == parent; });
    const Included& including = found == included_.end() ? included_.front() : *found;
    try {
        return &included_.emplace_back(open(name, including)).text;
    } catch (const std::exception& error) {
        failure_ = format_text("{}: #include \"{}\": {}", to_utf8(including.path), name, error.what());
        return nullptr;
    }
}

UserIncludes::Included UserIncludes::open(std::string_view name, const Included& parent) const {
    if (parent.depth >= limits::include_depth || included_.size() > limits::includes)
        throw InputError(format_text("more than {} levels or {} includes; do files include each other?",
                                     limits::include_depth, limits::includes));
    Path path = FileReader::resolve(parent.path, name);
    for (const Path& folder : folders_)
        if (const Path other = FileReader::resolve(folder / "", name); !exists(path) && exists(other)) path = other;
    path = path.lexically_normal();

    // Not every compiler knows this pragma.
    constexpr std::string_view once = "#pragma once";
    std::string text = hlsl_text(files_.read(path), path);
    const bool seen =
        std::any_of(included_.begin(), included_.end(), [&](const auto& file) { return file.path == path; });
    if (seen && text.find(once) != std::string::npos) text = "\n";
    return {path, parent.depth + 1, replace_all(text, once, "")};
}

} // namespace frameproof
