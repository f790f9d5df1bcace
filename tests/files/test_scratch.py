"""Runs that are stopped or killed, and what the next run makes of their scratch folders."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from docimo.files import scratch
from docimo.files.scratch import PREFIX, clear_abandoned, drafted_file, scratch_folder
from docimo.reports.folder import replacing

KILLED_AT_A_STEP = """
import os, signal, sys
from pathlib import Path
from docimo.reports.folder import replacing

steps = int(sys.argv[2])

def count(event, arguments):
    global steps
    if event in ("os.mkdir", "os.rename", "os.remove", "os.rmdir"):
        steps -= 1
        if steps == 0:
            os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(count)
with replacing(Path(sys.argv[1])) as draft:
    (draft / "index").write_text("new")
"""

REPORT_THAT_WAITS = """
import time
from docimo import cli
from docimo.reports import folder

def wait(*_):
    print("written", flush=True)
    time.sleep(60)

folder.replace_folder = wait
cli.run()
"""
STUDY = """pdf = false
[answers]
file = "a.csv"
course = "course"
columns = ["q"]
best = 5
worst = 1
"""


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def earlier_report(folder):
    with replacing(folder) as draft:
        (draft / "index").write_text("old")
    (folder / "minutes").write_text("mine")


def killed_at(step, folder):
    return subprocess.run([sys.executable, "-c", KILLED_AT_A_STEP, folder, str(step)]).returncode


def test_a_kill_at_any_step_loses_no_report_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(scratch, "_SECONDS_TO_LOCK", -1)
    indexes = []
    for step in range(1, 40):
        folder = tmp_path / str(step) / "report"
        earlier_report(folder)
        status = killed_at(step, folder)
        clear_abandoned(folder.parent)
        assert names(folder.parent) == ["report"]
        assert (folder / "minutes").read_text() == "mine"
        indexes.append((folder / "index").read_text())
        if status == 0:
            break
        assert status == -signal.SIGKILL
    assert status == 0
    assert indexes.count("old") > 3 and indexes.count("new") > 3


@pytest.mark.parametrize("name_taken", [False, True])
def test_the_next_report_finds_the_one_that_was_moved_aside(tmp_path, name_taken):
    folder = tmp_path / "report"
    earlier_report(folder)
    aside = tmp_path / f"{PREFIX}dead"
    (aside / "work").mkdir(parents=True)
    (aside / "earlier").mkdir()
    folder.rename(aside / "earlier/report")
    if name_taken:
        folder.mkdir()
    with replacing(folder) as draft:
        (draft / "index").write_text("new")
    kept = "report-earlier-dead" if name_taken else "report"
    assert names(tmp_path) == sorted({"report", kept})
    assert (tmp_path / kept / "minutes").read_text() == "mine"


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_live_report_is_left_alone_and_a_stopped_one_leaves_nothing(tmp_path, stop):
    (tmp_path / "a.csv").write_text("course,q\n" + "A,4\nB,5\n" * 10)
    (tmp_path / "study.toml").write_text(STUDY)
    earlier_report(tmp_path / "report")
    before = names(tmp_path)
    with subprocess.Popen(
        [sys.executable, "-c", REPORT_THAT_WAITS, "report", "study.toml"],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as run:
        try:
            assert run.stdout.readline() == b"written\n"
            clear_abandoned(tmp_path)
            assert list(tmp_path.glob(f"{PREFIX}*/work/index.html"))
        finally:
            run.send_signal(stop)
    if stop == signal.SIGKILL:
        assert names(tmp_path) != before
        with scratch_folder(tmp_path):
            pass
    else:
        assert run.returncode == 128 + stop
    assert names(tmp_path) == before
    assert (tmp_path / "report/index").read_text() == "old"


def test_folders_of_one_process_are_private_and_leave_each_other_alone(tmp_path):
    with scratch_folder(tmp_path) as first:
        (first / "roster").write_text("names")
        with scratch_folder(tmp_path):
            assert (first / "roster").exists()
        assert first.parent.stat().st_mode & 0o077 == 0
    assert names(tmp_path) == []


def test_links_new_folders_and_other_users_folders_are_left_alone(tmp_path, monkeypatch):
    (tmp_path / "mine/work").mkdir(parents=True)
    (tmp_path / f"{PREFIX}link").symlink_to(tmp_path / "mine")
    (tmp_path / f"{PREFIX}new").mkdir()
    clear_abandoned(tmp_path)
    (tmp_path / f"{PREFIX}theirs/work").mkdir(parents=True)
    monkeypatch.setattr(os, "getuid", lambda: -1)
    clear_abandoned(tmp_path)
    assert len(names(tmp_path)) == 4
    assert names(tmp_path / "mine") == ["work"]


def test_an_earlier_report_that_cannot_be_put_back_is_kept(tmp_path, monkeypatch):
    earlier_report(tmp_path / "report")

    def refuse(*_):
        raise PermissionError

    with monkeypatch.context() as patch, scratch_folder(tmp_path) as draft:
        (draft.parent / "earlier").mkdir()
        (tmp_path / "report").rename(draft.parent / "earlier/report")
        patch.setattr(Path, "rename", refuse)
    clear_abandoned(tmp_path)
    assert (tmp_path / "report/minutes").read_text() == "mine"


def test_a_failed_file_leaves_the_earlier_one(tmp_path):
    (tmp_path / "model.json").write_text("old")
    with pytest.raises(KeyboardInterrupt), drafted_file(tmp_path / "model.json") as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
