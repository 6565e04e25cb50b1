"""frameproof on the software device, against F3D, odiff and NumPy."""

import sys
from pathlib import Path
from typing import Iterator

from measuring import KEPT, Bench, Job, Row, Word, generated, gibibyte_row, memory_row, time_row

SMALL_MODELS = [Path("/usr/share/assimp/models") / name for name in (
    "glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb", "glTF2/ClearCoat-glTF/ClearCoatTest.gltf",
    "OBJ/WusonOBJ.obj")]
ODIFF_FOUND_DIFFERENCES = 22


def render(bench: Bench, model: Path, size: str, cold: bool = False) -> Job:
    # F3D has no MSAA by default.
    return bench.ours("render", model, "--warp", f"--size={size}", "--msaa=1", "-o", "ours.png", cold=cold)


def f3d(model: Path, size: str, cold: bool = False) -> Job:
    # --dry-run only keeps it from reading configuration files.
    return Job(["f3d", "--dry-run", model, f"--resolution={size.replace('x', ',')}", "--output=f3d.png"], cold=cold)


def odiff(*words: Word, exit_code: int = 0) -> Job:
    # The native program, without the launcher that npm puts before it.
    return Job([next(KEPT.glob("node_modules/@odiff/*/odiff")), *words], exit_code)


def maps(bench: Bench) -> Iterator[Row]:
    for label, name in (("JPEG", "jpg-maps-8.glb"), ("PNG", "png-maps-8.glb")):
        model = generated(name)
        ours, peer = bench.in_turns(render(bench, model, "512x512"), f3d(model, "512x512"))
        yield time_row(f"Eight 4K {label} maps at 512x512; F3D", ours, peer, 0.35)
        yield memory_row("The same, peak memory", ours, peer, 0.25)


def thumbnail(bench: Bench) -> Iterator[Row]:
    ours, = bench.in_turns(bench.ours("render", generated("jpg-maps-28.glb"), "--warp", "--size=256x256",
                                      "--keep-going", "-o", "thumbnails/{name}.png"))
    yield gibibyte_row("28 4K maps at 256x256 under --keep-going", ours)


def info(bench: Bench) -> Iterator[Row]:
    model = generated("jpg-maps-28.glb")
    ours, whole = bench.in_turns(bench.ours("info", model), bench.ours("info", model, "--strict"))
    yield time_row("info of 28 4K maps; info --strict, which decodes them", ours, whole, 0.25)


def triangles(bench: Bench) -> Iterator[Row]:
    for kind in ("glb", "stl", "obj", "ply", "fbx", "3mf"):
        peer_kind = "obj" if kind == "3mf" else kind  # F3D 1.3 cannot read 3MF, and OBJ is text too
        ours, peer = bench.in_turns(render(bench, generated(f"torus-1000000.{kind}"), "512x512"),
                                    f3d(generated(f"torus-1000000.{peer_kind}"), "512x512"))
        yield time_row(f"A million triangles as {kind.upper()} at 512x512; F3D of {peer_kind.upper()}", ours, peer, 0.3)


def small(bench: Bench) -> Iterator[Row]:
    for model in SMALL_MODELS:
        ours, peer = bench.in_turns(render(bench, model, "1920x1080"), f3d(model, "1920x1080"))
        yield time_row(f"{model.name} at 1080p; F3D", ours, peer, 0.3)


def cold(bench: Bench) -> Iterator[Row]:
    for model in SMALL_MODELS:
        ours, peer = bench.in_turns(render(bench, model, "1920x1080", cold=True), f3d(model, "1920x1080", cold=True))
        yield time_row(f"{model.name} at 1080p, caches empty; F3D", ours, peer, 0.7)


def compare(bench: Bench) -> Iterator[Row]:
    """One picture passes although many of its pixels are a level off, and one is from another angle."""
    for name, exposure, angle in (("reference", 0, 30), ("passing", 0.002, 30), ("failing", 0, 33)):
        bench.run(bench.ours("render", SMALL_MODELS[1], "--warp", "--size=1920x1080", f"--orbit={angle},65",
                             f"--exposure={exposure}", "-o", f"{name}.png"))
    for kind, fails in (("passing", False), ("failing", True)):
        pair = ["reference.png", f"{kind}.png"]
        ours, peer = bench.in_turns(bench.ours("compare", *pair, exit_code=1 if fails else 0),
                                    odiff(*pair, exit_code=ODIFF_FOUND_DIFFERENCES if fails else 0),
                                    repeats=5 * bench.repeats)
        yield time_row(f"compare of a {kind} pair of 1080p PNG files; odiff", ours, peer, 0.7)


def captures(bench: Bench) -> Iterator[Row]:
    folder = generated("captures-1000000")
    load = "import numpy, sys\nfor file in sys.argv[1:]: numpy.loadtxt(file, delimiter=',', skiprows=1)"
    ours, peer = bench.in_turns(bench.ours("bench-compare", folder / "before", folder / "after"),
                                Job([sys.executable, "-c", load, *sorted(folder.glob("*/*.csv"))]))
    yield time_row("bench-compare of twenty captures of a million rows; NumPy's loadtxt", ours, peer, 1)
    yield gibibyte_row("The same, peak memory", ours)


def long_shader(lines: int, seed: int = 0) -> str:
    """A pixel shader that no cache has seen, if SEED is new."""
    steps = "".join(f"    c = frac(sin(c.yzx * {1 + line % 7}.5 + at.xyx / {300 + line}) + {seed + line}.25);\n"
                    for line in range(lines))
    return (f"float4 main(float4 at : SV_Position) : SV_Target {{\n    float3 c = SEED / 1000.0;\n{steps}"
            "    return float4(c, 1);\n}\n")


def shader(bench: Bench) -> Iterator[Row]:
    file = bench.write("long.hlsl", long_shader(300))
    png, exr = bench.in_turns(*(bench.ours("render", file, "--warp", "--size=512x512", "-D", "SEED={run}", "-o", name)
                                for name in ("long.png", "long.exr")))
    yield time_row("A new pixel shader of 300 lines to PNG; to EXR", png, exr, 1.1)
