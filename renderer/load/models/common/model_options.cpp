#include "renderer/load/models/common/model_options.h"

#include "renderer/core/format.h"
#include "renderer/core/log.h"

namespace frameproof {

ModelOptions ModelOptions::from(const Settings& settings) {
    return {
        settings.scene, settings.variant, settings.policy().allows(DiagnosticKind::guess), settings.ignored_extensions,
        settings.up,    settings.color};
}

void ModelOptions::tolerate(std::string_view place, std::string_view fault, std::string_view remedy) const {
    constexpr size_t most_warnings = 100;
    if (const size_t count = ++*fault_count; count <= most_warnings || !lenient)
        frameproof::tolerate(
            place, fault, format_text("{}{}", remedy, count == most_warnings ? "; further faults are not listed" : ""));
}

void ModelOptions::tolerate(const Diagnostic& fault, std::string_view remedy) const {
    if (fault.kind == DiagnosticKind::guess) throw InputError(fault); // it names its remedy already
    tolerate(fault.place, fault.cause, remedy);
}

} // namespace frameproof
