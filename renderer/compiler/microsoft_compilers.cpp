#include "renderer/compiler/compiler.h"
#include "renderer/compiler/declarations.h"
#include "renderer/compiler/preprocessor.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace frameproof {
namespace {

// DXC would take /Data/a.hlsl for an option, so the root is a folder of this name.
constexpr std::string_view escaped_root = "%2F/";

/// The compilers pass paths through the system's code page, so they get bytes outside ASCII as %80 to %FF.
std::string escape_bytes(std::string_view whole) {
    std::string text;
    for (const unsigned char byte : whole)
        text += byte >= 0x80 ? format_text("%{:02X}", byte) : std::string(1, static_cast<char>(byte));
    return text;
}

std::string escape_path(const Path& path) {
    const std::string text = escape_bytes(replace_all(to_utf8(path), "\\", "/"));
    if (text.starts_with('/')) return std::string(escaped_root) + text.substr(1);
    return text.starts_with('-') || text.starts_with('@') ? "./" + text : text;
}

std::string unescape_paths(std::string text) {
    for (const std::string_view root : {"./%2F/", ".\\%2F\\", "%2F\\", "%2F/"}) text = replace_all(text, root, "/");
    for (int byte = 0x80; byte <= 0xFF && text.find('%') != std::string::npos; ++byte)
        text = replace_all(text, format_text("%{:02X}", byte), std::string(1, static_cast<char>(byte)));
    return text;
}

d3d::CompilerCall call_for(const CompileRequest& request) {
    d3d::CompilerCall call{request.source, escape_path(request.file), request.entry, request.profile()};
    std::map<std::string, std::pair<std::string, std::string>> by_name; // a macro given twice would be warned of
    for (const std::string& define : request.defines) {
        const size_t equals = define.find('=');
        by_name[define.substr(0, define.find_first_of("=("))] = {
            define.substr(0, equals), equals == std::string::npos ? "1" : define.substr(equals + 1)};
    }
    for (const auto& [name, define] : by_name) call.defines.push_back(define);
    return call;
}

/// `find` may throw InputError, which then leads the messages of a failure.
d3d::CompilerOutput compile_with(const d3d::CompilerLibrary& library, const d3d::CompilerCall& call,
                                 const d3d::IncludeCallback& find) {
    std::string failure;
    d3d::CompilerOutput output = library.compile(call, [&](const d3d::IncludeQuery& query) {
        try {
            return find(query);
        } catch (const std::exception& error) {
            if (failure.empty()) failure = error.what();
            return std::optional<std::string>();
        }
    });
    if (!failure.empty()) output.bytecode.clear();
    output.messages = trim(failure + '\n' + unescape_paths(std::move(output.messages)));
    return output;
}

/// FXC would call an included file by the name in its #include, and the source by a path under Wine's drive.
std::string named_text(const Path& file, const std::string& text) {
    return format_text("#line 1 \"{}\"\n{}", escape_path(file), text);
}

/// FXC would mangle a name in a #line that is not ASCII.
std::string with_escaped_names(std::string_view source) {
    std::string text;
    for (const std::string_view line : split(source, '\n'))
        text.append(line.starts_with("#line ") ? escape_bytes(line) : std::string(line)) += '\n';
    return text;
}

/// From "FILE(LINE,COLUMN-END): text" to "FILE:LINE:COLUMN: text", as the other compilers write it.
std::string with_usual_places(std::string_view messages) {
    std::vector<std::string> lines;
    for (const std::string_view line : split(messages, '\n')) {
        const size_t close = line.find("): ");
        const size_t open = line.rfind('(', close);
        std::string placed(line);
        if (close != std::string_view::npos && open != std::string_view::npos &&
            line.find_first_not_of("0123456789,-", open + 1) == close) {
            const std::string_view numbers = line.substr(open + 1, close - open - 1);
            placed.replace(open, close + 1 - open, ':' + replace_all(numbers.substr(0, numbers.find('-')), ",", ":"));
        }
        if (!line.empty() && std::ranges::count(lines, placed) == 0) lines.push_back(std::move(placed));
    }
    return join(lines, "\n");
}

/// One wrong argument to EXPECT would bring a note, with its source line, for each of our macros and overloads.
std::string without_builtin_notes(std::string_view messages) {
    std::vector<std::string> lines;
    bool is_ours = false;
    for (const std::string_view line : split(messages, '\n')) {
        const auto has = [&](std::string_view text) { return line.find(text) != std::string_view::npos; };
        if (has("error: ") || has("warning: ") || has("note: "))
            is_ours = has("note: ") && (line.starts_with("frameproof/") || (is_ours && line.starts_with("note: ")));
        if (!is_ours) lines.emplace_back(line);
    }
    return join(lines, "\n");
}

d3d::CompilerOutput run_fxc(const d3d::CompilerLibrary& library, const CompileRequest& request, SourceFiles& files) {
    d3d::CompilerCall call = call_for(request);
    call.source = named_text(request.file, with_escaped_names(request.source));
    std::erase_if(call.defines, [&](const auto& define) { // it takes a macro with parameters only in the source
        if (!define.first.ends_with(')')) return false;
        call.source.insert(0, format_text("#define {} {}\n", define.first, define.second));
        return true;
    });
    call.flags = fxc_flags(request);
    std::vector<std::vector<Path>> chains{{request.file}}; // for each text, the files that led to it
    d3d::CompilerOutput output = compile_with(library, call, [&](const d3d::IncludeQuery& query) {
        std::vector<Path> chain = chains.at(query.parent);
        const SourceFiles::File& file = files.find_include(query.name, chain, request.include_folders);
        chain.push_back(file.path);
        chains.push_back(std::move(chain));
        return named_text(file.path, file.text);
    });
    output.messages = with_usual_places(output.messages);
    return output;
}

CompileResult result_of(d3d::CompilerOutput output, const CompileRequest& request, SourceFiles& files) {
    CompileResult result{std::move(output.bytecode), std::move(output.messages)};
    try {
        result.initialised = initialised_constants(preprocess(request, files).tokens);
    } catch (const InputError&) {
        // Microsoft's preprocessors take more than ours.
    }
    return result;
}

} // namespace

