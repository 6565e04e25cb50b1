#include "renderer/compiler/vkd3d/test_differential.h"
#include "renderer/os/system.h"

namespace frameproof {
namespace {

/// A file of the corpus is a header and a list of shaders. Each begins with "//// NAME", and then ": WORDS" if the
/// built-in compiler is to refuse it with those words and the line that ends in "// here". Others must give FXC's
/// results.
class Corpus : public Differential, public testing::WithParamInterface<Path> {
protected:
    void check(const std::string& source, std::string_view title) {
        const Outcome outcome = compare(GetParam(), source);
        EXPECT_TRUE(outcome.fxc_error.empty()) << outcome.fxc_error;
        EXPECT_TRUE(outcome.differences.empty())
            << outcome.differences << (outcome.is_fxc_at_fault ? "FXC seems to be at fault" : "");
        const size_t colon = title.find(": ");
        if (colon == std::string::npos) {
            EXPECT_TRUE(outcome.refusal.empty()) << outcome.refusal;
            return;
        }
        const auto line = std::ranges::count(source.substr(0, source.find("// here")), '\n') + 1;
        EXPECT_TRUE(contains(outcome.refusal,
                             format_text(".hlsl:{}: the built-in compiler lacks {}", line, title.substr(colon + 2))));
        EXPECT_TRUE(contains(outcome.refusal, "// here\nTo run this shader, use Microsoft's compiler"));
    }
};

/// FRAMEPROOF_TEST_SHADER chooses shaders by a part of their names, and FRAMEPROOF_TEST_CORPUS another folder.
TEST_P(Corpus, AgreesWithFxcOrIsRefused) {
    const std::string text = read_file(GetParam());
    const std::string only = os::environment_variable("FRAMEPROOF_TEST_SHADER").value_or("");
    const std::string header = text.substr(0, text.find("//// "));
    for (size_t start = header.size(), end = 0; start < text.size(); start = end) {
        end = text.find("//// ", start + 1);
        const std::string title = text.substr(start + 5, text.find('\n', start) - start - 5);
        if (!contains(title, only)) continue;
        SCOPED_TRACE(title);
        const std::string skipped(std::ranges::count(text.substr(header.size(), start - header.size()), '\n'), '\n');
        const std::string source = header + skipped + text.substr(start, end - start);
        check(source, title);
        SCOPED_TRACE("folded");
        if (contains(header, "CONSTANT_INPUTS")) check("#define CONSTANT_INPUTS " + source, title);
    }
}

std::vector<Path> corpus_files() {
    const auto other = os::environment_variable("FRAMEPROOF_TEST_CORPUS");
    std::vector<Path> files;
    for (const auto& entry :
         std::filesystem::directory_iterator(other ? utf8_path(*other) : source_path("renderer/compiler/vkd3d/corpus")))
        if (entry.path().extension() == ".hlsl") files.push_back(entry.path());
    std::ranges::sort(files);
    return files;
}

INSTANTIATE_TEST_SUITE_P(Files, Corpus, testing::ValuesIn(corpus_files()),
                         [](const auto& file) { return to_utf8(file.param.stem()); });

} // namespace
} // namespace frameproof
