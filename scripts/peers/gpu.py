"""frameproof on the hardware adapter."""

from typing import Iterator

from measuring import Bench, Job, JobFailed, Row, Word, generated, time_row


def views(bench: Bench) -> Iterator[Row]:
    assert bench.model
    frames, wanted = 1000, 600
    # Each run has a new folder, since replacing a file takes the file system half a millisecond.
    ours, = bench.in_turns(bench.ours("render", bench.model, "--adapter=hardware", "--size=1920x1080", "--msaa=4",
                                      f"--turntable={frames}", "-o", "views-{run}/{frame}.png"))
    rate = frames / ours.seconds
    yield Row(f"{frames:,} views of {bench.model.name} to 1080p PNG files", f"{1000 * ours.seconds:,.0f} ms", "",
              f"{rate:.0f} a second", f"at least {wanted}", rate >= wanted)


def library(bench: Bench) -> Iterator[Row]:
    if not bench.baseline:
        raise JobFailed("the row 'library' needs --baseline, a build of version 1.1")
    words: list[Word] = ["render", generated("library-300"), "--adapter=hardware", "--size=256x256", "-o",
                         "library-{run}/{name}.png"]
    ours, earlier = bench.in_turns(bench.ours(*words), Job([bench.baseline, *words]))
    yield time_row("300 models at 256x256; the baseline", ours, earlier, 0.5)
