// What the macros of frameproof/debug.hlsli call. jobs/shader_debug.cpp has the layout of a site's part of the log.
//
// Calls take the records in any order. If there are too few, the frame is drawn again for only the calls whose key
// starts as the lowest does, so what is shown never depends on the order of the threads.

cbuffer frameproof_constants : FRAMEPROOF_CONSTANT_REGISTER {
    uint frameproof_step; // the pass and its iteration
};

static uint3 frameproof_thread = 0;
static uint frameproof_calls[FRAMEPROOF_SITES] = (uint[FRAMEPROOF_SITES])0;

#define FRAMEPROOF_THREAD_ID(T, number) \
    uint3 frameproof_thread_id(frameproof_##T id) { return uint3(id.row0.xyz) * uint3(uint3(0, 1, 2) <= id.shape); }
FRAMEPROOF_TYPES(FRAMEPROOF_THREAD_ID)

// Returns where the call's value goes, or 0.
uint frameproof_record(uint site) {
    uint at = (FRAMEPROOF_FIRST_SITE + site - 1) * FRAMEPROOF_SITE_WORDS;
    uint call = frameproof_calls[site - 1];
    frameproof_calls[site - 1] = call + 1;
    InterlockedAdd(frameproof_log[at + 5], 1u);

    uint3 thread = frameproof_thread;
    uint4 key = uint4(frameproof_step, thread.z << 16 | thread.y, thread.x / 16, thread.x);
    uint known = frameproof_log[at];
    uint4 wanted = {frameproof_log[at + 1], frameproof_log[at + 2], frameproof_log[at + 3], frameproof_log[at + 4]};
    uint value = 0;
    [branch] if (call < FRAMEPROOF_SHOWN_CALLS && all(key * uint4(uint4(0, 1, 2, 3) < known) == wanted)) {
        uint record;
        InterlockedAdd(frameproof_log[at + 6], 1u, record);
        InterlockedMax(frameproof_log[at + 7], ~(known == 0 ? key.x : known == 1 ? key.y : known == 2 ? key.z : key.w));
        [branch] if (record < FRAMEPROOF_RECORDS) {
            value = at + 8 + record * (5 + FRAMEPROOF_VALUE_WORDS) + 5;
            frameproof_store(value - 5, uint4(frameproof_step, thread.zyx));
            frameproof_log[value - 1] = call;
        }
    }
    return value;
}

// A compiler would turn !(x < y) into x >= y, which is false for NaN too. No step is 0, which it cannot know.
void frameproof_assert(uint site, bool holds) {
    [branch] if (uint(holds) != min(frameproof_step, 1u)) frameproof_record(site);
}

#define frameproof_expect frameproof_assert
#define frameproof_expect_eq frameproof_assert
#define frameproof_expect_near frameproof_assert

#define FRAMEPROOF_PRINT(T, number) \
    void frameproof_print(uint site, frameproof_##T v) { \
        uint at = frameproof_record(site); \
        [branch] if (at != 0) { \
            frameproof_log[at] = number | v.shape; \
            frameproof_store(at + 1, asuint(v.row0)); \
        } \
    } \
    void frameproof_print(uint site, frameproof_rows_##T m) { \
        uint at = frameproof_record(site); \
        [branch] if (at != 0) { \
            frameproof_log[at] = number | m.shape; \
            frameproof_store(at + 1, asuint(m.row0)); \
            frameproof_store(at + 5, asuint(m.row1)); \
            frameproof_store(at + 9, asuint(m.row2)); \
            frameproof_store(at + 13, asuint(m.row3)); \
        } \
    }
FRAMEPROOF_TYPES(FRAMEPROOF_PRINT)
