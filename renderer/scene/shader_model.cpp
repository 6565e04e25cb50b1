#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/scene/user_shader.h"

#include <algorithm>

namespace frameproof {

std::string shader_model_from(std::string_view text) {
    constexpr std::string_view known[] = {"5.0", "5.1", "6.0", "6.1", "6.2", "6.3",
                                          "6.4", "6.5", "6.6", "6.7", "6.8", "6.9"};
    std::string model = replace_all(text, "_", ".") + (text.size() == 1 ? ".0" : "");
    if (std::ranges::count(known, model) == 0)
        throw InputError(format_text("unknown shader model '{}'; expected 5.0, 5.1, or 6.0 to 6.9", text));
    return model;
}

} // namespace frameproof
