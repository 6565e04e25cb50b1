#include "renderer/load/models/common/model_options.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"

namespace frameproof {

ModelOptions ModelOptions::from(const Settings& settings) {
    return {settings.scene, settings.variant, settings.lenient, settings.ignored_extensions,
            settings.up,    settings.color};
}

void ModelOptions::tolerate(std::string_view fault, std::string_view remedy) const {
    const std::string message = format_text("{}; --lenient {}", fault, remedy);
    if (!lenient) throw InputError(message);
    warn(message);
}

} // namespace frameproof
