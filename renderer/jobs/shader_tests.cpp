#include "renderer/jobs/shader_tests.h"

#include "renderer/compiler/instrument.h"
#include "renderer/core/log.h"
#include "renderer/load/load.h"
#include "renderer/scene/scene.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace frameproof {
namespace {

constexpr std::string_view test_prefix = "frameproof_test_";
constexpr uint32_t groups_in_a_frame = 16'500; // of 64 threads: just over 2^20, and short enough for Windows's watchdog
constexpr uint32_t most_failed_sites = 16;     // that one test reports
constexpr uint32_t print_flag = 1U << 30;      // in a site's number, so that failures come before what is printed
constexpr uint32_t argument_count = 3;         // the most that a check has

/// The log holds the number of frames in a round, and then for each test this, and the values of two failures. Each of
/// those is its site's number, the check's arguments and the notes. test_main.hlsli writes it.
struct TestLog {
    struct Failure {
        uint32_t inverted_site; // 0 if there is none
        uint32_t calls;
        uint32_t indices;
        uint32_t worst_error; // 1 more than the bits of a float
        uint32_t inverted_first;
        uint32_t inverted_worst;
    };

    uint32_t count;
    uint32_t reached;
    std::array<Failure, most_failed_sites + 2> failures; // the first is unused, and the last tells that there are more
};

struct TestFunction {
    std::string name;
    std::string place;
    std::string index; // the name of a range's, or empty
    size_t begin;      // its tokens
    size_t end;
};

struct TestFile {
    TestFile(const Path& file, const Options& options)
        : shader({.file = file, .code = reader_for(file, options).read(file), .entry = "frameproof_main"},
                 ShaderStage::compute, options.settings(), /*has_tests=*/true) {
        const HlslTokens& tokens = shader.source.tokens;
        std::map<std::string, std::string> places;
        for (size_t index = 0, depth = 0; index < tokens.size(); ++index) {
            depth += tokens[index] == "{" ? 1 : 0;
            depth -= tokens[index] == "}" && depth > 0 ? 1 : 0;
            if (!tokens[index].text.starts_with(test_prefix)) continue;
            const std::string name = tokens[index].text.substr(test_prefix.size());
            const std::string place = shader.source.place(tokens[index]);
            const size_t body = closing_bracket(tokens, index + 1) + 1;
            if (name.empty() || body != index + 5)
                throw InputError(place, "the names of a test and of its index must be identifiers");
            if (depth > 0)
                throw InputError(place, format_text("the test '{}' is inside braces; is one missing?", name));
            const size_t end = body < tokens.size() && tokens[body] == "{" ? closing_bracket(tokens, body) : SIZE_MAX;
            if (end >= tokens.size())
                throw InputError(place, format_text("the test '{}' needs a body in braces", name));
            if (const auto [first, is_new] = places.emplace(name, place); !is_new)
                throw InputError(place, format_text("there is a test named '{}' already, at {}", name, first->second));
            const std::string& variable = tokens[index + 3].text;
            tests.push_back({name, place, variable == "frameproof_index" ? "" : variable, index - 1, end + 1});
        }
        if (tests.empty())
            throw InputError(to_utf8(file), "it has no test; write #include <frameproof/test.hlsli>, and then "
                                            "TEST(Name) { EXPECT(1 + 1 == 2); }");
    }

