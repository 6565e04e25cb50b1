#pragma once

#include "golden/run/case_job.h"

namespace frameproof {

/// Draws two models or scenes from the reference's cameras, and compares their pictures. It also compares their own
/// cameras, moments of their animations, and what their passes compute beside the picture, and lists those that differ.
struct CompareJob {
    static constexpr std::string_view name = "compare";

    struct View {
        void serialize(auto& archive) { archive(name, comparison, extension, files); }

        std::string name;
        Comparison comparison;
        std::string extension = ".png";
        std::array<std::string, 3> files; // with CompareOptions::heat_map, each Picture
    };
    struct Reply {
        void serialize(auto& archive) { archive(views, numbers, changes, files_read); }

        std::vector<View> views;
        std::array<Json, 2> numbers;      // as `info` gives them
        std::vector<std::string> changes; // a line for each that differs
        std::vector<Path> files_read;
    };

    void serialize(auto& archive) { archive(files, options, views, compare); }
    void run(Session& session, const Replies<CompareJob>& reply) const;
    /// Runs it in the pool. Throws InputError and DeviceError.
    [[nodiscard]] Reply run() const;

    std::array<Path, 2> files;
    Options options;
    int views = 6;
    CompareOptions compare;
};

/// Writes the pictures to a results folder, and returns the views as the cases of a run.
RunResults write_views(const CompareJob& job, const CompareJob::Reply& compared, const Path& folder);

template <class Archive>
void serialize(Archive& archive, Image& image) {
    archive(image.size, image.pixels);
}

template <class Archive>
void serialize(Archive& archive, CompareOptions& o) {
    archive(o.tolerance, o.ignore, o.mask, o.ssim, o.flip, o.pixels_per_degree, o.heat_map, o.policy.allowed,
            o.policy.forbidden);
}

template <class Archive>
void serialize(Archive& archive, FlipError& error) {
    archive(error.mean, error.max);
}

template <class Archive>
void serialize(Archive& archive, ValueMetrics& m) {
    archive(m.compared, m.differing, m.wrong, m.nans, m.infinities, m.max_absolute, m.max_relative, m.max_ulps);
}

template <class Archive>
void serialize(Archive& archive, Metrics& m) {
    archive(m.compared_pixels, m.differing_pixels, m.wrong_pixels, m.max_error, m.rmse, m.psnr, m.drift, m.ssim, m.flip,
            m.values);
}

template <class Archive>
void serialize(Archive& archive, WrongValue& value) {
    archive(value.index, value.channel, value.place, value.expected, value.found);
}

template <class Archive>
void serialize(Archive& archive, Comparison& c) {
    archive(c.reasons, c.metrics, c.where, c.wrong_values, c.warnings, c.findings);
}

} // namespace frameproof
