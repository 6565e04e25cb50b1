"""frameproof on the hardware adapter, against fixed targets."""

import statistics
from typing import Any, Iterator

from measuring import STRESS, Bench, Row, Word

FULL_HD = ["--adapter=hardware", "--size=1920x1080", "--msaa=4"]


def medians(bench: Bench, *words: Word) -> tuple[Any, int]:
    """A benchmark's medians, and the number of cores."""
    report = bench.report("bench", *words, *FULL_HD, "--runs=5")
    entry = next(entry for entry in report["benchmarks"] if entry.get("aggregate_name") == "median")
    return entry, report["context"]["num_cpus"]


def render(bench: Bench) -> Iterator[Row]:
    job = bench.ours("render", bench.model, *FULL_HD, "-o", "one.png")
    cost, = bench.in_turns(job)
    device_ms = 1000 * statistics.median(bench.phases(job)["create the device"].seconds for _ in range(bench.repeats))
    more = cost.seconds - device_ms / 1000
    yield Row(f"{bench.model.name} to PNG; creating the device", f"{1000 * cost.seconds:.0f} ms", f"{device_ms:.0f} ms",
              f"{more:.3f} s more", "at most 0.08 s more", more <= 0.08)


def turntable(bench: Bench) -> Iterator[Row]:
    frames = 1000
    cost, = bench.in_turns(bench.ours("render", bench.model, *FULL_HD, f"--turntable={frames}", "-o", "t/{frame}.png"))
    # With --png the GPU's time includes the copy, and each view is encoded on one core.
    parts, cores = medians(bench, bench.model, "--turntable=36", "--png")
    floor = 1000 / max(parts["gpu_ms"], parts["png_ms"] / cores)
    rate, wanted = frames / cost.seconds, 430
    yield Row(f"{frames:,} views to PNG files; the floor", f"{rate:.0f} frames/s",
              f"{floor:.0f} frames/s (frame and copy {parts['gpu_ms']:.2f} ms; encoding {parts['png_ms']:.1f} ms "
              f"over {cores} cores)", f"{rate / floor:.0%} of the floor", f"at least {wanted:.0f} frames/s",
              rate >= wanted)


def objects(bench: Bench) -> Iterator[Row]:
    for label, option in (("", "--no-batching=false"), (", --no-batching", "--no-batching")):
        entry = medians(bench, STRESS / "draw_calls.json", "--turntable=36", option)[0]
        yield Row(f"10,000 objects with 100 materials{label}, CPU time of a frame", f"{entry['cpu_time']:.2f} ms", "",
                  f"{entry['draws']:,} draws", "under 3 ms", entry["cpu_time"] < 3)
