"""Runs whole processes in turns, and takes their time and peak memory."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Optional, Sequence, Union

ROOT = Path(__file__).resolve().parents[2]
KEPT = ROOT / "build-peers"

Word = Union[str, Path]


class JobFailed(Exception):
    pass


@dataclass(frozen=True)
class Job:
    words: Sequence[Word]  # in which {run} is a number that no other run has
    exit_code: int = 0  # any other ends the row, since a failure can be quick
    cold: bool = False  # with every shader cache empty
    variables: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float  # of the largest process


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
    return Row(job, f"{1000 * ours.seconds:,.0f} ms", f"{1000 * other.seconds:,.0f} ms", f"{ratio:.2f}x",
               f"at most {most:g}x", ratio <= most)


def memory_row(job: str, ours: Cost, other: Cost, most: float) -> Row:
    ratio = ours.mebibytes / other.mebibytes
    return Row(job, f"{ours.mebibytes:,.0f} MiB", f"{other.mebibytes:,.0f} MiB", f"{ratio:.2f}x", f"at most {most:g}x",
               ratio <= most)


def gibibyte_row(job: str, ours: Cost) -> Row:
    return Row(job, f"{ours.mebibytes:,.0f} MiB", "", f"in {1000 * ours.seconds:,.0f} ms", "under 1,024 MiB",
               ours.mebibytes < 1024)


def generated(name: str) -> Path:
    """An input of inputs.py, made once. Another process makes it, since a child inherits its parent's peak memory."""
    path = KEPT / "inputs" / name
    subprocess.run([sys.executable, "-B", Path(__file__).with_name("inputs.py"), path], check=True)
    return path


@dataclass
class Bench:
    """A program to measure, and a scratch folder in which every job runs."""

    program: Path
    folder: Path
    repeats: int
    model: Optional[Path] = None  # these two are for the GPU's rows
    baseline: Optional[Path] = None
    runs: int = 0

    def ours(self, *words: Word, exit_code: int = 0, cold: bool = False) -> Job:
        return Job([self.program, *words], exit_code, cold)

    def write(self, name: str, content: Any) -> Path:
        """Text as it is, and anything else as JSON."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    def run(self, job: Job) -> Cost:
        return self._run(job)[0]

    def report(self, *words: Word) -> Any:
        """What one of our commands prints with --json."""
        return json.loads(self._run(self.ours(*words, "--json"))[1])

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
                     statistics.median(cost.mebibytes for cost in each)) for each in costs]

    def _run(self, job: Job) -> tuple[Cost, bytes]:
        cache = self.folder / ("empty-cache" if job.cold else "cache")
        if job.cold:
            shutil.rmtree(cache, ignore_errors=True)
        cache.mkdir(exist_ok=True)
        environment = os.environ | job.variables | {
            "FRAMEPROOF_CACHE": str(cache / "frameproof"), "XDG_CACHE_HOME": str(cache),
            "MESA_SHADER_CACHE_DIR": str(cache / "mesa")}
        self.runs += 1
        words = [str(word).replace("{run}", str(self.runs)) for word in job.words]
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            start = time.perf_counter()
            process = subprocess.Popen(words, cwd=self.folder, env=environment, stdout=output, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            errors.seek(0)
            if process.returncode != job.exit_code:
                raise JobFailed(f"{' '.join(words)} ended with code {process.returncode}, not {job.exit_code}:\n"
                                f"{(output.read() + errors.read()).decode(errors='replace')[-2000:]}")
            return Cost(seconds, usage.ru_maxrss / 1024), output.read()
