#pragma once

#include "renderer/jobs/drawing.h"

namespace frameproof {

/// Stands for the values of one write in one frame. Each is 0 if it was not the same every time that frame was drawn.
struct WriteDigest {
    bool operator==(const WriteDigest&) const = default;

    uint32_t exact = 0;
    uint32_t unordered = 0; // the same in any order of the elements; only for a buffer whose pass has atomics
};

/// What each pass wrote in a frame, and in the frames on which that depends.
struct WriteRecord {
    /// The digests of a longer sequence would outweigh its goldens.
    static constexpr size_t most_digests = 16384;

    /// The write that an output ends as, if any. The picture's name is empty.
    [[nodiscard]] std::optional<size_t> result_of(const std::string& output) const;

    int frame = 0;
    std::vector<WriteInfo> writes;
    std::vector<std::vector<WriteDigest>> frames; // by write; the last is `frame`. None if there would be too many
};

/// Draws the frame again, stopping at each write: once, or three times if its threads may race.
WriteRecord record_writes(Drawing& drawing, int frame);

/// Whether the write `result` changes when the values of another, which WriteInfo::can_fill, are replaced.
bool depends_on(const Drawing& drawing, const WriteRecord& record, size_t result, size_t write);

/// The same input, with all that its passes write made readable.
Drawing readable_variant(const Drawing& drawing);

} // namespace frameproof
