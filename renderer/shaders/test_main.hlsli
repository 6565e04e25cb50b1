// Runs the tests that FRAMEPROOF_TESTS lists, a thread for each index. jobs/shader_tests.cpp has the log's layout.
//
// A round runs every index once, in as many frames as that takes. Round 0 finds each test's lowest site that fails.
// Three rounds then watch it: the first counts and finds the next site, the second keeps the values of the first index
// and finds the worst, and the third keeps the values of that. Only sums and maxima decide, so the order of the threads
// does not matter. The log starts as zeros, and so holds a minimum as the maximum of its complement.

cbuffer frameproof_constants : FRAMEPROOF_CONSTANT_REGISTER {
    uint frameproof_frame;
    uint frameproof_true;
};

uint frameproof_groups(uint count) {
    return count / 64 + uint(count % 64 != 0);
}

#if FRAMEPROOF_EXPLAINS
void frameproof_explain(uint index, uint phase, uint failure, uint kept) {
    if (phase == 0) {
        InterlockedAdd(frameproof_log[failure + 1], frameproof_failures);
        InterlockedAdd(frameproof_log[failure + 2], 1u);
        InterlockedMax(frameproof_log[failure + 3], frameproof_worst);
        InterlockedMax(frameproof_log[failure + 4], ~index);
        return;
    }
    if (phase == 1 && frameproof_worst == frameproof_log[failure + 3])
        InterlockedMax(frameproof_log[failure + 5], ~index);
    if (index != ~frameproof_log[failure + 3 + phase]) return;
    uint at = kept + (phase - 1) * (1 + FRAMEPROOF_KEPT_VALUES * FRAMEPROOF_VALUE_WORDS);
    frameproof_log[at] = frameproof_watched;
    [unroll] for (uint place = 0; place < FRAMEPROOF_KEPT_VALUES; ++place) {
        frameproof_log[at + 1 + place * FRAMEPROOF_VALUE_WORDS] = frameproof_types[place];
        [unroll] for (uint row = 0; row < 4; ++row)
            frameproof_store(at + 2 + place * FRAMEPROOF_VALUE_WORDS + 4 * row, frameproof_kept[4 * place + row]);
    }
}
#endif

[numthreads(64, 1, 1)]
void frameproof_main(uint3 frameproof_group : SV_GroupID, uint frameproof_lane : SV_GroupIndex) {
    uint groups = 0;
#define FRAMEPROOF_ADD(number, count_of, run) groups += frameproof_groups(count_of());
    FRAMEPROOF_TESTS(FRAMEPROOF_ADD)
    uint frames = groups / FRAMEPROOF_GROUPS + 1;
    uint round_number = frameproof_frame / frames;
    uint group = frameproof_frame % frames * FRAMEPROOF_GROUPS + frameproof_group.x;
    if (group == 0 && frameproof_lane == 0) frameproof_log[0] = frames;
    if (group >= groups) return;

    uint test = 0, first_group = 0, count = 0, start = 0;
#define FRAMEPROOF_FIND(number, count_of, run) \
    if (group >= start) { test = number; first_group = start; count = count_of(); } \
    start += frameproof_groups(count_of());
    FRAMEPROOF_TESTS(FRAMEPROOF_FIND)
    uint index = (group - first_group) * 64 + frameproof_lane;

    uint at = 1 + test * FRAMEPROOF_TEST_WORDS;
    uint phase = (round_number + 2) % 3 * uint(round_number > 0);
    uint failure = at + 2 + (round_number + 2) / 3 * FRAMEPROOF_FAILURE_WORDS;
    uint found = frameproof_log[failure];
    frameproof_watched = round_number == 0 ? 0u : ~found;
    frameproof_least = phase == 2 ? frameproof_log[failure + 3] : 1u;
    frameproof_one = frameproof_true;
    if (index >= count || (round_number > 0 && found == 0)) return;
    if (phase == 2 && index / 64 != ~frameproof_log[failure + 5] / 64) return;

#define FRAMEPROOF_RUN(number, count_of, run) [branch] if (test == number) run(index);
    FRAMEPROOF_TESTS(FRAMEPROOF_RUN)

    if (index == 0) frameproof_log[at] = count;
    if (frameproof_reached && frameproof_log[at + 1] == 0) frameproof_log[at + 1] = 1;
    if (phase == 0 && frameproof_next != ~0u)
        InterlockedMax(frameproof_log[failure + FRAMEPROOF_FAILURE_WORDS], ~frameproof_next);
#if FRAMEPROOF_EXPLAINS
    if (frameproof_is_kept) frameproof_explain(index, phase, failure, at + FRAMEPROOF_KEPT_OFFSET);
#endif
}
