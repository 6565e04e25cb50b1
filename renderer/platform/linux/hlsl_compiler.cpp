#include "renderer/platform/hlsl_compiler.h"

#include "renderer/platform/linux/float_modifiers.h"

#include <vkd3d_shader.h>

#include <array>
#include <cstring>
#include <memory>
#include <stdexcept>

namespace frameproof::platform {
namespace {

int open_include(const char* name, bool /*local*/, const char* /*parent*/, void* context, vkd3d_shader_code* code) {
    const auto& include = static_cast<const HlslRequest*>(context)->include;
    const std::string* text = include ? include(name) : nullptr;
    if (!text) return VKD3D_ERROR;
    *code = {text->data(), text->size()};
    return VKD3D_OK;
}

std::string take_code(vkd3d_shader_code code) {
    const std::unique_ptr<vkd3d_shader_code, decltype(&vkd3d_shader_free_shader_code)> own_code(
        &code, vkd3d_shader_free_shader_code);
    return {static_cast<const char*>(code.code), code.size};
}

std::array<vkd3d_shader_compile_option, 3> compile_options(const HlslRequest& request) {
    unsigned compatibility = request.writable_globals ? 0 : VKD3D_SHADER_COMPILE_OPTION_CONST_GLOBAL_UNIFORMS;
    if ((request.flags & hlsl_backward_compatible) != 0)
        compatibility = VKD3D_SHADER_COMPILE_OPTION_BACKCOMPAT_MAP_SEMANTIC_NAMES |
                        VKD3D_SHADER_COMPILE_OPTION_BACKCOMPAT_ALLOW_HALF_GLOBALS;
    const unsigned order = (request.flags & hlsl_row_major) != 0 ? VKD3D_SHADER_COMPILE_OPTION_PACK_MATRIX_ROW_MAJOR
                                                                 : VKD3D_SHADER_COMPILE_OPTION_PACK_MATRIX_COLUMN_MAJOR;
    return {{{VKD3D_SHADER_COMPILE_OPTION_API_VERSION, VKD3D_SHADER_API_VERSION_2_1},
             {VKD3D_SHADER_COMPILE_OPTION_BACKWARD_COMPATIBILITY, compatibility},
             {VKD3D_SHADER_COMPILE_OPTION_PACK_MATRIX_ORDER, order}}};
}

std::string mend_bytecode(const std::string& bytecode) {
    constexpr uint32_t tag_shdr = 0x52444853;
    constexpr uint32_t tag_shex = 0x58454853;
    const vkd3d_shader_code blob{bytecode.data(), bytecode.size()};
    vkd3d_shader_dxbc_desc parsed{};
    if (vkd3d_shader_parse_dxbc(&blob, 0, &parsed, nullptr) < 0)
        throw std::runtime_error("vkd3d wrote broken bytecode");
    const std::unique_ptr<vkd3d_shader_dxbc_desc, decltype(&vkd3d_shader_free_dxbc)> own(&parsed,
                                                                                         vkd3d_shader_free_dxbc);

    std::vector<uint32_t> tokens;
    for (vkd3d_shader_dxbc_section_desc& section : std::span(parsed.sections, parsed.section_count)) {
        if (section.tag != tag_shdr && section.tag != tag_shex) continue;
        tokens.resize(section.data.size / sizeof(uint32_t));
        std::memcpy(tokens.data(), section.data.code, section.data.size);
        unsigned major = 0;
        unsigned minor = 0;
        vkd3d_shader_get_version(&major, &minor);
        tokens = hoist_float_modifiers(tokens, major == 2 && minor == 1);
        section.data = {tokens.data(), tokens.size() * sizeof(uint32_t)};
    }
    vkd3d_shader_code mended{};
    if (vkd3d_shader_serialize_dxbc(parsed.section_count, parsed.sections, &mended, nullptr) < 0)
        throw std::bad_alloc();
    return take_code(mended);
}

} // namespace

HlslResult compile_hlsl(const HlslRequest& request) {
    std::vector<vkd3d_shader_macro> macros;
    macros.reserve(request.defines.size());
    for (const auto& [name, value] : request.defines) macros.push_back({name.c_str(), value.c_str()});

    const vkd3d_shader_preprocess_info preprocess{
        .type = VKD3D_SHADER_STRUCTURE_TYPE_PREPROCESS_INFO,
        .macros = macros.data(),
        .macro_count = static_cast<unsigned>(macros.size()),
        .pfn_open_include = open_include,
        .pfn_close_include = [](const vkd3d_shader_code* /*code*/, void* /*context*/) {},
        .include_context = const_cast<HlslRequest*>(&request)};
    const vkd3d_shader_hlsl_source_info hlsl{.type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO,
                                             .next = &preprocess,
                                             .entry_point = request.entry.c_str(),
                                             .profile = request.profile.c_str()};
    const auto options = compile_options(request);
    const vkd3d_shader_compile_info info{.type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
                                         .next = &hlsl,
                                         .source = {request.source.data(), request.source.size()},
                                         .source_type = VKD3D_SHADER_SOURCE_HLSL,
                                         .target_type = VKD3D_SHADER_TARGET_DXBC_TPF,
                                         .options = options.data(),
                                         .option_count = options.size(),
                                         .log_level = VKD3D_SHADER_LOG_WARNING,
                                         .source_name = request.name.c_str()};

    vkd3d_shader_code code{};
    char* messages = nullptr;
    const int status = vkd3d_shader_compile(&info, &code, &messages);
    const std::unique_ptr<char, decltype(&vkd3d_shader_free_messages)> own_messages(messages,
                                                                                    vkd3d_shader_free_messages);
    if (status < 0) return {"", messages ? messages : ""};
    return {mend_bytecode(take_code(code)), messages ? messages : ""};
}

std::string hlsl_compiler_version() {
    return vkd3d_shader_get_version(nullptr, nullptr);
}

} // namespace frameproof::platform
