#include "renderer/jobs/write_record.h"

#include "renderer/core/hash.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/log.h"
#include "renderer/core/timings.h"

#include <algorithm>

namespace frameproof {
namespace {

WriteDigest digest_of(Write& write, const WriteInfo& info) {
    throw_if_interrupted();
    const auto shorten = [](uint64_t hash) { return std::max(static_cast<uint32_t>(hash), 1U); };
    const bool has_any_order = info.format.empty() && info.order == WriteOrder::atomics;
    uint64_t exact = 0;
    uint64_t sum = 0;
    for (int sample = 0; sample < info.samples; ++sample) {
        const Pixels values = write.read(sample);
        exact = hash_bytes(values.bytes, exact + values.size.width);
        const size_t stride = values.element_bytes();
        for (size_t at = 0; has_any_order && at < values.bytes.size(); at += stride)
            sum += hash_bytes(std::string_view(values.bytes).substr(at, stride));
    }
    return {shorten(exact), has_any_order ? shorten(sum) : 0};
}

} // namespace

/// The digests of a drawing's frames. Where each depends on the last, it keeps its drawings, so that the cases of a
/// sequence do not each start from frame 0.
class WriteRecorder {
public:
    explicit WriteRecorder(const Drawing& drawing) {
        runs_.emplace_back(readable_variant(drawing));
        writes_ = runs_.front()->shot().writes();
        has_history_ = runs_.front()->shot().has_history();
        const auto may_race = [](const WriteInfo& write) { return write.order != WriteOrder::fixed; };
        if (std::ranges::any_of(writes_, may_race)) runs_.resize(3);
    }

    WriteRecord record(const Drawing& drawing, int frame) {
        WriteRecord record{frame, writes_};
        const int first = has_history_ ? 0 : frame;
        if (writes_.size() * (frame - first + 1) > WriteRecord::most_digests) return record;
        if (!digests_.contains(frame)) draw(drawing, frame);
        record.frames.reserve(frame - first + 1);
        for (int index = first; index <= frame; ++index) record.frames.push_back(digests_[index]);
        return record;
    }

    [[nodiscard]] bool has_history() const { return has_history_; }

private:
    void draw(const Drawing& drawing, int frame) {
        for (std::optional<Drawing>& run : runs_) {
            const auto note = [&](Write& write) {
                const WriteDigest found = digest_of(write, writes_[write.index]);
                std::vector<WriteDigest>& known = digests_[write.frame];
                known.resize(writes_.size());
                WriteDigest& kept = known[write.index];
                if (&run == &runs_.front()) kept = found;
                if (kept.exact != found.exact) kept.exact = 0;
                if (kept.unordered != found.unordered) kept.unordered = 0;
            };
            std::optional<Drawing>& drawn = has_history_ ? run : runs_.front();
            if (!drawn) drawn.emplace(readable_variant(drawing));
            drawn->submit({.index = frame, .readback = false, .on_write = note}).wait();
        }
    }

    std::vector<std::optional<Drawing>> runs_;
    std::vector<WriteInfo> writes_;
    bool has_history_ = false;
    std::map<int, std::vector<WriteDigest>> digests_;
};

std::optional<size_t> WriteRecord::result_of(const std::string& output) const {
    for (size_t index = 0; index < writes.size(); ++index)
        if (std::ranges::count(writes[index].outputs, output) > 0) return index;
    return std::nullopt;
}

Drawing readable_variant(const Drawing& drawing) {
    const DiagnosticLog repeated({}, DiagnosticLog::Mode::silent); // the drawing itself has given its warnings
    Input input = drawing.input();
    input.settings.readable_depth = true;
    return drawing.variant(std::move(input));
}

WriteRecord record_writes(Drawing& drawing, int frame) {
    const TimedPhase phase("record the writes");
    // Taken out, so that one which throws is not used again.
    std::shared_ptr<WriteRecorder> recorder = std::exchange(drawing.recorder, {});
    if (!recorder) recorder = std::make_shared<WriteRecorder>(drawing);
    WriteRecord record = recorder->record(drawing, frame);
    if (recorder->has_history()) drawing.recorder = std::move(recorder);
    return record;
}

bool depends_on(const Drawing& drawing, const WriteRecord& record, size_t result, size_t write) {
    Drawing trial = readable_variant(drawing);
    for (const Write::Fill with : {Write::Fill::noise, Write::Fill::large, Write::Fill::zero}) {
        uint32_t found = 0;
        const auto replace = [&](Write& made) {
            if (made.index == write) made.fill(with);
            if (made.index == result && made.frame == record.frame)
                found = digest_of(made, record.writes[result]).exact;
        };
        trial.submit({.index = record.frame, .readback = false, .on_write = replace}).wait();
        if (found != record.frames.back()[result].exact) return true;
    }
    return false;
}

} // namespace frameproof
