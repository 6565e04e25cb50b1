#include "golden/run/check.h"

#include "golden/compare/comparison_json.h"
#include "golden/compare/heat_map.h"
#include "golden/compare/tolerance.h"
#include "golden/compare/value_differences.h"
#include "golden/run/explainer.h"
#include "golden/suite/names.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/values.h"
#include "renderer/image/convert.h"
#include "renderer/image/png.h"
#include "renderer/scene/statistics.h"

#include <algorithm>

namespace frameproof {
namespace {

struct CaseContext {
    const Case& item;
    const CaseValues& made;
    const CheckOptions& options;
    GoldenFolder goldens{options.goldens, FileReader(options.roots)};
};

/// The picture or an output, with what it is held to.
struct CasePart {
    [[nodiscard]] bool is_picture() const { return output.id.empty(); }

    const CaseValues::Output& output;
    CaseResult& result;
    std::string name; // of its files
    bool wants_golden = false;
    std::optional<Golden> golden;
    bool is_elsewhere = false;
    CompareOptions compare;
};

/// How a part stands to its golden.
struct Verdict {
    bool needs_golden = false;
    std::optional<Image> heat_map;
    std::vector<Diagnostic> findings; // that a new golden would end
    bool values_differ = false;
};

Path golden_path(const CaseContext& context, const CasePart& part) {
    return context.goldens.path_of(part.name, part.result.variant, part.result.extension);
}

std::optional<Golden> find_golden(const CaseContext& context, const CasePart& part, std::optional<Golden> read_ahead) {
    CaseResult& result = part.result;
    // .npy holds anything, so numbers that were worked out in NumPy may stand in for any output's golden.
    std::error_code unreadable;
    if (!part.is_picture() && exists(context.goldens.path_of(part.name, "", ".npy"), unreadable))
        result.extension = ".npy";
    result.variant = context.goldens.variant_for(part.name, result.adapter, result.extension);
    const Path path = golden_path(context, part);
    if (!context.item.is_rendered && equivalent(path, context.item.input, unreadable))
        warn(DiagnosticKind::unchecked, "", "the image is its own golden, so it is compared with itself");
    if (read_ahead && read_ahead->path == path) return read_ahead;
    return exists(path) ? std::optional(read_golden(path)) : std::nullopt;
}

/// Reads the golden, and chooses the tolerance for it.
CasePart open_part(const CaseContext& context, const CaseValues::Output& output, CaseResult& result,
                   std::optional<Golden> read_ahead) {
    const auto& [item, made, options, goldens] = context;
    CasePart part{output, result, golden_name(item.name, output.id), item.wants_golden(output.id)};
    result.extension = part.is_picture() && !made.picture_extension.empty() ? made.picture_extension
                                                                            : golden_extension_for(output.values);
    result.is_buffer = output.values.is_buffer();
    if (part.wants_golden) part.golden = find_golden(context, part, std::move(read_ahead));

    part.is_elsewhere = item.tolerance_elsewhere && part.golden && part.golden->adapter && result.adapter &&
                        result.adapter->device_change(*part.golden->adapter);
    const Tolerance own = item.tolerance.under(options.tolerance);
    Tolerance& tolerance = part.compare.tolerance;
    tolerance = part.is_elsewhere ? item.tolerance_elsewhere->under(options.tolerance) : own;
    if (tolerance.alpha == Tolerance::Alpha::unstated) tolerance.alpha = own.alpha;
    result.tolerance = to_text(tolerance);
    result.elsewhere = tolerance != own;
    if (tolerance.alpha == Tolerance::Alpha::unstated && !part.is_picture()) tolerance.alpha = Tolerance::Alpha::data;
    if (tolerance.alpha == Tolerance::Alpha::unstated && made.alpha_is_opacity)
        tolerance.alpha = Tolerance::Alpha::opacity;
    // The case's own log judges these.
    part.compare.policy.allow(DiagnosticKind::unchecked).allow(DiagnosticKind::nan);

    // The case's mask and ignored regions apply to what has the size of its picture.
    if (part.wants_golden && (part.is_picture() || (!result.is_buffer && output.values.size() == made.size))) {
        part.compare.ignore = item.ignore;
        if (item.mask)
            part.compare.mask = decode_png(reader_for(item.options.settings()).read(*item.mask), to_utf8(*item.mask));
    }
    return part;
}

/// Returns whether all of them hold.
bool check_expectations(const CaseContext& context, const CasePart& part) {
    for (const Expectation& expected : context.item.expectations) {
        if (expected.of != part.output.id) continue;
        // Numbers that were worked out do not loosen with the golden's adapter.
        const Tolerance tolerance = expected.kind == Expectation::Kind::color
                                        ? part.compare.tolerance
                                        : context.item.tolerance.under(context.options.tolerance);
        blame(part.output.id, [&] { check_expectation(expected, part.output.values, tolerance, part.result); });
    }
    return part.result.reasons.empty();
}

/// NaN is looked for in the values themselves, where an expectation can excuse it.
std::vector<Diagnostic> unchecked_in(const Comparison& comparison, const CasePart& part) {
    std::vector<Diagnostic> findings;
    for (const Diagnostic& finding : comparison.findings)
        if (finding.kind == DiagnosticKind::unchecked) findings.push_back(finding.within(part.output.id));
    return findings;
}

void warn_of(const std::vector<Diagnostic>& findings) {
    for (const Diagnostic& finding : findings) warn(finding.kind, finding.place, finding.cause);
}

/// None if an update has seen the golden pass on what draws it now.
std::vector<std::string> adapter_changes(const Golden& golden, const AdapterRecord& now) {
    if (!golden.adapter) return {};
    std::vector<std::string> changes = now.changes_since(*golden.adapter);
    if (changes.empty()) return {};
    const std::optional<RunRecord> record = RunRecord::of(golden);
    if (record && now.changes_since(record->adapter).empty()) return {};
    return changes;
}

Verdict compare_with_golden(const CasePart& part, const Golden& golden, bool with_heat_map) {
    const Operand& values = part.output.values;
    CaseResult& result = part.result;
    Comparison comparison = compare_operands(golden.values, values, part.compare);
    if (!comparison.passed() && with_heat_map) {
        CompareOptions options = part.compare;
        options.heat_map = true;
        options.ssim = options.flip = is_unorm(values.type()); // of floats they would see only 0 to 1
        comparison = compare_operands(golden.values, values, options);
    }
    result.golden_hash = golden.hash;
    if (comparison.metrics) result.metrics = to_json(*comparison.metrics);
    if (comparison.passed()) return {.findings = unchecked_in(comparison, part)};

    if (comparison.where) result.where = comparison.where;
    if (result.values.empty()) result.values = std::move(comparison.wrong_values);
    for (const std::string& reason : comparison.reasons) // an expectation may have found the same value
        if (std::ranges::count(result.reasons, reason) == 0) result.reasons.push_back(reason);
    if (result.adapter)
        for (std::string& change : adapter_changes(golden, *result.adapter))
            result.reasons.push_back(std::move(change));
    return {true, std::move(comparison.heat_map), unchecked_in(comparison, part), true};
}

/// Lists a buffer's first values, which is all that a report can show of it.
Verdict note_missing_golden(const CaseContext& context, const CasePart& part) {
    CaseResult& result = part.result;
    result.reasons.push_back(context.options.is_base
                                 ? "the base drew nothing to compare it with"
                                 : format_text("there is no golden at {}", to_utf8(golden_path(context, part))));
    if (result.is_buffer && result.values.empty()) result.values = first_values(part.output.values.numbers());
    return {true};
}

Verdict judge_part(const CaseContext& context, const CasePart& part, bool may_update) {
    if (!part.wants_golden) return {};
    const Operand& values = part.output.values;
    Verdict verdict =
        part.golden ? compare_with_golden(part, *part.golden, !may_update) : note_missing_golden(context, part);
    if (const auto& golden = part.golden) {
        // A golden that passes may still check less than a new one: it has fewer bits, or after a driver update it
        // would be held to the looser tolerance for good. A driver may put its version in the adapter's name.
        verdict.needs_golden |= !is_integer(values.type()) && size_of(golden->values.type()) < size_of(values.type());
        verdict.needs_golden |=
            may_update && part.is_elsewhere && golden->adapter->variant() == part.result.adapter->variant();
        // A model is framed afresh in each run, so its picture does not show that it was scaled or moved.
        const std::optional<Bounds>& bounds = context.made.bounds;
        if (part.is_picture() && golden->bounds && bounds && bounds_differ(*golden->bounds, *bounds)) {
            verdict.needs_golden = true;
            verdict.findings.push_back(
                {DiagnosticKind::bounds, "",
                 format_text("the bounds have changed from {} and are now {}; --update records them",
                             describe_bounds(*golden->bounds), describe_bounds(*bounds))});
        }
    }
    // A mask or a tolerance that would leave a new golden unchecked is found out before that is written.
    warn_of(verdict.needs_golden ? unchecked_in(compare_operands(values, values, part.compare), part)
                                 : std::exchange(verdict.findings, {}));
    return verdict;
}

std::string encode_candidate(const CaseContext& context, const CasePart& part, bool may_become_golden) {
    Explainer* explainer = may_become_golden ? context.made.explainer : nullptr;
    return encode_golden(part.output.values, part.result.adapter, part.result.extension,
                         part.is_picture() ? context.made.bounds : std::nullopt,
                         explainer ? explainer->record(part.output.id) : Json());
}

CaseFile update_golden(const CaseContext& context, const CasePart& part) {
    CaseResult& result = part.result;
    if (context.made.is_fallback_device && !context.options.per_adapter && part.golden && part.golden->adapter &&
        !part.golden->adapter->is_software)
        throw DeviceError(to_utf8(golden_path(context, part)),
                          format_text("this golden is from {}, and no GPU was found; --warp replaces it with the "
                                      "software device's, and --per-adapter writes one beside it",
                                      part.golden->adapter->name));
    result.variant = result.variant_to_write(context.options.per_adapter);
    result.status = Status::updated;
    result.elsewhere = false;
    result.values.clear();
    result.reasons = {format_text("wrote {}", to_utf8(golden_path(context, part)))};
    return {golden_path(context, part), encode_candidate(context, part, true), true};
}

/// A stale record would put a later failure down to a change that has been accepted. The golden keeps its values, or
/// else they could drift by the tolerance in each update.
std::optional<CaseFile> renew_record(const CaseContext& context, const CasePart& part) {
    CaseResult& result = part.result;
    const std::optional<Golden>& golden = part.golden;
    if (!golden || !context.made.explainer || is_read_only(golden->path) ||
        result.variant != result.variant_to_write(context.options.per_adapter))
        return std::nullopt;
    const std::optional<Json> run = context.made.explainer->renewed_record(*golden, part.output.id);
    if (!run) return std::nullopt;
    result.status = Status::updated;
    result.reasons = {format_text("renewed the record in {}, and kept its values", to_utf8(golden->path))};
    return CaseFile{golden->path,
                    encode_golden(golden->values, golden->adapter, result.extension, golden->bounds, *run), true};
}

/// For a part that differs from its golden. The objects are those of the first that has the frame's size.
void explain_part(const CaseContext& context, const CasePart& part, const Verdict& verdict, CaseResult& result,
                  std::vector<CaseFile>& files) {
    Explainer* explainer = context.made.explainer;
    if (!explainer || !part.golden || !verdict.values_differ) return;
    result.explanation.is_against_base = context.options.is_base;
    explainer->explain(*part.golden, part.output.id, result.explanation);
    if (!verdict.heat_map || part.result.is_buffer || verdict.heat_map->size != context.made.size ||
        result.keeps(Picture::ids))
        return;
    if (auto ids = explainer->explain_pixels(*verdict.heat_map, result.explanation)) {
        files.push_back({picture_path(result.name, Picture::ids, ".png"), encode_golden(std::move(*ids), {})});
        result.pictures.push_back(Picture::ids);
    }
}

void mark_non_finite(const CasePart& part, const std::vector<uint8_t>& non_finite, std::optional<Image>& heat_map) {
    const bool has_heat_map = heat_map.has_value();
    Image& map = has_heat_map ? *heat_map : heat_map.emplace(to_preview(part.output.values.numbers()));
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
    if (!part.result.where && marked.count > 0) part.result.where = marked.bounds();
}

/// Gives a part that was not updated its status, and keeps the files of what failed or has pixels to mark.
void conclude(const CaseContext& context, const CasePart& part, Verdict verdict, bool is_valid,
              std::vector<CaseFile>& files) {
    CaseResult& result = part.result;
    const DiagnosticLog own;
    warn_of(verdict.findings);
    if (!result.reasons.empty() || own.has_failure()) {
        const bool only_lacks_golden = part.wants_golden && !part.golden && result.reasons.size() == 1;
        result.status = only_lacks_golden ? Status::missing : Status::failed;
        result.exit_code = ExitCode::check_failed;
        result.approvable = is_valid;
    }
    result.needs_golden = verdict.needs_golden && !result.is_ok();
    if (part.is_picture() && !context.made.non_finite.empty())
        mark_non_finite(part, context.made.non_finite, verdict.heat_map);
    if (result.is_ok() && !verdict.heat_map) return;
    const auto keep = [&](Picture kind, std::string bytes) {
        files.push_back({picture_path(part.name, kind, result.extension), std::move(bytes)});
        result.pictures.push_back(kind);
    };
    // Encoded afresh, a golden of any origin is in a form that the report reads, and shows what was compared.
    if (part.golden) keep(Picture::golden, encode_golden(part.golden->values, part.golden->adapter, result.extension));
    keep(Picture::candidate, encode_candidate(context, part, result.needs_golden && is_valid));
    result.candidate_hash = file_hash(files.back().bytes);
    if (verdict.heat_map) keep(Picture::diff, encode_golden(std::move(*verdict.heat_map), {}));
}

/// Makes the case's status and reasons cover those of an output.
void gather_output(const CasePart& part, CaseResult& result) {
    const CaseResult& output = part.result;
    for (const std::string& reason : output.reasons)
        result.reasons.push_back(
            output.is_ok() ? reason : format_text("{}{}{}", output.name, reason.starts_with('[') ? "" : ": ", reason));
    if (output.status == Status::failed && !part.output.writer.empty())
        result.reasons.push_back(format_text("{} was last written by the pass '{}'", output.name, part.output.writer));
    result.status = std::min(result.status, output.status);
    result.exit_code = std::max(result.exit_code, output.exit_code);
    result.approvable |= output.approvable;
    result.elsewhere |= output.elsewhere;
}

} // namespace

std::vector<CaseFile> check_case(const Case& item, const CaseValues& made, std::optional<Golden> golden,
                                 const CheckOptions& options, CaseResult& result) {
    const CaseContext context{item, made, options};
    result.outputs.reserve(made.outputs.size()); // the parts refer to them
    std::vector<CasePart> parts;
    parts.reserve(made.outputs.size());
    for (const CaseValues::Output& output : made.outputs)
        parts.push_back(open_part(
            context, output,
            output.id.empty() ? result
                              : result.outputs.emplace_back(CaseResult{.name = output.id, .adapter = result.adapter}),
            std::exchange(golden, {})));

    // What breaks an expectation or a limit is known to be wrong, and so nothing of its case is made a golden.
    bool is_valid = made.broken_limits.empty();
    for (const CasePart& part : parts) is_valid &= check_expectations(context, part);
    const auto has_failed_finding = [] { return DiagnosticLog::current()->has_failure(); };
    std::vector<Verdict> verdicts;
    verdicts.reserve(parts.size());
    for (const CasePart& part : parts)
        verdicts.push_back(judge_part(context, part, options.update && is_valid && !has_failed_finding()));
    is_valid &= !has_failed_finding();

    std::vector<CaseFile> files;
    for (size_t i = 0; i < parts.size(); ++i) {
        const bool updates = options.update && is_valid;
        if (updates && verdicts[i].needs_golden) {
            files.push_back(update_golden(context, parts[i]));
        } else if (auto renewed = updates ? renew_record(context, parts[i]) : std::nullopt) {
            files.push_back(std::move(*renewed));
        } else {
            explain_part(context, parts[i], verdicts[i], result, files);
            conclude(context, parts[i], std::move(verdicts[i]), is_valid, files);
        }
        if (!parts[i].is_picture()) gather_output(parts[i], result);
    }
    std::ranges::sort(result.pictures);
    if (!made.broken_limits.empty()) result.fail(made.broken_limits, ExitCode::check_failed);
    return files;
}

} // namespace frameproof
