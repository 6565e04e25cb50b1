#include "renderer/jobs/shader_debug.h"

#include "renderer/compiler/user_compiler.h"
#include "renderer/core/log.h"
#include "renderer/core/timings.h"

#include <algorithm>
#include <cstring>

namespace frameproof {
namespace {

constexpr uint32_t site_records = 256;
constexpr uint32_t shown_calls = 32; // of one PRINT
constexpr size_t most_debug_sites = 4096;

/// Calls `visit` with each shader of a draw, and its stage.
void visit_stages(GeometryShaders& shaders, const std::function<void(ShaderCode&, ShaderStage)>& visit) {
    visit(shaders.vertex, ShaderStage::vertex);
    if (shaders.hull) visit(*shaders.hull, ShaderStage::hull);
    if (shaders.domain) visit(*shaders.domain, ShaderStage::domain);
    if (shaders.geometry) visit(*shaders.geometry, ShaderStage::geometry);
}

/// How often other stages run depends on the device's caches.
bool has_exact_count(ShaderStage stage) {
    return stage == ShaderStage::pixel || stage == ShaderStage::compute;
}

std::string thread_text(ShaderStage stage, uint32_t x, uint32_t y, uint32_t z) {
    if (stage == ShaderStage::compute) return format_text("thread ({}, {}, {})", x, y, z);
    if (stage == ShaderStage::pixel) return format_text("pixel ({}, {})", x, y);
    return stage == ShaderStage::vertex ? format_text("vertex {} of instance {}", x, y)
                                        : format_text("primitive {}", x);
}

} // namespace

/// As debug_log.hlsli writes it.
struct ShaderDebug::SiteLog {
    struct Record {
        auto operator<=>(const Record&) const = default;

        uint32_t step;
        uint32_t z, y, x;
        uint32_t call; // of its thread
        std::array<uint32_t, logged_value_words> value;
    };

    [[nodiscard]] bool overflows() const { return matches > site_records; }

