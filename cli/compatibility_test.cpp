// What each version offered to scripts, and wrote. cli/samples is frozen: mend the program, never a sample.
#include "cli/commands.h"
#include "golden/run/goldens.h"
#include "golden/run/results.h"
#include "golden/run/run_record.h"
#include "renderer/core/document.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/load/container/components/registry.h"
#include "renderer/load/container/wiring/container.h"
#include "renderer/testing/rendering.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace frameproof {
namespace {

using FrozenCheck = std::function<void(std::string_view owner, std::string_view name, std::string_view detail)>;

/// A list's lines are `OWNER,... NAME[=DETAIL]...`, or the same with colons.
void for_each_frozen(std::initializer_list<const char*> lists, const FrozenCheck& check) {
    std::string text;
    for (const char* list : lists) text += read_file(source_path("cli/samples") / list);
    for (const std::string_view line : split(trim(text), '\n')) {
        if (line.starts_with('#')) continue;
        const std::vector<std::string_view> words = split(line, ' ');
        for (const std::string_view owner : split(words.front(), ','))
            for (const std::string_view word : std::span(words).subspan(1)) {
                SCOPED_TRACE(std::string(owner) + " " + std::string(word));
                const size_t end = std::min(word.find_first_of("=:"), word.size());
                check(owner, word.substr(0, end), word.substr(std::min(end + 1, word.size())));
            }
    }
}

TEST(Version1, EveryFlagIsStillTaken) {
    const std::vector<cli::Command> commands = cli::all_commands();
    for_each_frozen({"flags_v1.txt", "flags_v1_1.txt"}, [&](std::string_view owner, std::string_view names,
                                                            std::string_view value) {
        const auto command = std::ranges::find(commands, owner, &cli::Command::name);
        ASSERT_NE(command, commands.end());
        for (const std::string_view name : split(names, ',')) {
            const auto argument = std::ranges::find_if(command->arguments, [&](const cli::Argument& each) {
                return std::ranges::count(split(each.names, ','), name) > 0;
            });
            ASSERT_NE(argument, command->arguments.end());
            EXPECT_EQ(argument->count == cli::Argument::Count::flag, value.empty());
            if (value.find('|') == std::string_view::npos) continue;
            for (const std::string_view choice : split(value, '|'))
                EXPECT_NO_THROW(argument->accept(std::string(choice))) << choice;
        }
    });
}

TEST(Version1, EverySceneKeyIsStillTaken) {
    for_each_frozen({"scene_keys_v1.txt", "scene_keys_v1_1.txt"},
                    [](std::string_view type, std::string_view key, std::string_view inner) {
                        const std::vector<Declaration> properties = describe_type(type_named(component_types(), type));
                        const auto property = std::ranges::find(properties, key, &Declaration::name);
                        ASSERT_NE(property, properties.end());
                        if (inner.empty()) return;
                        const std::string schema = to_json_text(property->syntax.schema, false);
                        for (const std::string_view word : split(inner, '|'))
                            EXPECT_TRUE(contains(schema, '"' + std::string(word) + '"'));
                    });
}

/// Adds "PATH KEY" and "PATH KEY:TYPE" for each member.
void collect_keys(const Json& json, const std::string& path, std::set<std::string>& keys) {
    constexpr std::array types{"null", "boolean", "number", "text", "list", "object"};
    if (const auto* items = std::get_if<Json::Array>(&json.value))
        for (const Json& item : *items) collect_keys(item, path, keys);
    if (const auto* members = std::get_if<Json::Object>(&json.value))
        for (const auto& [key, member] : *members) {
            keys.insert(
                {format_text("{} {}:", path, key), format_text("{} {}:{}", path, key, types.at(member.value.index()))});
            collect_keys(member, format_text("{}.{}", path, key), keys);
        }
}

TEST(Version1, EveryJsonKeyIsStillPrinted) {
    const TempFolder folder;
    folder.write("a.hlsl", "float4 main() : SV_Target { return 1; }");
    folder.write("suite.json", R"({"version": 1, "cases": [{"name": "a", "input": "a.hlsl", "size": "8x8"}]})");
    folder.write("goldens/a.png", read_file(source_path("golden/run/samples/goldens/same.png")));
    const std::string adapter = "--adapter=" + test_device_settings().adapter;
    const std::string result = folder.argument("result.json");

    std::set<std::string> keys;
    const auto run = [&](int exit_code, std::vector<std::string> arguments) {
        arguments.emplace_back("--json");
        const os::ProcessResult printed = run_frameproof(arguments);
        EXPECT_EQ(printed.exit_code, exit_code) << printed.errors;
        collect_keys(parse_json(printed.output, arguments.front()), arguments.front(), keys);
    };
    run(0, {"adapters"});
    run(1, {"test", folder.argument("suite.json"), adapter, "--results", folder.argument("results")});
    run(1, {"compare", folder.argument("goldens/a.png"), folder.argument("results/images/a.candidate.png"),
            "--metric=all"});
    run(0, {"bench", folder.argument("a.hlsl"), adapter, "--size=8x8", "--runs=3", "--run-time=0", "--warm-up=0",
            "--budget=draws=9", "-o", result, "--csv", folder.argument("frames.csv")});
    run(1, {"bench-compare", result, result});

    for_each_frozen({"json_keys_v1.txt"}, [&](std::string_view path, std::string_view key, std::string_view type) {
        EXPECT_TRUE(keys.contains(format_text("{} {}:{}", path, key, type)));
    });
    EXPECT_TRUE(
        contains(read_file(folder / "frames.csv"),
                 "benchmark,side,run,frame,frame_ms,record_ms,submit_ms,wait_ms,png_ms,gpu_ms,flagged,pass_ms/"));
}

/// Whether `now` has each value of `then`, in the same place. Only the compiler may be another.
void expect_holds(const Json& now, const Json& then, const std::string& path = "") {
    const auto* items = std::get_if<Json::Array>(&then.value);
    const auto* items_now = std::get_if<Json::Array>(&now.value);
    const auto* number = std::get_if<double>(&then.value);
    const auto* number_now = std::get_if<double>(&now.value);
    if (const auto* members = std::get_if<Json::Object>(&then.value)) {
        for (const auto& [key, member] : *members) {
            ASSERT_TRUE(now.find(key)) << path << '.' << key;
            if (key != "compiler") expect_holds(*now.find(key), member, format_text("{}.{}", path, key));
        }
    } else if (items && items_now && items->size() == items_now->size()) {
        for (size_t i = 0; i < items->size(); ++i) expect_holds((*items_now)[i], (*items)[i], path);
    } else if (number && number_now) {
        EXPECT_NEAR(*number_now, *number, std::abs(*number) * 1e-5) << path;
    } else {
        EXPECT_EQ(to_json_text(now), to_json_text(then)) << path;
    }
}

/// A copy of a project whose goldens and results an earlier version wrote.
class StoredProject : public testing::Test {
protected:
    explicit StoredProject(std::string_view sample) {
        copy(source_path("cli/samples") / sample, folder.path(), std::filesystem::copy_options::recursive);
    }

