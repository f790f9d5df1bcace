"""Upgrading and restoring data from before the boxes were sealed."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from docimo.web.sealing.seals import unseal
from load import results_page
from service import Service
from stored import boxes_of, copies_of, holding, key_of
from tools import free_port

BACKUP = Path(__file__).parent / "formats" / "0.1.0" / "data.backup"
RESTORE_AS_IT_WAS = """
from docimo.web import schema
from docimo.web.backup import restoring
migrate_to, calls = schema.migrate_to, []
schema.migrate_to = lambda version: calls or calls.append(migrate_to(version))
restoring.hide_answers = restoring.clear_old_copies = lambda *_: None
"""
KILLED_WHILE_SEALING = """
import os
from docimo.web.sealing import seals
seals.seal = lambda *_: os._exit(9)
"""
KILLED_BEFORE_CLEARING = """
import os
from docimo.web.sealing import clearing
clearing.clear_old_copies = lambda: os._exit(9)
"""
# Six were released, one of whom was absent. Then a seventh answered, and an eighth declined.
RELEASED = {
    "0|attending|aims": [5, 0, 0, 0, 0, 0],
    "0|absent|aims": [0, 0, 0, 0, 1, 0],
    "0|attending|structure": [1, 4, 0, 0, 0, 0],
}
BOX = RELEASED | {"0|absent|aims": [0, 0, 0, 1, 1, 0], "0|absent|late": [1, 0]}
TAKEN = ["Remark A", "Remark A", "Remark B", "Remark C", "Remark removed"]
WRITTEN = {"0||keep": [*TAKEN, "Remark A", "Remark late"], "0||change": ["Remark alone"]}
PLAIN = ("Remark", "0|absent|")


def patched(service, patch, *arguments):
    program = f"{patch}\nimport sys\nfrom docimo.cli import main\nsys.exit(main())"
    command = [sys.executable, "-c", program, *map(str, arguments), "--data", service.data]
    return subprocess.run(command, env=service.environment, timeout=180).returncode


@pytest.fixture
def old(tmp_path):
    """A stopped service with plain boxes, and with statistics on them."""
    service = Service(tmp_path / "old")
    assert patched(service, RESTORE_AS_IT_WAS, "restore", BACKUP) == 0
    service.sql(
        f"UPDATE campaigns_evaluation SET turnout = 8, declined = 1, counts = '{json.dumps(BOX)}',"
        f" comments = '{json.dumps(WRITTEN)}', finished = '[3, 4, 5, 6, 7, 8, 9, 300]'"
    )
    service.sql(
        f"UPDATE results_snapshot SET counts = '{json.dumps(RELEASED)}', unsplit = '[\"0||aims\"]'"
    )
    columns = "evaluation_id, campaign_id, about, question, text, flag, verdict, released"
    for text in TAKEN:
        verdict = "remove" if "removed" in text else "show"
        values = f"1, 1, 0, 'keep', '{text}', '', '{verdict}', TRUE"
        service.sql(f"INSERT INTO moderation_comment ({columns}) VALUES ({values})")
    careers = '[{"course": 1, "n": 7, "withheld": true, "letter": "Remark on careers"}]'
    values = f"'Careers', '2020-01-01 08:00', '[]', '{careers}'"
    service.sql(f"INSERT INTO evidence_careers (name, at, years, rows) VALUES ({values})")
    service.sql("ANALYZE")
    return service


def assert_converted(service, log_since=None):
    assert holding(copies_of(service, log_since), *PLAIN) == set()
    assert boxes_of(service) == [
        {
            "turnout": 8,
            "declined": 1,
            "finished": [3, 4, 5, 6, 7, 8, 9, 300],
            "counts": {"0|absent|aims": [0, 0, 0, 1, 0, 0], "0|absent|late": [1, 0]},
            "comments": {"0||keep": ["Remark A", "Remark late"], "0||change": ["Remark alone"]},
        }
    ]
    ((counts, releases),) = service.sql(
        "SELECT CAST(counts AS text), releases FROM results_snapshot"
    )
    pooled = {"0||aims": [5, 0, 0, 0, 1, 0], "0|attending|structure": [1, 4, 0, 0, 0, 0]}
    assert (json.loads(counts), releases) == (pooled, 1)
    sealed = service.sql("SELECT sealed FROM moderation_comment ORDER BY id")
    assert [unseal(text, key_of(service)) for (text,) in sealed] == TAKEN
    assert not service.sql("SELECT 1 FROM sealing_datakey WHERE needs_clearing")


def test_an_upgrade_seals_and_clears_however_often_it_is_interrupted(old):
    copies = copies_of(old)
    assert holding(copies, *PLAIN) == (set(copies) - {"folder"} or {"folder"})
    assert "not sealed yet" in old.on_data("check").stdout
    pages = old.sql("SELECT packed FROM results_card ORDER BY id")

    assert patched(old, KILLED_WHILE_SEALING, "serve", "--port", free_port()) == 9
    ((counts,),) = old.sql("SELECT CAST(counts AS text) FROM campaigns_evaluation")
    assert json.loads(counts) == BOX
    assert patched(old, KILLED_BEFORE_CLEARING, "serve", "--port", free_port()) == 9
    assert "may hold old copies" in old.on_data("check").stdout
    with old:
        assert_converted(old)
        page = results_page(old)
    assert old.sql("SELECT packed FROM results_card ORDER BY id") == pages
    assert (page.count("Remark A"), "Remark removed" in page) == (2, False)


@pytest.mark.alone
def test_an_old_backup_is_sealed_before_it_reaches_the_new_database(old, tmp_path, log_position):
    old.on_data("backup", tmp_path / "file").check_returncode()
    new = Service(tmp_path / "new", SECRET_KEY="another key for tests only, " * 3)
    start = log_position(new)
    new.on_data("restore", tmp_path / "file").check_returncode()
    assert_converted(new)
    assert holding(copies_of(new, start), "Remark alone", "Remark removed", "absent|late") == set()
