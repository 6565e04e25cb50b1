#pragma once

#include "renderer/compiler/instrument.h"
#include "renderer/jobs/drawing.h"
#include "renderer/scene/scene.h"

namespace frameproof {

/// Evaluates the ASSERT and PRINT of an input's shaders. The frames that are judged, counted and timed never have them:
/// this draws its own, with instrumented shaders.
class ShaderDebug {
public:
    /// Throws InputError for a shader that cannot be instrumented.
    explicit ShaderDebug(const Input& input);

    /// Warns of each assertion that fails in that frame, and of what is printed. Throws InputError when an
    /// instrumented shader cannot run.
    void check(const Drawing& drawing, int index);

private:
    struct Site : CheckSite {
        ShaderStage stage;
        bool repeats; // its pass does
    };
    struct SiteLog;

    ShaderCode instrument(const ShaderCode& code, ShaderStage stage, bool repeats);
    std::vector<SiteLog> draw(const Drawing& drawing, int index, size_t depth, const std::vector<SiteLog>& filters);
    [[nodiscard]] std::vector<std::string> describe_calls(const Site& site, const SiteLog& log) const;

    Input input_;
    std::shared_ptr<Scene> scene_;
    std::vector<Site> sites_;
    /// For each step of narrowing, the log that it started with and its drawing. With history, a new drawing would run
    /// every earlier frame again.
    std::array<std::pair<std::string, std::optional<Drawing>>, 5> variants_;
};

} // namespace frameproof
