#include "cli/commands.h"

#include "cli/terminal.h"
#include "renderer/core/format.h"
#include "renderer/core/json.h"
#include "renderer/core/text.h"
#include "renderer/renderer.h"

namespace frameproof::cli {
namespace {

std::vector<std::string> feature_names(const Capabilities& can) {
    std::vector<std::string> names;
    for (const auto& [name, has] : {std::pair{"doubles", can.doubles},
                                    {"int64", can.int64},
                                    {"native_16_bit", can.native_16_bit},
                                    {"typed_uav_loads", can.typed_uav_loads},
                                    {"rasterizer_ordered_views", can.rasterizer_ordered_views},
                                    {"layer_from_any_stage", can.layer_from_any_stage},
                                    {"resource_arrays", can.resource_arrays}})
        if (has) names.emplace_back(name);
    return names;
}

ExitCode print_adapters(bool as_json) {
    Json::Array entries;
    std::string table;
    for (const AdapterInfo& adapter : list_adapters()) {
        const size_t index = entries.size();
        const char* kind = adapter.kind == AdapterInfo::Kind::software ? "software" : "hardware";
        const Capabilities can = Renderer({.adapter = std::to_string(index)}).capabilities();
        const std::vector<int>& counts = can.msaa_counts;
        const std::string model = format_text("{}.{}", can.shader_model / 10, can.shader_model % 10);
        const std::vector<std::string> features = feature_names(can);
        std::vector<std::string> count_names;
        count_names.reserve(counts.size());
        for (const int count : counts) count_names.push_back(std::to_string(count));

        table += format_text("{}  {}  {}\n   driver {}; MSAA {}\n   runtime {}; compiler {}\n", index, kind,
                             adapter.name, adapter.driver, join(count_names, ", "), adapter.runtime, adapter.compiler);
        table += format_text("   shader model {}; binding tier {}; wave size {}\n   features: {}\n", model,
                             can.binding_tier, can.wave_size, join(features, ", "));
        entries.emplace_back(Json::Object{{"index", index},
                                          {"name", adapter.name},
                                          {"kind", kind},
                                          {"driver", adapter.driver},
                                          {"runtime", adapter.runtime},
                                          {"compiler", adapter.compiler},
                                          {"vendor_id", adapter.vendor_id},
                                          {"device_id", adapter.device_id},
                                          {"memory_bytes", adapter.memory_bytes},
                                          {"shader_model", model},
                                          {"binding_tier", can.binding_tier},
                                          {"wave_size", can.wave_size},
                                          {"features", Json::Array(features.begin(), features.end())},
                                          {"msaa", Json::Array(counts.begin(), counts.end())}});
    }
    print_text(as_json ? to_json_text(Json::Object{{"adapters", entries}}) : table);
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
