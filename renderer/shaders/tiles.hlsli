// One thread for each pixel adds a range of its samples to `sums`. RayDispatch cuts the work up.

RWStructuredBuffer<float4> sums;
RWStructuredBuffer<uint> status; // the rays traced, and whether a loop was cut short

struct Task {
    uint2 pixel;
    uint address; // in sums
    uint tile;
    uint first_index; // in the tile's sequence
    bool in_picture;
};

Task task_of(uint group, uint thread) {
    Task task;
    // Striding spreads each dispatch over the picture, so that its cost predicts that of the next.
    task.tile = (trace.first_tile + group) * trace.tile_stride % trace.tile_count;
    uint2 morton = uint2(thread, thread >> 1);
    task.pixel = uint2(task.tile % trace.tiles_across, task.tile / trace.tiles_across) * TILE_SIDE +
                 ((morton & 1) | (morton >> 1 & 2) | (morton >> 2 & 4));
    task.address = task.pixel.y * trace.size.x + task.pixel.x;
    task.first_index = thread << trace.sample_bits;
    task.in_picture = all(task.pixel < trace.size);
    return task;
}

float4 load_sum(Task task) {
    return trace.first_sample == 0 ? 0 : sums[task.address];
}

void store_sum(Task task, float4 sum) {
    sums[task.address] = sum;
    InterlockedAdd(status[0], rays_traced);
    // lavapipe ends every loop after one round once a thread has run 65,535 rounds in all.
    uint remaining = 2 + trace.sample_bits;
    [loop] for (;;) {
        remaining >>= 1;
        if (remaining == 0) break;
    }
    if (remaining != 0) status[1] = 1;
}
