#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/d3d/compiler_library.h"
#include "renderer/os/child_process.h"
#include "renderer/os/system.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <streambuf>

namespace frameproof::d3d {
namespace {

Path host_program() {
    // The second place is for an installed program, and the third for the tests of a build.
    for (const char* folder : {".", "../lib/frameproof", ".."})
        if (const Path host = os::program_path().parent_path() / folder / "frameproof-hlsl.exe"; exists(host))
            return host.lexically_normal();
    throw std::runtime_error("frameproof-hlsl.exe, which hosts it under Wine, is missing; a build makes it only where "
                             "MinGW is installed");
}

/// A Wine prefix that is empty and is never set up. That takes a tenth of a second where a real one takes ten, starts
/// no services, and gives the host a Wine server of its own, so that nothing is shared with the user's or another
/// run's.
class EmptyPrefix {
public:
    EmptyPrefix() : path_(absolute(std::filesystem::temp_directory_path()) / "frameproof-wine-XXXXXX") {
        if (!mkdtemp(path_.data())) throw std::system_error(errno, std::generic_category(), path_);
    }
    EmptyPrefix(const EmptyPrefix&) = delete;
    EmptyPrefix& operator=(const EmptyPrefix&) = delete;
    ~EmptyPrefix() {
        std::error_code ignored;
        for (const Path& folder : server_folders()) remove_all(folder, ignored);
        std::filesystem::remove_all(path_, ignored);
    }

    [[nodiscard]] std::vector<std::pair<std::string, std::string>> environment() const {
        return {{"WINEPREFIX", path_},
                {"WINEBOOTSTRAPMODE", "1"}, // Wine's libraries load from where they are installed
                {"WINEDLLOVERRIDES", "wineboot.exe,conhost.exe=;d3dcompiler_47,dxcompiler=n"},
                {"WINEARCH", "win64"},
                {"WINEDEBUG", "-all"},
                {"LC_ALL", "C.UTF-8"}};
    }

private:
    /// Where its server may have its socket, which Wine never removes: upstream's place, and Debian's two.
    [[nodiscard]] std::vector<Path> server_folders() const {
        struct stat status {};
        if (stat(path_.c_str(), &status) != 0) return {};
        const std::string server = format_text("server-{:x}-{:x}", status.st_dev, status.st_ino);
        std::vector<Path> folders{format_text("/tmp/.wine-{}/{}", getuid(), server),
                                  format_text("/run/user/{}/wine/{}", getuid(), server)};
        if (std::string own; std::ifstream(path_ + "/wineserver") >> own && own.starts_with("wine-"))
            folders.push_back("/tmp" / Path(own).filename());
        return folders;
    }

    std::string path_;
};

/// One run of the host. Reading from it waits for its output.
class Host final : private std::streambuf {
public:
    /// The prefix is needed only until the library has loaded, so that nothing is left even after a kill.
    explicit Host(const CompilerLibrary& library, const EmptyPrefix& prefix = {})
        : process_(
              {.program = "/usr/bin/env", // Debian's Wine 10 aborts if TMPDIR is set
               .arguments = {"-u", "TMPDIR", "wine", host_program(), library.kind == CompilerKind::fxc ? "fxc" : "dxc",
                             "Z:" + replace_all(absolute(library.file).native(), "/", "\\")},
               .environment = prefix.environment(),
               .kept_output = SIZE_MAX},
              os::ChildProcess::Input::piped) {
        version = receive<std::string>();
    }

    void send(const auto& value) {
        std::ostringstream bytes;
        cereal::BinaryOutputArchive{bytes}(value);
        process_.write(bytes.view());
    }

    template <class Value>
    Value receive() {
        Value value;
        std::istream stream(this);
        cereal::BinaryInputArchive{stream}(value);
        return value;
    }

    std::string version;

private:
    int_type underflow() override {
        os::ProcessResult& result = process_.result;
        if (process_.wait(std::nullopt, [&] { return !result.output.empty(); }) != os::ChildProcess::Wait::done) {
            if (version.empty())
                throw std::runtime_error(result.errors.empty() ? "Wine " + result.ending
                                                               : std::string(trim(result.errors)));
            throw InputError(
                result.exit_code == host_out_of_memory
                    ? format_text("{} took more than {} MiB of memory", version, limits::compile_memory_bytes >> 20)
                    : format_text("{} crashed: {}", version, trim(result.errors)));
        }
        unread_ = std::exchange(result.output, {});
        setg(unread_.data(), unread_.data(), unread_.data() + unread_.size());
        return traits_type::to_int_type(unread_[0]);
    }

    os::ChildProcess process_;
    std::string unread_;
};

class WineCompiler final : public LoadedCompiler {
public:
    explicit WineCompiler(const CompilerLibrary& library) : library_(library), host_(std::make_unique<Host>(library)) {
        version = host_->version;
    }

    CompilerOutput compile(const CompilerCall& call, const IncludeCallback& include) override {
        const std::scoped_lock lock(mutex_);
        // Held here until it has answered, so that any exception stops it.
        std::unique_ptr<Host> host = host_ ? std::move(host_) : std::make_unique<Host>(library_);
        host->send(call);
        auto reply = host->receive<HostReply>();
        for (; std::holds_alternative<IncludeQuery>(reply); reply = host->receive<HostReply>())
            host->send(include(std::get<IncludeQuery>(reply)));
        host_ = std::move(host);
        return std::get<CompilerOutput>(std::move(reply));
    }

private:
    CompilerLibrary library_;
    std::mutex mutex_;
    std::unique_ptr<Host> host_;
};

} // namespace

std::unique_ptr<LoadedCompiler> load_under_wine(const CompilerLibrary& library) {
    if (!exists(library.file)) throw std::runtime_error("no such file");
    return std::make_unique<WineCompiler>(library);
}

} // namespace frameproof::d3d
