#pragma once

#include "golden/run/case_shot.h"

#include <map>

namespace frameproof {

struct CaseOutcome {
    /// The case with nothing known of it yet.
    static CaseOutcome of(const Case& item);
    /// Makes it an error, with no files.
    void fail(const Error& error);

    CaseResult result;
    std::vector<CaseFile> files;
    std::string adapter_asked_for; // the setting that chose `result.adapter`
    bool is_on_gpu = false;
};

/// Loads, draws and checks one case after another, and writes no file. It keeps its devices, and the input of a
/// sequence. The cases and the options must outlive it.
class CaseRunner {
public:
    CaseRunner(const Path& goldens, const RunOptions& options) : goldens_(goldens), options_(options) {}

    /// A failure becomes the case's result. Throws Interrupted.
    CaseOutcome run(const Case& item);

private:
    struct DeviceSlot {
        std::optional<Renderer> renderer;
        std::string failure; // a device that cannot be made is not tried again
    };

    DeviceSlot& open_device(const DeviceSettings& settings);
    void load(const Case& item);
    DrawnCase draw(const Case& item, CaseOutcome& outcome);
    [[nodiscard]] std::optional<Golden> read_shared_golden(const Case& item) const;

    GoldenFolder goldens_;
    const RunOptions& options_;
    std::map<std::pair<std::string, bool>, DeviceSlot> devices_; // by adapter and debug layer
    std::optional<CaseShot> shot_;
};

} // namespace frameproof
