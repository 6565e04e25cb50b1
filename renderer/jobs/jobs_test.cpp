#include "renderer/jobs/job_pool.h"

#include "renderer/compiler/user_compiler.h"
#include "renderer/core/log.h"
#include "renderer/core/timings.h"
#include "renderer/image/png.h"
#include "renderer/load/load.h"
#include "renderer/os/system.h"
#include "renderer/testing/rendering.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <numeric>

namespace frameproof {
namespace {

/// Replies with how many of these its process has run.
struct CountJob {
    static constexpr std::string_view name = "count";
    using Reply = int;
    void serialize(auto& archive) { archive(crashes, adapter); }
    void run(Session& session, const Replies<CountJob>& reply) const {
        static std::atomic<int> served = 0;
        if (!adapter.empty()) session.on_device("auto", {.name = adapter});
        reply(++served);
        if (crashes) std::_Exit(77);
    }

    bool crashes = false;
    std::string adapter;
};

JobPlan plan_of(size_t count, int jobs) {
    return {.items = std::vector<JobPlan::Item>(count, {.file = "a.dae", .isolated = true}), .jobs = jobs};
}

TEST(JobPool, AnItemThatCrashesRunsAgainAloneInANewProcessAndAllFinishInOrder) {
    std::atomic<int> running = 0;
    std::vector<int> attempts(30);
    std::vector<size_t> finished;
    const auto attempt = [&](Executor& executor, size_t index) {
        ++running;
        const AtExit leave([&] { --running; });
        const bool is_retry = ++attempts[index] == 2;
        executor.run(CountJob{index % 10 == 7},
                     [&](int served) { EXPECT_TRUE(!is_retry || (served == 1 && running == 1)); });
    };
    run_jobs(plan_of(attempts.size(), 3), attempt, [&](size_t index, const std::optional<Diagnostic>& error) {
        finished.push_back(index);
        EXPECT_EQ(error.value_or(Diagnostic()).place, index % 10 == 7 ? "a.dae" : "");
    });
    for (size_t index = 0; index < attempts.size(); ++index) {
        EXPECT_EQ(attempts[index], index % 10 == 7 ? 2 : 1);
        EXPECT_EQ(finished.at(index), index);
    }
}

TEST(JobPool, ASettingStaysWithItsFirstAdapter) {
    const std::vector<std::string> adapters{"GPU", "WARP", "GPU"};
    std::vector<std::string> errors;
    run_jobs(
        plan_of(3, 1),
        [&](Executor& executor, size_t index) { executor.run(CountJob{.adapter = adapters[index]}, [](int) {}); },
        [&](size_t, const std::optional<Diagnostic>& error) { errors.push_back(error ? error->cause : ""); });
    EXPECT_EQ(errors, (std::vector<std::string>{
                          "", "the run began on GPU, which has gone; the adapter 'auto' now means WARP", ""}));
}

TEST(JobPool, ItemsThatShareAnInputGoToOneExecutor) {
    JobPlan plan;
    for (int index = 0; index < 22; ++index) plan.items.push_back({.input = std::to_string(index % 2)});
    std::vector<const Executor*> executors(plan.items.size());
    run_jobs(
        plan, [&](Executor& executor, size_t index) { executors[index] = &executor; }, [](size_t, const auto&) {});
    for (size_t index = 2; index < executors.size(); ++index) EXPECT_EQ(executors[index], executors[index % 2]);
}

TEST(JobPool, AnExceptionFromFinishEndsTheRun) {
    size_t finished = 0;
    const auto finish = [&](size_t, const auto&) {
        if (++finished == 3) throw OutputError("disk full");
    };
    EXPECT_TRUE(fails_with(ExitCode::output_failure, {"disk full"}, [&] {
        run_jobs(
            {std::vector<JobPlan::Item>(1000)}, [](Executor&, size_t) {}, finish);
    }));
    EXPECT_EQ(finished, 3U);
}

size_t times_of(std::string_view phase) {
    const std::vector<PhaseTime> phases = phase_times();
    const auto found = std::ranges::find(phases, phase, &PhaseTime::name);
    return found == phases.end() ? 0 : found->count;
}

TEST(Session, ViewsOfOneInputLoadAndUploadItOnceAndGiveTheirOwnPictures) {
    const TempFolder folder;
    write_png(folder / "map.png", Image({4, 4}, {200, 30, 30, 255}));
    folder.write("m.mtl", "newmtl m\nmap_Kd map.png\n");
    const Path model = folder.write(
        "m.obj", "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvn nan 0 0\nf 1/1/1 2/1/1 3/1/1\n");
    const auto options = [](const char* orbit, const char* size) {
        return Options{{"orbit", orbit}, {"size", size}, {"adapter", test_device_settings().adapter}};
    };
    take_phase_times();
    Session session;
    std::vector<Image> pictures;
    const std::vector views{options("0,90", "16x16"), options("40,60", "16x16"), options("0,90", "24x8")};
    for (const Options& view : views) {
        const DiagnosticLog log({}, DiagnosticLog::Mode::silent);
        pictures.push_back(to_image(session.prepare(session.load(model, view)).draw(0).pixels()));
        EXPECT_EQ(log.entries().size(), 1U) << "each view is told of the normals";
    }
    for (const char* phase : {"load", "upload textures", "upload geometry"}) EXPECT_EQ(times_of(phase), 1U) << phase;
    const CapturedWarnings warnings;
    for (size_t index = 0; index < views.size(); ++index)
        EXPECT_EQ(pictures[index], test_renderer().render(load_input(model, views[index])));
    EXPECT_NE(session.load(model, views[0]).scene, session.load(model, Options(views[0]).add("up", "z")).scene);
}

} // namespace
} // namespace frameproof

int main(int argc, char** argv) {
    using namespace frameproof;
    os::start_program(argc, argv);
    std::vector<os::JobType> jobs = compiler_jobs();
    jobs.push_back(session_job_type<CountJob>());
    os::serve_if_worker(argc, argv, jobs);
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}
