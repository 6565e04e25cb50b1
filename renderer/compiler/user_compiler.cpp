#include "renderer/compiler/user_compiler.h"

#include "renderer/compiler/declarations.h"
#include "renderer/compiler/preprocessor.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/log.h"
#include "renderer/core/progress.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"
#include "renderer/core/values.h"
#include "renderer/d3d/hlsl_compiler.h"
#include "renderer/os/worker.h"
#include "renderer/scene/options.h"

namespace frameproof {
namespace {

ShaderStage stage_of_entry(const CompileRequest& request, SourceFiles& files) {
    PreprocessedSource source;
    try {
        source = preprocess(request, files);
    } catch (const InputError&) {
        return ShaderStage::pixel; // the compiler reports it in its own words
    }
    const std::vector<HlslDeclaration> declarations = top_level_declarations(source.tokens);
    std::vector<std::string_view> functions;
    // Of overloads, the last is the entry point.
    for (auto declaration = declarations.rbegin(); declaration != declarations.rend(); ++declaration) {
        const std::string_view name = declaration->function_name();
        if (name == request.entry) return infer_stage(declarations, *declaration);
        if (!name.empty() && std::ranges::count(functions, name) == 0) functions.insert(functions.begin(), name);
    }
    throw InputError(to_utf8(request.file),
                     format_text("it has no function named '{}', so name the entry point with --entry{}", request.entry,
                                 suggest(request.entry, functions)));
}

bool is_compute_shader(const CompileRequest& request, SourceFiles& files) {
    try {
        return stage_of_entry(request, files) == ShaderStage::compute;
    } catch (const InputError&) {
        return false;
    }
}

struct VersionJob {
    static constexpr std::string_view name = "compiler's version";
    [[nodiscard]] std::string run() const { return library.version(); }
    void serialize(auto& archive) { archive(library); }

    d3d::CompilerLibrary library;
};

struct CompileJob {
    /// The reply is also the cache's entry.
    struct Reply {
        void serialize(auto& archive) { archive(result, includes); }

        CompileResult result;
        SourceFiles::Record includes;
    };

    static constexpr std::string_view name = "compile";
    /// An error comes with the includes that were read before it.
    [[nodiscard]] std::pair<Reply, std::optional<Diagnostic>> run() const {
        SourceFiles files{FileReader(roots)};
        CompileRequest staged = request;
        try {
            staged.stage = stage ? *stage : stage_of_entry(request, files);
            const auto compile = request.model >= 0x60 ? compile_with_dxc : compile_with_fxc;
            return {Reply{library ? compile(*library, staged, files) : compile_dxbc(staged, files), files.record()},
                    std::nullopt};
        } catch (const InputError& error) {
            Diagnostic failure = error.diagnostic();
            if (stage && *stage != ShaderStage::compute && is_compute_shader(request, files))
                failure.cause = format_text("'{}' is a compute shader, and needs a 'compute_pass'; "
                                            "'frameproof info --scene-template' writes a scene for it",
                                            request.entry);
            return {Reply{{}, files.record()}, std::move(failure)};
        }
    }
    void serialize(auto& archive) { archive(request, stage, library, roots); }

