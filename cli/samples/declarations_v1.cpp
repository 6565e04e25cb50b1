// Every public declaration of version 1.0, used as a program of that time could. It is compiled and linked against the
// public targets, and never run. It is frozen: mend the headers, never this file.
#include <frameproof/golden/compare/compare.h>
#include <frameproof/renderer/core/adapter_info.h>
#include <frameproof/renderer/core/error.h>
#include <frameproof/renderer/core/frame_stats.h>
#include <frameproof/renderer/core/log.h>
#include <frameproof/renderer/image/image.h>
#include <frameproof/renderer/image/png.h>
#include <frameproof/renderer/load/load.h>
#include <frameproof/renderer/renderer.h>
#include <frameproof/renderer/scene/input.h>
#include <frameproof/renderer/scene/options.h>
#include <frameproof/renderer/scene/settings.h>

#include <concepts>
#include <tuple>

namespace version_1 {

using namespace frameproof;
using std::optional;
using std::string;
using std::vector;
using Apply = void (*)(Settings&, std::string_view);
using Point = std::array<double, 3>;
using Path = std::filesystem::path;

/// Compiles only if the values have exactly these types.
template <class... Types>
struct Are {
    template <class... Found>
    explicit Are(const Found&... /*values*/) {
        static_assert(std::same_as<std::tuple<Found...>, std::tuple<Types...>>);
    }
};

template <class... Enums>
constexpr bool count_from_zero(Enums... values) {
    int next = 0;
    return ((static_cast<int>(values) == next++) && ...);
}

static_assert(count_from_zero(ExitCode::ok, ExitCode::check_failed, ExitCode::bad_input, ExitCode::device_failure,
                              ExitCode::output_failure));
static_assert(count_from_zero(AdapterInfo::Kind::hardware, AdapterInfo::Kind::software));
static_assert(count_from_zero(PixelView::Alpha::straight, PixelView::Alpha::premultiplied, PixelView::Alpha::ignored));
static_assert(count_from_zero(ToneMap::neutral, ToneMap::aces, ToneMap::none));
static_assert(count_from_zero(OutputChannel::color, OutputChannel::depth, OutputChannel::normals, OutputChannel::ids));
static_assert(count_from_zero(OptionSpec::Kind::value, OptionSpec::Kind::flag, OptionSpec::Kind::list));

template <class... Types>
constexpr bool are_comparable = (std::equality_comparable<Types> && ...);
static_assert(
    are_comparable<AdapterInfo, Size, Rgba8, Image, Options, Options::Entry, DeviceSettings, Region, Tolerance>);

// Each aggregate's members keep their types and their order, on which initialisers depend.
AdapterInfo copy(const AdapterInfo& v) {
    Are<string, string, AdapterInfo::Kind, uint32_t, uint32_t, uint64_t>{v.name,      v.driver,    v.kind,
                                                                         v.vendor_id, v.device_id, v.memory_bytes};
    return {.name = v.name,
            .driver = v.driver,
            .kind = v.kind,
            .vendor_id = v.vendor_id,
            .device_id = v.device_id,
            .memory_bytes = v.memory_bytes};
}

GpuSpan copy(const GpuSpan& v) {
    Are<string, uint64_t, uint64_t>{v.name, v.begin, v.end};
    return {.name = v.name, .begin = v.begin, .end = v.end};
}

FrameCounters copy(const FrameCounters& v) {
    Are<uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t>{
        v.draws,           v.dispatches, v.primitives, v.vertex_invocations, v.pixel_invocations, v.compute_invocations,
        v.gpu_memory_bytes};
    return {.draws = v.draws,
            .dispatches = v.dispatches,
            .primitives = v.primitives,
            .vertex_invocations = v.vertex_invocations,
            .pixel_invocations = v.pixel_invocations,
            .compute_invocations = v.compute_invocations,
            .gpu_memory_bytes = v.gpu_memory_bytes};
}

FrameStats copy(const FrameStats& v) {
    Are<double, double, double, uint64_t, GpuSpan, vector<GpuSpan>, FrameCounters>{
        v.record_seconds, v.submit_seconds, v.wait_seconds, v.gpu_ticks_per_second, v.frame, v.passes, v.counters};
    return {.record_seconds = v.record_seconds,
            .submit_seconds = v.submit_seconds,
            .wait_seconds = v.wait_seconds,
            .gpu_ticks_per_second = v.gpu_ticks_per_second,
            .frame = v.frame,
            .passes = v.passes,
            .counters = v.counters};
}

Size copy(const Size& v) {
    Are<int, int>{v.width, v.height};
    return {.width = v.width, .height = v.height};
}

Rgba8 copy(const Rgba8& v) {
    Are<uint8_t, uint8_t, uint8_t, uint8_t>{v.r, v.g, v.b, v.a};
    return {.r = v.r, .g = v.g, .b = v.b, .a = v.a};
}

FrameRequest copy(const FrameRequest& v) {
    Are<int, bool, bool, bool>{v.index, v.readback, v.timestamps, v.counters};
    return {.index = v.index, .readback = v.readback, .timestamps = v.timestamps, .counters = v.counters};
}

Input copy(const Input& v) {
    Are<std::shared_ptr<const Scene>, Settings, vector<Path>>{v.scene, v.settings, v.files};
    return {.scene = v.scene, .settings = v.settings, .files = v.files};
}

OptionSpec copy(const OptionSpec& v) {
    Are<std::string_view, OptionSpec::Kind, std::string_view, std::string_view, Apply, std::string_view, char>{
        v.name, v.kind, v.placeholder, v.help, v.apply, v.rival, v.letter};
    return {.name = v.name,
            .kind = v.kind,
            .placeholder = v.placeholder,
            .help = v.help,
            .apply = v.apply,
            .rival = v.rival,
            .letter = v.letter};
}

Options::Entry copy(const Options::Entry& v) {
    Are<string, string>{v.name, v.value};
    return {.name = v.name, .value = v.value};
}

DeviceSettings copy(const DeviceSettings& v) {
    Are<string, bool, double>{v.adapter, v.debug, v.timeout};
    return {.adapter = v.adapter, .debug = v.debug, .timeout = v.timeout};
}

Orbit copy(const Orbit& v) {
    Are<double, double, optional<double>>{v.theta, v.phi, v.radius};
    return {.theta = v.theta, .phi = v.phi, .radius = v.radius};
}

Settings copy(const Settings& v) {
    Are<DeviceSettings, Size, int, int, OutputChannel, optional<Orbit>, optional<Point>, optional<double>,
        optional<string>, string, double, double, bool, Rgba8, double, ToneMap, optional<double>, optional<string>, int,
        double, int, optional<string>, optional<string>, vector<string>, vector<string>, vector<Path>, optional<Path>,
        bool, bool>{v.device,   v.size,    v.msaa, v.supersample,   v.channel,         v.orbit,   v.target,
                    v.fov,      v.camera,  v.env,  v.env_intensity, v.env_rotation,    v.skybox,  v.background,
                    v.exposure, v.tonemap, v.time, v.animation,     v.frames,          v.fps,     v.turntable,
                    v.scene,    v.variant, v.set,  v.defines,       v.include_folders, v.confine, v.allow_blank,
                    v.batching};
    return {.device = v.device,
            .size = v.size,
            .msaa = v.msaa,
            .supersample = v.supersample,
            .channel = v.channel,
            .orbit = v.orbit,
            .target = v.target,
            .fov = v.fov,
            .camera = v.camera,
            .env = v.env,
            .env_intensity = v.env_intensity,
            .env_rotation = v.env_rotation,
            .skybox = v.skybox,
            .background = v.background,
            .exposure = v.exposure,
            .tonemap = v.tonemap,
            .time = v.time,
            .animation = v.animation,
            .frames = v.frames,
            .fps = v.fps,
            .turntable = v.turntable,
            .scene = v.scene,
            .variant = v.variant,
            .set = v.set,
            .defines = v.defines,
            .include_folders = v.include_folders,
            .confine = v.confine,
            .allow_blank = v.allow_blank,
            .batching = v.batching};
}

Region copy(const Region& v) {
    Are<int, int, int, int>{v.x, v.y, v.width, v.height};
    return {.x = v.x, .y = v.y, .width = v.width, .height = v.height};
}

Tolerance copy(const Tolerance& v) {
    Are<int, bool, int, size_t, optional<double>, optional<double>, optional<double>, optional<double>>{
        v.levels, v.edges, v.specks, v.pixels, v.drift, v.flip, v.ssim, v.psnr};
    return {.levels = v.levels,
            .edges = v.edges,
            .specks = v.specks,
            .pixels = v.pixels,
            .drift = v.drift,
            .flip = v.flip,
            .ssim = v.ssim,
            .psnr = v.psnr};
}

CompareOptions copy(const CompareOptions& v) {
    Are<Tolerance, vector<Region>, optional<Image>, bool, bool, double, bool>{
        v.tolerance, v.ignore, v.mask, v.ssim, v.flip, v.pixels_per_degree, v.heat_map};
    return {.tolerance = v.tolerance,
            .ignore = v.ignore,
            .mask = v.mask,
            .ssim = v.ssim,
            .flip = v.flip,
            .pixels_per_degree = v.pixels_per_degree,
            .heat_map = v.heat_map};
}

FlipError copy(const FlipError& v) {
    Are<double, double, vector<float>>{v.mean, v.max, v.map};
    return {.mean = v.mean, .max = v.max, .map = v.map};
}

Metrics copy(const Metrics& v) {
    Are<size_t, size_t, size_t, int, double, double, double, optional<double>, optional<FlipError>>{
        v.compared_pixels, v.differing_pixels, v.wrong_pixels, v.max_error, v.rmse, v.psnr, v.drift, v.ssim, v.flip};
    return {.compared_pixels = v.compared_pixels,
            .differing_pixels = v.differing_pixels,
            .wrong_pixels = v.wrong_pixels,
            .max_error = v.max_error,
            .rmse = v.rmse,
            .psnr = v.psnr,
            .drift = v.drift,
            .ssim = v.ssim,
            .flip = v.flip};
}

Comparison copy(const Comparison& v) {
    Are<vector<string>, optional<Metrics>, optional<Region>, optional<Image>>{v.reasons, v.metrics, v.where,
                                                                              v.heat_map};
    return {.reasons = v.reasons, .metrics = v.metrics, .where = v.where, .heat_map = v.heat_map};
}

void use_errors() {
    const std::runtime_error& base = Error(ExitCode::ok, "");
    const std::array<Error, 3> errors{InputError(base.what()), DeviceError(""), OutputError("")};
    Are<ExitCode, WarningHandler>{errors[0].code(), set_warning_handler([](std::string_view) {})};
    warn("");
}

void use_images(const Path& path) {
    Image image(Size{1, 1}, Rgba8{});
    image.at(0, 0) = Image(Size{1, 1}).at(0, 0);
    Are<Size, vector<Rgba8>, size_t>{Image().size, image.pixels, image.size.area()};
    const PixelView view(image.pixels.data(), image.size, 1, PixelView::Alpha::ignored);
    Are<const Rgba8*, const Rgba8*, Size, size_t, PixelView::Alpha>{view.row(0), view.pixels, view.size, view.stride,
                                                                    view.alpha};
    Are<Image, string, Image, Image>{to_image(view), encode_png(image), decode_png("", ""), read_png(path)};
    write_png(path, image);
}

void use_options(const Field& field) {
    Options options{{"size", "1x1"}};
    Are<Options, Options, Options>{options.add("", ""), options.add("", field), options.under(Options())};
    Are<Settings, bool, vector<Options::Entry>, OptionSpec>{options.settings(), options.has(""), options.entries(),
                                                            option_specs()[0]};
    Are<int, optional<double>>{Settings().frame_count(), Settings().time_of(0)};
}

void use_renderer(const Path& path) {
    Renderer renderer(DeviceSettings{});
    Are<vector<AdapterInfo>, AdapterInfo, vector<int>, size_t>{list_adapters(), Renderer().adapter(),
                                                               renderer.msaa_counts(), renderer.debug_message_count()};
    renderer.use_stable_power_state();
    Are<Image, Image>{renderer.render(load_input(path)), renderer.render(load_input(path, {{"size", "1x1"}}), 1)};
    Shot shot = renderer.prepare(load_input(path, {}));
    Frame frame = shot.submit();
    frame = shot.submit({1, true, true, true});
    Are<FrameStats, PixelView, bool, double>{frame.wait(), frame.pixels(), frame.is_blank(), shot.pipeline_seconds()};
    shot.refuse_blank();
}

void use_comparison(const Image& image, const PixelView& view) {
    Are<Tolerance, Tolerance, Tolerance>{Tolerance::exact(), Tolerance::cross_device(), Tolerance::parse("")};
    Are<Comparison, bool>{compare_images(image, view), compare_images(view, image, {}).passed()};
}

} // namespace version_1
