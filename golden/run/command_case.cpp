#include "golden/run/command_case.h"

#include "renderer/os/user_command.h"

#include <mutex>

namespace frameproof {

std::string run_case_command(const Case& item) {
    // Cases load side by side, but an engine may expect to have the GPU and its own cache files to itself.
    static std::mutex one_at_a_time;
    const std::scoped_lock lock(one_at_a_time);
    const Settings settings = item.options.settings();
    return os::run_user_command(
        {item.command, item.command_folder, settings.device.timeout, settings.confine.has_value()}, ".png");
}

} // namespace frameproof
