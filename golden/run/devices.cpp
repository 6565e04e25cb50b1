#include "golden/run/devices.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"

namespace frameproof {

Renderer& Devices::get(const DeviceSettings& settings) {
    Slot& slot = slots_[{settings.adapter, settings.debug}];
    if (slot.renderer) return *slot.renderer;
    if (slot.failure.empty()) {
        try {
            return slot.renderer.emplace(settings);
        } catch (const DeviceError& error) {
            slot.failure = slot.lost_in.empty()
                               ? error.what()
                               : format_text("the device failed in case '{}', and no new one could be made: {}",
                                             slot.lost_in, error.what());
        }
    }
    throw DeviceError(slot.failure);
}

void Devices::discard(const DeviceSettings& settings, std::string_view failed_case) {
    Slot& slot = slots_[{settings.adapter, settings.debug}];
    slot.renderer.reset();
    slot.lost_in = failed_case;
}

} // namespace frameproof
