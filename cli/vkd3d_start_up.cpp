// For each device, vkd3d compiles the compute shaders with which it clears unordered access views. That takes 5 to
// 15 ms, and frameproof never clears one, so the linker diverts the calls that make and destroy them.
// Only the program is linked so: one that links the library may have devices of its own.

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" int __wrap_vkd3d_uav_clear_state_init(void* /*state*/, void* /*device*/) {
    return 0;
}

extern "C" void __wrap_vkd3d_uav_clear_state_cleanup(void* /*state*/, void* /*device*/) {}
// NOLINTEND(bugprone-reserved-identifier)