    CompileRequest request;
    std::optional<ShaderStage> stage;
    std::optional<d3d::CompilerLibrary> library; // none is the built-in compiler
    std::optional<FileReader::Roots> roots;
};

auto run_in(os::Worker& worker, const auto& job) {
    const TimedPhase phase("compile shaders");
    const Activity activity("compiling shaders");
    return worker.run(job, {limits::compile_seconds, limits::compile_memory_bytes});
}

} // namespace

CompileRequest compile_request(const ShaderCode& code, const Settings& settings) {
    CompileRequest request{
        .file = code.file, .source = hlsl_text(code.code, code.file), .entry = code.entry, .defines = code.defines};
    if (const std::string stated = code.shader_model.value_or(settings.shader_model); !stated.empty()) {
        const std::string model = shader_model_from(stated);
        request.model = static_cast<uint32_t>((model.at(0) - '0') << 4 | (model.at(2) - '0'));
        request.is_model_stated = true;
    }
    add_compiler_options(request, code.compiler_options);
    // The command line's macros come last, and so replace the scene's.
    request.defines.insert(request.defines.end(), settings.defines.begin(), settings.defines.end());
    request.include_folders.insert(request.include_folders.end(), settings.include_folders.begin(),
                                   settings.include_folders.end());
    return request;
}

FileReader include_reader(const ShaderCode& code, Settings settings) {
    if (settings.origin.empty()) settings.origin = code.file;
    return reader_for(settings);
}

bool is_bytecode(const ShaderCode& code) {
    return code.code.starts_with("DXBC") || is_one_of(lower_extension(code.file), {".dxbc", ".dxil", ".cso"});
}

std::vector<os::JobType> compiler_jobs() {
    return {os::job_type<VersionJob>(), os::job_type<CompileJob>()};
}

UserCompiler::UserCompiler(const DiskCache& cache) : cache_(cache), worker_(std::make_unique<os::Worker>()) {}
UserCompiler::~UserCompiler() = default;

const std::string& UserCompiler::version_of(const d3d::CompilerLibrary& library) {
    std::string& version = versions_[library.file];
    if (!version.empty()) return version;
    const auto ask = [&] { return run_in(*worker_, VersionJob{library}); };
    const FileStamp stamp(library.file);
    if (!library.file.is_absolute()) return version = ask();
    return version =
               cache_.get("compilers", to_bytes(library, stamp.changed.time_since_epoch().count(), stamp.bytes), ask);
}

std::string UserCompiler::describe_compilers() {
    const auto describe = [&](const d3d::CompilerLibrary& library) {
        try {
            return format_text("{}, from {}", version_of(library), to_utf8(library.file));
        } catch (const InputError& error) {
            return library.file.is_absolute() ? "none: " + std::string(split(error.what(), '\n').front()) : "none";
        }
    };
    const std::optional<d3d::CompilerLibrary> fxc = d3d::find_fxc();
    return format_text("shader model 5: {}\nshader model 6: {}", fxc ? describe(*fxc) : "the built-in compiler",
                       describe(d3d::find_dxc()));
}

CompileResult UserCompiler::compile(const ShaderCode& code, std::optional<ShaderStage> stage,
                                    const Settings& settings) {
    const FileReader files = include_reader(code, settings);
    CompileJob job{compile_request(code, settings), stage, {}, files.roots()};
    job.library = job.request.model >= 0x60 ? d3d::find_dxc() : d3d::find_fxc();
    const std::string& compiler = job.request.compiler =
        job.library ? blame(to_utf8(code.file), [&] { return version_of(*job.library); })
                    : d3d::hlsl_compiler_version();

    // The roots are no part of the key, since a stored entry's includes are read again.
    auto [result, includes] = from_bytes<CompileJob::Reply>(cache_.get(
        "user-shaders", to_bytes(compiler_revision, job.request, stage),
        [&] {
            try {
                const auto [reply, error] = run_in(*worker_, job);
                for (const auto& [path, hash] : reply.includes) included_files_.insert(path);
                if (error) throw_error(*error);
                return to_bytes(reply);
            } catch (const os::WorkerFailure& failure) {
                throw InputError(to_utf8(code.file), format_text("the compiler {} ({})", failure.what(), compiler));
            }
        },
        [&](const std::string& stored) {
            return SourceFiles(files).matches(from_bytes<CompileJob::Reply>(stored).includes);
        }));
    for (const auto& [path, hash] : includes) included_files_.insert(path);
    for (const std::string& warning : result.warnings) warn(DiagnosticKind::guess, "", warning);
    if (!result.messages.empty()) advise("", result.messages);
    result.compiler = compiler;
    if (!code.root_signature.empty()) result.root_signature = code.root_signature;
    return result;
}

} // namespace frameproof
