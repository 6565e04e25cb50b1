#pragma once

#include "renderer/core/files.h"
#include "renderer/image/decode.h"

#include <atomic>

namespace frameproof {

struct EncodedImage {
    std::string bytes;
    std::string name;    // for messages
    Path file;           // that holds these very bytes, if any does
    uint64_t offset = 0; // within it
};

/// An image whose pixels are made each time that they are read, and are not kept. Safe on any thread.
class ImageSource {
public:
    using Reader = std::function<void(const RowSink&, DecodeBuffers&)>;

    ImageSource(Size extent, Reader reader) : size(extent), reader_(std::move(reader)) {}
    /// `extent` is its image_size. It keeps the bytes, unless they have a file to be read from again.
    static std::shared_ptr<const ImageSource> of(EncodedImage image, Size extent);

    /// These throw InputError when the image is damaged, or its file has changed.
    void read(const RowSink& sink, DecodeBuffers& buffers) const;
    Image decode(DecodeBuffers& buffers) const;
    /// Reads it through, unless that has been done.
    void check(DecodeBuffers& buffers) const;

    const Size size;

private:
    Reader reader_;
    mutable std::atomic<bool> is_checked_ = false;
};

/// As parallel_for, with buffers that each thread uses again.
void decode_on_all_cores(size_t count, const std::function<void(size_t, DecodeBuffers&)>& body);

} // namespace frameproof
