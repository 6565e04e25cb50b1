#include "renderer/compiler/compiler.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/d3d/dxc.h"

#include <map>
#include <set>
#include <utility>

namespace frameproof {
namespace {

/// DXC passes paths through the system's code page, so it gets bytes outside ASCII as %80 to %FF.
std::string escape_path(std::string_view path) {
    std::string text;
    for (const unsigned char byte : path)
        text += byte < 0x80 ? std::string(1, static_cast<char>(byte)) : format_text("%{:02X}", byte);
    return text;
}

std::string unescape_paths(std::string text) {
    for (int byte = 0x80; byte <= 0xFF && text.find('%') != std::string::npos; ++byte)
        text = replace_all(text, format_text("%{:02X}", byte), std::string(1, static_cast<char>(byte)));
    return text;
}

/// DXC would take a path such as /Data/a.hlsl for an option.
std::string path_argument(const Path& path) {
    const std::string text = to_utf8(path);
    return text.starts_with('/') || text.starts_with('-') || text.starts_with('@')
               ? "./" + to_utf8(absolute(path).lexically_proximate(std::filesystem::current_path()))
               : text;
}

std::vector<std::string> dxc_arguments(const CompileRequest& request) {
    std::vector<std::string> arguments{escape_path(path_argument(request.file)), "-E", request.entry, "-T",
                                       request.profile()};
    std::map<std::string, std::string> by_name; // DXC would warn of a macro that is given twice
    for (const std::string& define : request.defines) by_name[define.substr(0, define.find_first_of("=("))] = define;
    for (const auto& [name, define] : by_name) arguments.insert(arguments.end(), {"-D", define});
    for (const Path& folder : request.include_folders)
        arguments.insert(arguments.end(), {"-I", escape_path(path_argument(folder))});
    arguments.insert(arguments.end(), request.options.begin(), request.options.end());
    return arguments;
}

} // namespace

CompileResult compile_dxil(const CompileRequest& request, SourceFiles& files) {
    const std::string nothing = "\n";
    std::string failure;
    std::set<Path> served;
    const auto include = [&](const std::string& path) -> const std::string* {
        try {
            const SourceFiles::File* file = files.find(FileReader::resolve({}, unescape_paths(path)));
            if (!file) return nullptr;
            // DXC takes each spelling of a path for another file.
            const bool is_repeat = !served.insert(file->path).second;
            return is_repeat && file->text.find("#pragma once") != std::string::npos ? &nothing : &file->text;
        } catch (const std::exception& error) {
            if (failure.empty()) failure = error.what();
            return nullptr;
        }
    };
    d3d::DxcResult compiled = d3d::compile_with_dxc(request.source, dxc_arguments(request), include);
    compiled.messages = unescape_paths(std::move(compiled.messages));
    if (!failure.empty() || compiled.bytecode.empty()) request.refuse(failure + '\n' + compiled.messages);

    CompileResult result{std::move(compiled.bytecode), std::string(trim(compiled.messages))};
    if (result.messages.find("Initializer of external global will be ignored") != std::string::npos)
        result.warnings.push_back(std::exchange(result.messages, {}) +
                                  "\nDXC gives such a global no value; write 'static const' to keep it");
    return result;
}

} // namespace frameproof
