#include "golden/compare/value_differences.h"

#include <algorithm>

namespace frameproof {
namespace {

constexpr size_t run_length = 1024; // of the elements that are widened to doubles at a time
constexpr size_t runs_per_part = 32;

struct ValueSums {
    void add(const ValueSums& more) {
        values.differing += more.values.differing;
        values.wrong += more.values.wrong;
        values.nans += more.values.nans;
        values.infinities += more.values.infinities;
        values.max_absolute = std::max(values.max_absolute, more.values.max_absolute);
        values.max_relative = std::max(values.max_relative, more.values.max_relative);
        values.max_ulps = std::max(values.max_ulps, more.values.max_ulps);
        nans_in_both += more.nans_in_both;
        squared_error += more.squared_error;
    }

    ValueMetrics values;
    size_t nans_in_both = 0;
    double squared_error = 0;
};

class ValueScan {
public:
    ValueScan(const Pixels& reference, const Pixels& test, const CompareOptions& options)
        : reference_(reference), test_(test), size_(test.size), tolerance_(options.tolerance) {
        found_.ignored = ignored_pixels(size_, options);
        found_.wrong_map.resize(size_.area());
        found_.error_map.resize(size_.area());
        for (size_t c = 0; c < test.channels.size(); ++c) {
            const NumberType type = narrower_type(reference.channels[c].type, test.channels[c].type);
            limits_.emplace_back(tolerance_, type);
            // A histogram or a picture of ids has no edges to move, and neither has a buffer.
            is_spatial_ &= !is_integer(type) && !test.is_buffer;
        }
    }

    ValueDifferences run() {
        const size_t count = size_.area();
        constexpr size_t part_length = run_length * runs_per_part;
        std::vector<ValueSums> parts((count + part_length - 1) / part_length);
        for_each_part(count * limits_.size(), parts.size(), [&](size_t part) {
            for (size_t first = part * part_length; first < std::min(count, (part + 1) * part_length);
                 first += run_length)
                for (size_t c = 0; c < limits_.size(); ++c)
                    parts[part].add(scan_run(first, std::min(run_length, count - first), c));
        });
        ValueSums sums;
        for (const ValueSums& part : parts) sums.add(part);
        found_.values = sums.values;
        found_.nans_in_both = sums.nans_in_both;
        found_.squared_error = sums.squared_error;
        found_.compared_pixels = count - static_cast<size_t>(std::ranges::count(found_.ignored, 1));
        found_.values.compared = found_.compared_pixels * limits_.size();
        found_.differing_pixels = count - static_cast<size_t>(std::ranges::count(found_.error_map, 0));
        if (sums.values.wrong > 0 && is_spatial_ && tolerance_.specks > 0) forgive_specks();
        if (found_.values.wrong > 0) list_wrong_values();
        return std::move(found_);
    }

private:
    template <class Value>
    using Run = std::array<Value, run_length>;

    ValueSums scan_run(size_t first, size_t count, size_t channel) {
        // NOLINTBEGIN(cppcoreguidelines-pro-type-member-init): they are filled as far as they are read
        Run<double> expected;
        Run<double> found;
        Run<int> marks;
        // NOLINTEND(cppcoreguidelines-pro-type-member-init)
        reference_.read(first, channel, {expected.data(), count});
        test_.read(first, channel, {found.data(), count});
        for (size_t i = 0; !found_.ignored.empty() && i < count; ++i)
            if (found_.ignored[first + i] != 0) expected[i] = found[i] = 0;
        ValueSums sums = mark_values(expected, found, count, limits_[channel], marks);
        if (sums.values.differing == 0) return sums;

        for (size_t i = 0; is_spatial_ && tolerance_.edges && i < count; ++i)
            if (marks[i] > Kernels::wrong_mark && marks[i] - Kernels::wrong_mark != not_finite_error &&
                is_edge(first + i, channel))
                marks[i] -= Kernels::wrong_mark;
        uint8_t* const errors = &found_.error_map[first];
        uint8_t* const wrong = &found_.wrong_map[first];
        int wrong_count = 0;
        for (size_t i = 0; i < count; ++i) {
            errors[i] = std::max(errors[i], static_cast<uint8_t>(marks[i]));
            wrong[i] |= marks[i] >= Kernels::wrong_mark ? 1 : 0;
            wrong_count += marks[i] >= Kernels::wrong_mark ? 1 : 0;
        }
        sums.values.wrong = static_cast<size_t>(wrong_count);
        return sums;
    }

