#include "renderer/compiler/compiler.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/d3d/hlsl_compiler.h"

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
    throw InputError(to_utf8(file),
                     format_text("cannot compile '{}' as {} with {}:\n{}", entry, profile(), compiler, trim(messages)));
}

uint32_t fxc_flags(const CompileRequest& request) {
    constexpr std::array<std::pair<std::string_view, uint32_t>, 20> known{{
        {"-Zi", 0}, // nothing reads debug information, and FXC fails to write it under Wine
        {"-Od", 1 << 2},
        {"-Zpr", d3d::hlsl_row_major},
        {"-Zpc", 1 << 4},
        {"-Gpp", 1 << 5},
        {"-Gfa", 1 << 9},
        {"-Gfp", 1 << 10},
        {"-Ges", 1 << 11},
        {"-Gec", d3d::hlsl_backward_compatible},
        {"-Gis", 1 << 13},
        {"-O0", 1 << 14},
        {"-O1", 0},
        {"-O2", 3 << 14},
        {"-O3", 1 << 15},
        {"-WX", 1 << 18},
        {"-res_may_alias", 1 << 19},
        {"-enable_unbounded_descriptor_tables", 1 << 20},
        {"-all_resources_bound", 1 << 21},
        {"-Qstrip_debug", 0},
        {"-nologo", 0},
    }};
    uint32_t flags = 0;
    for (const std::string& option : request.options) {
        const auto found = std::ranges::find_if(known, [&](const auto& row) { return row.first == option; });
        if (found == known.end())
            request.refuse(format_text("shader model 5 has no option '{}'; for DXC's, use --shader-model 6.0", option));
        flags |= found->second;
    }
    return flags;
}

void add_compiler_options(CompileRequest& request, const std::vector<std::string>& options) {
    for (auto option = options.begin(); option != options.end(); ++option) {
        const auto refuse = [&](std::string_view cause) {
            throw InputError(to_utf8(request.file), format_text("the compiler option '{}' {}", *option, cause));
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
