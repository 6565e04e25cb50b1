#include "renderer/batch/render_job.h"

#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/values.h"
#include "renderer/image/encode.h"
#include "renderer/image/png.h"
#include "renderer/scene/draw_list.h"
#include "renderer/scene/statistics.h"

#include <algorithm>
#include <deque>

namespace frameproof {
namespace {

void fit_to_destinations(Settings& settings, const std::vector<Destination>& destinations) {
    for (const Destination& destination : destinations) {
        const std::string extension = destination.extension();
        if (!destination.id.empty())
            settings.outputs.push_back(destination.id);
        else if (extension == ".exr")
            settings.bit_depth = 32;
        else if (extension == ".png" && settings.bit_depth == 32)
            throw InputError(destination.option(), "a PNG has 8 or 16 bits; for 32, write an .exr");
        else if (extension != ".png" && settings.bit_depth != 8)
            throw InputError(destination.option(), "it has 8 bits; for more, write a .png or an .exr");
        else if (extension == ".webp")
            blame(destination.option(), [&] { check_webp_size(settings.size); });
    }
}

std::string encode(Frame& frame, const Destination& destination, int bit_depth, int quality) {
    const std::string extension = destination.extension();
    if (destination.id.empty() && bit_depth == 8) {
        const PixelView pixels = frame.pixels();
        if (extension == ".png") return encode_png(pixels);
        return blame(destination.option(),
                     [&] { return extension == ".jpg" ? encode_jpeg(pixels, quality) : encode_webp(pixels, quality); });
    }
    const Pixels output = destination.id.empty() ? frame.picture() : frame.output(destination.id);
    return blame(destination.option(), [&] { return encode_numbers(output, extension, bit_depth); });
}

Drawing& prepare(Session& session, const Input& input, const Replies<RenderJob>& reply) {
    try {
        Drawing& drawing = session.prepare(input);
        reply(session.included_files());
        return drawing;
    } catch (const InputError&) {
        reply(session.included_files());
        throw;
    }
}

} // namespace

void RenderJob::run(Session& session, const Replies<RenderJob>& reply) const {
    session.open_ahead(options);
    Input input;
    try {
        input = session.load(file, options);
    } catch (const std::exception&) {
        reply(Summary{session.files_read()});
        throw;
    }
    Settings& settings = input.settings;
    Summary summary{input.files, settings.frame_count(), settings.size, settings.fps,
                    !input.scene->passes.empty() || has_user_materials(*input.scene)};
    if (settings.has_env_file()) summary.files.push_back(utf8_path(settings.env));
    if (measures) {
        const SceneStatistics statistics = measure_scene(input);
        summary.triangles = statistics.triangles;
        summary.file_bytes = statistics.file_bytes;
    }
    reply(std::move(summary));
    fit_to_destinations(settings, destinations);
    settings.unclamped = true; // spares the check for NaN from compiling and drawing a pixel shader again

    const DiagnosticLog log(settings.policy());
    Drawing& drawing = prepare(session, input, reply);
    const FrameUse use{.has_picture = std::ranges::count(destinations, "", &Destination::id) > 0};
    // Frames are encoded straight from their readback heaps, while later ones are drawn.
    constexpr size_t bytes_in_flight = size_t{512} << 20;
    const size_t most_frames =
        std::min(bytes_in_flight / (settings.size.area() * settings.bit_depth / 2), core_count());
    std::deque<Task> encoders;
    for (int index = 0; index < settings.frame_count(); ++index) {
        const auto frame = std::make_shared<Frame>(drawing.draw(index, use));
        if (log.has_failure()) return;
        const auto encode_all = [&, frame, index] {
            for (size_t which = 0; which < destinations.size(); ++which)
                reply(File{which, index, encode(*frame, destinations[which], settings.bit_depth, quality)});
        };
        if (settings.frame_count() == 1) return encode_all();
        for (encoders.emplace_back(encode_all); encoders.size() > most_frames; encoders.pop_front())
            encoders.front().wait();
    }
    for (Task& encoder : encoders) encoder.wait();
}

} // namespace frameproof
