#include "renderer/load/fuzz/shader_targets.h"

#include "renderer/compiler/declarations.h"
#include "renderer/compiler/loop_bounds.h"
#include "renderer/compiler/preprocessor.h"
#include "renderer/compiler/root_signature.h"
#include "renderer/compiler/shader_description.h"
#include "renderer/compiler/vkd3d/rewrites.h"
#include "renderer/core/values.h"

#include <stdexcept>

namespace frameproof {

void fuzz_bytecode(std::string_view bytes, const Path& file) {
    const Shader shader = Shader::reflect(std::string(bytes), to_utf8(file));
    describe_shader(shader);
    blame(to_utf8(file), [&] { return loops_end_within(shader, 1000); });
    // Values are written to these offsets on trust.
    for (const ConstantBufferLayout& buffer : shader.constant_buffers)
        for (const ShaderConstant& constant : buffer.constants)
            for (uint32_t scalar = 0; scalar < constant.scalar_count(); ++scalar)
                if (uint64_t{constant.offset_of(scalar)} + constant.scalar_bytes() > buffer.initial_bytes.size())
                    throw std::logic_error("a constant lies outside its buffer");
}

void fuzz_hlsl(std::string_view bytes, const Path& file) {
    SourceFiles files(FileReader::within(file.parent_path()));
    PreprocessedSource source = preprocess({.file = file, .source = hlsl_text(bytes, file)}, files);
    initialised_constants(source.tokens);
    const std::string signature = take_root_signature(source.tokens, "main");
    const std::vector<HlslDeclaration> declarations = top_level_declarations(source.tokens);
    if (const HlslDeclaration* entry = find_function(declarations, "main")) {
        const ShaderStage stage = infer_stage(declarations, *entry);
        if (!signature.empty()) blame(to_utf8(file), [&] { return parse_static_samplers(signature, stage); });
    }
    rewrite_for_vkd3d(source.tokens);
    split_resource_arrays(source.tokens);
    for (const HlslToken& token : source.tokens)
        if (token.file >= source.file_names.size()) throw std::logic_error("a token comes from no file");
}

} // namespace frameproof
