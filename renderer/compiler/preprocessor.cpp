#include "renderer/compiler/preprocessor.h"

#include "renderer/compiler/macros.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/core/values.h"

#include <algorithm>
#include <deque>
#include <iterator>
#include <map>
#include <set>
#include <utility>

namespace frameproof {
namespace {

constexpr size_t deepest_include = 200; // as in DXC, which allows more than FXC

/// What DXC defines by itself.
std::vector<std::string> predefined_macros(const CompileRequest& request) {
    if (request.model < 0x60) return {};
    const std::string options = join(request.options, "");
    const size_t version = options.rfind("-HV");
    std::vector<std::string> macros{"__hlsl_dx_compiler",
                                    "__has_include",
                                    "__HLSL_VERSION=" + (version == std::string::npos
                                                             ? "2021"
                                                             : replace_all(options.substr(version + 3, 4), "x", "9")),
                                    format_text("__SHADER_TARGET_MAJOR={}", request.model >> 4),
                                    format_text("__SHADER_TARGET_MINOR={}", request.model & 15),
                                    format_text("__SHADER_TARGET_STAGE={}", static_cast<int>(request.stage))};
    for (const char* stage : {"PIXEL=0", "VERTEX=1", "GEOMETRY=2", "HULL=3", "DOMAIN=4", "COMPUTE=5", "LIBRARY=6",
                              "MESH=13", "AMPLIFICATION=14"})
        macros.push_back(format_text("__SHADER_STAGE_{}", stage));
    if (options.find("-enable-16bit-types") != std::string::npos) macros.emplace_back("__HLSL_ENABLE_16_BIT");
    return macros;
}

class Preprocessor {
public:
    Preprocessor(const CompileRequest& request, SourceFiles& files) : request_(request), files_(files) {}

    PreprocessedSource run() {
        try {
            for (const std::string& define : predefined_macros(request_)) define_from_option(define);
            for (const std::string& define : request_.defines) define_from_option(define);
            read_file_text(request_.file.lexically_normal(), to_utf8(request_.file), request_.source);
            flush();
        } catch (const SourceFault& fault) {
            request_.refuse(format_text("{}:{}: {}", output_.file_names[fault.file], fault.line, fault.what()));
        }
        return std::move(output_);
    }

private:
    using Line = std::span<HlslToken>;
    struct Conditional {
        HlslToken directive;
        bool is_active;
        bool is_decided; // no later branch can be taken
        bool has_else = false;
        bool has_alternative = false; // an #else or an #elif
    };
    struct OpenFile {
        Path path;
        uint32_t name;
        uint32_t line_shift = 0; // after #line
        std::vector<Conditional> conditionals;

        [[nodiscard]] bool is_active() const { return conditionals.empty() || conditionals.back().is_active; }
    };

    uint32_t add_name(std::string name, std::string_view text = {}) {
        output_.file_texts.push_back(text);
        output_.file_names.push_back(std::move(name));
        return static_cast<uint32_t>(output_.file_names.size() - 1);
    }

    void define_from_option(const std::string& define) {
        const size_t equals = std::min(define.find('='), define.size());
        const std::string value = equals == define.size() ? "1" : define.substr(equals + 1);
        const HlslTokens line = tokenize_hlsl(define.substr(0, equals) + ' ' + value, add_name("-D " + define));
        if (!line.empty()) macros_.define(line);
    }

    /// Text waits until the macros are about to change, since a call's arguments may span lines and conditionals.
    void flush() {
        for (HlslToken& token : macros_.expand(std::exchange(waiting_, {}))) {
            if (token == "__FILE__")
                token = {'"' + output_.file_names[token.file] + '"', HlslToken::Kind::string, token.file, token.line};
            if (static_cast<unsigned char>(token.text[0]) > 0x7F)
                throw SourceFault(token, "this line has a character outside ASCII, such as a non-breaking space");
            output_.tokens.push_back(std::move(token));
        }
    }

