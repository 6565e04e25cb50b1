#include "golden/run/check.h"

#include "golden/compare/comparison_json.h"
#include "golden/compare/heat_map.h"
#include "golden/compare/tolerance.h"
#include "golden/compare/value_differences.h"
#include "golden/run/check_expectation.h"
#include "golden/suite/names.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/values.h"
#include "renderer/image/convert.h"
#include "renderer/image/png.h"
#include "renderer/scene/statistics.h"

#include <deque>
#include <iterator>

namespace frameproof {
namespace {

/// A sentence, when it is known that another adapter or driver rendered the golden.
std::optional<std::string> device_change(const std::optional<AdapterRecord>& then,
                                         const std::optional<AdapterRecord>& now) {
    if (then && now && then->name != now->name)
        return format_text("the adapter has changed: the golden is from {} ({}), this from {} ({})", then->name,
                           then->driver, now->name, now->driver);
    if (then && now && then->driver != now->driver)
        return format_text("the driver has changed: the golden is from {}, this from {}; if that is the only change, "
                           "look at the pictures and run --update once",
                           then->driver, now->driver);
    return std::nullopt;
}

/// A driver may put its version in the adapter's name, and the variant leaves that out.
bool is_same_adapter(const std::optional<AdapterRecord>& then, const std::optional<AdapterRecord>& now) {
    return then && now && then->variant() == now->variant();
}

/// The check of a case's picture, or of one of its outputs.
class OutputCheck {
public:
    OutputCheck(const Case& item, std::string_view id, const Operand& values, const GoldenFolder& goldens,
                const RunOptions& options, CaseResult& result)
        : item_(item), id_(id), name_(golden_name(item.name, id)), values_(values), goldens_(goldens),
          options_(options), result_(result),
          has_golden_(id.empty() ? item.has_golden : std::ranges::count(item.outputs, id) > 0) {}

    /// Reads the golden, and chooses the tolerance for it.
    void open(std::string_view extension, std::optional<Golden> read_ahead) {
        result_.extension = extension.empty() ? golden_extension_for(values_) : extension;
        result_.is_buffer = values_.is_buffer();
        result_.needs_golden = false;
        if (has_golden_) read_golden_file(std::move(read_ahead));
        is_elsewhere_ = item_.tolerance_elsewhere && golden_ && device_change(golden_->adapter, result_.adapter);
        const Tolerance own = item_.tolerance.under(options_.tolerance);
        compare_options_.tolerance = is_elsewhere_ ? item_.tolerance_elsewhere->under(options_.tolerance) : own;
        Tolerance& tolerance = compare_options_.tolerance;
        if (tolerance.alpha == Tolerance::Alpha::unstated) tolerance.alpha = own.alpha;
        result_.tolerance = to_text(tolerance);
        result_.elsewhere = tolerance != own;
        if (tolerance.alpha == Tolerance::Alpha::unstated && !id_.empty()) tolerance.alpha = Tolerance::Alpha::data;
    }

    /// Returns whether all of them hold.
    bool check_expectations() {
        for (const Expectation& expected : item_.expectations) {
            if (expected.of != id_) continue;
            // Numbers that were worked out do not loosen with the golden's adapter.
            const Tolerance tolerance = expected.kind == Expectation::Kind::color
                                            ? compare_options_.tolerance
                                            : item_.tolerance.under(options_.tolerance);
            const auto check = [&] { return check_expectation(expected, values_, tolerance, result_); };
            if (auto warning = id_.empty() ? check() : blame(id_, check)) warnings.push_back(std::move(*warning));
        }
        return result_.reasons.empty();
    }

    /// The case's mask and ignored regions apply to what has the size of its picture.
    void compare(Size picture_size, bool may_update) {
        if (!has_golden_) return;
        const bool uses_mask = id_.empty() || (!values_.is_buffer() && values_.size() == picture_size);
        if (uses_mask) compare_options_.ignore = item_.ignore;
        if (uses_mask && item_.mask)
            compare_options_.mask = decode_png(read_case_file(item_, *item_.mask), to_utf8(*item_.mask));
        std::optional<Comparison> comparison;
        if (golden_) comparison = compare_with_golden(*golden_, !may_update);
        if (!golden_) note_missing_golden();
        result_.needs_golden = !comparison || !comparison->passed() || (may_update && is_outdated());
        // A mask or a tolerance that would leave the new golden unchecked is found out before that is written.
        if (!comparison || (may_update && result_.needs_golden))
            comparison = compare_operands(values_, values_, compare_options_);
        warnings.insert(warnings.end(), comparison->warnings.begin(), comparison->warnings.end());
    }

    /// A model is framed afresh in each run, so its picture does not show that it was scaled or moved.
    void compare_bounds(const std::optional<Bounds>& bounds, bool may_update) {
        bounds_ = bounds;
        if (!golden_ || !golden_->bounds || !bounds || !bounds_differ(*golden_->bounds, *bounds)) return;
        const std::string change = format_text("the bounds have changed from {} and are now {}",
                                               describe_bounds(*golden_->bounds), describe_bounds(*bounds));
        if (may_update)
            result_.needs_golden = true;
        else if (result_.needs_golden)
            result_.reasons.push_back(change);
        else
            warnings.push_back(change + "; --update records them");
    }

