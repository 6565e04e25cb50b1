"""What it costs to test numbers, on the software device."""

import json
import statistics
from typing import Any, Iterator

from growth import tenfold
from measuring import Bench, Cost, Job, Row, time_row
from software import MODELS

FILL = """RWStructuredBuffer<float> values;
[numthreads(256, 1, 1)] void main(uint i : SV_DispatchThreadID) { values[i] += sqrt(i); }"""


def floats(bench: Bench) -> Iterator[Row]:
    """Every pixel of the model and the sky differs, which is the most that a comparison has to do."""
    for name, exposure in (("reference", 0), ("test", 0.01)):
        bench.run(bench.ours("render", MODELS[1], "--warp", "--size=1920x1080", "--skybox", f"--exposure={exposure}",
                             "-o", f"{name}.exr"))
    job = bench.ours("compare", "reference.exr", "test.exr", exit_code=1)
    runs = [bench.phases(job) for _ in range(3 * bench.repeats)]
    comparing = statistics.median(run["compare"].seconds for run in runs)
    decoding = statistics.median(run["compare"].start - run["decode EXR"].start for run in runs)
    yield time_row("Comparing two 1080p EXR files; decoding them", Cost(comparing, 0), Cost(decoding, 0), 2)


def buffer_suite(bench: Bench, buffers: int, values: int, frames: int = 1) -> Job:
    (bench.folder / "fill.hlsl").write_text(FILL)
    name = f"{buffers}-buffers-{values}-values-{frames}-frames"
    ids = [f"buffer{index}" for index in range(buffers)]
    scene: dict[str, Any] = {
        "version": 1, "components": {id: {"type": "buffer", "bytes": 4 * values, "persist": True} for id in ids},
        "scene": [{"type": "compute_pass", "shader": "fill.hlsl", "threads": [values], "resources": {"values": id}}
                  for id in ids]}
    (bench.folder / f"{name}.json").write_text(json.dumps(scene))
    case = {"input": f"../{name}.json", "warp": True, "size": "16x16", "frames": frames, "outputs": ids}
    return bench.ours("test", bench.write_suite(name, [case]))


def outputs(bench: Bench) -> Iterator[Row]:
    yield from tenfold(bench, "500 passes and outputs of a case; 50", buffer_suite(bench, 500, 4096),
                       buffer_suite(bench, 50, 4096))
    yield from tenfold(bench, "10,000,000 values in a buffer; 1,000,000", buffer_suite(bench, 1, 10_000_000),
                       buffer_suite(bench, 1, 1_000_000))


def sequences(bench: Bench) -> Iterator[Row]:
    (bench.folder / "water.json").write_text(json.dumps({"version": 1, "scene": [{"type": "water"}]}))

    def water(frames: int) -> Job:
        case = {"input": "../water.json", "warp": True, "size": "64x36", "msaa": 1, "frames": frames}
        return bench.ours("test", bench.write_suite(f"water-{frames}", [case]))

    yield from tenfold(bench, "600 frames of water as a suite; 60", water(600), water(60))
    yield from tenfold(bench, "600 frames of a buffer that persists; 60", buffer_suite(bench, 1, 4096, 600),
                       buffer_suite(bench, 1, 4096, 60))