    void read_file_text(const Path& path, std::string name, std::string_view text) {
        HlslTokens tokens = tokenize_hlsl(text);
        tokens_read_ += tokens.size() + text.size() / 32; // comments take time too
        open_.push_back({path, add_name(std::move(name), text)});
        std::string guard;
        for (auto start = tokens.begin(), end = start; start != tokens.end(); start = end) {
            end = std::find_if(start + 1, tokens.end(), [](const HlslToken& token) { return token.starts_line; });
            const bool was_outside = open_.back().conditionals.empty();
            read_line({start, end});
            const std::vector<Conditional>& conditionals = open_.back().conditionals;
            if (start == tokens.begin() && end - start == 3 && start[0] == "#" && start[1] == "ifndef")
                guard = start[2].text;
            else if (was_outside || (!conditionals.empty() && conditionals[0].has_alternative))
                guard.clear();
        }
        if (!guard.empty()) guards_[path] = guard;
        if (!open_.back().conditionals.empty())
            throw SourceFault(open_.back().conditionals.back().directive, "this conditional has no #endif");
        open_.pop_back();
    }

    void read_line(Line line) {
        const OpenFile& file = open_.back();
        for (HlslToken& token : line) {
            token.file = file.name;
            token.line += file.line_shift;
            if (token == "/*") throw SourceFault(token, "this comment never ends");
            if (token.kind == HlslToken::Kind::hidden_line && file.is_active())
                output_.warnings.push_back(output_.place(token) +
                                           ": this comment ends in a backslash, so the next line is part of it");
        }
        const auto is_comment = [](const HlslToken& token) { return token.kind == HlslToken::Kind::hidden_line; };
        line = {line.begin(), std::remove_if(line.begin(), line.end(), is_comment)};
        if (line.empty()) return;
        if (line[0] != "#") {
            if (file.is_active()) std::ranges::move(line, std::back_inserter(waiting_));
        } else if (line.size() > 1 && !read_conditional(line[1], line.subspan(2)) && file.is_active()) {
            flush();
            read_directive(line[1], line.subspan(2));
        }
    }

    static const std::string& name_after(const HlslToken& directive, Line rest) {
        if (rest.empty()) throw SourceFault(directive, format_text("#{} needs the name of a macro", directive.text));
        return rest[0].text;
    }

    bool holds(const HlslToken& directive, Line rest) {
        if (directive == "else") return true;
        if (directive == "ifdef" || directive == "ifndef")
            return macros_.is_defined(name_after(directive, rest)) == (directive == "ifdef");
        HlslTokens condition;
        for (size_t index = 0; index < rest.size(); ++index) {
            HlslToken& token = condition.emplace_back(rest[index]);
            const size_t closing = token == "__has_include" ? closing_bracket(rest, index + 1) : rest.size();
            if (closing == rest.size() || !macros_.is_defined(token.text)) continue;
            const bool exists = has_include(included_name(directive, rest.subspan(index + 2, closing - index - 2)));
            token = {exists ? "1" : "0", HlslToken::Kind::number, token.file, token.line};
            index = closing;
        }
        return evaluate_integer(macros_.expand(std::move(condition), /*in_condition=*/true), directive) != 0;
    }

    /// False for a directive of another kind.
    bool read_conditional(const HlslToken& directive, Line rest) {
        std::vector<Conditional>& conditionals = open_.back().conditionals;
        if (directive == "if" || directive == "ifdef" || directive == "ifndef") {
            conditionals.push_back({directive, false, !open_.back().is_active()});
        } else if (directive != "elif" && directive != "else" && directive != "endif") {
            return false;
        } else if (conditionals.empty() || (conditionals.back().has_else && directive != "endif")) {
            throw SourceFault(directive, format_text("this #{} has no #if", directive.text));
        }
        if (directive == "endif") {
            conditionals.pop_back();
            return true;
        }
        Conditional& current = conditionals.back();
        current.is_active = !current.is_decided && holds(directive, rest);
        current.is_decided = current.is_decided || current.is_active;
        current.has_else = directive == "else";
        current.has_alternative = directive.text.starts_with("el");
        return true;
    }

