#include "renderer/image/exr.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/parallel.h"
#include "renderer/core/timings.h"
#include "renderer/image/convert.h"
#include "renderer/image/decode.h"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfPartType.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>
#include <ImfThreading.h>
#include <ImfVersion.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <tuple>

namespace frameproof {
namespace {

constexpr const char* exr_record = "frameproof";
constexpr std::array exr_types{NumberType::uint32, NumberType::float16, NumberType::float32}; // by Imf::PixelType

Imf::PixelType exr_type(NumberType type) {
    return static_cast<Imf::PixelType>(std::ranges::find(exr_types, type) - exr_types.begin());
}

class MemoryStream : public Imf::IStream {
public:
    explicit MemoryStream(std::string_view bytes) : IStream("EXR"), bytes_(bytes) {}

    bool read(char* to, int count) override {
        is_overrun_ = position_ > bytes_.size() || static_cast<uint64_t>(count) > bytes_.size() - position_;
        throw_if_overrun();
        position_ += bytes_.copy(to, static_cast<size_t>(count), position_);
        return position_ < bytes_.size();
    }
    uint64_t tellg() override { return position_; }
    void seekg(uint64_t position) override { position_ = position; }

    void throw_if_overrun() const {
        if (is_overrun_) throw Iex::InputExc("the file is cut short");
    }

private:
    std::string_view bytes_;
    uint64_t position_ = 0;
    bool is_overrun_ = false;
};

/// OpenEXR allocates what an attribute says it needs, before it finds that the file has less.
void check_attribute_sizes(std::string_view bytes) {
    const auto take = [&](size_t count) {
        if (count > bytes.size()) throw Iex::InputExc("the file is cut short");
        bytes.remove_prefix(count);
        return std::string_view(bytes.data() - count, count);
    };
    Imf::staticInitialize();
    const bool is_multi_part = (take(8)[5] & 0x10) != 0;
    do {
        while (!bytes.starts_with('\0')) {
            take(bytes.find('\0')), take(1);
            const std::string type(take(bytes.find('\0')));
            take(1);
            uint32_t size = 0;
            take(sizeof size).copy(reinterpret_cast<char*>(&size), sizeof size);
            if (size > bytes.size()) throw Iex::InputExc("the file is cut short, or an attribute's size is false");
            // OpenEXR goes on from where it stops reading a value that it knows, whatever the size says.
            MemoryStream value(bytes);
            if (Imf::Attribute::knownType(type.c_str()))
                std::unique_ptr<Imf::Attribute>(Imf::Attribute::newAttribute(type.c_str()))
                    ->readValueFrom(value, static_cast<int>(size), Imf::EXR_VERSION);
            else
                value.seekg(size);
            take(value.tellg());
        }
        take(1);
    } while (is_multi_part && !bytes.starts_with('\0'));
}

std::string_view layer_of(std::string_view channel) {
    return channel.substr(0, channel.rfind('.') + 1);
}

/// Files keep their channels in alphabetical order, and people expect RGBA.
auto channel_rank(const Pixels::Channel& channel) {
    const std::string_view layer = layer_of(channel.name);
    const std::string_view last = std::string_view(channel.name).substr(layer.size());
    constexpr std::array<std::string_view, 15> usual{"R",    "r", "red", "G", "g", "green", "B", "b",
                                                     "blue", "X", "Y",   "A", "a", "alpha", "Z"};
    return std::tuple(layer, std::ranges::find(usual, last) - usual.begin(), last);
}

/// An open file whose headers are within the limits.
class ExrReader {
public:
    ExrReader(std::string_view bytes, std::string_view name) : bytes_(bytes), name_(name), stream_(bytes) {
        for (int part = 0; part < file_.parts(); ++part) window_.extendBy(file_.header(part).dataWindow());
        picture_.size = checked_image_size(int64_t{window_.max.x} - window_.min.x + 1,
                                           int64_t{window_.max.y} - window_.min.y + 1, name);
    }

    [[nodiscard]] Size size() const { return picture_.size; }
    [[nodiscard]] const Imf::Header& header() const { return file_.header(0); }

    Pixels read() {
        list_channels();
        picture_.bytes.resize(picture_.count() * picture_.element_bytes());
        // OpenEXR's own threads belong to the whole process, so each strip opens the file for itself. No compression
        // has taller blocks.
        constexpr int strip_rows = 256;
        for (int part = 0; part < file_.parts(); ++part) {
            const Imath::Box2i data = file_.header(part).dataWindow();
            const Imf::FrameBuffer slices = slices_of(part);
            const auto read_strip = [&](const MemoryStream& stream, Imf::MultiPartInputFile& file, int strip) {
                Imf::InputPart input(file, part);
                input.setFrameBuffer(slices);
                const int top = data.min.y + strip * strip_rows;
                try {
                    input.readPixels(top, std::min(top + strip_rows - 1, data.max.y));
                } catch (const Iex::BaseExc&) {
                    stream.throw_if_overrun(); // newer versions of OpenEXR drop what the stream threw
                    throw;
                }
            };
            parallel_for(data.size().y / strip_rows + 1, [&](size_t strip) {
                if (strip == 0) return read_strip(stream_, file_, 0);
                MemoryStream stream(bytes_);
                Imf::MultiPartInputFile file(stream, 0, false);
                read_strip(stream, file, static_cast<int>(strip));
            });
        }
        return std::move(picture_);
    }