    InstrumentedShader shader;
    std::vector<TestFunction> tests;
};

struct TestOutcome {
    std::vector<std::string> failures;
    std::vector<std::pair<std::string, std::string>> printed; // each with its place
    bool needs_explanation = false;
};

/// Some of a file's tests, in one shader. Unless that `explains`, it only finds which of them fail or print.
class TestBatch {
public:
    TestBatch(const TestFile& file, std::span<const TestFunction* const> tests, bool explains)
        : shader_(file.shader), tests_(tests), explains_(explains), own_notes_(tests.size()) {
        const auto within = [](size_t token) {
            return [token](const TestFunction* test) { return token >= test->begin && token < test->end; };
        };
        for (const TestFunction& test : file.tests)
            if (std::ranges::count(tests, &test) == 0)
                for (size_t index = test.begin; index < test.end; ++index) shader_.source.tokens[index].text.clear();
        // A helper's notes may show in any test. Each test's own take the places after those.
        std::vector<std::pair<size_t, size_t>> own_places;
        shader_.number_sites([&](CheckSite site, size_t token) {
            if (site.macro != "NOTE") {
                sites_.push_back(std::move(site));
                return static_cast<uint32_t>(sites_.size()) | (sites_.back().macro == "PRINT" ? print_flag : 0);
            }
            const auto test = static_cast<size_t>(std::ranges::find_if(tests, within(token)) - tests.begin());
            std::vector<std::string>& notes = test < tests.size() ? own_notes_[test] : shared_notes_;
            if (test < tests.size()) own_places.emplace_back(token, notes.size());
            notes.push_back(join(site.arguments, ""));
            return argument_count + static_cast<uint32_t>(notes.size() - 1);
        });
        kept_values_ = argument_count + shared_notes_.size();
        for (const auto& [token, note] : own_places) {
            const size_t place = argument_count + shared_notes_.size() + note;
            shader_.source.tokens[token].text = format_text("{}u", place);
            kept_values_ = std::max(kept_values_, place + 1);
        }
    }

    /// A frame of this is one step of test_main.hlsli.
    [[nodiscard]] Input input(const Path& file, const Settings& given) const {
        std::string macros = "#define FRAMEPROOF_TESTS(EACH)";
        for (size_t index = 0; index < tests_.size(); ++index)
            macros += format_text(" EACH({0}u, frameproof_count_{1}, {2}{1})", index, tests_[index]->name, test_prefix);
        for (const auto& [name, value] : {std::pair<const char*, size_t>{"GROUPS", groups_in_a_frame},
                                          {"EXPLAINS", explains_ ? 1 : 0},
                                          {"TEST_WORDS", test_words()},
                                          {"FAILURE_WORDS", sizeof(TestLog::Failure) / 4},
                                          {"KEPT_OFFSET", sizeof(TestLog) / 4},
                                          {"KEPT_VALUES", kept_values_}})
            macros += format_text("\n#define FRAMEPROOF_{} {}u", name, value);

        auto scene = std::make_shared<Scene>();
        scene->file = file;
        scene->buffers.add({.name = std::string(shader_log_name),
                            .bytes = static_cast<uint32_t>(4 * (1 + tests_.size() * test_words())),
                            .persist = true});
        scene->constants = {
            {"frameproof_frame", {.builtin = "frame"}}, {"frameproof_true", {{{1}}}}, {"frame", {{{0}}}}};
        scene->passes.push_back({.name = "tests",
                                 .kind = UserPass::Kind::compute,
                                 .shader = shader_.code(macros, "test_checks.hlsli", "test_main.hlsli"),
                                 .bindings = {.where = to_utf8(file)},
                                 .groups = glm::uvec3(groups_in_a_frame, 1, 1)});
        Settings settings{.device = given.device, .size = {1, 1}, .msaa = 1, .env = "none"};
        settings.outputs = {std::string(shader_log_name)};
        settings.findings = given.policy();
        return {std::move(scene), std::move(settings)};
    }

