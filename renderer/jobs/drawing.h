#pragma once

#include "renderer/image/number_array.h"
#include "renderer/renderer.h"

#include <functional>
#include <map>
#include <set>

namespace frameproof {

/// What a caller does with a frame, and so what must not be blank or NaN.
struct FrameUse {
    bool has_picture = true;
    bool may_be_blank = false; // the caller has several views, and judges them together
    /// The indices of the values that a test states outright, of an output or of the picture, whose id is empty.
    std::function<std::set<size_t>(const std::string& id, const Pixels&)> stated;
    bool runs_assertions = true; // ASSERT and PRINT
};

class NonFiniteCheck;
class ShaderDebug;
class WriteRecorder;

/// An input on a device, and the rules that its frames are held to. For one thread at a time.
class Drawing {
public:
    /// `includes` is as for Renderer::prepare.
    Drawing(std::shared_ptr<Renderer> device, Input input, std::vector<std::filesystem::path>* includes = nullptr);
    Drawing(Drawing&&) noexcept;
    ~Drawing();

    /// Submits a frame, and warns if an assertion fails, if it has NaN, or if its sequence never shows. Once something
    /// has shown, it waits only if there are floats or users' shaders to check.
    Frame draw(int index, const FrameUse& use = {});
    /// The same with no rules.
    Frame submit(const FrameRequest& request);
    /// Another input on the same device.
    [[nodiscard]] Drawing variant(Input input) const { return {device_, std::move(input)}; }

    [[nodiscard]] const Input& input() const { return input_; }
    [[nodiscard]] const Shot& shot() const { return shot_; }
    [[nodiscard]] const AdapterInfo& adapter() const { return device_->adapter(); }
    /// The passes that are the input's own, in order.
    [[nodiscard]] const std::vector<PassInfo>& user_passes() const { return user_passes_; }
    /// The last of those that writes an output, or null.
    [[nodiscard]] const PassInfo* last_writer(std::string_view output) const;
    /// What a target or a buffer of that scene holds on this device before any pass.
    [[nodiscard]] Pixels contents_at_start(const Scene& scene, const std::string& name) const;
    /// 1 for each pixel of the last picture drawn that was NaN or infinite; empty if none was.
    [[nodiscard]] const std::vector<uint8_t>& non_finite_pixels() const { return non_finite_pixels_; }

    /// record_writes() keeps it here, to go on from the frames that it has seen.
    std::shared_ptr<WriteRecorder> recorder;

private:
    Shot prepare(std::vector<std::filesystem::path>* includes);
    bool is_untouched(Frame& frame, int index, const std::string& output);
    void check_blank(Frame& frame, int index, const std::string& output);
    void check_assertions(int index);

    std::shared_ptr<Renderer> device_;
    Input input_;
    bool may_assert_ = false; // a shader includes the header
    Shot shot_;
    std::vector<PassInfo> user_passes_;
    std::map<std::string, bool> shows_; // for the picture and each output: whether any frame of the sequence does
    std::unique_ptr<ShaderDebug> debug_;
    std::unique_ptr<NonFiniteCheck> non_finite_;
    std::vector<uint8_t> non_finite_pixels_;
};

/// The picture, as passes name it.
inline constexpr std::string_view picture_resource = "output";
/// An output's name without the "@2" of a mip level.
inline std::string_view without_mip(std::string_view name) {
    const size_t at = name.find_last_not_of("0123456789");
    return at != std::string_view::npos && at + 1 < name.size() && name[at] == '@' ? name.substr(0, at) : name;
}

} // namespace frameproof
