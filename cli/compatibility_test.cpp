// What version 1.0 offered to scripts. The lists in cli/samples are frozen: mend the program, never a list.
#include "cli/commands.h"
#include "renderer/core/document.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/load/container/components/registry.h"
#include "renderer/load/container/wiring/container.h"
#include "renderer/testing/rendering.h"

#include <algorithm>
#include <set>

namespace frameproof {
namespace {

using FrozenCheck = std::function<void(std::string_view owner, std::string_view name, std::string_view detail)>;

/// A list's lines are `OWNER,... NAME[=DETAIL]...`, or the same with colons.
void for_each_frozen(const std::string& list, const FrozenCheck& check) {
    const std::string text = read_file(source_path("cli/samples/" + list));
    for (const std::string_view line : split(trim(text), '\n')) {
        if (line.starts_with('#')) continue;
        const std::vector<std::string_view> words = split(line, ' ');
        for (const std::string_view owner : split(words.front(), ','))
            for (const std::string_view word : std::span(words).subspan(1)) {
                SCOPED_TRACE(list + ": " + std::string(owner) + " " + std::string(word));
                const size_t end = std::min(word.find_first_of("=:"), word.size());
                check(owner, word.substr(0, end), word.substr(std::min(end + 1, word.size())));
            }
    }
}

TEST(Version1, EveryFlagIsStillTaken) {
    const std::vector<cli::Command> commands = cli::all_commands();
    for_each_frozen("flags_v1.txt", [&](std::string_view owner, std::string_view names, std::string_view value) {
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
    for_each_frozen("scene_keys_v1.txt", [](std::string_view type, std::string_view key, std::string_view inner) {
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

    for_each_frozen("json_keys_v1.txt", [&](std::string_view path, std::string_view key, std::string_view type) {
        EXPECT_TRUE(keys.contains(format_text("{} {}:{}", path, key, type)));
    });
    EXPECT_TRUE(
        contains(read_file(folder / "frames.csv"),
                 "benchmark,side,run,frame,frame_ms,record_ms,submit_ms,wait_ms,png_ms,gpu_ms,flagged,pass_ms/"));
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
