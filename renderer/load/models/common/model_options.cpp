#include "renderer/load/models/common/model_options.h"

#include "renderer/core/format.h"
#include "renderer/core/log.h"

namespace frameproof {

ModelOptions ModelOptions::from(const Settings& settings) {
    return {settings.scene, settings.variant, settings.lenient, settings.ignored_extensions,
            settings.up,    settings.color};
}

void ModelOptions::tolerate(std::string_view fault, std::string_view remedy) const {
    const std::string message = format_text("{}; --lenient {}", fault, remedy);
    if (!lenient) throw FinalInputError(message);
    constexpr size_t most_warnings = 100;
    const size_t count = ++*fault_count;
    if (count <= most_warnings) warn(count == most_warnings ? message + "; further faults are not listed" : message);
}

} // namespace frameproof
