"""Runs whole processes in turns, and takes their time and peak memory."""

import json
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Sequence, Union

ROOT = Path(__file__).resolve().parents[2]
STRESS = ROOT / "golden" / "scenes" / "stress"

Word = Union[str, Path]


class JobFailed(Exception):
    pass


@dataclass(frozen=True)
class Job:
    words: Sequence[Word]
    exit_code: int = 0  # any other ends the row, since a failure can be quick
    cold: bool = False  # with every shader cache empty


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float
    cpu_seconds: float = 0


@dataclass(frozen=True)
class Phase:
    start: float
    seconds: float


@dataclass(frozen=True)
class Row:
    job: str
    ours: str
    other: str
    result: str
    target: str
    met: bool


def time_row(job: str, ours: Cost, other: Cost, most: float) -> Row:
    ratio = ours.seconds / other.seconds
    return Row(job, f"{1000 * ours.seconds:,.0f} ms", f"{1000 * other.seconds:,.0f} ms", f"{ratio:.3g}x",
               f"at most {most:g}x", ratio <= most)


def memory_row(job: str, ours: Cost, other: Cost, most: float) -> Row:
    ratio = ours.mebibytes / other.mebibytes
    return Row(job, f"{ours.mebibytes:.0f} MiB", f"{other.mebibytes:.0f} MiB", f"{ratio:.2f}x", f"at most {most:g}x",
               ratio <= most)


@dataclass
class Bench:
    """A program to measure, and a scratch folder in which every job runs."""

    program: Path
    folder: Path
    repeats: int
    model: Path = field(default_factory=Path)  # of the GPU rows

    def ours(self, *words: Word, exit_code: int = 0, cold: bool = False) -> Job:
        return Job([self.program, *words], exit_code, cold)

    def run(self, job: Job) -> Cost:
        return self._run(job)[0]

    def report(self, *words: Word) -> Any:
        """What one of our commands prints with --json."""
        return json.loads(self._run(self.ours(*words, "--json"))[1])

    def phases(self, job: Job) -> dict[str, Phase]:
        """What one of our commands prints with --timings."""
        table = self._run(Job([*job.words, "--timings"], job.exit_code))[2].decode()
        return {name: Phase(float(start) / 1000, float(busy) / 1000)
                for name, start, busy in re.findall(r"^(.+?) +([\d.]+) +([\d.]+) +\d+$", table, re.MULTILINE)}

    def in_turns(self, *jobs: Job, repeats: int = 0) -> list[Cost]:
        """The median cost of each job. A first round warms the caches, and the order is reversed in every other."""
        for job in jobs:
            if not job.cold:
                self.run(job)
        costs: list[list[Cost]] = [[] for _ in jobs]
        for turn in range(repeats or self.repeats):
            for index in sorted(range(len(jobs)), reverse=turn % 2 == 1):
                costs[index].append(self.run(jobs[index]))
        return [Cost(statistics.median(cost.seconds for cost in each),
                     statistics.median(cost.mebibytes for cost in each),
                     statistics.median(cost.cpu_seconds for cost in each)) for each in costs]

    def write_suite(self, name: str, cases: list[dict[str, Any]]) -> Path:
        """A suite in a folder of its own, with its goldens made."""
        suite = self.folder / name / "suite.json"
        suite.parent.mkdir()
        suite.write_text(json.dumps({"version": 1, "cases": cases}))
        self.run(self.ours("test", suite, "--update"))
        return suite

    def _run(self, job: Job) -> tuple[Cost, bytes, bytes]:
        cache = self.folder / ("empty-cache" if job.cold else "cache")
        if job.cold:
            shutil.rmtree(cache, ignore_errors=True)
        cache.mkdir(exist_ok=True)
        environment = os.environ | {"FRAMEPROOF_CACHE": str(cache / "frameproof"), "XDG_CACHE_HOME": str(cache),
                                    "MESA_SHADER_CACHE_DIR": str(cache / "mesa")}
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            start = time.perf_counter()
            process = subprocess.Popen(job.words, cwd=self.folder, env=environment, stdout=output, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            errors.seek(0)
            if process.returncode != job.exit_code:
                raise JobFailed(f"{' '.join(map(str, job.words))} ended with code {process.returncode}, not "
                                f"{job.exit_code}:\n{(output.read() + errors.read()).decode(errors='replace')}")
            cost = Cost(seconds, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)
            return cost, output.read(), errors.read()