    uint32_t known; // how many words of `key` a call must have, to match
    std::array<uint32_t, 4> key;
    uint32_t calls;
    uint32_t matches;
    uint32_t inverted_next; // the least next word of their keys
    std::array<Record, site_records> records;
};

ShaderDebug::ShaderDebug(const Input& input) : input_(input), scene_(std::make_shared<Scene>(*input.scene)) {
    for (UserPass& pass : scene_->passes) {
        const auto visit = [&](ShaderCode& code, ShaderStage stage) {
            code = instrument(code, stage, pass.repeat > 1);
        };
        if (pass.geometry) visit_stages(*pass.geometry, visit);
        if (pass.shader)
            visit(*pass.shader, pass.kind == UserPass::Kind::compute ? ShaderStage::compute : ShaderStage::pixel);
    }
    std::map<std::string, ShaderCode> shared; // many materials may have one shader
    const auto visit = [&](ShaderCode& code, ShaderStage stage) {
        const std::string key =
            format_text("{}\n{}\n{}\n{}\n{}\n{}\n{}", to_utf8(code.file), code.entry, join(code.defines, "\n"),
                        code.shader_model.value_or(""), join(code.compiler_options, "\n"), int(stage), code.code);
        code = shared.contains(key) ? shared[key] : shared[key] = instrument(code, stage, false);
    };
    for (Material& material : scene_->materials) {
        if (!material.shaders) continue;
        visit_stages(material.shaders->geometry, visit);
        visit(material.shaders->pixel, ShaderStage::pixel);
    }
    if (sites_.size() > most_debug_sites)
        throw InputError(format_text("its shaders have {} of them; the limit is {}", sites_.size(), most_debug_sites));
    scene_->buffers.add(
        {.name = std::string(shader_log_name), .bytes = static_cast<uint32_t>(sites_.size() * sizeof(SiteLog))});
    input_.scene = scene_;
    input_.settings.outputs = {std::string(shader_log_name)};
    input_.settings.defines.clear();
}

/// The settings' macros become the shader's own, since an instrumented shader must not have them again.
ShaderCode ShaderDebug::instrument(const ShaderCode& code, ShaderStage stage, bool repeats) {
    const Settings& settings = input_.settings;
    ShaderCode plain = code;
    for (const std::string& define : settings.defines) plain.compiler_options.push_back("-D" + define);
    if (is_bytecode(code)) return plain;
    InstrumentedShader shader(code, stage, settings, /*has_tests=*/false);
    const size_t first = sites_.size();
    shader.number_sites([&](CheckSite site, size_t /*token*/) {
        sites_.push_back({std::move(site), stage, repeats});
        return static_cast<uint32_t>(sites_.size() - first);
    });
    if (sites_.size() == first) return plain;
    shader.pass_thread_id();
    std::string macros;
    for (const auto& [name, value] : {std::pair<const char*, size_t>{"FIRST_SITE", first},
                                      {"SITES", sites_.size() - first},
                                      {"SITE_WORDS", sizeof(SiteLog) / 4},
                                      {"RECORDS", site_records},
                                      {"SHOWN_CALLS", shown_calls}})
        macros += format_text("#define FRAMEPROOF_{} {}u\n", name, value);
    return shader.code(macros, "debug_log.hlsli");
}

std::vector<ShaderDebug::SiteLog> ShaderDebug::draw(const Drawing& drawing, int index, size_t depth,
                                                    const std::vector<SiteLog>& filters) {
    const DiagnosticLog repeated({}, DiagnosticLog::Mode::silent); // the frame itself has given its warnings
    const std::string_view contents(reinterpret_cast<const char*>(filters.data()), filters.size() * sizeof(SiteLog));
    auto& [started_with, variant] = variants_.at(depth);
    if (!variant || started_with != contents) {
        // A buffer's contents are read only while a drawing is made, so all can share the scene, and its meshes.
        scene_->buffers[{scene_->buffers.size() - 1}].contents = contents;
        variant.emplace(drawing.variant(input_));
        started_with = contents;
    }
    const std::string bytes = variant->submit({.index = index}).output(shader_log_name).bytes;
    std::vector<SiteLog> logs(sites_.size());
    std::memcpy(logs.data(), bytes.data(), bytes.size());
    return logs;
}

/// In order: "the pass 'NAME', pixel (X, Y)", and a value if there is one.
std::vector<std::string> ShaderDebug::describe_calls(const Site& site, const SiteLog& log) const {
    if (log.overflows()) return {};
    std::vector<SiteLog::Record> records(log.records.begin(), log.records.begin() + log.matches);
    std::ranges::sort(records);
    if (!has_exact_count(site.stage)) records.erase(std::unique(records.begin(), records.end()), records.end());
    records.resize(std::min<size_t>(records.size(), site.macro == "PRINT" ? shown_calls : 1));
    const std::vector<PassInfo> passes = variants_[0].second->shot().passes();
    std::vector<std::string> lines;
    lines.reserve(records.size());
    for (const SiteLog::Record& record : records) {
        const auto iteration = static_cast<int>(record.step % (1U << step_iteration_bits));
        const auto pass = std::ranges::find(passes, record.step,
                                            [&](const PassInfo& one) { return shader_step(one.name, iteration); });
        const std::string value = logged_value_text(record.value);
        lines.push_back(format_text("the pass '{}'{}, {}{}{}", pass == passes.end() ? "" : pass->name,
                                    site.repeats ? format_text(", iteration {}", iteration) : "",
                                    thread_text(site.stage, record.x, record.y, record.z), value.empty() ? "" : ": ",
                                    value));
    }
    return lines;
}

void ShaderDebug::check(const Drawing& drawing, int index) {
    if (sites_.empty()) return;
    const TimedPhase phase("ASSERT and PRINT");
    std::vector<SiteLog> logs = draw(drawing, index, 0, {});
    std::vector<SiteLog> filters(logs.size());
    for (size_t depth = 1; depth < variants_.size() && std::ranges::any_of(logs, &SiteLog::overflows); ++depth) {
        for (size_t site = 0; site < logs.size(); ++site)
            if (logs[site].overflows()) filters[site].key.at(filters[site].known++) = ~logs[site].inverted_next;
        logs = draw(drawing, index, depth, filters);
    }

    const std::string frame = input_.settings.frame_count() > 1 ? format_text(" (frame {})", index) : "";
    for (size_t number = 0; number < sites_.size(); ++number) {
        const Site& site = sites_[number];
        const uint32_t calls = logs[number].calls;
        if (calls == 0) continue;
        const std::vector<std::string> lines = describe_calls(site, logs[number]);
        const bool counts = has_exact_count(site.stage) && calls > lines.size();
        const std::string times = counts ? format_text(" {} times{}", calls, frame) : frame;
        if (site.macro == "PRINT")
            warn(DiagnosticKind::print, site.place,
                 format_text("{}{}{}{}", site.text(), counts ? " ran" : "", times,
                             lines.empty()       ? ""
                             : lines.size() == 1 ? " in " + lines[0]
                                                 : ":\n    in " + join(lines, "\n    in ")));
        else
            warn(DiagnosticKind::assertion, site.place,
                 format_text("{} failed{}{}", site.text(), times,
                             lines.empty() ? "" : (counts ? ", first in " : " in ") + lines[0]));
    }
}

} // namespace frameproof