    [[nodiscard]] Json stored(const std::string& name) const { return parse_json(read_file(folder / name), name); }

    /// Runs a command with --json. ADAPTER stands for the tests' device.
    Json run(int exit_code, std::string_view command) const {
        std::vector<std::string> arguments;
        for (const std::string_view word : split(command, ' '))
            arguments.emplace_back(word == "ADAPTER" ? "--adapter=" + test_device_settings().adapter : word);
        arguments.emplace_back("--json");
        const os::ProcessResult printed = run_frameproof_in(folder.path(), arguments);
        EXPECT_EQ(printed.exit_code, exit_code) << command << '\n' << printed.errors;
        return parse_json(printed.output, command);
    }

    void expect_keys(const Json& now, const std::string& name) const {
        std::set<std::string> keys;
        std::set<std::string> old_keys;
        collect_keys(now, name, keys);
        collect_keys(stored(name), name, old_keys);
        for (const std::string& key : old_keys) EXPECT_TRUE(keys.contains(key)) << key;
    }

    TempFolder folder;
};

/// `printed` holds what its commands printed.
struct StoredByVersion11 : StoredProject {
    StoredByVersion11() : StoredProject("v1_1") {}

    /// The change that made the stored results fail.
    void raise_gain() const {
        folder.write("scene.json", replace_all(read_file(folder / "scene.json"), R"("gain": 2)", R"("gain": 3)"));
    }
};

TEST_F(StoredByVersion11, GoldensOfEachKindKeepTheirRecordsAndPass) {
    int count = 0;
    for (const std::string& file : folder.files()) {
        if (!file.starts_with("goldens") || file.ends_with("own.exr")) continue;
        const Golden golden = read_golden(folder / file);
        ASSERT_TRUE(golden.adapter) << file;
        EXPECT_EQ(golden.adapter->driver, "llvmpipe Mesa 22.3.6 (LLVM 15.0.6)");
        EXPECT_EQ(golden.adapter->runtime, "vkd3d 2.1");
        EXPECT_TRUE(golden.adapter->compiler.starts_with("vkd3d-shader 2.1"));
        EXPECT_EQ(golden.bounds.has_value(), file.ends_with("model.png")) << file;
        ++count;
    }
    EXPECT_EQ(count, 9);
    expect_holds(run(0, "test suite.json ADAPTER --fail-on-unused --results=again"),
                 parse_json(R"({"counts": {"passed": 5}})", ""));
}

TEST_F(StoredByVersion11, ResultsKeepEveryValueAndCanBeApproved) {
    expect_holds(RunResults::load(folder / "results").to_json(), stored("results/results.json"));

    raise_gain();
    std::filesystem::remove(folder / "goldens/own.exr");
    const std::string_view test = "test suite.json ADAPTER -DLEVEL=0.75 --results=again";
    expect_keys(run(1, test), "results/results.json");
    EXPECT_EQ(run_frameproof_in(folder.path(), {"report", "results", "-o", "report.html"}).exit_code, 0);
    EXPECT_TRUE(contains(read_file(folder / "report.html"), "particles[0].at.y: expected 2, found 3"));
    EXPECT_EQ(run_frameproof_in(folder.path(), {"approve", "results"}).exit_code, 0);
    run(0, test);
}

TEST_F(StoredByVersion11, BenchmarksAndHistoriesKeepTheirMeaning) {
    expect_holds(run(0, "trend history"), stored("printed/trend.json"));
    expect_holds(run(0, "bench-compare benchmark.json benchmark.json --budget=draws=9 --allow=inconclusive"),
                 stored("printed/bench_compare.json"));
    expect_keys(run(0, "bench tetrahedron.obj ADAPTER --size=32x32 --runs=2 --run-time=0 --warm-up=0 --budget=draws=9 "
                       "--csv=again.csv"),
                "benchmark.json");
    const std::string frames = read_file(folder / "frames.csv");
    EXPECT_TRUE(contains(read_file(folder / "again.csv"), frames.substr(0, frames.find(",pass_ms"))));
}

TEST_F(StoredByVersion11, CommandsPrintWhatTheyPrinted) {
    expect_holds(run(0, "info tetrahedron.obj scene.json flat.hlsl own.exr"), stored("printed/info.json"));
    expect_holds(run(1, "compare results/images/passes.light.golden.exr results/images/passes.light.candidate.exr"),
                 stored("printed/compare_numbers.json"));
    expect_holds(
        run(1, "compare results/images/passes.particles.golden.npy results/images/passes.particles.candidate.npy"),
        stored("printed/compare_buffers.json"));
    expect_keys(run(0, "adapters --timings"), "printed/adapters.json");
    expect_keys(run(0, "render tetrahedron.obj ADAPTER --size=16x16 -o {name}.png"), "printed/render.json");
    expect_keys(run(0, "compare tetrahedron.obj tetrahedron.obj ADAPTER --size=16x16 --views=1"),
                "printed/compare_models.json");
}

/// Its results are of a gain of 3. Its dump lacks the page, which nothing reads.
struct StoredByVersion20 : StoredProject {
    StoredByVersion20() : StoredProject("v2_0") {}
};

TEST_F(StoredByVersion20, RecordsOfRunsKeepTheirDigests) {
    expect_holds(run(0, "test suite.json ADAPTER --fail-on-unused --results=again"),
                 parse_json(R"({"counts": {"passed": 3, "known-failure": 1}})", ""));
    rename(folder / "goldens", folder / "stored");
    run(0, "test suite.json ADAPTER --update --results=again");
    for (const auto& [file, writer] :
         {std::pair{"passes.table.npy", "fill"}, {"passes.light.exr", "glow"}, {"passes.png", "show"}}) {
        const RunRecord then = RunRecord::of(read_golden(folder / "stored" / file)).value();
        const RunRecord now = RunRecord::of(read_golden(folder / "goldens" / file)).value();
        EXPECT_EQ(then.version, "2.0.0");
        EXPECT_EQ(then.written.writes.at(then.result.value()).pass, writer);
        EXPECT_TRUE(then.written.writes.at(0).sources.at(0).previous_frame);
        // These passes are exact on any device. Another hash would blame files and passes that have not changed.
        EXPECT_EQ(then.files, now.files);
        EXPECT_EQ(then.written.frames.size(), 2U);
        EXPECT_EQ(then.written.frames, now.written.frames);
    }
}

TEST_F(StoredByVersion20, ResultsKeepEveryValueAndCanBeApproved) {
    expect_holds(RunResults::load(folder / "results").to_json(), stored("results/results.json"));

    folder.write("gain.hlsli", "#define GAIN 3u\n");
    const std::string_view test = "test suite.json ADAPTER --filter=passes --results=again";
    EXPECT_TRUE(contains(to_json_text(run(1, test)), "changed since the golden: gain.hlsli\""));
    EXPECT_EQ(run_frameproof_in(folder.path(), {"approve", "results", "passes"}).exit_code, 0);
    run(0, test);
}

TEST_F(StoredByVersion20, ADumpIsReplacedByTheNextAndKeepsItsKeys) {
    const Json list = stored("dump/dump.json");
    folder.write("dump/notes.txt", "the user's");
    folder.write("scene.json", replace_all(read_file(folder / "scene.json"), R"("id": "glow")", R"("id": "shine")"));
    run(0, "render scene.json ADAPTER --dump=dump -o picture.png");
    EXPECT_FALSE(exists(folder / "dump/002-glow-light.exr"));
    EXPECT_TRUE(exists(folder / "dump/notes.txt"));
    expect_holds(*parse_json(replace_all(read_file(folder / "dump/dump.json"), "shine", "glow"), "").find("writes"),
                 *list.find("writes"));
}

TEST(Versions, OfTheRuntimeAndTheCompilerAreInVersionAndAdapters) {
    const AdapterInfo adapter = list_adapters().at(0);
    const std::string version = run_frameproof({"--version"}).output;
    const std::string adapters = run_frameproof({"adapters", "--json"}).output;
    for (const std::string& name : {adapter.runtime, adapter.compiler}) {
        // Wine's d3d12.dll has no version resource.
        EXPECT_TRUE(name.find('.') != std::string::npos || name == "d3d12 unknown") << name;
        EXPECT_TRUE(contains(version, name));
        EXPECT_TRUE(contains(adapters, name));
    }
}

} // namespace
} // namespace frameproof
