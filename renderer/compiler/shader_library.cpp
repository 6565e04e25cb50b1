#include "renderer/compiler/shader_library.h"

#include "renderer/compiler/root_signature.h"
#include "renderer/compiler/vkd3d/rewrites.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/progress.h"
#include "renderer/core/serialize.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"
#include "renderer/core/values.h"
#include "renderer/d3d/hlsl_compiler.h"
#include "renderer/shaders/sources.h"

#include <algorithm>

namespace frameproof {
namespace {

std::string compile_builtin(const BuiltinShader& wanted) {
    const TimedPhase phase("compile shaders");
    const Activity activity("compiling " + wanted.file);
    const auto include = [](std::string_view name) {
        const auto found = shader_sources().find(name);
        return found == shader_sources().end() ? nullptr : &found->second;
    };
    d3d::HlslResult result = d3d::compile_hlsl({shader_sources().at(wanted.file),
                                                wanted.file,
                                                wanted.entry,
                                                shader_profile(wanted.stage, 0x50),
                                                {wanted.macros.begin(), wanted.macros.end()},
                                                include});
    if (result.bytecode.empty())
        throw DeviceError(
            format_text("this system's HLSL compiler refused a built-in shader:\n{}", trim(result.messages)));
    return std::move(result.bytecode);
}

Shader reflect_result(const CompileResult& compiled, std::string_view name) {
    Shader shader = Shader::reflect(d3d::signed_bytecode(compiled.bytecode), name);
    shader.compiler = compiled.compiler;
    if (!compiled.compiler.empty()) join_resource_arrays(shader);
    for (ShaderSlot& slot : shader.resources) {
        if (std::ranges::count(compiled.raw_buffers, slot.name) == 0) continue;
        slot.type = D3D_SIT_UAV_RWBYTEADDRESS;
        slot.members.clear();
    }
    if (!compiled.root_signature.empty())
        shader.static_samplers =
            blame(name, [&] { return parse_static_samplers(compiled.root_signature, shader.stage); });
    for (ConstantBufferLayout& buffer : shader.constant_buffers)
        for (ShaderConstant& constant : buffer.constants) {
            const auto declared = compiled.initialised.find(std::string(variable_name(constant.name)));
            if (declared == compiled.initialised.end()) continue;
            constant.is_initialised |= constant.needs_value;
            constant.is_const = declared->second;
        }
    return shader;
}

} // namespace

SharedShader ShaderLibrary::builtin(const BuiltinShader& wanted) {
    {
        const std::scoped_lock lock(mutex_);
        if (const auto found = builtins_.find(wanted); found != builtins_.end()) return found->second;
    }
    std::string inputs =
        format_text("{} {}\n{}\n{}\n", d3d::hlsl_compiler_version(), compiler_revision, wanted.file, wanted.entry);
    for (const auto& [name, value] : wanted.macros) inputs += format_text("{}={}\n", name, value);
    for (const auto& [name, text] : shader_sources()) inputs += text;
    const auto compile = [&] { return compile_builtin(wanted); };
    auto shader = std::make_shared<Shader>(Shader::reflect(cache_.get("shaders", inputs, compile), wanted.file));
    const std::scoped_lock lock(mutex_);
    return builtins_.emplace(wanted, std::move(shader)).first->second;
}

SharedShader ShaderLibrary::user(const ShaderCode& code, std::optional<ShaderStage> stage, const Settings& settings) {
    constexpr size_t most_remembered = 128;
    if (users_.size() > most_remembered) users_.clear();
    const std::string name = to_utf8(code.file);
    const CompileResult compiled =
        is_bytecode(code) ? CompileResult{code.code} : user_compiler_.compile(code, stage, settings);
    SharedShader& shader =
        users_[to_bytes(compiled.compiler, compiled.bytecode, compiled.root_signature, compiled.initialised)];
    if (!shader) {
        Shader reflected = reflect_result(compiled, name);
        if (check_) blame(name, [&] { check_(reflected); });
        shader = std::make_shared<Shader>(std::move(reflected));
    }
    if (stage && shader->stage != *stage)
        throw InputError(name, format_text("the bytecode is for another stage; {} is needed here",
                                           shader_profile(*stage, shader->model)));
    return shader;
}

} // namespace frameproof
