"""Every analysis through the library, the command and its report, at three sizes.

    python benchmarks/interfaces.py [FEATURE ...] [--seed 1] [--usual 100000]

A size is a number of questionnaires; `inputs.py` scales the other files with it. The library's
time is that of a second call in one process. Reports hold pages, charts, data and the workbook.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from inputs import QUESTIONS, write_inputs
from measure import DOCIMO, run

ANSWERS = {"unit": "course", "answers": f"Q1..Q{QUESTIONS}"}
CAREERS = {name: name for name in ("student", "started", "passed")} | {"as_of": "2027-01-01"}
RATINGS = {"rating": "rating", "best": 5, "worst": 1, "factors": "size,year", "cluster": "course"}
FEATURES = {
    "score": ("answers.csv", ANSWERS),
    "careers": ("careers.csv", {"unit": "course", **CAREERS}),
    "adjust": ("ratings.csv", RATINGS | {"min_answers": 1}),
    "fair": ("answers.csv", {**ANSWERS, "offering": "term"}),
    "panel": ("grades.csv", {}),
    "duncan": ("groups.csv", {"group": "group", "value": "y"}),
    "init": ("answers.csv", {}),
    "report": ("study.toml", {}),
}
CALL = """
import docimo, json, sys, time
function, settings = getattr(docimo, sys.argv[1]), json.loads(sys.argv[3])
for _ in range(2):
    start = time.perf_counter()
    function(sys.argv[2], **settings)
print(time.perf_counter() - start)
"""


def interfaces(feature, folder):
    """Each one's name, seconds and peak megabytes."""
    file, settings = FEATURES[feature]
    path, output = folder / file, ["-o", folder / f"{feature}-output"]
    flags = [f"--{key}={value}".replace("_", "-") for key, value in settings.items()]
    command = [*DOCIMO, feature, path, *(flag.replace("--factors", "--for") for flag in flags)]
    if feature == "init":
        commands = {"command": [*command, "-o", folder / "proposed.toml"]}
    else:
        call = [sys.executable, "-c", CALL, feature, path, json.dumps(settings)]
        yield "library", float(subprocess.check_output(call, stderr=subprocess.DEVNULL)), None
        commands = {"command": [*command, "--format", "csv"], "report": [*command, *output]}
    if feature == "report":
        commands = {"pages": [*command, *output, "--no-pdf"], "and PDFs": [*command, *output]}
    for name, own in commands.items():
        cost = run(own)
        yield name, cost.seconds, cost.megabytes


def main(features, seed, usual):
    for name, arguments in {
        "python": ["-c", ""],
        "docimo --help": ["-m", "docimo", "--help"],
    }.items():
        cost = min((run([sys.executable, *arguments]) for _ in range(5)), key=lambda c: c.seconds)
        print(f"{name:18}{cost}")
    sizes = (30, usual, 10 * usual)
    print(f"{'':18}{''.join(f'{size:19,}' for size in sizes)}   growth over the last step")
    with tempfile.TemporaryDirectory() as root:
        folders = [Path(root, str(size)) for size in sizes]
        for size, folder in zip(sizes, folders, strict=True):
            folder.mkdir()
            write_inputs(folder, size, seed)
        for feature in features or FEATURES:
            for costs in zip(*(interfaces(feature, folder) for folder in folders), strict=True):
                cells = [
                    f"{s:8.2f} s " + (f"{mb:5.0f} MB" if mb else " " * 8) for _, s, mb in costs
                ]
                (name, before, memory_before), (_, after, memory) = costs[1:]
                growth = f"{after / before:4.1f}× time"
                growth += f", {memory / memory_before:.1f}× memory" if memory else ""
                print(f"{feature:8}{name:10}{''.join(cells)}   {growth}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("features", nargs="*")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--usual", type=int, default=100_000)
    main(**vars(parser.parse_args()))
