#include "renderer/compiler/user_compiler.h"

#include "renderer/compiler/declarations.h"
#include "renderer/compiler/preprocessor.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"
#include "renderer/core/values.h"
#include "renderer/d3d/hlsl_compiler.h"
#include "renderer/scene/options.h"

namespace frameproof {
namespace {

using os::decode_message;
using os::encode_message;
using os::Message;

// The parts of the messages. A list is one part, itself encoded as a message. The request is also the cache's key, and
// the reply its entry.
namespace request_part {
enum : uint8_t {
    file,
    code,
    entry,
    stage,
    model,
    options,
    shader_defines,
    settings_defines,
    folders,
    version,
    library,
    library_kind,
    roots
};
}
namespace reply_part {
enum : uint8_t { bytecode, messages, warnings, root_signature, const_globals, raw_buffers, included_files };
}

uint32_t model_number(std::string_view model) {
    if (model.empty()) return 0x50;
    return static_cast<uint32_t>(model.at(0) - '0') << 4 | static_cast<uint32_t>(model.at(2) - '0');
}

Message list_in(const Message& message, size_t part) {
    return decode_message(message.at(part)).value();
}

d3d::CompilerLibrary library_in(const Message& message, size_t part) {
    return {static_cast<d3d::CompilerKind>(std::stoi(message.at(part + 1))), utf8_path(message.at(part))};
}

ShaderStage stage_of_entry(CompileRequest request, SourceFiles& files) {
    if (request.model >= 0x60)
        request.defines.insert(request.defines.begin(), {"__hlsl_dx_compiler", "__HLSL_VERSION=2021"});
    PreprocessedSource source;
    try {
        source = preprocess(request, files);
    } catch (const InputError&) {
        return ShaderStage::pixel; // the compiler reports it in its own words
    }
    const std::vector<HlslDeclaration> declarations = top_level_declarations(source.tokens);
    if (const HlslDeclaration* function = find_function(declarations, request.entry))
        return infer_stage(declarations, *function);
    std::vector<std::string_view> functions;
    for (const HlslDeclaration& declaration : declarations)
        if (!declaration.function_name().empty()) functions.push_back(declaration.function_name());
    throw InputError(to_utf8(request.file),
                     format_text("it has no function named '{}', so name the entry point with --entry{}", request.entry,
                                 suggest(request.entry, functions)));
}

Message compile_job(const Message& asked) {
    namespace part = request_part;
    CompileRequest request{.file = utf8_path(asked.at(part::file)),
                           .entry = asked.at(part::entry),
                           .model = model_number(asked.at(part::model)),
                           .defines = list_in(asked, part::shader_defines),
                           .is_model_stated = !asked.at(part::model).empty(),
                           .compiler = asked.at(part::version)};
    request.source = hlsl_text(asked.at(part::code), request.file);
    add_compiler_options(request, list_in(asked, part::options));
    // The command line's macros come last, and so replace the scene's.
    for (const std::string& define : list_in(asked, part::settings_defines)) request.defines.push_back(define);
    for (const std::string& folder : list_in(asked, part::folders))
        request.include_folders.push_back(utf8_path(folder));

    FileReader::Roots roots;
    for (const std::string& root : list_in(asked, part::roots)) roots.trees.push_back(utf8_path(root));
    roots.confine = roots.trees.back();
    roots.trees.pop_back();
    SourceFiles files{FileReader(roots)};
    const std::string& stage = asked.at(part::stage);
    request.stage = stage.empty() ? stage_of_entry(request, files) : static_cast<ShaderStage>(std::stoi(stage));
    const CompileResult result = asked.at(part::library).empty() ? compile_dxbc(request, files)
                                 : request.model >= 0x60
                                     ? compile_with_dxc(library_in(asked, part::library), request, files)
                                     : compile_with_fxc(library_in(asked, part::library), request, files);
    return {result.bytecode,
            result.messages,
            encode_message(result.warnings),
            result.root_signature,
            encode_message(result.const_globals),
            encode_message(result.raw_buffers),
            encode_message(files.record())};
}

} // namespace

const std::array<os::WorkerJob, 2> compiler_jobs{{
    {"compile", compile_job},
    {"compiler's version", [](const Message& request) { return Message{library_in(request, 0).version()}; }},
}};

Message UserCompiler::run(const os::WorkerJob& job, const Message& request) {
    const TimedPhase phase("compile shaders");
    return worker_.run(job, request, {limits::compile_seconds, limits::compile_memory_bytes});
}

const std::string& UserCompiler::version_of(const d3d::CompilerLibrary& library) {
    std::string& version = versions_[library.file];
    if (!version.empty()) return version;
    const Message request{to_utf8(library.file), std::to_string(static_cast<int>(library.kind))};
    const auto ask = [&] { return run(compiler_jobs[1], request).at(0); };
    std::error_code unknown;
    const auto changed = last_write_time(library.file, unknown).time_since_epoch().count();
    if (unknown || !library.file.is_absolute()) return version = ask();
    const std::string stamp = format_text("{} {} ", changed, file_size(library.file, unknown));
    return version = cache_.get("compilers", stamp + encode_message(request), ask);
}

CompileResult UserCompiler::compile(const ShaderCode& code, std::optional<ShaderStage> stage,
                                    const Settings& settings) {
    std::string model = code.shader_model.value_or(settings.shader_model);
    if (!model.empty()) model = shader_model_from(model);
    const std::optional<d3d::CompilerLibrary> library = model.starts_with('6') ? d3d::find_dxc() : d3d::find_fxc();
    const std::string version =
        library ? blame(to_utf8(code.file), [&] { return version_of(*library); }) : d3d::hlsl_compiler_version();

    Message folders;
    for (const Path& folder : settings.include_folders) folders.push_back(to_utf8(folder));
    Settings reading = settings;
    if (reading.origin.empty()) reading.origin = code.file;
    const FileReader files = reader_for(reading);
    Message roots;
    for (const Path& root : files.roots()->trees) roots.push_back(to_utf8(root));
    roots.push_back(to_utf8(files.roots()->confine));
    Message request{to_utf8(code.file),
                    code.code,
                    code.entry,
                    stage ? std::to_string(static_cast<int>(*stage)) : "",
                    model,
                    encode_message(code.compiler_options),
                    encode_message(code.defines),
                    encode_message(settings.defines),
                    encode_message(folders),

                    version,
                    library ? to_utf8(library->file) : "",
                    library ? std::to_string(static_cast<int>(library->kind)) : ""};
    namespace part = reply_part;
    const std::string entry = cache_.get(
        "user-shaders", std::to_string(compiler_revision) + encode_message(request),
        [&] {
            request.push_back(encode_message(roots)); // no part of the key: a stored entry's includes are read again
            try {
                return encode_message(run(compiler_jobs[0], request));
            } catch (const os::WorkerFailure& failure) {
                throw InputError(to_utf8(code.file), format_text("{} {}", version, failure.what()));
            }
        },
        [&](const std::string& stored) {
            return SourceFiles(files).matches(list_in(decode_message(stored).value(), part::included_files));
        });
    const Message reply = decode_message(entry).value();
    const Message includes = list_in(reply, part::included_files); // each path, and then its hash
    for (size_t index = 0; index < includes.size(); index += 2) included_files_.insert(utf8_path(includes[index]));
    CompileResult result{reply.at(part::bytecode),
                         reply.at(part::messages),
                         list_in(reply, part::warnings),
                         reply.at(part::root_signature),
                         list_in(reply, part::const_globals),
                         list_in(reply, part::raw_buffers),
                         version};
    for (const std::string& warning : result.warnings) warn(DiagnosticKind::guess, "", warning);
    if (!result.messages.empty()) advise("", result.messages);
    return result;
}

} // namespace frameproof