    void update() {
        if (!result_.needs_golden) return;
        result_.variant = result_.variant_to_write(options_.per_adapter);
        files.push_back({golden_path(), encode_golden(values_, result_.adapter, result_.extension, bounds_), true});
        result_.status = Status::updated;
        result_.elsewhere = false;
        result_.values.clear();
        result_.reasons = {format_text("wrote {}", to_utf8(golden_path()))};
    }

    /// Keeps the files of what failed, or has pixels to mark.
    void conclude(bool is_valid, const std::vector<uint8_t>& non_finite) {
        if (!result_.reasons.empty() && result_.status != Status::updated) {
            const bool only_lacks_golden = has_golden_ && !golden_ && result_.reasons.size() == 1;
            result_.status = only_lacks_golden ? Status::missing : Status::failed;
            result_.exit_code = ExitCode::check_failed;
            result_.approvable = is_valid;
        }
        if (result_.is_ok()) result_.needs_golden = false;
        if (!non_finite.empty()) mark(non_finite);
        if (result_.is_ok() && !heat_map_) return;
        // Encoded afresh, a golden of any origin is in a form that the report reads, and shows what was compared.
        if (golden_) keep(Picture::golden, encode_golden(golden_->values, golden_->adapter, result_.extension));
        keep(Picture::candidate, encode_golden(values_, result_.adapter, result_.extension, bounds_));
        if (heat_map_) keep(Picture::diff, encode_png(*heat_map_));
    }

    [[nodiscard]] const std::string& id() const { return id_; }

    std::vector<std::string> warnings;
    std::vector<CaseFile> files;

private:
    [[nodiscard]] Path golden_path() const {
        Path path = goldens_.path_of(name_, result_.variant, result_.extension);
        if (item_.options.settings().confine) goldens_.confine(path);
        return path;
    }

    void read_golden_file(std::optional<Golden> read_ahead) {
        // .npy holds anything, so numbers that were worked out in NumPy may stand in for any output's golden.
        std::error_code unreadable;
        if (!id_.empty() && exists(goldens_.path_of(name_, "", ".npy"), unreadable)) result_.extension = ".npy";
        result_.variant = goldens_.variant_for(name_, result_.adapter, result_.extension);
        const Path path = golden_path();
        if (read_ahead && read_ahead->path == path)
            golden_ = std::move(read_ahead);
        else if (exists(path))
            golden_ = read_golden(path);
        if (golden_ && !item_.is_rendered && equivalent(path, item_.input, unreadable))
            warnings.emplace_back("the image is its own golden, so it is compared with itself");
    }

    Comparison compare_with_golden(const Golden& golden, bool with_heat_map) {
        Comparison comparison = compare_operands(golden.values, values_, compare_options_);
        if (!comparison.passed() && with_heat_map) {
            CompareOptions options = compare_options_;
            options.heat_map = true;
            options.ssim = options.flip = is_unorm(values_.type()); // of floats they would see only 0 to 1
            comparison = compare_operands(golden.values, values_, options);
        }
        if (comparison.metrics) result_.metrics = to_json(*comparison.metrics);
        if (comparison.passed()) return comparison;

        if (comparison.where) result_.where = comparison.where;
        if (result_.values.empty()) result_.values = std::move(comparison.wrong_values);
        heat_map_ = std::move(comparison.heat_map);
        std::vector<std::string>& reasons = result_.reasons;
        for (const std::string& reason : comparison.reasons) // an expectation may have found the same
            if (std::ranges::count(reasons, reason) == 0) reasons.push_back(reason);
        if (auto change = device_change(golden.adapter, result_.adapter)) reasons.push_back(std::move(*change));
        if (golden.adapter && result_.adapter)
            for (std::string& change : result_.adapter->version_changes(*golden.adapter))
                reasons.push_back(std::move(change));
        return comparison;
    }

    /// Lists a buffer's first values, which is all that a report can show of it.
    void note_missing_golden() {
        result_.reasons.push_back(format_text("there is no golden at {}", to_utf8(golden_path())));
        if (!values_.is_buffer() || !result_.values.empty()) return;
        const NumberArray& buffer = values_.numbers();
        const size_t fields = buffer.channels.size();
        for (size_t i = 0; i < std::min(most_listed_values, buffer.count() * fields); ++i)
            result_.values.push_back({i / fields, i % fields, place_text(buffer, i / fields, i % fields), "",
                                      value_text(buffer.at(i / fields, i % fields), buffer.channels[i % fields].type)});
    }

    /// Whether a golden that passes would still check less than a new one: it has fewer bits, or it would be held to
    /// the looser tolerance for good after a driver update.
    [[nodiscard]] bool is_outdated() const {
        return golden_ && ((is_elsewhere_ && is_same_adapter(golden_->adapter, result_.adapter)) ||
                           (!is_integer(values_.type()) && size_of(golden_->values.type()) < size_of(values_.type())));
    }