    /// The part of the picture that is meant to be seen, without overscan.
    [[nodiscard]] Pixels displayed(Pixels picture) const {
        const Imath::Box2i shown = header().displayWindow();
        if (shown == window_) return picture;
        const Imath::V2i corner = shown.min - window_.min;
        const size_t stride = picture.element_bytes();
        Pixels part{.size = {shown.size().x + 1, shown.size().y + 1}, .channels = picture.channels};
        for (int y = 0; y < part.size.height; ++y)
            part.bytes.append(picture.bytes, (Size{picture.size.width, corner.y + y}.area() + corner.x) * stride,
                              part.size.width * stride);
        return part;
    }

private:
    /// Each part is a layer, unless its channels' names say so already.
    [[nodiscard]] std::string full_name(int part, const std::string& channel) const {
        const std::string prefix = file_.parts() == 1 ? "" : file_.header(part).name() + ".";
        return channel.starts_with(prefix) ? channel : prefix + channel;
    }

    void list_channels() {
        double least_bytes = 0; // of a file with these pixels, however well it is compressed
        for (int part = 0; part < file_.parts(); ++part) {
            const Imf::Header& header = file_.header(part);
            if (header.hasType() && Imf::isDeepData(header.type()))
                refuse_image(name_, "deep images are not supported; flatten it first");
            if (header.hasTileDescription() &&
                std::max(header.tileDescription().xSize, header.tileDescription().ySize) > limits::image_side)
                refuse_image(name_,
                             format_text("its tiles are larger than the limit of {} a side", limits::image_side));
            const Imath::V2d sides = header.dataWindow().size() + Imath::V2i(1);
            const int best_ratio = header.compression() < Imf::DWAA_COMPRESSION ? 1 << 11 : 1 << 19;
            for (auto at = header.channels().begin(); at != header.channels().end(); ++at) {
                if (at.channel().xSampling != 1 || at.channel().ySampling != 1)
                    refuse_image(name_, format_text("the channel {} is subsampled; save the file as RGB", at.name()));
                const NumberType type = exr_types.at(at.channel().type);
                picture_.channels.push_back({full_name(part, at.name()), type});
                least_bytes += sides.x * sides.y * static_cast<double>(size_of(type)) / best_ratio;
            }
        }
        const uint64_t bytes = uint64_t{picture_.count()} * picture_.element_bytes();
        if (bytes == 0) refuse_image(name_, "it has no channels");
        if (picture_.channels.size() > limits::channels || bytes > limits::file_bytes)
            refuse_image(name_, format_text("it has {} channels in {} bytes; the limits are {} and {}",
                                            picture_.channels.size(), bytes, limits::channels, limits::file_bytes));
        if (static_cast<double>(bytes_.size()) < least_bytes)
            refuse_image(name_, "the file is cut short: it has too little data for its size");
        std::ranges::sort(picture_.channels, {}, channel_rank);
        if (const auto twice = std::ranges::adjacent_find(picture_.channels, {}, &Pixels::Channel::name);
            twice != picture_.channels.end())
            refuse_image(name_, format_text("two channels are named {}", twice->name));
    }

    Imf::FrameBuffer slices_of(int part) {
        const Imf::ChannelList& list = file_.header(part).channels();
        const size_t stride = picture_.element_bytes();
        Imf::FrameBuffer slices;
        for (auto at = list.begin(); at != list.end(); ++at) {
            const auto found = std::ranges::find(picture_.channels, full_name(part, at.name()), &Pixels::Channel::name);
            const char* first = &picture_.bytes[picture_.offset_of(found - picture_.channels.begin())];
            slices.insert(at.name(),
                          Imf::Slice::Make(at.channel().type, first, window_, stride, stride * size().width));
        }
        return slices;
    }

