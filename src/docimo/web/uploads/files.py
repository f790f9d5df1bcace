"""Taking an upload, and opening it with the common reader."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django import forms

from docimo.domain.errors import InputError
from docimo.files.scratch import scratch_folder
from docimo.web.access import MEGABYTE, Request
from docimo.web.refusals import Refusal
from docimo.web.uploads.models import Upload

if TYPE_CHECKING:
    import polars as pl

    from docimo.files.reading import Reading
    from docimo.files.table import Table

MAX_UPLOAD = 200 * MEGABYTE
MAX_ROWS = 3_000_000
_WORKING_COPIES = 20
"""How many times its own size a table takes while it is imported, at the most."""


class UploadForm(forms.Form):
    file = forms.FileField(
        max_length=200,
        help_text=f"CSV, a workbook, Parquet or SPSS, up to {MAX_UPLOAD // MEGABYTE} MB.",
    )

    @classmethod
    def of(cls, request: Request) -> "UploadForm":
        return cls(request.POST, request.FILES) if request.method == "POST" else cls()

    def save(self, request: Request) -> Upload:
        file = self.cleaned_data["file"]
        return Upload.objects.create(owner=request.person, name=file.name, content=file.read())


def own_upload(request: Request, pk: int) -> Upload:
    upload = Upload.objects.filter(pk=pk, owner=request.person).first()
    if upload is None:
        raise Refusal("not_done", 404, reason="The file is no longer waiting. Upload it again.")
    return upload


@contextmanager
def on_disk(upload: Upload) -> Iterator[Path]:
    """A copy that lasts for the block. Messages name the file without its folder."""
    with scratch_folder() as folder:
        path = Path(folder, re.sub(r"[^\w .()-]", "_", upload.name)[-60:].lstrip(". ") or "file")
        path.write_bytes(upload.content)
        try:
            yield path
        except InputError as error:
            raise InputError(str(error).replace(f"{folder}{os.sep}", "")) from None


@contextmanager
def opened(upload: Upload, **settings: Any) -> "Iterator[Reading]":
    """`settings` are those of a `Source`; empty ones are left to the reader."""
    from docimo.files.reading import Reading
    from docimo.files.source import Source

    with on_disk(upload) as path:
        given = {name: value for name, value in settings.items() if value}
        reading = Reading(Source(path, **given))
        reading.tables = [_limited(table) for table in reading.tables]
        yield reading


def _limited(table: "Table") -> "Table":
    """Rows are counted as they are read, so that too many are refused before they fill memory."""
    from docimo.files.memory import require_memory

    def batches() -> "Iterator[pl.DataFrame]":
        rows, size = 0, 0
        for batch in table.batches():
            rows += batch.height
            size += int(batch.estimated_size())
            if rows > MAX_ROWS:
                raise InputError(
                    f"{table.name} is past the limit of {MAX_ROWS:,} rows. Split it up."
                )
            yield batch
        require_memory(size * _WORKING_COPIES, table.name)

    return replace(table, batches=batches)
