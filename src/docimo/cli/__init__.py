"""The `docimo` command. Each subcommand is a thin call to the library function of its name."""

import logging
import os
import signal
import sys
import time
from collections.abc import Sequence

from cyclopts import App, CycloptsError, MissingArgumentError, Parameter

from docimo.domain import progress
from docimo.domain.errors import DocimoError
from docimo.version import __version__

COMMANDS = {
    "demo": "Report on a synthetic university.",
    "init": "Propose a study file for your files.",
    "report": "Run a study file, and write its report and PDFs.",
    "score": "Score questionnaires with ordinal indexes.",
    "careers": "Score how soon students pass.",
    "fair": "Compare courses or teachers with an ordinal multilevel model.",
    "adjust": "Take class size and the like out of course means.",
    "panel": "Rank teachers from experts' interval grades.",
    "duncan": "Run Duncan's multiple range test on any groups.",
    "serve": "Run the web service.",
    "check": "Check the web service's settings.",
    "backup": "Save the web service's data in an encrypted file.",
    "restore": "Put a backup into an empty database.",
}
"""Described here, so that listing them imports none."""
BAD_INPUT = 2
_PROGRESS_SECONDS = 3

app = App(
    name="docimo",
    help="Evaluate university teaching from student feedback, exam careers and expert panels.",
    version=__version__,
    default_parameter=Parameter(negative=()),
    result_action="return_value",
)
for place, (command, about) in enumerate(COMMANDS.items()):
    app.command(f"docimo.cli.{command}:{command}", name=command, sort_key=place, help=about)


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        app(arguments, exit_on_error=False, print_error=False)
    except (CycloptsError, DocimoError) as error:
        print(f"docimo: {_worded(error)}", file=sys.stderr)
        return BAD_INPUT
    except MemoryError:
        print("docimo: There is not enough memory. Split the input up.", file=sys.stderr)
        return BAD_INPUT
    except BrokenPipeError:
        # The reader of a pipe has stopped, as `head` does. Python would complain on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _worded(error: Exception) -> str:
    """Cyclopts words a missing value for programmers."""
    if isinstance(error, MissingArgumentError) and error.argument:
        name, command = error.keyword or error.argument.name, " ".join(error.command_chain or ())
        return f"Give a value for {name}. For its meaning: docimo {command} --help"
    return str(error)


def _show_progress() -> None:
    """A line every few seconds, so that a quick run prints none."""
    last = time.monotonic()

    def is_due(record: logging.LogRecord) -> bool:
        nonlocal last
        due = time.monotonic() - last >= _PROGRESS_SECONDS
        last = time.monotonic() if due else last
        return due or record.levelno > logging.INFO

    handler = logging.StreamHandler()
    handler.addFilter(is_due)
    progress.LOG.addHandler(handler)
    progress.LOG.setLevel(logging.INFO)


def _unwind_on_signals() -> None:
    """By default, these signals end Python before it can remove its unfinished work."""
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no SIGHUP.
        if number and signal.getsignal(number) == signal.SIG_DFL:  # `nohup` ignores SIGHUP.
            signal.signal(number, lambda received, _: sys.exit(128 + received))


def run() -> None:
    _unwind_on_signals()
    _show_progress()
    sys.exit(main())
