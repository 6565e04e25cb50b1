#include "cli/commands.h"

#include "renderer/core/format.h"
#include "renderer/core/json.h"
#include "renderer/core/output.h"
#include "renderer/core/text.h"
#include "renderer/renderer.h"

namespace frameproof::cli {
namespace {

ExitCode print_adapters(bool as_json) {
    Json::Array entries;
    std::string table;
    for (const AdapterInfo& adapter : list_adapters()) {
        const size_t index = entries.size();
        const char* kind = adapter.kind == AdapterInfo::Kind::software ? "software" : "hardware";
        const std::vector<int> counts = Renderer({.adapter = std::to_string(index)}).msaa_counts();
        std::vector<std::string> count_names;
        count_names.reserve(counts.size());
        for (const int count : counts) count_names.push_back(std::to_string(count));

        table += format_text("{}  {}  {}\n   driver {}; MSAA {}\n   runtime {}; compiler {}\n", index, kind,
                             adapter.name, adapter.driver, join(count_names, ", "), adapter.runtime, adapter.compiler);
        entries.emplace_back(Json::Object{{"index", index},
                                          {"name", adapter.name},
                                          {"kind", kind},
                                          {"driver", adapter.driver},
                                          {"runtime", adapter.runtime},
                                          {"compiler", adapter.compiler},
                                          {"vendor_id", adapter.vendor_id},
                                          {"device_id", adapter.device_id},
                                          {"memory_bytes", adapter.memory_bytes},
                                          {"msaa", Json::Array(counts.begin(), counts.end())}});
    }
    write_stdout(as_json ? to_json_text(Json::Object{{"adapters", entries}}) : table);
    return ExitCode::ok;
}

} // namespace

Command adapters_command() {
    auto as_json = std::make_shared<bool>();
    return {.name = "adapters",
            .summary = "List the Direct3D 12 adapters, the preferred one first",
            .arguments = {flag("--json", *as_json, "Print one JSON document")},
            .run = [as_json] { return print_adapters(*as_json); }};
}

} // namespace frameproof::cli
