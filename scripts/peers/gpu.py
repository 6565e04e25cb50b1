"""frameproof on the hardware adapter, against fixed targets."""

import statistics
from typing import Any, Iterator

from measuring import STRESS, Bench, Row, Word

FULL_HD = ["--adapter=hardware", "--size=1920x1080", "--msaa=4"]


def medians(bench: Bench, *words: Word) -> Any:
    """A benchmark's medians."""
    report = bench.report("bench", *words, *FULL_HD, "--runs=5")
    return next(entry for entry in report["benchmarks"] if entry.get("aggregate_name") == "median")


def render(bench: Bench) -> Iterator[Row]:
    job = bench.ours("render", bench.model, *FULL_HD, "-o", "one.png")
    cost, = bench.in_turns(job)
    device_ms = 1000 * statistics.median(bench.phases(job)["create the device"].seconds for _ in range(bench.repeats))
    more = cost.seconds - device_ms / 1000
    yield Row(f"{bench.model.name} to PNG; creating the device", f"{1000 * cost.seconds:.0f} ms", f"{device_ms:.0f} ms",
              f"{more:.3f} s more", "at most 0.08 s more", more <= 0.08)


def turntable(bench: Bench) -> Iterator[Row]:
    frames = 1000
    # Each run has a new folder, since replacing a file takes the file system half a millisecond.
    seconds = statistics.median(
        bench.run(bench.ours("render", bench.model, *FULL_HD, f"--turntable={frames}", "-o", f"t{run}/{{frame}}.png"))
        .seconds for run in range(bench.repeats))
    # With --png the GPU's time includes the copy.
    parts = medians(bench, bench.model, "--turntable=36", "--png")
    floor = 1000 / parts["gpu_ms"]
    rate, wanted = frames / seconds, 430
    yield Row(f"{frames:,} views to PNG files; the floor", f"{rate:.0f} frames/s",
              f"{floor:.0f} frames/s (frame and copy {parts['gpu_ms']:.2f} ms)",
              f"{rate / floor:.0%} of the floor", f"at least {wanted:.0f} frames/s",
              rate >= wanted)


def objects(bench: Bench) -> Iterator[Row]:
    for label, option in (("", "--no-batching=false"), (", --no-batching", "--no-batching")):
        entry = medians(bench, STRESS / "draw_calls.json", "--turntable=36", option)
        yield Row(f"10,000 objects with 100 materials{label}, CPU time of a frame", f"{entry['cpu_time']:.2f} ms", "",
                  f"{entry['draws']:,} draws", "under 3 ms", entry["cpu_time"] < 3)
