#include "renderer/passes/frame/pass_list.h"

#include "renderer/core/timings.h"

#include <algorithm>
#include <iterator>
#include <map>

namespace frameproof {

Passes assemble_passes(SceneResources& resources) {
    const TimedPhase phase("pipelines");
#define FRAMEPROOF_LIST(add) add,
    constexpr std::array steps{FRAMEPROOF_PASSES(FRAMEPROOF_LIST)};
#undef FRAMEPROOF_LIST
    const auto is_users = [&](size_t step) {
        return steps[step] == add_early_user_passes || steps[step] == add_late_user_passes;
    };
    // Users' passes are assembled first, since they decide which of the frame's textures the others must fill.
    std::array<Passes, steps.size()> groups;
    for (const bool users : {true, false})
        for (size_t step = 0; step < steps.size(); ++step)
            if (is_users(step) == users) steps[step](resources, groups[step]);

    Passes passes;
    for (Passes& group : groups) std::ranges::move(group, std::back_inserter(passes));

    // Built-in passes keep their names, which stored results and budgets refer to.
    std::set<std::string> taken;
    std::map<std::string, int> copies;
    for (const bool users : {false, true})
        for (const auto& pass : passes) {
            if ((pass->kind == PassKind::user) != users) continue;
            const std::string stem = pass->name;
            while (!taken.insert(pass->name).second) pass->name = stem + '#' + std::to_string(++copies[stem] + 1);
        }
    return passes;
}

} // namespace frameproof
