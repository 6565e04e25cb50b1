#include "renderer/compiler/compiler.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>

namespace frameproof {
namespace {

/// Why an option, without its dash, is refused. Empty when it is not.
std::string_view objection_to(std::string_view option) {
    const auto begins_with_any = [&](std::initializer_list<std::string_view> prefixes) {
        return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return option.starts_with(prefix); });
    };
    if (begins_with_any({"F", "P", "M", "ftime-trace", "getprivate", "extractrootsignature"})) return "writes a file";
    if (begins_with_any({"external", "setprivate", "setrootsignature", "verifyrootsignature"}))
        return "loads another file";
    if (begins_with_any({"T", "E"})) return "is set by the shader's 'shader_model' and 'entry'";
    if (begins_with_any({"spirv", "metal", "ast-dump", "dump", "fcgl", "Odump", "recompile", "link"}))
        return "asks for something other than Direct3D bytecode";
    return "";
}

} // namespace

std::string shader_profile(ShaderStage stage, uint32_t model) {
    return format_text("{}s_{}_{}", shader_stage_names[static_cast<size_t>(stage)][0], model >> 4, model & 0xF);
}

void CompileRequest::refuse(std::string_view messages) const {
    throw InputError(
        format_text("{}: cannot compile '{}' as {}:\n{}", to_utf8(file), entry, profile(), trim(messages)));
}

void add_compiler_options(CompileRequest& request, const std::vector<std::string>& options) {
    for (auto option = options.begin(); option != options.end(); ++option) {
        const auto refuse = [&](std::string_view cause) {
            throw InputError(format_text("{}: the compiler option '{}' {}", to_utf8(request.file), *option, cause));
        };
        if (option->starts_with('@')) refuse("loads another file");
        const size_t dashes = option->starts_with('/') ? 1 : std::min(option->find_first_not_of('-'), option->size());
        const std::string name = option->substr(dashes);
        if (dashes > 0 && !objection_to(name).empty()) refuse(objection_to(name));
        if (dashes == 0 || !(name.starts_with('D') || name.starts_with('I'))) {
            request.options.push_back(option->starts_with('/') ? '-' + name : *option);
            continue;
        }
        if (name.size() == 1 && option + 1 == options.end()) refuse("needs a value");
        const std::string value = name.size() == 1 ? *++option : name.substr(1);
        if (name[0] == 'D')
            request.defines.push_back(value);
        else
            request.include_folders.push_back(FileReader::resolve(request.file, value));
    }
}

} // namespace frameproof
