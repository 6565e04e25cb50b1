"""frameproof against itself with a tenth of the work, on the software device."""

import random
from typing import Iterator

from measuring import STRESS, Bench, Job, Row, Word, memory_row, time_row
from software import WUSON, small_cases


def tenfold(bench: Bench, what: str, large: Job, small: Job) -> Iterator[Row]:
    more, less = bench.in_turns(large, small)
    yield time_row(what, more, less, 11)
    yield memory_row(f"{what}, peak memory", more, less, 11)


def picture(bench: Bench, scene: str, *words: Word) -> Job:
    return bench.ours("render", STRESS / scene, "--warp", "--msaa=1", *words, "-o", "growth.png")


def triangles(bench: Bench) -> Iterator[Row]:
    return tenfold(bench, "2,000,000 triangles; 200,000",
                   picture(bench, "triangles.json", "--set=ring.segments=2000,500"),
                   picture(bench, "triangles.json", "--set=ring.segments=200,500"))


def objects(bench: Bench) -> Iterator[Row]:
    return tenfold(bench, "100,000 objects; 10,000", picture(bench, "draw_calls.json", "--set=crowd.grid=100,10,100"),
                   picture(bench, "draw_calls.json"))


def pixels(bench: Bench) -> Iterator[Row]:
    return tenfold(bench, "4000x2250 pixels; 1200x750", picture(bench, "triangles.json", "--size=4000x2250"),
                   picture(bench, "triangles.json", "--size=1200x750"))


def cases(bench: Bench) -> Iterator[Row]:
    def suite(count: int) -> Job:
        return bench.ours("test", small_cases(bench, f"cases-{count}", count))

    return tenfold(bench, "200 suite cases; 20", suite(200), suite(20))


def files(bench: Bench) -> Iterator[Row]:
    def batch(count: int, *words: Word) -> Job:
        folder = bench.folder / f"files-{count}"
        if not folder.exists():
            folder.mkdir()
            for index in range(count):
                (folder / f"{index}.obj").symlink_to(WUSON)
        return bench.ours("render", folder, "--warp", "--size=64x64", *words, "-o", "files/{name}.png")

    yield from tenfold(bench, "1,000 files in a batch; 100", batch(1000), batch(100))
    more, less = bench.in_turns(batch(1000, "--keep-going"), batch(100, "--keep-going"))
    yield time_row("1,000 files with --keep-going; 100", more, less, 11)


def frames(bench: Bench) -> Iterator[Row]:
    def sequence(count: int) -> Job:
        return bench.ours("render", WUSON, "--warp", "--msaa=1", "--size=32x32", f"--turntable={count}",
                          "-o", "frames/{frame}.png")

    bench.run(sequence(1))
    yield memory_row("10,000 frames, peak memory; 1,000", bench.run(sequence(10_000)), bench.run(sequence(1000)), 1.1)


def rows(bench: Bench) -> Iterator[Row]:
    def captures(count: int) -> Job:
        noise = random.Random(count)
        folder = bench.folder / f"captures-{count}"
        folder.mkdir()
        for run in range(3):
            with (folder / f"{run}.csv").open("w") as capture:
                capture.write("frame_ms,cpu_ms,gpu_ms\n")
                capture.writelines(f"{noise.gauss(16, 1):.3f},4.1,{noise.gauss(12, 1):.3f}\n" for _ in range(count))
        return bench.ours("bench-compare", folder, folder, "--allow=inconclusive")

    return tenfold(bench, "captures of 200,000 rows; 20,000", captures(200_000), captures(20_000))


def traced(bench: Bench) -> Iterator[Row]:
    def ring(segments: int) -> Job:
        return picture(bench, "triangles.json", f"--set=ring.segments={segments},500", "--renderer=path",
                       "--size=320x180", "--samples=4")

    return tenfold(bench, "1,000,000 triangles, path-traced; 100,000", ring(1000), ring(100))
