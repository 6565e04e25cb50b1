#include "renderer/compiler/shader_library.h"

#include "renderer/compiler/user_includes.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"
#include "renderer/platform/hlsl_compiler.h"
#include "renderer/shaders/sources.h"

namespace frameproof {
namespace {

std::string profile_of(ShaderStage stage) {
    if (stage == ShaderStage::compute) return "cs_5_0";
    return stage == ShaderStage::vertex ? "vs_5_0" : "ps_5_0";
}

std::string compile_builtin(const BuiltinShader& wanted) {
    const TimedPhase phase("compile shaders");
    const auto include = [](std::string_view name, const char* /*parent*/) {
        const auto found = shader_sources().find(name);
        return found == shader_sources().end() ? nullptr : &found->second;
    };
    platform::HlslResult result = platform::compile_hlsl({shader_sources().at(wanted.file),
                                                          wanted.file,
                                                          wanted.entry,
                                                          profile_of(wanted.stage),
                                                          {wanted.macros.begin(), wanted.macros.end()},
                                                          include});
    if (result.bytecode.empty())
        throw DeviceError(
            format_text("this system's HLSL compiler refused a built-in shader:\n{}", trim(result.messages)));
    return std::move(result.bytecode);
}

std::string compile_user(const ShaderCode& code, ShaderStage stage, const Settings& settings) {
    const TimedPhase phase("compile shaders");
    // The command line's macros come last, and so replace the scene's.
    Macros macros;
    for (const auto* defines : {&code.defines, &settings.defines}) {
        for (const std::string& define : *defines) {
            const size_t equals = define.find('=');
            macros[define.substr(0, equals)] = equals == std::string::npos ? "1" : define.substr(equals + 1);
        }
    }
    const std::string name = to_utf8(code.file);
    const std::string source = hlsl_text(code.code, code.file);
    UserIncludes includes(code.file, settings);
    platform::HlslResult result = platform::compile_hlsl(
        {source, name, code.entry, profile_of(stage), {macros.begin(), macros.end()}, std::ref(includes)});
    const std::string_view messages = trim(result.messages);
    if (!includes.failure().empty())
        throw InputError(format_text("{}\n{}", includes.failure(), split(messages, '\n').front()));
    if (result.bytecode.empty())
        throw InputError(
            format_text("{}: cannot compile '{}' as {}:\n{}", name, code.entry, profile_of(stage), messages));
    if (!messages.empty()) warn(messages);
    return std::move(result.bytecode);
}

} // namespace

SharedShader ShaderLibrary::builtin(const BuiltinShader& wanted) {
    {
        const std::scoped_lock lock(mutex_);
        if (const auto found = builtins_.find(wanted); found != builtins_.end()) return found->second;
    }
    std::string inputs = format_text("{}\n{}\n{}\n", platform::hlsl_compiler_version(), wanted.file, wanted.entry);
    for (const auto& [name, value] : wanted.macros) inputs += format_text("{}={}\n", name, value);
    for (const auto& [name, text] : shader_sources()) inputs += text;
    auto shader = std::make_shared<Shader>(
        Shader::reflect(cache_.get("shaders", inputs, [&] { return compile_builtin(wanted); }), wanted.file));
    const std::scoped_lock lock(mutex_);
    return builtins_.emplace(wanted, std::move(shader)).first->second;
}

SharedShader ShaderLibrary::user(const ShaderCode& code, ShaderStage stage, const Settings& settings) {
    constexpr size_t most_remembered = 128;
    if (users_.size() > most_remembered) users_.clear();
    const std::string bytecode = code.code.starts_with("DXBC") ? code.code : compile_user(code, stage, settings);
    SharedShader& shader = users_[bytecode];
    if (!shader) shader = std::make_shared<Shader>(Shader::reflect(bytecode, to_utf8(code.file)));
    if (shader->stage != stage)
        throw InputError(format_text("{}: the bytecode is for another stage; {} is needed here", to_utf8(code.file),
                                     profile_of(stage)));
    return shader;
}

} // namespace frameproof
