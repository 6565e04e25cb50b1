#include "renderer/image/image_source.h"

#include "renderer/core/error.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/parallel.h"

#include <libdeflate.h>

#include <fstream>
#include <mutex>
#include <stdexcept>

namespace frameproof {

std::shared_ptr<const ImageSource> ImageSource::of(EncodedImage image, Size extent) {
    if (image.file.empty())
        return std::make_shared<ImageSource>(extent, [held = std::move(image)](const RowSink& sink, auto& buffers) {
            decode_rows(held.bytes, held.name, sink, buffers);
        });
    // The checksum also holds the second reading to what the roots allowed in the first.
    const auto checksum = [](std::string_view bytes) { return libdeflate_crc32(0, bytes.data(), bytes.size()); };
    return std::make_shared<ImageSource>(extent, [checksum, file = real_path(image.file), offset = image.offset,
                                                  length = image.bytes.size(), sum = checksum(image.bytes),
                                                  name = std::move(image.name)](const RowSink& sink, auto& buffers) {
        char* const bytes = buffers.file.with_room_for(length);
        std::ifstream stream(file, std::ios::binary);
        if (!stream.seekg(static_cast<std::streamoff>(offset)).read(bytes, static_cast<std::streamsize>(length)) ||
            checksum({bytes, length}) != sum)
            throw InputError(name, "the file was changed or removed while it was in use");
        decode_rows({bytes, length}, name, sink, buffers);
    });
}

void ImageSource::read(const RowSink& sink, DecodeBuffers& buffers) const {
    bool wants_more = true;
    int rows = 0;
    const auto pass_on = [&](std::span<const Rgba8> row) {
        if (std::ssize(row) != size.width || ++rows > size.height)
            throw std::logic_error("an image is not of the size that its header states");
        return wants_more = sink(row);
    };
    reader_(pass_on, buffers);
    if (wants_more) is_checked_ = true;
}

Image ImageSource::decode(DecodeBuffers& buffers) const {
    return collect_rows(size, [&](const RowSink& sink) { read(sink, buffers); });
}

void ImageSource::check(DecodeBuffers& buffers) const {
    if (!is_checked_) read([](std::span<const Rgba8> /*row*/) { return true; }, buffers);
}

void decode_on_all_cores(size_t count, const std::function<void(size_t, DecodeBuffers&)>& body) {
    std::mutex mutex;
    std::vector<DecodeBuffers> idle;
    parallel_for(count, [&](size_t index) {
        throw_if_interrupted();
        std::unique_lock lock(mutex);
        DecodeBuffers buffers;
        if (!idle.empty()) {
            buffers = std::move(idle.back());
            idle.pop_back();
        }
        lock.unlock();
        body(index, buffers);
        lock.lock();
        idle.push_back(std::move(buffers));
    });
}

} // namespace frameproof
