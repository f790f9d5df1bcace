"""Every benchmark, in turn.

    python benchmarks [PART ...] [--seed N]

The parts are: interfaces, peers, service. A peer that is not installed is skipped.
"""

import argparse
import importlib.util
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
INSTEVAL = HERE.parents[1] / "shared/data/insteval.csv"


def scripts(seed, clmm):
    """Each part's scripts: what they need installed, and their arguments."""
    seeded = ["--seed", seed]
    ratings = [INSTEVAL] if INSTEVAL.exists() else []
    return {
        "interfaces": [("docimo", "interfaces.py", *seeded)],
        "peers": [
            ("pandas", "score.py", *seeded, "--repeats", 3),
            ("statsmodels", "adjust.py", "--repeats", 3),
            ("docimo", "fair.py", "speed", *ratings, *["--clmm"] * clmm),
            ("docimo", "panel.py"),
            ("weasyprint", "pdfs.py"),
        ],
        "service": [
            ("pytest_django", "submissions.py"),
            ("pytest_django", "large_class.py"),
            ("pytest_django", "releases.py", *seeded),
        ],
    }


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--clmm", action="store_true", help="R's clmm takes about nine minutes")
    options, failed = parser.parse_args(), False
    known = scripts(options.seed, options.clmm)
    if not known.keys() >= set(options.parts):
        parser.error(f"the parts are {', '.join(known)}")
    for part in options.parts or known:
        for needed, script, *arguments in known[part]:
            print(f"\n== {script}", flush=True)
            if importlib.util.find_spec(needed):
                failed |= bool(
                    subprocess.call([sys.executable, HERE / script, *map(str, arguments)])
                )
            else:
                print(f'Skipped for want of {needed}: pip install ".[benchmark,test]"')
    return failed


sys.exit(main())
