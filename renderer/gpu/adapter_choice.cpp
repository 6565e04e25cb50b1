#include "renderer/gpu/adapter_choice.h"

#include "renderer/core/text.h"

namespace frameproof::gpu {

std::optional<size_t> choose_adapter(std::span<const AdapterInfo> adapters, std::string_view wanted) {
    const std::string word = to_lower(wanted);
    // Longer numbers are model names, such as 4090.
    const bool is_index = word.size() <= 2 && word.find_first_not_of("0123456789") == std::string::npos;
    for (size_t index = 0; index < adapters.size(); ++index) {
        const bool software = adapters[index].kind == AdapterInfo::Kind::software;
        const bool matches = word == "auto"       ? true
                             : word == "hardware" ? !software
                             : word == "warp"     ? software
                             : is_index           ? word == std::to_string(index)
                                                  : to_lower(adapters[index].name).find(word) != std::string::npos;
        if (matches) return index;
    }
    return std::nullopt;
}

} // namespace frameproof::gpu
