"""Each command at a usual size and at ten times that, on the software device."""

from dataclasses import replace
from pathlib import Path
from typing import Callable, Iterator

from measuring import ROOT, Bench, Job, Row, generated, memory_row, time_row
from software import long_shader, render

STEP = """Texture2D source;
float4 main(float4 at : SV_Position) : SV_Target { return frac(source[at.xy] + at.xyxy / 500 + STEP); }"""


def tenfold(bench: Bench, what: str, usual: int, job: Callable[[int], Job]) -> Iterator[Row]:
    more, less = bench.in_turns(job(10 * usual), job(usual))
    yield time_row(f"{10 * usual:,} {what}; {usual:,}", more, less, 10)
    yield memory_row("The same, peak memory", more, less, 10)


def tests(bench: Bench) -> Iterator[Row]:
    def job(count: int) -> Job:
        body = "".join(f"TEST_RANGE(Halves{index}, i, 4096) {{ EXPECT_NEAR((i + {index}) / 2.0 * 2, i + {index}.0, "
                       "0.01); }\n" for index in range(count))
        file = bench.write(f"tests-{count}/halves.hlsl", "#include <frameproof/test.hlsli>\n" + body)
        return bench.ours("test", file, "--warp", cold=True)

    return tenfold(bench, "tests in HLSL, caches empty", 10, job)


def chain(bench: Bench, name: str, passes: int) -> Path:
    """A scene in which each pass reads the target of the one before."""
    bench.write(f"{name}/step.hlsl", "#define STEP 0.1\n" + STEP)
    ids = [f"step{index}" for index in range(passes - 1)]
    return bench.write(f"{name}/scene.json", {
        "version": 1, "settings": {"size": "256x256", "warp": True},
        "components": {"start": {"type": "checker"}} | {id: {"type": "target"} for id in ids},
        "scene": [{"type": "fullscreen_pass", "shader": "step.hlsl", "resources": {"source": source},
                   "targets": [target]} for source, target in zip(["start", *ids], [*ids, "output"])]})


def explanations(bench: Bench) -> Iterator[Row]:
    def job(passes: int) -> Job:
        name = f"explained-{passes}"
        suite = bench.write(f"{name}/suite.json", {"version": 1, "cases": [{"input": chain(bench, name, passes).name}]})
        bench.run(bench.ours("test", suite, "--update"))
        bench.write(f"{name}/step.hlsl", "#define STEP 0.123\n" + STEP)
        return bench.ours("test", suite, exit_code=1)

    return tenfold(bench, "passes of a case that fails and is explained", 20, job)


def dumps(bench: Bench) -> Iterator[Row]:
    return tenfold(bench, "passes under --dump", 20, lambda passes: bench.ours(
        "render", chain(bench, f"dumped-{passes}", passes), "-o", "dumped.png", "--dump", "dump-{run}"))


def pictures(bench: Bench) -> Iterator[Row]:
    def job(count: int) -> Job:
        folder = bench.folder / f"pictures-{count}"
        bench.run(bench.ours("render", generated("torus-10000.glb"), "--warp", "--size=640x360", "--msaa=1",
                             f"--turntable={count}", "-o", folder / "made/{frame}.png"))
        case = {"name": "engine", "command": ["cp", "-rT", str(folder / "made"), "{output_dir}"]}
        suite = bench.write(f"{folder.name}/suite.json", {"version": 1, "cases": [case]})
        bench.run(bench.ours("test", suite, "--update"))
        return bench.ours("test", suite)

    return tenfold(bench, "pictures from one run of a program", 50, job)


def formats(bench: Bench) -> Iterator[Row]:
    for kind in ("3mf", "fbx"):
        yield from tenfold(bench, f"triangles as {kind.upper()}", 100_000,
                           lambda count: render(bench, generated(f"torus-{count}.{kind}"), "512x512"))


def ktx2(bench: Bench) -> Iterator[Row]:
    def job(pixels: int) -> Job:
        file = generated(f"uastc-{pixels}.ktx2")
        material = {"type": "unlit", "color_map": {"type": "image", "file": str(file)}}
        scene = bench.write(f"ktx2-{pixels}.json", {"version": 1, "scene": [{"type": "box", "material": material}]})
        return bench.ours("render", scene, "--root", file.parent, "--warp", "--size=512x512", "-o", "ktx2.png")

    return tenfold(bench, "pixels of a KTX2 map", 2_000_000, job)


def wine(bench: Bench) -> Iterator[Row]:
    def job(count: int) -> Job:
        files = [bench.write(f"shaders/{index}.hlsl", long_shader(30, index)) for index in range(count)]
        return replace(bench.ours("info", *files, "-D", "SEED={run}"),
                       variables={"FRAMEPROOF_FXC": str(ROOT / ".deps/compilers/d3dcompiler_47.dll")})

    return tenfold(bench, "new shaders compiled by FXC under Wine", 5, job)