    void mark(const std::vector<uint8_t>& non_finite) {
        const bool has_heat_map = heat_map_.has_value();
        Image& map = has_heat_map ? *heat_map_ : heat_map_.emplace(to_preview(values_.numbers()));
        WrongPixels marked;
        for (int y = 0; y < map.size.height; ++y)
            for (int x = 0; x < map.size.width; ++x) {
                if (non_finite.at(static_cast<size_t>(y) * map.size.width + x) != 0) {
                    map.at(x, y) = not_finite_color;
                    marked.add(x, y, 1);
                } else if (!has_heat_map) {
                    map.at(x, y) = heat_background(map.at(x, y), false, x, y);
                }
            }
        if (!result_.where && marked.count > 0) result_.where = marked.bounds();
    }

    void keep(Picture kind, std::string bytes) {
        files.push_back({options_.results / picture_path(name_, kind, result_.extension), std::move(bytes)});
        result_.pictures.push_back(kind);
    }

    const Case& item_;
    std::string id_;
    std::string name_;
    const Operand& values_;
    const GoldenFolder& goldens_;
    const RunOptions& options_;
    CaseResult& result_;
    bool has_golden_;
    std::optional<Golden> golden_;
    std::optional<Bounds> bounds_;
    bool is_elsewhere_ = false;
    CompareOptions compare_options_;
    std::optional<Image> heat_map_;
};

/// Makes the case's status and reasons cover those of its outputs.
void gather_outputs(const CaseValues& made, CaseResult& result) {
    for (size_t i = 0; i < result.outputs.size(); ++i) {
        const CaseResult& output = result.outputs[i];
        for (const std::string& reason : output.reasons)
            result.reasons.push_back(
                output.is_ok() ? reason
                               : format_text("{}{}{}", output.name, reason.starts_with('[') ? "" : ": ", reason));
        if (output.status == Status::failed && !made.outputs[i].writer.empty())
            result.reasons.push_back(
                format_text("{} was last written by the pass '{}'", output.name, made.outputs[i].writer));
        result.status = std::min(result.status, output.status);
        result.exit_code = std::max(result.exit_code, output.exit_code);
        result.approvable |= output.approvable;
        result.elsewhere |= output.elsewhere;
    }
}

} // namespace

std::string read_case_file(const Case& item, const Path& path) {
    return reader_for(item.options.settings()).read(path);
}

std::vector<CaseFile> check_case(const Case& item, const CaseValues& made, std::optional<Golden> golden,
                                 const GoldenFolder& goldens, const RunOptions& options, CaseResult& result) {
    for (const CaseValues::Output& output : made.outputs)
        result.outputs.push_back({.name = output.id, .adapter = result.adapter});
    std::deque<OutputCheck> checks;
    if (made.picture && item.checks_values())
        checks.emplace_back(item, "", *made.picture, goldens, options, result)
            .open(made.picture_extension, std::move(golden));
    for (size_t i = 0; i < made.outputs.size(); ++i)
        checks.emplace_back(item, made.outputs[i].id, made.outputs[i].values, goldens, options, result.outputs[i])
            .open("", {});

    // What breaks an expectation is known to be wrong, and so nothing of its case is made a golden.
    bool is_valid = true;
    for (OutputCheck& check : checks) is_valid &= check.check_expectations();
    const LimitCheck limits = check_limits(item.limits, made.numbers);
    is_valid &= limits.exceeded.empty();
    if (!limits.unchecked.empty()) {
        result.warnings.push_back(
            format_text("its input has no {} to hold to a limit", join(limits.unchecked, " or ")));
        warn(DiagnosticKind::unchecked, item.name, result.warnings.back());
    }
    for (OutputCheck& check : checks) {
        check.compare(made.size, options.update && is_valid);
        if (check.id().empty()) check.compare_bounds(made.bounds, options.update && is_valid);
        for (const std::string& warning : check.warnings) {
            result.warnings.push_back(check.id().empty() ? warning : format_text("{}: {}", check.id(), warning));
            warn(DiagnosticKind::unchecked, item.name, result.warnings.back());
        }
    }
    const bool fails_strictly = options.strict && !result.warnings.empty();
    is_valid &= !fails_strictly;

    std::vector<CaseFile> files;
    for (OutputCheck& check : checks) {
        if (options.update && is_valid) check.update();
        check.conclude(is_valid, check.id().empty() ? made.non_finite : std::vector<uint8_t>());
        std::ranges::move(check.files, std::back_inserter(files));
    }
    gather_outputs(made, result);
    if (!fails_strictly && limits.exceeded.empty()) return files;
    result.reasons.insert(result.reasons.begin(), limits.exceeded.begin(), limits.exceeded.end());
    if (fails_strictly)
        for (const std::string& warning : result.warnings) result.reasons.push_back("--strict: " + warning);
    result.status = Status::failed;
    result.exit_code = ExitCode::check_failed;
    return files;
}

} // namespace frameproof
