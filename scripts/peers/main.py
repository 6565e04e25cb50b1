"""Times frameproof side by side with its peers. scripts/compare-peers installs them, then runs this."""

import argparse
import os
import sys
import tempfile
from pathlib import Path
from typing import Callable, Iterator

import gpu
import growth
import software
from measuring import ROOT, Bench, JobFailed, Row

Rows = dict[str, Callable[[Bench], Iterator[Row]]]

SOFTWARE_ROWS: Rows = {rows.__name__: rows for rows in (
    software.maps, software.thumbnail, software.info, software.triangles, software.small, software.cold,
    software.compare, software.captures, software.shader, growth.tests, growth.explanations, growth.dumps,
    growth.pictures, growth.formats, growth.ktx2, growth.wine)}
GPU_ROWS: Rows = {rows.__name__: rows for rows in (gpu.views, gpu.library)}


def measure(name: str, known: Rows, bench: Bench) -> Iterator[Row]:
    """A job that fails is a row that misses its target, and the other rows go on."""
    try:
        yield from known[name](bench)
    except JobFailed as failure:
        print(failure, file=sys.stderr)
        yield Row(name, "", "", "a job failed", "", met=False)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/compare-peers", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW",
                        help=f"of {', '.join(SOFTWARE_ROWS)}; with --gpu, of {', '.join(GPU_ROWS)} (default all)")
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "frameproof", help="a release build")
    parser.add_argument("--repeats", type=int, default=3, help="timed runs of each job (default 3)")
    parser.add_argument("--gpu", type=Path, metavar="MODEL", help="measure this model on the hardware adapter")
    parser.add_argument("--baseline", type=Path, metavar="FILE", help="with --gpu, a build of version 1.1")
    options = parser.parse_intermixed_args()
    known = GPU_ROWS if options.gpu else SOFTWARE_ROWS
    if unknown := set(options.rows) - set(known):
        parser.error(f"unknown row {unknown.pop()}")

    all_met = True
    with tempfile.TemporaryDirectory(prefix="frameproof-peers-") as folder:
        bench = Bench(options.program.resolve(), Path(folder), options.repeats, options.gpu and options.gpu.resolve(),
                      options.baseline and options.baseline.resolve())
        adapter = bench.report("adapters")["adapters"][0 if options.gpu else -1]
        print(f"{adapter['name']}; driver {adapter['driver']}; {len(os.sched_getaffinity(0))} cores; "
              f"medians of {options.repeats} runs in turns\n")
        print("| Job; compared with | frameproof | Other | Result | Target | Met |")
        print("| --- | ---: | ---: | ---: | --- | --- |")
        for name in options.rows or known:
            for row in measure(name, known, bench):
                all_met &= row.met
                print(f"| {row.job} | {row.ours} | {row.other} | {row.result} | {row.target} | "
                      f"{'yes' if row.met else 'NO'} |", flush=True)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