    std::vector<TestOutcome> run(Drawing& drawing) {
        std::vector<TestOutcome> outcomes(tests_.size());
        run_rounds(drawing, 1);
        for (size_t test = 0; test < tests_.size(); ++test) {
            const TestLog log = log_of(test);
            const uint32_t first = ~log.failures[1].inverted_site;
            std::vector<std::string>& failures = outcomes[test].failures;
            outcomes[test].needs_explanation = log.failures[1].inverted_site != 0;
            if ((first & print_flag) == 0 && !explains_)
                failures.push_back(format_text("{}: {} failed, but not when it was compiled again to show its values",
                                               site_of(first).place, site_of(first).text()));
            else if ((first & print_flag) != 0 && log.reached == 0)
                failures.push_back(format_text("{}: {}", tests_[test]->place,
                                               log.count == 0 ? "the range is empty, so nothing was tested"
                                                              : "the test reached no expectation"));
        }
        for (size_t nth = 1; explains_ && nth <= most_failed_sites + 1; ++nth) {
            std::vector<size_t> unfinished;
            for (size_t test = 0; test < tests_.size(); ++test)
                if (log_of(test).failures.at(nth).inverted_site != 0) unfinished.push_back(test);
            if (unfinished.empty()) break;
            if (nth <= most_failed_sites) run_rounds(drawing, 3);
            for (const size_t test : unfinished) add_outcome(outcomes[test], test, nth);
        }
        return outcomes;
    }

private:
    [[nodiscard]] const CheckSite& site_of(uint32_t number) const { return sites_.at((number & ~print_flag) - 1); }
    [[nodiscard]] size_t kept_words() const { return 1 + kept_values_ * logged_value_words; }
    [[nodiscard]] size_t test_words() const { return sizeof(TestLog) / 4 + 2 * kept_words(); }
    [[nodiscard]] TestLog log_of(size_t test) const {
        TestLog log{};
        std::memcpy(&log, &log_[1 + test * test_words()], sizeof log);
        return log;
    }

    void run_rounds(Drawing& drawing, int rounds) {
        for (const int start = frames_; frames_ == 0 || frames_ < start + rounds * static_cast<int>(log_[0]);) {
            const std::string bytes = drawing.submit({.index = frames_++}).output(shader_log_name).bytes;
            log_.resize(bytes.size() / 4);
            std::memcpy(log_.data(), bytes.data(), bytes.size());
        }
    }

    /// A line for each argument and note of the first failure, or of the worst.
    [[nodiscard]] std::string kept_values(size_t test, uint32_t number, bool of_worst) const {
        const std::span kept =
            std::span(log_).subspan(1 + test * test_words() + sizeof(TestLog) / 4 + (of_worst ? kept_words() : 0));
        if (kept[0] != number) return "\n    its values are unknown, since it did not fail when it ran again";
        const CheckSite& site = site_of(number);
        std::vector<std::string> names = site.arguments;
        names.resize(argument_count);
        names.insert(names.end(), shared_notes_.begin(), shared_notes_.end());
        names.insert(names.end(), own_notes_[test].begin(), own_notes_[test].end());
        std::string text;
        for (size_t place = 0; place < names.size(); ++place) {
            const std::string value = logged_value_text(kept.subspan(1 + place * logged_value_words));
            const std::string line = format_text("\n    {} = {}", names[place], value);
            const bool is_literal = parse_number(names[place].substr(0, names[place].find_last_not_of("fuFU") + 1)) ||
                                    is_one_of(names[place], {"", "true", "false"});
            if (!is_literal && !value.empty() && (text + '\n').find(line + '\n') == std::string::npos) text += line;
        }
        return text;
    }

    void add_outcome(TestOutcome& outcome, size_t test, size_t nth) const {
        const TestLog log = log_of(test);
        const TestLog::Failure& failure = log.failures.at(nth);
        const uint32_t number = ~failure.inverted_site;
        const CheckSite& site = site_of(number);
        const bool prints = (number & print_flag) != 0;
        if (nth > most_failed_sites) {
            if (!prints)
                outcome.failures.push_back(format_text("{}: {} failed too; only {} checks of a test are shown",
                                                       site.place, site.text(), most_failed_sites));
            return;
        }
        const std::string& index = tests_[test]->index;
        std::string text = site.text() + (prints ? " ran" : " failed");
        if (failure.calls > failure.indices) text += format_text(" {} times", failure.calls);
        if (!index.empty()) text += format_text(" for {} of {} values of {}", failure.indices, log.count, index);

        const bool has_distance = site.arguments.size() > 1;
        const float distance = std::bit_cast<float>(failure.worst_error - 1);
        const auto example = [&](std::string_view title, bool is_worst) {
            const uint32_t at = ~(is_worst ? failure.inverted_worst : failure.inverted_first);
            const std::string heading(
                trim(std::string(title) + (index.empty() ? "" : format_text(" at {} = {}", index, at))));
            const std::string values = kept_values(test, number, is_worst);
            return heading.empty() ? values : format_text("\n  {}{}{}", heading, values.empty() ? "" : ":", values);
        };
        if (has_distance && distance >= 0)
            text += format_text(", off by {}{}", distance, failure.calls > 1 ? " at most" : "");
        if (failure.calls == 1)
            text += example("", false);
        else if (example("", false) == example("", true))
            text += example(has_distance ? "the first and the worst" : "the first", false);
        else
            text += example("the first", false) + example("the worst", true);
        if (prints)
            outcome.printed.emplace_back(site.place, std::move(text));
        else
            outcome.failures.push_back(format_text("{}: {}", site.place, text));
    }

