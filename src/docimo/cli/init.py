import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import docimo
from docimo.cli.options import tell
from docimo.domain.text import joined


def init(
    *files: Path,
    output: Annotated[Path, Parameter(alias="-o")] = Path("study.toml"),
    sheet: Annotated[str | None, Parameter(metavar="NAMES")] = None,
    encoding: Annotated[str | None, Parameter(metavar="NAME")] = None,
) -> None:
    """Look at your files, and propose a commented study file for them.

    Parameters
    ----------
    files
        Exports of answers, course means, course facts, renamed codes, exam careers or panel grades.
    output
        The study file to write. It is printed too.
    sheet
        The sheet or sheets to read, where a workbook has several tables.
    encoding
        The text encoding, if the detected one is wrong.
    """
    proposal = docimo.init(docimo.Source(list(files), sheet=sheet, encoding=encoding), output)
    sys.stdout.buffer.write(proposal.text.encode())
    sys.stdout.flush()
    blanks = joined(dict.fromkeys(proposal.to_fill_in), most=12)
    to_do = f", fill in {blanks}" if blanks else ""
    tell("", proposal.table(), "", *proposal.notes)
    tell(f"Wrote {output}. Check it{to_do}, then run: docimo report {output}")
