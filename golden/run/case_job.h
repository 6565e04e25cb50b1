#pragma once

#include "golden/run/check.h"
#include "renderer/jobs/job_pool.h"

namespace frameproof {

/// Loads, draws and checks one case, and writes no file. Its findings are warnings, and not yet in its result.
struct CaseJob {
    static constexpr std::string_view name = "case";

    /// The first of a case that is rendered has only its inputs and the adapter, in case there is no second.
    struct Reply {
        void serialize(auto& archive) { archive(result, files); }

        CaseResult result;
        std::vector<CaseFile> files;
    };

    void serialize(auto& archive) { archive(item, options); }
    void run(Session& session, const Replies<CaseJob>& reply) const;

    Case item;
    CheckOptions options;
};

// What crosses between processes.

template <class Archive>
void serialize(Archive& archive, Region& region) {
    archive(region.x, region.y, region.width, region.height);
}

template <class Archive>
void serialize(Archive& archive, Rgba8& color) {
    archive(color.r, color.g, color.b, color.a);
}

template <class Archive>
void serialize(Archive& archive, Tolerance& t) {
    archive(t.levels, t.edges, t.specks, t.pixels, t.drift, t.flip, t.ssim, t.psnr, t.alpha, t.absolute, t.relative,
            t.ulps);
}

template <class Archive>
void serialize(Archive& archive, CaseTolerance& tolerance) {
    archive(tolerance.whole, tolerance.adjustments, tolerance.lifted);
}

template <class Archive>
void serialize(Archive& archive, Expectation& e) {
    archive(e.of, e.kind, e.color, e.values, e.offset, e.element, e.region, e.repeats, e.within, e.relative, e.ulps,
            e.min, e.max, e.is_per_channel, e.bounds_as);
}

template <class Archive>
void serialize(Archive& archive, Case& c) {
    archive(c.name, c.input, c.is_rendered, c.options, c.frame, c.tags, c.command, c.command_folder, c.has_golden,
            c.outputs, c.layer, c.tolerance, c.tolerance_elsewhere, c.mask, c.ignore, c.expectations, c.limits,
            c.counter_limits, c.own_keys, c.variables, c.screenshots, c.picture, c.adapter, c.test, c.test_files,
            c.known_failure, c.fault);
}

template <class Archive>
void serialize(Archive& archive, CheckOptions& options) {
    archive(options.goldens, options.roots, options.tolerance, options.update, options.per_adapter, options.is_base);
}

template <class Archive>
void serialize(Archive& archive, CaseFile& file) {
    archive(file.path, file.bytes, file.is_golden);
}

template <class Archive>
void save(Archive& archive, const CaseResult& result) {
    archive(result.to_json());
}

template <class Archive>
void load(Archive& archive, CaseResult& result) {
    Document document;
    archive(document.json);
    result = CaseResult::from_json(document.root());
}

} // namespace frameproof
