#include "cli/commands.h"

#include "cli/terminal.h"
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
    if (destinations.empty()) throw InputError("--output is required, unless --save is given");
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

ExitCode render_inputs(const RenderArguments& given) {
    const DiagnosticLog log(given.batch.job.options.settings().policy());
    RenderBatch batch = batch_from(given);
    StatusLine status;
    batch.on_progress = [&](std::string_view line) { status.show(line); };
    const RenderResults results = render_batch(batch);
    if (given.batch.keep_going || given.batch.incremental || !results.passed_over.empty())
        print_message(results.to_text());
    if (given.as_json) print_text(to_json_text(results.to_json()));
    return results.exit_code();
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
             count_option("--quality", "N", given->quality, 1, 100,
                          "Of a .jpg or a .webp, from 1 to 100 (default 90); 100 is a lossless WebP"),

             flag("--keep-going", batch.keep_going, "Write every input that works, and exit with the highest code"),
             flag("--incremental", batch.incremental,
                  "Skip the inputs that have not changed since the same command ran"),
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