CompileResult compile_with_fxc(const d3d::CompilerLibrary& library, const CompileRequest& asked, SourceFiles& files) {
    CompileRequest request = asked;
    d3d::CompilerOutput output = run_fxc(library, request, files);
    if (output.bytecode.empty() && !request.is_model_stated) {
        request.model = 0x51;
        d3d::CompilerOutput second = run_fxc(library, request, files);
        if (second.bytecode.empty() && replace_all(second.messages, "s_5_1", "s_5_0") == output.messages)
            request.model = 0x50;
        else
            output = std::move(second);
    }
    if (output.bytecode.empty()) request.refuse(output.messages);

    return result_of(std::move(output), request, files);
}

CompileResult compile_with_dxc(const d3d::CompilerLibrary& library, const CompileRequest& request, SourceFiles& files) {
    d3d::CompilerCall call = call_for(request);
    for (const Path& folder : request.include_folders) call.arguments.push_back("-I" + escape_path(folder));
    call.arguments.insert(call.arguments.end(), request.options.begin(), request.options.end());
    call.arguments.emplace_back("-Ibuilt-in"); // DXC looks for <frameproof/test.hlsli> only in such a folder
    std::set<Path> served;
    d3d::CompilerOutput output =
        compile_with(library, call, [&](const d3d::IncludeQuery& query) -> std::optional<std::string> {
            const SourceFiles::File* file = files.find(FileReader::resolve({}, unescape_paths(query.name)));
            if (!file) return std::nullopt;
            // DXC takes each spelling of a path for another file.
            const bool is_repeat = !served.insert(file->path).second;
            return is_repeat && ('\n' + file->text).find("\n#pragma once") != std::string::npos ? "\n" : file->text;
        });
    if (output.bytecode.empty()) request.refuse(without_builtin_notes(output.messages));

    CompileResult result = result_of(std::move(output), request, files);
    if (result.messages.find("Initializer of external global will be ignored") != std::string::npos)
        result.messages += "\nDXC gives such a global no value; write 'static const', or give it one in 'constants'";
    return result;
}

} // namespace frameproof