    void read_directive(const HlslToken& directive, Line rest) {
        const auto remark = [&](std::string_view text) {
            output_.messages += format_text("{}: {}\n", output_.place(directive), text);
        };
        if (directive == "define") {
            const std::string& name = name_after(directive, rest);
            if (!macros_.define(rest)) remark(format_text("the macro '{}' is defined again, differently", name));
        } else if (directive == "undef") {
            macros_.undefine(name_after(directive, rest));
        } else if (directive == "include") {
            include(directive, rest);
        } else if (directive == "line") {
            renumber(directive, macros_.expand({rest.begin(), rest.end()}));
        } else if (directive == "warning") {
            remark(spell(rest));
        } else if (directive == "error") {
            throw SourceFault(directive, "#error " + spell(rest));
        } else if (directive != "pragma") {
            throw SourceFault(directive, format_text("#{} is not a directive", directive.text));
        } else if (!rest.empty() && rest[0] == "once") {
            included_once_.insert(open_.back().path);
        } else if (!rest.empty() && (rest[0] == "pack_matrix" || rest[0] == "warning")) {
            output_.tokens.push_back(
                {"#pragma " + spell(rest), HlslToken::Kind::pragma, directive.file, directive.line});
        }
    }

    void renumber(const HlslToken& directive, const HlslTokens& rest) {
        const std::optional<int64_t> next = parse_whole_number(rest.empty() ? "" : rest[0].text, 0, INT32_MAX);
        if (!next) throw SourceFault(directive, "#line needs a number");
        open_.back().line_shift += static_cast<uint32_t>(*next) - (directive.line + 1);
        const bool has_name = rest.size() > 1 && rest[1].kind == HlslToken::Kind::string;
        open_.back().name = add_name(has_name ? rest[1].text.substr(1, rest[1].text.size() - 2)
                                              : output_.file_names[open_.back().name]);
    }

    std::string included_name(const HlslToken& directive, Line rest) {
        const bool is_macro = !rest.empty() && rest[0].kind == HlslToken::Kind::name;
        const std::string spelled = is_macro ? spell(macros_.expand({rest.begin(), rest.end()})) : spell(rest);
        const size_t end = spelled.starts_with('"')   ? spelled.find('"', 1)
                           : spelled.starts_with('<') ? spelled.find('>')
                                                      : std::string::npos;
        if (end == std::string::npos) throw SourceFault(directive, "#include needs a file's name in quotes");
        return spelled.substr(1, end - 1);
    }

    const SourceFiles::File& find_include(const std::string& name) {
        std::vector<Path> chain;
        chain.reserve(open_.size());
        for (const OpenFile& open : open_) chain.push_back(open.path);
        return files_.find_include(name, chain, request_.include_folders);
    }

    bool has_include(const std::string& name) {
        try {
            find_include(name);
            return true;
        } catch (const InputError&) {
            return false;
        }
    }

    void include(const HlslToken& directive, Line rest) {
        const std::string name = included_name(directive, rest);
        const SourceFiles::File* file = nullptr;
        try {
            file = &find_include(name);
            if (included_once_.contains(file->path)) return;
            if (guards_.contains(file->path) && macros_.is_defined(guards_[file->path])) return;
            if (open_.size() > deepest_include)
                throw InputError(format_text("more than {} levels; do files include each other?", deepest_include));
            if (tokens_read_ > limits::shader_tokens)
                throw InputError(format_text("the files have more than {} tokens", limits::shader_tokens));
        } catch (const InputError& error) {
            throw SourceFault(directive, format_text("#include \"{}\": {}", name, error.what()));
        }
        read_file_text(file->path, to_utf8(file->path), file->text);
    }

    const CompileRequest& request_;
    SourceFiles& files_;
    MacroTable macros_;
    std::deque<OpenFile> open_;
    std::set<Path> included_once_;
    std::map<Path, std::string> guards_; // of the files that lie wholly inside one #ifndef
    uint64_t tokens_read_ = 0;
    HlslTokens waiting_;
    PreprocessedSource output_;
};

} // namespace

std::string PreprocessedSource::place(const HlslToken& token) const {
    return format_text("{}:{}", file_names[token.file], token.line);
}

std::string_view PreprocessedSource::line_of(const HlslToken& token) const {
    const std::vector<std::string_view> lines = split(file_texts[token.file], '\n');
    return token.line - 1 < lines.size() ? trim(lines[token.line - 1]) : "";
}

PreprocessedSource preprocess(const CompileRequest& request, SourceFiles& files) {
    return Preprocessor(request, files).run();
}

} // namespace frameproof
