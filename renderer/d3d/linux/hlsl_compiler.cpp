#include "renderer/d3d/hlsl_compiler.h"

#include <vkd3d_shader.h>

#include <array>
#include <memory>
#include <span>

namespace frameproof::d3d {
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
        compatibility = VKD3D_SHADER_COMPILE_OPTION_BACKCOMPAT_MAP_SEMANTIC_NAMES;
    compatibility |= VKD3D_SHADER_COMPILE_OPTION_BACKCOMPAT_ALLOW_HALF_GLOBALS; // or even static ones are refused
    const unsigned order = (request.flags & hlsl_row_major) != 0 ? VKD3D_SHADER_COMPILE_OPTION_PACK_MATRIX_ROW_MAJOR
                                                                 : VKD3D_SHADER_COMPILE_OPTION_PACK_MATRIX_COLUMN_MAJOR;
    return {{{VKD3D_SHADER_COMPILE_OPTION_API_VERSION, VKD3D_SHADER_API_VERSION_2_1},
             {VKD3D_SHADER_COMPILE_OPTION_BACKWARD_COMPATIBILITY, compatibility},
             {VKD3D_SHADER_COMPILE_OPTION_PACK_MATRIX_ORDER, order}}};
}

std::string take_messages(char* messages) {
    const std::unique_ptr<char, decltype(&vkd3d_shader_free_messages)> own(messages, vkd3d_shader_free_messages);
    return messages ? messages : "";
}

/// Fills `wanted`, and returns what is wrong with the bytecode.
std::string scan_bytecode(std::string_view bytecode, void* wanted) {
    vkd3d_shader_compile_info info{.type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
                                   .next = wanted,
                                   .source = {bytecode.data(), bytecode.size()},
                                   .source_type = VKD3D_SHADER_SOURCE_DXBC_TPF,
                                   .target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY,
                                   .log_level = VKD3D_SHADER_LOG_ERROR,
                                   .source_name = "bytecode"};
    char* messages = nullptr;
    vkd3d_shader_dxbc_desc parsed{};
    if (vkd3d_shader_parse_dxbc(&info.source, 0, &parsed, nullptr) < 0) return "the bytecode does not match its hash";
    constexpr uint32_t tag_dxil = 0x4C495844;
    for (const vkd3d_shader_dxbc_section_desc& section : std::span(parsed.sections, parsed.section_count))
        if (section.tag == tag_dxil) info.source_type = VKD3D_SHADER_SOURCE_DXBC_DXIL;
    vkd3d_shader_free_dxbc(&parsed);
    const int status = vkd3d_shader_scan(&info, &messages);
    const std::string text = take_messages(messages);
    return status >= 0 ? "" : text.empty() ? "vkd3d cannot read the bytecode" : text.substr(0, text.find('\n'));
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
    HlslResult result{.messages = take_messages(messages)};
    if (status >= 0) result.bytecode = take_code(code);
    return result;
}

std::string signed_bytecode(std::string bytecode) {
    const vkd3d_shader_code blob{bytecode.data(), bytecode.size()};
    vkd3d_shader_dxbc_desc parsed{};
    if (!is_unsigned_bytecode(bytecode) ||
        vkd3d_shader_parse_dxbc(&blob, VKD3D_SHADER_PARSE_DXBC_IGNORE_CHECKSUM, &parsed, nullptr) < 0)
        return bytecode;
    vkd3d_shader_code written{};
    const int status = vkd3d_shader_serialize_dxbc(parsed.section_count, parsed.sections, &written, nullptr);
    vkd3d_shader_free_dxbc(&parsed);
    if (status < 0) throw std::bad_alloc();
    return take_code(written);
}

std::string bytecode_fault(std::string_view bytecode) {
    return scan_bytecode(bytecode, nullptr);
}

std::vector<std::pair<uint32_t, uint32_t>> textures_sampled_by(std::string_view bytecode, uint32_t index,
                                                               uint32_t space) {
    vkd3d_shader_scan_combined_resource_sampler_info pairs{
        VKD3D_SHADER_STRUCTURE_TYPE_SCAN_COMBINED_RESOURCE_SAMPLER_INFO};
    if (!scan_bytecode(bytecode, &pairs).empty()) return {};
    std::vector<std::pair<uint32_t, uint32_t>> textures;
    for (const auto& pair : std::span(pairs.combined_samplers, pairs.combined_sampler_count))
        if (pair.sampler_index == index && pair.sampler_space == space)
            textures.emplace_back(pair.resource_index, pair.resource_space);
    vkd3d_shader_free_scan_combined_resource_sampler_info(&pairs);
    return textures;
}

std::string hlsl_compiler_version() {
    return vkd3d_shader_get_version(nullptr, nullptr);
}

} // namespace frameproof::d3d