    InstrumentedShader shader_;
    std::span<const TestFunction* const> tests_;
    bool explains_;
    std::vector<CheckSite> sites_;
    std::vector<std::string> shared_notes_;
    std::vector<std::vector<std::string>> own_notes_;
    size_t kept_values_ = 0;
    int frames_ = 0;
    std::vector<uint32_t> log_;
};

} // namespace

std::vector<ShaderTest> find_shader_tests(const Path& file, const Options& options) {
    const TestFile found(file, options);
    std::vector<Path> files = found.shader.files;
    files.insert(files.begin(), file);
    std::vector<ShaderTest> tests;
    tests.reserve(found.tests.size());
    for (const TestFunction& test : found.tests) tests.push_back({test.name, test.place, files});
    return tests;
}

void run_shader_tests(
    Session& session, const Path& file, const Options& options, const std::vector<std::string>& names,
    const std::function<void(size_t index, std::vector<std::string> failures, const AdapterInfo&)>& report) {
    session.open_ahead(options);
    const Settings settings = options.settings();
    const DiagnosticLog log(settings.policy());
    const TestFile found(file, options);
    for (const std::string& warning : found.shader.source.warnings) warn(DiagnosticKind::guess, "", warning);
    if (!found.shader.source.messages.empty()) advise("", trim(found.shader.source.messages));

    std::vector<const TestFunction*> chosen;
    chosen.reserve(names.size());
    for (const std::string& name : names) {
        const auto test = std::ranges::find(found.tests, name, &TestFunction::name);
        if (test == found.tests.end()) throw InputError(to_utf8(file), format_text("it has no test '{}'", name));
        chosen.push_back(&*test);
    }
    AdapterInfo adapter;
    const auto run = [&](std::span<const TestFunction* const> tests, bool explains) {
        TestBatch batch(found, tests, explains);
        Drawing& drawing = session.prepare(batch.input(file, settings));
        adapter = drawing.adapter();
        return batch.run(drawing);
    };
    for (size_t start = 0; start < chosen.size(); start += tests_in_a_shader) {
        const auto tests = std::span(chosen).subspan(start, std::min(tests_in_a_shader, chosen.size() - start));
        std::vector<TestOutcome> outcomes = run(tests, false);
        std::vector<const TestFunction*> unexplained;
        for (size_t index = 0; index < tests.size(); ++index)
            if (outcomes[index].needs_explanation) unexplained.push_back(tests[index]);
        std::vector<TestOutcome> explained = unexplained.empty() ? std::vector<TestOutcome>() : run(unexplained, true);
        for (size_t index = 0, next = 0; index < tests.size(); ++index) {
            TestOutcome& outcome = outcomes[index];
            if (outcome.needs_explanation) {
                TestOutcome& fuller = explained[next++];
                for (const auto& [place, text] : fuller.printed) warn(DiagnosticKind::print, place, text);
                if (!fuller.failures.empty()) outcome.failures = std::move(fuller.failures);
            }
            report(start + index, std::move(outcome.failures), adapter);
        }
    }
}

} // namespace frameproof
