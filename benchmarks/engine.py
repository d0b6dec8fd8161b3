"""Time the engine beside its peers, check every count, and print the tables as Markdown.

    python benchmarks/engine.py DATA [--lister NAME=COMMAND]... [--builder NAME=COMMAND]...

DATA is the folder of public test data. Peers from PyPI run where they are installed. A native
command is timed as a whole process, and prints its count of concepts first; a builder prints its
count of edges next. `{file}` stands for a FIMI file. A command with `{support}` also gets icebergs,
and one with `{threads}` runs on one thread and on all.
"""

import argparse
import json
import os
import re
import shlex
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import engine_inputs
import processes

THREADS = sorted({1, os.cpu_count()})
PYTHON = shlex.join([sys.executable, str(Path(__file__).with_name("engine_programs.py"))])

# In-Close4 is not run here. These are its times over pyfim's, from a separate run of both.
IN_CLOSE_OVER_PYFIM = {
    "tic-tac-toe": 0.56,
    "anonymous-web": 0.49,
    "mushroom": 0.36,
    "adult": 0.20,
    "chess@1598": 28,
    "retail@5": 1.9,
    "T10I4D100K@5": 0.63,
}
ESTIMATE = "In-Close4 (estimated)"


class Program(NamedTuple):
    name: str
    command: str
    threads: int = 1
    times_itself: bool = False
    most_concepts: float = float("inf")  # beyond which waiting for the time-out says nothing


class Result(NamedTuple):
    seconds: float
    megabytes: float
    counts: list[int]


def variants(name, command, **options):
    if "{threads}" not in command:
        return [Program(name, command, **options)]
    return [Program(f"{name} ×{threads}", command, threads, **options) for threads in THREADS]


def ours(program):
    command = f"{PYTHON} {program} {{file}} {{min_support}} {{threads}}"
    return variants("ours", command, times_itself=True)


def from_pypi(name, module, support="1", **options):
    command = f"{PYTHON} {name} {{file}} {support} 1"
    return variants(name, command, times_itself=True, **options) if find_spec(module) else []


def measure(program, case, timeout):
    if case.min_support and "support}" not in program.command:
        return None
    values = {"file": case.path, "min_support": case.min_support, "threads": program.threads}
    values["support"] = max(case.min_support, 1)
    command = [word.format(**values) for word in shlex.split(program.command)]
    try:
        runs = [processes.run(command, timeout)]
        while not program.times_itself and len(runs) < 5 and sum(run[0] for run in runs) < 0.5:
            runs.append(processes.run(command, timeout))
    except TimeoutError:
        return Result(float("inf"), 0, [])
    seconds, _, peak, output = min(runs)
    if program.times_itself:
        seconds, output = output.split(maxsplit=1)
    return Result(float(seconds), peak / 1e6, [*map(int, re.findall(r"\d+", output))])


def check(case, results, with_edges):
    """Other listers may leave out the top and an empty bottom."""
    own = results["ours ×1"].counts
    concepts = case.concepts or own[0]
    for name, result in results.items():
        if with_edges:
            right = result.counts[:2] == [concepts, case.edges or own[1]]
        else:
            slack = 0 if name.startswith("ours") else 2
            right = result.counts and 0 <= concepts - result.counts[0] <= slack
        if result.seconds < float("inf") and not right:
            sys.exit(f"{name} counts {result.counts[:2]} on {case.name}, not {concepts}.")


def whole_process(case, with_edges):
    command = ["lattice"] if with_edges else ["concepts", "--count"]
    arguments = [processes.FCA, *command, case.path, "--min-support", case.min_support, "--json"]
    seconds, _, peak, output = processes.run(arguments, 600)
    facts = json.loads(output)
    return Result(seconds, peak / 1e6, [facts["concepts"], facts.get("edges")])