    /// Kernels::sum_float_errors, for values of any kind.
    ValueSums mark_values(const Run<double>& expected_run, const Run<double>& found_run, size_t count,
                          const ValueTolerance& limit, Run<int>& marks) const {
        if (const auto limits = limit.float_limits(); limits && count % 8 == 0) {
            const FloatSums fast = kernels_.sum_float_errors(expected_run.data(), found_run.data(),
                                                             static_cast<int>(count), *limits, marks.data());
            if (std::isfinite(fast.squared_error))
                return {.values = {.differing = static_cast<size_t>(fast.differing),
                                   .max_absolute = fast.max_absolute,
                                   .max_relative = fast.max_relative,
                                   .max_ulps = fast.max_steps},
                        .squared_error = fast.squared_error};
        }
        marks.fill(0);
        ValueSums sums;
        for (size_t i = 0; i < count; ++i) {
            const double expected = expected_run[i];
            const double found = found_run[i];
            const double error = std::abs(found - expected);
            if (error == 0) continue;
            if (std::isfinite(expected) && std::isfinite(found)) {
                const double steps = limit.steps_between(expected, found);
                const double relative = expected == 0 ? 1 : error / std::abs(expected);
                sums.values.max_absolute = std::max(sums.values.max_absolute, error);
                if (expected != 0) sums.values.max_relative = std::max(sums.values.max_relative, relative);
                sums.values.max_ulps = std::max(sums.values.max_ulps, steps);
                sums.squared_error += error * error;
                marks[i] = static_cast<int>(1 + 253 * std::min(relative, 1.0)) +
                           (limit.forgives(expected, found, steps) ? 0 : Kernels::wrong_mark);
            } else {
                sums.values.nans += std::isnan(found) ? 1 : 0;
                sums.values.infinities += std::isinf(found) ? 1 : 0;
                sums.nans_in_both += std::isnan(found) && std::isnan(expected) ? 1 : 0;
                if (limit.forgives(expected, found)) continue;
                marks[i] = not_finite_error + Kernels::wrong_mark;
            }
            ++sums.values.differing;
        }
        return sums;
    }

    /// Whether each picture's value lies in the range of the other's 3x3 pixels, so that an edge may have moved.
    [[nodiscard]] bool is_edge(size_t pixel, size_t channel) const {
        const auto width = static_cast<size_t>(size_.width);
        const Region around =
            clip(grown({static_cast<int>(pixel % width), static_cast<int>(pixel / width), 1, 1}, 1), size_);
        const auto is_in_range = [&](double value, const Pixels& other) {
            double least = other.at(pixel, channel);
            double most = least;
            std::array<double, 3> buffer{};
            const std::span row(buffer.data(), static_cast<size_t>(around.width));
            for (int y = around.y; y < around.y + around.height; ++y) {
                other.read(y * width + around.x, channel, row);
                for (const double near_value : row) {
                    if (!std::isfinite(near_value)) continue;
                    least = std::min(least, near_value);
                    most = std::max(most, near_value);
                }
            }
            return limits_[channel].forgives(std::clamp(value, least, most), value);
        };
        return is_in_range(test_.at(pixel, channel), reference_) && is_in_range(reference_.at(pixel, channel), test_);
    }

    [[nodiscard]] bool is_wrong(size_t index, size_t channel) const {
        const double expected = reference_.at(index, channel);
        const double found = test_.at(index, channel);
        const bool may_be_edge = std::isfinite(expected) && std::isfinite(found) && is_spatial_ && tolerance_.edges;
        return !limits_[channel].forgives(expected, found) && !(may_be_edge && is_edge(index, channel));
    }

    [[nodiscard]] WrongValue value_at(size_t index, size_t channel) const {
        // Levels are given only beside levels of the same size.
        const bool is_one_type = reference_.channels[channel].type == test_.channels[channel].type;
        const auto text_in = [&](const Pixels& array) {
            const NumberType type = array.channels[channel].type;
            return value_text(array.at(index, channel), is_unorm(type) && !is_one_type ? NumberType::float32 : type);
        };
        return {index, channel, place_text(test_, index, channel), text_in(reference_), text_in(test_)};
    }

    /// NaN is no speck: one is enough to spread over a frame.
    void forgive_specks() {
        const std::vector<uint8_t> all = found_.wrong_map;
        size_t index = 0;
        for (int y = 0; y < size_.height; ++y)
            for (int x = 0; x < size_.width; ++x, ++index) {
                if (all[index] == 0 || found_.error_map[index] == not_finite_error ||
                    !is_speck(all, size_, x, y, tolerance_.specks))
                    continue;
                found_.wrong_map[index] = 0;
                for (size_t c = 0; c < limits_.size(); ++c) found_.values.wrong -= is_wrong(index, c) ? 1 : 0;
            }
    }

    void list_wrong_values() {
        size_t index = 0;
        for (int y = 0; y < size_.height; ++y)
            for (int x = 0; x < size_.width; ++x, ++index) {
                if (found_.wrong_map[index] == 0) continue;
                found_.wrong.add(x, y, found_.error_map[index]);
                for (size_t c = 0; c < limits_.size() && found_.listed.size() < most_listed_values; ++c)
                    if (is_wrong(index, c)) found_.listed.push_back(value_at(index, c));
            }
    }

    const Pixels& reference_;
    const Pixels& test_;
    Size size_;
    const Tolerance& tolerance_;
    std::vector<ValueTolerance> limits_; // for each channel
    Kernels kernels_ = fastest_kernels();
    bool is_spatial_ = true;
    ValueDifferences found_;
};

} // namespace

ValueDifferences find_value_differences(const Pixels& reference, const Pixels& test, const CompareOptions& options) {
    return ValueScan(reference, test, options).run();
}

std::vector<WrongValue> first_values(const Pixels& array) {
    const size_t fields = array.channels.size();
    std::vector<WrongValue> values(std::min(most_listed_values, array.count() * fields));
    for (size_t i = 0; i < values.size(); ++i)
        values[i] = {i / fields, i % fields, place_text(array, i / fields, i % fields), "",
                     value_text(array.at(i / fields, i % fields), array.channels[i % fields].type)};
    return values;
}

} // namespace frameproof
