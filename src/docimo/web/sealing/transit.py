"""Carrying an old backup's plain answers to the migrations that seal them.

A restore first fills the tables as they were. Those answers go in encrypted under a key that
never leaves this process, so that they do not reach the new database's files or log.
"""

import base64
import json
import secrets
from typing import Any

from docimo.web.sealing.keys import new_key
from docimo.web.sealing.seals import seal, unseal

_KEY = new_key()
_MARK = secrets.token_hex(16)
_JSON_COLUMNS = {
    ("campaigns_evaluation", "counts"),
    ("campaigns_evaluation", "comments"),
    ("results_snapshot", "counts"),
}
_TEXT_COLUMN = ("moderation_comment", "text")
_CONVERSIONS = {
    "campaigns_evaluation": ("campaigns", "0003_no_plain_boxes"),
    "results_snapshot": ("results", "0002_pooled_snapshots"),
    "moderation_comment": ("moderation", "0002_sealed_comments"),
}
"""For each table, the migration that takes its plain answers away."""
_declined: dict[int, int] = {}
"""By evaluation. A number's column has no room for a seal, so these wait here."""


def hide_answers(record: dict[str, Any], version: set[tuple[str, str]]) -> None:
    """Change a record of a backup that was made at `version`."""
    table = record["table"]
    if table not in _CONVERSIONS or _CONVERSIONS[table] in version:
        return
    for place, column in enumerate(record["columns"]):
        for row in record["rows"]:
            if (table, column) in _JSON_COLUMNS:
                row[place] = json.dumps(_hidden(json.loads(row[place]), room=4096))
            elif (table, column) == _TEXT_COLUMN:
                row[place] = _hidden(row[place], room=256)
            elif (table, column) == ("campaigns_evaluation", "declined"):
                _declined[row[record["columns"].index("id")]] = row[place]
                row[place] = 0


def revealed(stored: Any) -> Any:
    """A column's value, whether it was hidden or has stood in this database all along."""
    if isinstance(stored, str) and stored.startswith(_MARK):
        return unseal(base64.b64decode(stored.removeprefix(_MARK)), _KEY)
    return stored


def revealed_declined(evaluation: int, stored: int) -> int:
    return _declined.get(evaluation, stored)


def _hidden(value: Any, room: int) -> str:
    return _MARK + base64.b64encode(seal(value, room, _KEY)).decode()
