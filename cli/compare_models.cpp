#include "cli/compare_models.h"

#include "golden/compare/comparison_json.h"
#include "golden/compare/tolerance.h"
#include "golden/report/report.h"
#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/parallel.h"
#include "renderer/core/write_file.h"
#include "renderer/image/png.h"
#include "renderer/load/load.h"
#include "renderer/renderer.h"
#include "renderer/scene/framing.h"

#include <algorithm>

namespace frameproof::cli {

bool ModelComparison::passed() const {
    return std::ranges::all_of(views, &Comparison::passed, &ComparedView::comparison);
}

std::vector<std::string> ModelComparison::changes() const {
    const auto& [before, after] = statistics;
    std::vector<std::string> lines;
    for (const auto& [name, member] : SceneStatistics::numbers()) {
        if (before.*member == after.*member) continue;
        lines.push_back(format_text("{}: {} -> {}", name, before.*member, after.*member));
        if (before.*member > 0) lines.back() += format_text(" ({:+.1f}%)", 100 * (after.*member / before.*member - 1));
    }
    if (describe_bounds(before.bounds) != describe_bounds(after.bounds))
        lines.push_back(format_text("bounds: {} -> {}", describe_bounds(before.bounds), describe_bounds(after.bounds)));
    return lines;
}

Json ModelComparison::changes_to_json() const {
    const Json before = statistics[0].to_json();
    const Json after = statistics[1].to_json();
    Json::Array changed;
    for (const auto& [name, value] : std::get<Json::Object>(before.value))
        if (to_json_text(value) != to_json_text(*after.find(name)))
            changed.emplace_back(Json::Object{{"name", name}, {"reference", value}, {"test", *after.find(name)}});
    return changed;
}

ModelComparison compare_models(const std::array<Path, 2>& files, const Options& options, int views,
                               const CompareOptions& compare) {
    ModelComparison compared{files};
    std::array<Input, 2> loaded;
    parallel_for(2, [&](size_t side) {
        loaded.at(side) = load_input(files.at(side), options);
        if (loaded.at(side).settings.bit_depth != 8)
            throw InputError(to_utf8(files.at(side)), "models are compared in 8 bits");
        compared.statistics.at(side) = measure_scene(loaded.at(side));
    });
    const std::vector<FixedCamera> cameras = views_around(loaded[0], views);
    const std::vector<Input> references = inputs_from_views(loaded[0], cameras, loaded[0].settings.size);
    const std::vector<Input> tests = inputs_from_views(loaded[1], cameras, loaded[0].settings.size);
    loaded = {};

    Renderer renderer(references.front().settings.device);
    bool has_shown = false;
    for (size_t index = 0; index < cameras.size(); ++index) {
        throw_if_interrupted();
        Shot shot = renderer.prepare(references[index]);
        Frame reference = shot.submit();
        Frame test = renderer.prepare(tests[index]).submit();
        // A flat model is rightly blank from behind, and a test that has left the view is a mismatch.
        has_shown |= !reference.is_blank() || !test.is_blank();
        if (!has_shown && index + 1 == cameras.size()) shot.refuse_blank();

        ComparedView& view = compared.views.emplace_back();
        view.name = format_text("view-{}", index + 1);
        view.comparison = compare_images(reference.pixels(), test.pixels(), compare);
        Comparison& result = view.comparison;
        if (compare.heat_map)
            view.pngs = {encode_png(reference.pixels()), encode_png(test.pixels()),
                         result.heat_map ? encode_png(*result.heat_map) : ""};
        result.heat_map.reset();
        if (result.metrics && result.metrics->flip) result.metrics->flip->map = std::vector<float>();
    }
    return compared;
}

void write_model_report(const ModelComparison& compared, const Tolerance& tolerance, const Path& folder) {
    RunResults run{.folder = folder,
                   .suite = format_text("{} against {}", to_utf8(compared.files[1]), to_utf8(compared.files[0]))};
    const auto lock = lock_results(folder);
    clear_results(folder, {});
    for (const auto& [name, comparison, pngs] : compared.views) {
        CaseResult& result = run.cases.emplace_back();
        result.name = name;
        result.status = comparison.passed() ? Status::passed : Status::failed;
        result.exit_code = comparison.passed() ? ExitCode::ok : ExitCode::check_failed;
        result.reasons = comparison.reasons;
        for (std::string& change : compared.changes()) result.reasons.push_back(std::move(change));
        result.input = to_utf8(compared.files[1]);
        result.tolerance = to_text(tolerance);
        result.where = comparison.where;
        if (comparison.metrics) result.metrics = to_json(*comparison.metrics);
        for (const Picture kind : {Picture::golden, Picture::candidate, Picture::diff}) {
            const std::string& png = pngs.at(static_cast<size_t>(kind));
            if (png.empty()) continue;
            write_file(folder / picture_path(name, kind, ".png"), png);
            result.pictures.push_back(kind);
        }
    }
    const Report report({run});
    OutputBatch pages;
    pages.add(folder / html_file, to_html(report, folder));
    pages.add(folder / markdown_file, to_markdown(report));
    pages.commit();
}

} // namespace frameproof::cli
