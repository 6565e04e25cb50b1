#include "golden/suite/asset_limits.h"

#include "renderer/core/format.h"
#include "renderer/core/quantity.h"
#include "renderer/core/values.h"
#include "renderer/scene/statistics.h"

namespace frameproof {

void read_asset_limits(const Field& object, AssetLimits& limits) {
    std::vector<std::string_view> names{"width", "height", "pixels"};
    for (const SceneStatistics::Number& number : SceneStatistics::numbers()) names.push_back(number.name);
    object.allow_only(names);
    for (const auto& [name, value] : object.members()) {
        const std::string text = typed_text(value);
        if (const auto most = parse_quantity(text, unit_of(name)))
            limits[std::string(name)] = *most;
        else if (text == "none")
            limits.erase(std::string(name));
        else
            value.fail(format_text("expected a limit such as {}, found '{}'", quantity_examples(unit_of(name)), text));
    }
}

} // namespace frameproof
