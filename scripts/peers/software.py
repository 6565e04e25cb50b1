"""frameproof on the software device, against F3D and odiff."""

import os
from pathlib import Path
from typing import Iterator

from measuring import ROOT, Bench, Cost, Job, Row, Word, memory_row, time_row

MODELS = [Path("/usr/share/assimp/models") / name for name in (
    "glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb", "glTF2/ClearCoat-glTF/ClearCoatTest.gltf",
    "OBJ/WusonOBJ.obj")]
ENGINE, CLEAR_COAT, WUSON = MODELS
SIZES = {"1080p": "1920x1080", "4K": "3840x2160"}
AS_IN_F3D = ["--warp", "--size=1920x1080", "--msaa=1"]
ODIFF_FOUND_DIFFERENCES = 22


def f3d(model: Path, action: str, cold: bool = False) -> Job:
    # --dry-run only keeps it from reading configuration files.
    return Job(["f3d", "--dry-run", model, "--resolution=1920,1080", action], cold=cold)


def odiff(*words: Word, exit_code: int = 0) -> Job:
    # The native program, without the launcher that npm puts before it.
    return Job([next(ROOT.glob("build-peers/node_modules/@odiff/*/odiff")), *words], exit_code)


def render(bench: Bench) -> Iterator[Row]:
    for model in MODELS:
        ours, peer = bench.in_turns(bench.ours("render", model, *AS_IN_F3D, "-o", "ours.png"),
                                    f3d(model, "--output=f3d.png"))
        yield time_row(f"{model.name} to PNG; F3D", ours, peer, 0.2)
        yield memory_row(f"{model.name} to PNG, peak memory; F3D", ours, peer, 0.7)


def cold(bench: Bench) -> Iterator[Row]:
    for model in MODELS:
        ours, peer = bench.in_turns(bench.ours("render", model, *AS_IN_F3D, "-o", "ours.png", cold=True),
                                    f3d(model, "--output=f3d.png", cold=True))
        yield time_row(f"{model.name} to PNG, caches empty; F3D", ours, peer, 0.8)


def check(bench: Bench) -> Iterator[Row]:
    for model in MODELS:
        case = {"name": "model", "input": str(model), "warp": True, "size": "1920x1080", "msaa": 1}
        suite = bench.write_suite(model.stem, [case])
        bench.run(f3d(model, "--output=reference.png"))
        ours, peer = bench.in_turns(bench.ours("test", suite), f3d(model, "--ref=reference.png"))
        yield time_row(f"{model.name}, render and check; f3d --ref", ours, peer, 0.07 if model == CLEAR_COAT else 0.06)


def turntable(bench: Bench) -> Iterator[Row]:
    views = 36
    for model in MODELS:
        ours, peer = bench.in_turns(
            bench.ours("render", model, *AS_IN_F3D, f"--turntable={views}", "-o", "views/{frame}.png"),
            f3d(model, "--output=f3d.png"))
        yield time_row(f"{model.name}, {views} views; {views} times one F3D run", ours,
                       Cost(views * peer.seconds, peer.mebibytes), 0.08 if model == ENGINE else 0.05)


def small_cases(bench: Bench, name: str, count: int) -> Path:
    return bench.write_suite(name, [
        {"name": f"case-{index}", "input": str(WUSON), "warp": True, "size": "128x128", "orbit": [index, 70]}
        for index in range(count)])


def suite(bench: Bench) -> Iterator[Row]:
    (ours,) = bench.in_turns(bench.ours("test", small_cases(bench, "small-cases", 200)))
    available = ours.seconds * len(os.sched_getaffinity(0))
    yield Row("200 small cases, CPU time; that of all cores", f"{1000 * ours.cpu_seconds:,.0f} ms",
              f"{1000 * available:,.0f} ms", f"{ours.cpu_seconds / available:.0%}", "at least 90%",
              ours.cpu_seconds >= 0.9 * available)


def draw_pictures(bench: Bench, size: str) -> None:
    """A reference; one that passes although many of its pixels are a level off; and one from another angle."""
    for name, exposure, angle in (("reference", 0, 30), ("passing", 0.002, 30), ("failing", 0, 33)):
        bench.run(bench.ours("render", CLEAR_COAT, "--warp", f"--size={size}", f"--orbit={angle},65",
                             f"--exposure={exposure}", "-o", f"{name}.png"))


def compare(bench: Bench) -> Iterator[Row]:
    for label, size in SIZES.items():
        draw_pictures(bench, size)
        for kind, fails in (("passing", False), ("failing", True)):
            pair = ["reference.png", f"{kind}.png"]
            ours, peer = bench.in_turns(bench.ours("compare", *pair, exit_code=1 if fails else 0),
                                        odiff(*pair, exit_code=ODIFF_FOUND_DIFFERENCES if fails else 0),
                                        repeats=3 * bench.repeats)
            yield time_row(f"compare, {label}, {kind}; odiff", ours, peer, 0.5)


def flip(bench: Bench) -> Iterator[Row]:
    for label, size in SIZES.items():
        draw_pictures(bench, size)
        pair = ["reference.png", "failing.png"]
        ours, peer = bench.in_turns(bench.ours("compare", *pair, "--metric=flip", exit_code=1),
                                    odiff(*pair, exit_code=ODIFF_FOUND_DIFFERENCES))
        yield time_row(f"compare --metric flip, {label}; odiff", ours, peer, 6)