    std::string_view bytes_;
    std::string_view name_;
    MemoryStream stream_;
    Imf::MultiPartInputFile file_{stream_, 0, false};
    Imath::Box2i window_ = header().displayWindow();
    Pixels picture_;
};

template <class Action>
auto with_exr(std::string_view bytes, std::string_view name, const Action& action) try {
    check_attribute_sizes(bytes);
    ExrReader reader(bytes, name);
    return action(reader);
} catch (const Iex::BaseExc& error) {
    // It puts 'Cannot read image file "EXR". ' and the like before the cause.
    const std::string_view message = error.what();
    const size_t end = message.rfind("\"EXR\". ");
    refuse_image(name, message.substr(end == std::string_view::npos ? 0 : end + 7));
}

/// The colours of the first layer, and then its alpha if it has one.
std::vector<size_t> texture_channels(const Pixels& picture, std::string_view name) {
    std::vector<size_t> channels;
    const std::string_view layer = layer_of(picture.channels.front().name);
    for (size_t c = 0; c < picture.channels.size() && layer_of(picture.channels[c].name) == layer; ++c) {
        const std::string_view last = std::string_view(picture.channels[c].name).substr(layer.size());
        if (c > 0 && (last == "A" || last == "a" || last == "alpha")) {
            if (channels.size() == 2) refuse_image(name, "it has two colour channels and an alpha; save it as RGBA");
            channels.resize(3, 0); // grey
            channels.push_back(c);
            break;
        }
        if (channels.size() < 3) channels.push_back(c);
    }
    return channels;
}

/// The picture in the three types that EXR has.
Pixels to_exr_types(const Pixels& picture) {
    using enum NumberType;
    std::vector<ChannelSource> sources;
    for (size_t c = 0; c < picture.channels.size(); ++c) {
        const NumberType type = picture.channels[c].type;
        sources.push_back({{"", type == float16 ? float16 : type >= uint8 && type <= uint32 ? uint32 : float32}, c});
    }
    return convert(picture, sources, [&](size_t /*first*/, size_t c, std::span<double> values) {
        if (!is_integer(picture.channels[c].type) || sources[c].channel.type != float32) return;
        for (const double value : values)
            if (static_cast<float>(value) != value)
                throw InputError(format_text("EXR cannot hold the integer {} exactly; use .npy", value));
    });
}

} // namespace

std::string encode_exr(const Pixels& picture, std::string_view record) {
    if (picture.is_buffer) throw InputError("EXR holds pictures, and this is a buffer; use .npy or .bin");
    const TimedPhase phase("encode EXR");
    const bool fits = std::ranges::all_of(
        picture.channels, [](const auto& channel) { return exr_type(channel.type) != Imf::NUM_PIXELTYPES; });
    const Pixels converted = fits ? Pixels() : to_exr_types(picture);
    const Pixels& stored = fits ? picture : converted;

    Imf::Header header(picture.size.width, picture.size.height);
    header.zipCompressionLevel() = 1;
    if (!record.empty()) header.insert(exr_record, Imf::StringAttribute(std::string(record)));
    Imf::FrameBuffer slices;
    const size_t stride = stored.element_bytes();
    for (size_t c = 0; c < picture.channels.size(); ++c) {
        std::string name = picture.channels[c].name;
        if (name.empty()) name = picture.channels.size() <= 4 ? std::string(1, "RGBA"[c]) : format_text("{:04}", c);
        const Imf::PixelType type = exr_type(stored.channels[c].type);
        header.channels().insert(name, Imf::Channel(type));
        slices.insert(name, Imf::Slice::Make(type, &stored.bytes[stored.offset_of(c)], header.dataWindow(), stride,
                                             stride * picture.size.width));
    }
    // Only OpenEXR's own threads can compress one file. They belong to the whole process, whose own choice stands.
    static std::once_flag has_threads;
    std::call_once(has_threads, [] {
        if (Imf::globalThreadCount() == 0) Imf::setGlobalThreadCount(static_cast<int>(core_count()));
    });
    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header); // its destructor writes the table of blocks
        file.setFrameBuffer(slices);
        file.writePixels(picture.size.height);
    }
    return stream.str();
}

Size exr_size(std::string_view bytes, std::string_view name) {
    return with_exr(bytes, name, [](ExrReader& reader) { return reader.size(); });
}

Pixels decode_exr_channels(std::string_view bytes, std::string_view name) {
    const TimedPhase phase("decode EXR");
    return with_exr(bytes, name, [](ExrReader& reader) { return reader.read(); });
}

Pixels decode_exr(std::string_view bytes, std::string_view name) {
    const TimedPhase phase("decode EXR");
    const Pixels picture = with_exr(bytes, name, [](ExrReader& reader) { return reader.displayed(reader.read()); });
    return to_rgba(select_channels(picture, texture_channels(picture, name)));
}

std::optional<std::string> find_exr_record(std::string_view bytes, std::string_view name) {
    return with_exr(bytes, name, [](ExrReader& reader) {
        const auto* record = reader.header().findTypedAttribute<Imf::StringAttribute>(exr_record);
        return record ? std::optional(record->value()) : std::nullopt;
    });
}

} // namespace frameproof
