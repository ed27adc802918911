"""The CPU time and peak memory of every subcommand, on made-up tables of diagnoses by findings.

Each runs in a process of its own, on one thread. "Function" is the time inside its Python function, which
reads the files; the rest is starting Python and printing. Needs Linux or macOS.

uv run python tests/benchmarks/subcommands.py [--sizes 8x12 200x330] [--only panel] [--profile]
"""

import argparse
import csv
import os
import resource
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from many_diagnoses import table

CASES = 100
COMMANDS = {
    "build": "build table.csv --output model.toml",
    "advise": "advise model.toml {complaint} --save cases/a.workup",
    "advise --json": "advise model.toml {complaint} {answer} --save cases/b.workup --json",
    "batch": "batch model.toml patients.csv --output advice.csv",
    "cases": "cases cases",
    "compare": "compare cases/a.workup cases/b.workup",
    "edit": "edit model.toml --rename 'Finding 1=Renamed' --output edited.toml",
    "export .xdsl": "export model.toml --output model.xdsl",
    "export .net": "export model.toml --output model.net",
    "export .bif": "export model.toml --output model.bif",
    "marginals": "marginals model.toml {complaint}",
    "panel --tests": "panel model.toml {complaint} --tests 'Finding 2,Finding 3,Finding 4'",
    "panel --budget": "panel model.toml {complaint} --budget 5",
    "panel --reach": "panel model.toml {complaint} --reach 0.8",
    "pathway": "pathway model.toml {complaint} --output pathway.json",
    "report": "report model.toml {complaint} --output report.pdf",
    "report --of-model": "report model.toml --of-model --output model.pdf",
    "sensitivity": "sensitivity model.toml {complaint}",
    "sensitivity --json": "sensitivity model.toml {complaint} --json",
    "simulate": "simulate model.toml {complaint} --criterion infogain --cases 20",
    "update": "update model.toml patients.csv --weight 50 --output updated.toml",
    "validate": "validate model.toml few.csv --criterion infogain",
}
CHILD = """
import cProfile, pstats, sys, time
from workup.cli.commands import COMMANDS
from workup.launch import main

profile, name = sys.argv[1] == "True" and cProfile.Profile(), sys.argv[2]

def timed(run=COMMANDS[name].run, **options):
    began = time.process_time()
    try:
        return run(**options)
    finally:
        open("function.txt", "w").write(f"{time.process_time() - began:.1f}")

COMMANDS[name] = COMMANDS[name]._replace(run=timed)
if profile:
    import signal
    signal.signal(signal.SIGXCPU, lambda *_: sys.exit("Over the limit."))
    profile.enable()
try:
    sys.exit(main(sys.argv[2:]))
finally:
    if profile:
        profile.disable()
        pstats.Stats(profile, stream=open("profile.txt", "w")).sort_stats("cumtime").print_stats("workup", 30)
"""


def write_tables(folder, diagnoses, findings):
    """The knowledge table; patients with all their findings; and a fifth of those. Returns two findings."""
    rng = np.random.default_rng(1)
    chances = table(diagnoses, findings, 0, rng).round(2)
    chances[rng.integers(diagnoses, size=findings), np.arange(findings)] = 0.3  # so that none is left out
    headings = ["Diagnosis", *(f"Finding {i}" for i in range(findings))]
    truths = rng.integers(diagnoses, size=CASES)
    results = np.where(rng.random((CASES, findings)) < chances[truths], "yes", "no")
    patients = [[f"Disease {truth}", *row] for truth, row in zip(truths, results, strict=True)]
    knowledge = [[f"Disease {i}", *(f"{p:g}" for p in row)] for i, row in enumerate(chances)]
    for name, rows in {"table": knowledge, "patients": patients, "few": patients[: CASES // 5]}.items():
        with (folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([headings, *rows])
    (folder / "cases").mkdir(exist_ok=True)
    return {"complaint": "--observe 'Finding 0=yes'", "answer": "--observe 'Finding 5=no'"}


def measure(command, folder, options):
    def limit():
        resource.setrlimit(resource.RLIMIT_CPU, (options.limit, options.limit + 10))

    (folder / "function.txt").write_text("?")
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "LOKY_MAX_CPU_COUNT"), "1")
    with (folder / "output.txt").open("w") as output, (folder / "errors.txt").open("w") as errors:
        child = subprocess.Popen(
            [sys.executable, "-c", CHILD, str(options.profile), *shlex.split(command)],
            cwd=folder,
            env=os.environ | threads | {"XDG_DATA_HOME": str(folder), "QT_QPA_PLATFORM": "offscreen"},
            stdout=output,
            stderr=errors,
            preexec_fn=limit,
        )
        _, status, usage = os.wait4(child.pid, 0)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    printed = (folder / "output.txt").read_text().splitlines()
    outcome = f"{len(printed):,} lines"
    if status:
        outcome = "over the limit" if os.WIFSIGNALED(status) else (folder / "errors.txt").read_text()[-200:]
    function = (folder / "function.txt").read_text()
    return f"{usage.ru_utime + usage.ru_stime:.1f} s | {function} s | {megabytes:,.0f} MB | {outcome.strip()}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sizes", nargs="+", default=["8x12", "200x330", "2000x2000"])
    parser.add_argument("--only", nargs="+", default=[""], help="the commands that begin so, after build")
    parser.add_argument("--limit", type=int, default=60, help="seconds of CPU time for each command")
    parser.add_argument("--folder", type=Path, help="keep the files here, and reuse a model that is there")
    parser.add_argument("--profile", action="store_true", help="print where each command's time goes")
    options = parser.parse_args()
    print("| Size | Command | CPU time | Function | Peak memory | Output |")
    with tempfile.TemporaryDirectory() as temporary:
        for size in options.sizes:
            (folder := (options.folder or Path(temporary)) / size).mkdir(parents=True, exist_ok=True)
            findings = write_tables(folder, *map(int, size.split("x")))
            for name, command in COMMANDS.items():
                is_needed = name == "build" and not (folder / "model.toml").exists()
                if is_needed or name.startswith(tuple(options.only)):
                    print(
                        f"| {size} | {name} | {measure(command.format(**findings), folder, options)} |",
                        flush=True,
                    )
                    if options.profile:
                        print((folder / "profile.txt").read_text())


if __name__ == "__main__":
    main()
