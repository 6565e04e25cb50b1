#include "cli/commands.h"

#include "cli/terminal.h"
#include "golden/compare/compare_pictures.h"
#include "golden/compare/comparison_json.h"
#include "golden/compare/operand.h"
#include "golden/compare/perceptual.h"
#include "golden/compare/tolerance.h"
#include "golden/report/report.h"
#include "golden/run/compare_inputs.h"
#include "golden/run/results_folder.h"
#include "renderer/batch/input_files.h"
#include "renderer/batch/overwrite_check.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/log.h"
#include "renderer/core/parallel.h"
#include "renderer/core/text.h"
#include "renderer/core/values.h"
#include "renderer/core/write_file.h"
#include "renderer/image/png.h"

#include <algorithm>
#include <array>

namespace frameproof::cli {
namespace {

struct CompareArguments {
    std::optional<Path> reference, test, mask, diff, flip_map, results;
    CompareOptions options;
    Options render_options;
    int views = 0;
    std::string layer;

    bool as_json = false;
};

void choose_metrics(std::string_view names, CompareOptions& options) {
    constexpr std::array<std::string_view, 6> known{"pixels", "rmse", "psnr", "ssim", "flip", "all"};
    const std::string lower = to_lower(names);
    for (const std::string_view name : split(lower, ',')) {
        if (std::find(known.begin(), known.end(), name) == known.end())
            throw InputError(format_text("--metric: unknown metric '{}'{}", name, suggest(name, known)));
        options.ssim |= name == "ssim" || name == "all";
        options.flip |= name == "flip" || name == "all";
    }
}

Region parse_region(std::string_view text) {
    std::vector<int> numbers;
    for (const std::string_view part : split(text, ','))
        numbers.push_back(static_cast<int>(parse_whole_number(part, 0, limits::image_side).value_or(-1)));
    if (numbers.size() != 4 || std::ranges::min(numbers) < 0)
        throw InputError(format_text("--ignore: expected X,Y,WIDTH,HEIGHT in pixels, found '{}'", text));
    return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

std::string describe_comparison(const Comparison& result, const Tolerance& tolerance) {
    std::string text = format_text("{} (tolerance {})\n", result.passed() ? "match" : "MISMATCH", to_text(tolerance));
    for (const std::string& reason : result.reasons) text += format_text("  {}\n", reason);
    if (const auto& metrics = result.metrics) {
        if (const auto& values = metrics->values)
            text += format_text(
                "  {} of {} values differ; largest error {:.6g}, relative {:.6g}, in ULPs {}; RMSE {:.6g}\n",
                values->differing, values->compared, values->max_absolute, values->max_relative, values->max_ulps,
                metrics->rmse);
        else
            text += format_text("  {} of {} pixels differ; largest error {}, RMSE {:.3f}, PSNR {:.2f} dB\n",
                                metrics->differing_pixels, metrics->compared_pixels, metrics->max_error, metrics->rmse,
                                metrics->psnr);
        if (metrics->ssim) text += format_text("  SSIM {:.6f}\n", *metrics->ssim);
        if (metrics->flip)
            text += format_text("  FLIP mean {:.6f}, max {:.6f}\n", metrics->flip->mean, metrics->flip->max);
    }
    return text;
}

Json comparison_to_json(const Comparison& result, const Tolerance& tolerance) {
    return Json::Object{{"passed", result.passed()},
                        {"tolerance", to_text(tolerance)},
                        {"reasons", Json::Array(result.reasons.begin(), result.reasons.end())},
                        {"warnings", Json::Array(result.warnings.begin(), result.warnings.end())},
                        {"findings", findings_to_json(result.findings)},
                        {"wrong_values", to_json(result.wrong_values)},
                        {"where", result.where ? to_json(*result.where) : Json()},
                        {"metrics", result.metrics ? to_json(*result.metrics) : Json::Object{}}};
}

std::string describe_views(const CompareJob::Reply& compared, const Tolerance& tolerance) {
    std::string text;
    for (const CompareJob::View& view : compared.views)
        text += view.name + ": " + describe_comparison(view.comparison, tolerance);
    for (const std::string& change : compared.changes) text += change + '\n';
    const auto matching = std::ranges::count_if(compared.views, &Comparison::passed, &CompareJob::View::comparison);
    return text + format_text("{} of {} views match\n", matching, compared.views.size());
}

Json views_to_json(const CompareJob::Reply& compared, const Tolerance& tolerance,
                   const std::vector<Diagnostic>& findings) {
    Json::Array reasons;
    Json::Array views;
    for (const CompareJob::View& view : compared.views) {
        for (const std::string& reason : view.comparison.reasons) reasons.emplace_back(view.name + ": " + reason);
        views.push_back(comparison_to_json(view.comparison, tolerance));
        views.back().set("name", view.name);
    }
    for (const Diagnostic& finding : findings)
        if (finding.fails()) reasons.emplace_back(finding.text());
    const auto& [before, after] = compared.numbers;
    Json::Array changes;
    for (const auto& [name, value] : std::get<Json::Object>(before.value))
        if (to_json_text(value) != to_json_text(*after.find(name)))
            changes.emplace_back(Json::Object{{"name", name}, {"reference", value}, {"test", *after.find(name)}});
    return Json::Object{{"passed", reasons.empty()},
                        {"tolerance", to_text(tolerance)},
                        {"reasons", reasons},
                        {"findings", findings_to_json(findings)},
                        {"views", views},
                        {"changes", changes},
                        {"reference", before},
                        {"test", after}};
}

/// The ones that fail are among its reasons.
void print_warnings(const Comparison& comparison) {
    for (const Diagnostic& finding : comparison.findings)
        if (!finding.fails()) relay(finding);
}

ExitCode compare_rendered(const CompareArguments& arguments, const CompareOptions& options) {
    if (arguments.flip_map || !arguments.layer.empty()) throw InputError("--flip-map and --layer need two pictures");
    if (arguments.render_options.has("turntable") || arguments.render_options.has("frames"))
        throw InputError("compare draws no sequence; use --views and --time");
    const std::shared_ptr<void> lock = arguments.results ? lock_results(*arguments.results) : nullptr;
    if (arguments.results) refuse_foreign_reports(*arguments.results, {});
    if (arguments.results) clear_results(*arguments.results, {});
    CompareJob job{
        .files = {*arguments.reference, *arguments.test}, .options = arguments.render_options, .compare = options};
    if (arguments.views > 0) job.views = arguments.views;
    job.compare.heat_map = arguments.diff || arguments.results;
    const DiagnosticLog log;
    const CompareJob::Reply compared = job.run();
    const std::vector<Diagnostic> findings = findings_of(log.entries());
    print_warnings(compared.views.front().comparison);

    OutputBatch files;
    if (arguments.results) {
        RunResults run = write_views(job, compared, *arguments.results);
        run.findings = findings;
        stage_reports(run, {}, files);
    }
    const auto worst = std::ranges::max_element(compared.views, {}, [](const CompareJob::View& view) {
        return view.files.back().empty() ? -1 : view.comparison.metrics->rmse;
    });
    if (arguments.diff)
        refuse_overwrites({{arguments.diff, png_kind}}, {compared.files_read.begin(), compared.files_read.end()});
    if (arguments.diff) files.add(*arguments.diff, worst->files.back());
    print_text(arguments.as_json ? to_json_text(views_to_json(compared, options.tolerance, findings))
                                 : describe_views(compared, options.tolerance));
    files.commit();
    return std::ranges::all_of(compared.views, &Comparison::passed, &CompareJob::View::comparison)
               ? ExitCode::ok
               : ExitCode::check_failed;
}

ExitCode compare_files(const CompareArguments& arguments) {
    const DiagnosticLog log(arguments.render_options.settings().policy());
    const bool renders = is_rendered_file(arguments.reference.value_or(""));
    if (renders != is_rendered_file(arguments.test.value_or("")))
        throw InputError(
            to_utf8((renders ? arguments.reference : arguments.test).value_or("")) +
            " is a model or a scene, and the other file is not; to compare it with a picture, render it first");
    const std::vector files{arguments.reference, arguments.test, arguments.mask};
    refuse_overwrites({{arguments.diff, png_kind}, {arguments.flip_map, png_kind}}, files);
    CompareOptions options = arguments.options;
    options.policy = arguments.render_options.settings().policy();
    if (arguments.mask) options.mask = read_png(*arguments.mask);
    if (renders) return compare_rendered(arguments, options);
    if (arguments.views > 0 || arguments.results ||
        std::ranges::any_of(arguments.render_options.entries(), [](const Options::Entry& option) {
            return option.name != "allow" && option.name != "strict" && option.name != "root";
        }))
        throw InputError("--views, --results and render options need two models or scenes");
    std::array<Operand, 2> sides{Image(), Image()};
    parallel_for(sides.size(), [&](size_t i) {
        const Path file = files[i].value_or("");
        sides.at(i) = Operand::decode(read_file(file), to_utf8(file), arguments.layer);
    });
    options.heat_map = arguments.diff.has_value();
    options.flip |= arguments.flip_map.has_value();

    Comparison result = compare_operands(sides[0], sides[1], options);
    const auto has_no_floats = [](const Operand& side) {
        return std::ranges::all_of(side.numbers().channels, is_integer, &Pixels::Channel::type);
    };
    if (result.metrics && has_float_limit(options.tolerance) &&
        (!result.metrics->values || std::ranges::all_of(sides, has_no_floats)))
        add_finding(result, options, DiagnosticKind::unchecked,
                    "absolute, relative and ulps do not apply to 8-bit pictures or to integers");
    print_warnings(result);

    OutputBatch maps;
    if (arguments.diff && result.heat_map) maps.add(*arguments.diff, encode_png(*result.heat_map));
    if (arguments.diff && result.metrics && !result.heat_map) advise("--diff", "a buffer has no heat map");
    if (arguments.flip_map && result.metrics && result.metrics->flip)
        maps.add(*arguments.flip_map,
                 encode_png(draw_flip_map(*result.metrics->flip, sides[sides[0].is_buffer() ? 1 : 0].size())));
    print_text(arguments.as_json ? to_json_text(comparison_to_json(result, options.tolerance))
                                 : describe_comparison(result, options.tolerance));
    maps.commit();
    return result.passed() ? ExitCode::ok : ExitCode::check_failed;
}

} // namespace

Command compare_command() {
    auto given = std::make_shared<CompareArguments>();
    CompareOptions& options = given->options;
    Command command{
        .name = "compare",
        .summary = "Compare two PNG, EXR or .npy files, or two models or scenes",
        .examples = "Examples:\n"
                    "  frameproof compare golden.png new.png --diff heat.png\n"
                    "  frameproof compare golden.png new.png --tolerance cross-device --metric flip --json\n"
                    "  frameproof compare expected.npy found.exr --tolerance absolute=1e-6,ulps=4\n"
                    "  frameproof compare old.glb new.glb --views 8 --results changes",
        .arguments = {required(path_option("REFERENCE", "FILE", given->reference,
                                           "The picture, array or model as it should be")),
                      required(path_option("TEST", "FILE", given->test, "The one to check")),
                      {"--tolerance", Argument::Count::one, "exact|default|cross-device",
                       "What to forgive; adjust it with ,KEY=VALUE as in default,pixels=10",
                       [&options](const std::string& text) { options.tolerance = Tolerance::parse(text); }},
                      {"--metric", Argument::Count::many, "NAME",
                       "Also measure ssim, flip or all; pixels, rmse and psnr always are",
                       [&options](const std::string& text) { choose_metrics(text, options); }},
                      number_option("--ppd", "N", options.pixels_per_degree, fewest_pixels_per_degree,
                                    most_pixels_per_degree, "Pixels per degree of view, for FLIP (default 67)"),
                      path_option("--mask", "FILE", given->mask, "A PNG that is white where pixels are to be ignored"),
                      {"--ignore", Argument::Count::many, "X,Y,WIDTH,HEIGHT", "A region to ignore",
                       [&options](const std::string& text) { options.ignore.push_back(parse_region(text)); }},
                      path_option("--diff", "FILE", given->diff, "Write a heat map of the differences"),
                      path_option("--flip-map", "FILE", given->flip_map, "Write FLIP's error of each pixel, in grey"),
                      text_option("--layer", "NAME", given->layer, "Only this layer of an EXR file that has layers"),
                      count_option("--views", "N", given->views, 1, 360, "Of two models or scenes (default 6)"),
                      path_option("--results", "DIR", given->results, "Write a report on two models or scenes"),

                      flag("--json", given->as_json, "Print one JSON document")},
        .run = [given] { return compare_files(*given); },
        .on_refusal =
            [given] {
                if (given->results) clear_passing_results(*given->results, {});
            }};
    add_render_options(command, given->render_options);
    return command;
}

} // namespace frameproof::cli
