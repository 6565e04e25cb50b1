#pragma once

#include "golden/run/check.h"
#include "renderer/non_finite.h"

namespace frameproof {

/// Whether two cases differ in no way that affects their input but their frame.
bool share_input(const Case& one, const Case& other);

/// Loads the input of a case that is rendered. Throws InputError.
Input load_case_input(const Case& item);

/// Gives `values` what is known of an input without drawing it.
void measure_input(const Input& input, CaseValues& values);

struct DrawnCase {
    Frame frame; // an 8-bit picture stays in its readback heap
    CaseValues values;
};

/// An input on the GPU, for all the cases that share it. Drawn in ascending order, water and whatever persists advance
/// from one case to the next, and do not start again.
class CaseShot {
public:
    /// `warnings` are those of loading the input. The renderer and the case must outlive this.
    CaseShot(Renderer& renderer, const Case& item, Input input, std::vector<Diagnostic> warnings);

    [[nodiscard]] bool serves(const Case& item) const { return share_input(first_, item); }
    [[nodiscard]] const DeviceSettings& device() const { return input_.settings.device; }

    /// Warns of what goes unchecked. The input's warnings are printed once, and added to each case's WarningLog.
    /// Throws InputError, and DeviceError, after which this is of no more use.
    DrawnCase draw(const Case& item, bool golden_exists);

private:
    Frame submit(const Case& item);
    bool shows_in_sequence(int blank_frame);

    Renderer& renderer_;
    const Case& first_;
    Input input_;
    std::vector<Diagnostic> warnings_;
    CaseValues measured_;
    std::optional<Shot> shot_;
    std::array<std::optional<NonFiniteCheck>, 2> non_finite_; // without the picture, and with it
    std::optional<bool> shows_;
};

} // namespace frameproof