def compare(cases, programs, timeout, with_edges):
    """Print a row for each input, and the geometric means of the speed-ups."""
    names = [program.name for program in programs] + [ESTIMATE] * (not with_edges)
    own = {program.name: program.threads for program in programs[: len(THREADS)]}
    threads = {program.name: program.threads for program in programs}
    columns = ["Input", "Concepts", *["Edges"] * with_edges, *names, "ours, CLI process"]
    print("|", " | ".join(columns), "|\n" + "|---" * len(columns) + "|")
    gains = {}
    for case in cases:
        results = {}
        for program in programs:
            if results and results["ours ×1"].counts[0] > program.most_concepts:
                continue
            if result := measure(program, case, 600 if program.name in own else timeout):
                results[program.name] = result
        results["ours, CLI process"] = whole_process(case, with_edges)
        check(case, results, with_edges)
        pyfim = [result.seconds for name, result in results.items() if name.startswith("pyfim")]
        if pyfim and not with_edges and case.name in IN_CLOSE_OVER_PYFIM:
            results[ESTIMATE] = Result(min(pyfim) * IN_CLOSE_OVER_PYFIM[case.name], 0, [])
        cells = [f"{count:,}" for count in results["ours ×1"].counts]
        cells += [cell(results.get(name), timeout) for name in columns[1 + len(cells) :]]
        print(f"| {case.name} |", " | ".join(cells), "|", flush=True)

        group = "tuned inputs" if case.name in engine_inputs.TUNED else "inputs kept aside"
        for label, gain in speed_ups(results, own, threads):
            gains.setdefault((label, group), []).append(gain)
    print()
    for (label, group), values in sorted(gains.items()):
        mean, least = geometric_mean(values), min(values)
        print(f"- {label}, {len(values)} {group}: {mean:.2f} times (least {least:.2f})")


def speed_ups(results, own, threads):
    """Inputs that no peer finished are left out, which can only lower the means."""
    peers = {name: each.seconds for name, each in results.items() if not name.startswith("ours")}
    for name, count in own.items():
        for most in sorted({1, count}):
            fair = [seconds for peer, seconds in peers.items() if threads.get(peer, 1) <= most]
            if (best := min(fair, default=float("inf"))) < float("inf"):
                yield f"{name} over the fastest peer on up to {most}", best / results[name].seconds
        if count > 1:
            yield f"{name} over ours ×1", results["ours ×1"].seconds / results[name].seconds


def cell(result, timeout):
    if result is None:
        return ""
    if result.seconds == float("inf"):
        return f"over {timeout:g}"
    return f"{result.seconds:.3g}" + (f" ({result.megabytes:.0f})" if result.megabytes else "")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    for kind in "lister", "builder":
        parser.add_argument(f"--{kind}", action="append", default=[], metavar="NAME=COMMAND")
    parser.add_argument("--only", nargs="+", metavar="INPUT", help="such as mushroom or retail@5")
    parser.add_argument("--timeout", type=float, default=10, help="seconds for each peer's run")
    arguments = parser.parse_args()

    listers = ours("our-concepts")
    for algorithm in "fpgrowth", "eclat":
        listers += from_pypi(f"pyfim-{algorithm}", "fim", "{support}")
    builders = ours("our-lattice")
    for name in "concepts", "FCApy":
        builders += from_pypi(name, name.lower(), most_concepts=60_000)
    for programs, natives in (listers, arguments.lister), (builders, arguments.builder):
        for native in natives:
            programs += variants(*native.split("=", 1))

    with tempfile.TemporaryDirectory() as folder:
        cases = [*engine_inputs.public(arguments.data), *engine_inputs.seeded(Path(folder))]
        cases = [case for case in cases if case.name in (arguments.only or [case.name])]
        for title, programs in ("Lattice with edges", builders), ("Concepts alone", listers):
            print(f"\n## {title}\n\nSeconds, and peak megabytes in brackets.\n")
            compare(cases, programs, arguments.timeout, programs is builders)


if __name__ == "__main__":
    main()
