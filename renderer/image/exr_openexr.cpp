// This is also a module of its own (see cli/openexr_loader.cpp), so with OpenEXR it calls no other file of ours.
#include "renderer/image/exr_header.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"

#if FRAMEPROOF_HAS_OPENEXR
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>

#include <algorithm>
#endif

namespace frameproof::exr {

#if FRAMEPROOF_HAS_OPENEXR
namespace {

class MemoryStream : public Imf::IStream {
public:
    explicit MemoryStream(std::string_view bytes) : IStream("EXR"), bytes_(bytes) {}

    bool read(char* to, int count) override {
        if (position_ > bytes_.size() || static_cast<uint64_t>(count) > bytes_.size() - position_)
            throw InputError("the file is cut short");
        position_ += bytes_.copy(to, static_cast<size_t>(count), position_);
        return position_ < bytes_.size();
    }
    uint64_t tellg() override { return position_; }
    void seekg(uint64_t position) override { position_ = position; }

private:
    std::string_view bytes_;
    uint64_t position_ = 0;
};

void read_part_pixels(Imf::InputPart input, const Part& part, const Destination& to) {
    const Imath::Box2i window({part.data.left, part.data.top}, {part.data.right, part.data.bottom});
    if (input.header().dataWindow() != window) throw InputError("its header is damaged");
    Imf::FrameBuffer slices;
    for (size_t c = 0; c < part.channels.size(); ++c) {
        const auto type = std::ranges::find(channel_types, part.channels[c].type) - channel_types.begin();
        slices.insert(part.channels[c].name, Imf::Slice::Make(static_cast<Imf::PixelType>(type), to.channels[c], window,
                                                              to.pixel_stride, to.row_stride));
    }
    input.setFrameBuffer(slices);
    input.readPixels(part.data.top, part.data.bottom);
}

} // namespace

void read_with_openexr(std::string_view bytes, std::span<const Part> parts, std::span<const Destination> destinations) {
    try {
        MemoryStream stream(bytes);
        Imf::MultiPartInputFile file(stream);
        for (size_t i = 0; i < parts.size(); ++i)
            read_part_pixels(Imf::InputPart(file, static_cast<int>(i)), parts[i], destinations[i]);
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        throw InputError(error.what());
    }
}
#else
void read_with_openexr(std::string_view /*bytes*/, std::span<const Part> parts,
                       std::span<const Destination> /*destinations*/) {
    constexpr std::array names{"no", "RLE", "ZIPS", "ZIP", "PIZ", "PXR24", "B44", "B44A", "DWAA", "DWAB"};
    const auto compression = static_cast<size_t>(parts.front().compression);
    throw InputError(format_text("it is a {} file with {} compression, and this build of frameproof lacks OpenEXR; "
                                 "save it as one part, in scan lines, with ZIP or no compression",
                                 parts.front().is_plain_scan_lines ? "scan line" : "tiled or multi-part",
                                 compression < names.size() ? names.at(compression) : "unknown"));
}
#endif

} // namespace frameproof::exr
