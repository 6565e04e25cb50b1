#include "cli/commands.h"

#include "cli/terminal.h"
#include "cli/watching.h"
#include "golden/report/steps_page.h"
#include "golden/run/dump.h"
#include "renderer/batch/batch.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/quantity.h"

#include <algorithm>

namespace frameproof::cli {
namespace {

struct RenderArguments {
    std::vector<std::string> inputs;
    RenderBatch batch;
    int quality = 0;
    std::string memory_limit;
    bool as_json = false;
    bool watch = false;
    std::optional<Path> dump;
};

Destination saved_output(const std::string& text) {
    const size_t equals = text.find('=');
    if (equals == 0 || equals == std::string::npos) throw InputError("--save: expected ID=FILE, found '" + text + "'");
    return {text.substr(0, equals), text.substr(equals + 1)};
}

uint64_t memory_limit_from(const std::string& text) {
    const auto bytes = parse_quantity(text, Unit::bytes);
    if (!bytes || *bytes < 1e6 || *bytes > 1e15)
        throw InputError(format_text("--memory-limit: expected a size such as 8GB, found '{}'", text));
    return static_cast<uint64_t>(*bytes);
}

RenderBatch batch_from(const RenderArguments& given) {
    RenderBatch batch = given.batch;
    const std::vector<Destination>& destinations = batch.job.destinations;
    if (destinations.empty() && !given.dump) throw InputError("--output is required, unless --save or --dump is given");
    if (destinations.empty() && (given.as_json || batch.keep_going || batch.incremental || batch.sheet))
        throw InputError("--json, --keep-going, --incremental and --sheet need --output or --save");
    const auto writes = [&](std::string_view extension) {
        return std::ranges::count(destinations, extension, &Destination::extension) > 0;
    };
    if (std::ranges::any_of(destinations, &Destination::is_stdout) &&
        (given.as_json || batch.keep_going || batch.incremental || batch.sheet))
        throw InputError("-o - cannot be used with --json, --keep-going, --incremental or --sheet");
    if (writes(".jpg") && batch.job.options.settings().is_transparent())
        throw InputError("a JPEG cannot hold --background transparent; write a .png or a .webp, or give a colour");
    if (given.quality > 0 && !writes(".jpg") && !writes(".webp"))
        advise("", "--quality applies only to .jpg and .webp");
    if (given.quality > 0) batch.job.quality = given.quality;
    if (!given.memory_limit.empty()) batch.memory_limit = memory_limit_from(given.memory_limit);
    if (batch.sheet && lower_extension(*batch.sheet) != ".html" && lower_extension(*batch.sheet) != ".htm")
        throw InputError("--sheet: the name must end in .html");
    batch.inputs = find_inputs(given.inputs, batch.job.options);
    return batch;
}

std::vector<PageStep> page_steps(const std::vector<DumpedWrite>& writes) {
    std::vector<PageStep> steps;
    steps.reserve(writes.size());
    std::map<std::tuple<std::string, int, std::string, int>, int> last;
    for (const auto& [pass, resource, mip, format, samples, file] : writes) {
        int& previous = last.try_emplace({resource, mip, format, samples}, -1).first->second;
        steps.push_back({pass, resource, mip,
                         samples > 1 ? format_text("{}, the first of {} samples", format, samples) : format,
                         utf8_path(file), format.empty(), std::exchange(previous, static_cast<int>(steps.size()))});
    }
    return steps;
}

void dump_frame(const RenderBatch& batch, const Path& folder) {
    check_destinations(batch.job.destinations, batch.inputs.files);
    if (batch.inputs.files.size() != 1)
        throw InputError(format_text("--dump takes one input, not {}", batch.inputs.files.size()));
    const InputFile& input = batch.inputs.files.front();
    DumpJob job{utf8_path(input.file), input.with_origin(batch.job.options)};
    const auto is_linear = [](const Destination& one) { return one.id.empty() && one.extension() == ".exr"; };
    if (std::ranges::any_of(batch.job.destinations, is_linear))
        job.options = job.options.under(Options().add("bit-depth", "32"));
    const size_t count = write_dump(job, folder, [&](const std::vector<DumpedWrite>& writes) {
        return steps_page(to_utf8(job.file.filename()), folder, page_steps(writes));
    });
    print_message(
        format_text("dumped {} write{}; see {}", count, count == 1 ? "" : "s", to_utf8(folder / dump_page_file)));
}

ExitCode render_once(const RenderArguments& given, Watch* watch) {
    const DiagnosticLog log(given.batch.job.options.settings().policy());
    RenderBatch batch = batch_from(given);
    batch.watch = watch;
    if (watch && !begin_watched_run(batch)) return ExitCode::ok;
    // It comes first, since a frame that is refused as blank or for its NaN is one to look into.
    if (given.dump) dump_frame(batch, *given.dump);
    if (batch.job.destinations.empty()) return exit_code_of(log.entries());
    StatusLine status;
    batch.on_progress = [&](std::string_view line) { status.show(line); };
    const RenderResults results = render_batch(batch);
    if (given.batch.keep_going || given.batch.incremental || watch || !results.passed_over.empty())
        print_message(results.to_text());
    if (given.as_json) print_text(to_json_text(results.to_json()));
    return results.exit_code();
}

ExitCode render_inputs(const RenderArguments& given) {
    if (!given.watch) return render_once(given, nullptr);
    const std::vector<Destination>& destinations = given.batch.job.destinations;
    if (destinations.empty() || std::ranges::any_of(destinations, &Destination::is_stdout))
        throw InputError("--watch needs --output or --save, with a file");
    watch_files(given.inputs, [&](Watch& watch) { render_once(given, &watch); });
}

} // namespace

Command render_command() {
    auto given = std::make_shared<RenderArguments>();
    RenderBatch& batch = given->batch;
    std::vector<Destination>& destinations = batch.job.destinations;
    Command command{
        .name = "render",
        .summary = "Render scenes, models or pixel shaders to PNG, JPEG, WebP or EXR",
        .examples =
            "Examples:\n"
            "  frameproof render chair.glb -o chair.png\n"
            "  frameproof render chair.glb --turntable 36 -o 'spin/{frame}.png'\n"
            "  frameproof render assets -o 'thumbs/{dir}/{name}.{ext}.webp' --size 256x256 --keep-going --sheet "
            "thumbs/index.html",
        .arguments =
            {required(list_option(
                 "INPUT", "", given->inputs,
                 format_text("A model, a scene (.json, .xml) or a pixel shader (.hlsl); or {}", input_files_help))),
             {.names = "-o,--output",
              .placeholder = "FILE",
              .help = "The picture: .png, .jpg, .webp, or .exr for linear light. {name}, {ext} and {dir} are the "
                      "input's, {frame} is the frame number, and - is stdout",
              .accept =
                  [&destinations](const std::string& pattern) {
                      std::erase_if(destinations, [](const Destination& one) { return one.id.empty(); });
                      destinations.push_back({"", pattern});
                  }},
             {.names = "--save",
              .count = Argument::Count::many,
              .placeholder = "ID=FILE",
              .help = "Also write a target or buffer of the scene, as .bin, .npy, .exr or .png. May be repeated",
              .accept = [&destinations](const std::string& text) { destinations.push_back(saved_output(text)); }},
             path_option("--dump", "DIR", given->dump,
                         "Write every target and buffer after each pass that writes it, with a page that shows them"),
             count_option("--quality", "N", given->quality, 1, 100,
                          "Of a .jpg or a .webp, from 1 to 100 (default 90); 100 is a lossless WebP"),

             flag("--keep-going", batch.keep_going, "Write every input that works, and exit with the highest code"),
             flag("--incremental", batch.incremental,
                  "Skip the inputs that have not changed since the same command ran"),
             watch_flag(given->watch),
             path_option("--sheet", "FILE", batch.sheet, "Write an HTML contact sheet, with the failures first"),
             count_option("-j,--jobs", "N", batch.jobs, 1, 256, "Inputs in flight at once (default: by the cores)"),
             text_option("--memory-limit", "SIZE", given->memory_limit,
                         "The most that one input may take (with --keep-going, 4GiB by default)"),
             flag("--json", given->as_json, "Print an account of each input as one JSON document")},
        .run = [given] { return render_inputs(*given); }};
    add_render_options(command, batch.job.options);
    return command;
}

} // namespace frameproof::cli
