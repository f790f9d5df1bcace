"""What a stopped or killed command leaves on the disk, once the next one has run."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from docimo.web.uploads.receiving import NamelessFileHandler
from service import Service
from tools import eventually

BACKUP = Path(__file__).parent / "formats/0.1.0/data.backup"
INTERRUPTED = """
import os, sys
from docimo import cli

module, function = sys.argv.pop(1).split(":")
stop = int(sys.argv.pop(1))

def profile(frame, event, _):
    if event == "return" and frame.f_code.co_name == function:
        if frame.f_globals["__name__"] == module:
            sys.setprofile(None)
            os.kill(os.getpid(), stop)

sys.setprofile(profile)
cli.run()
"""

pytestmark = pytest.mark.sqlite


def interrupted(service, after, stop, *arguments):
    """Run a command, which gets the signal as soon as the function `after` returns."""
    command = [
        sys.executable,
        "-c",
        INTERRUPTED,
        after,
        int(stop),
        *arguments,
        "--data",
        service.data,
    ]
    done = subprocess.run(list(map(str, command)), env=service.environment, timeout=120)
    assert done.returncode in (-stop, 128 + stop)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_restore_and_a_backup(tmp_path, stop):
    service = Service(tmp_path / "data", DATABASE_URL="")
    interrupted(service, "docimo.web.backup.restoring:_fill", stop, "restore", BACKUP)
    assert service.data.exists() == (stop == signal.SIGKILL)
    assert service.on_data("restore", BACKUP).returncode == 0
    assert names(service.data) == ["docimo.sqlite3"]

    interrupted(service, "docimo.web.backup.envelope:seal", stop, "backup", tmp_path / "a.backup")
    assert (names(tmp_path) == ["data"]) == (stop == signal.SIGTERM)
    assert service.on_data("backup", tmp_path / "b.backup").returncode == 0
    assert names(tmp_path) == ["b.backup", "data"]


def test_a_server_clears_up_after_killed_upgrades_uploads_and_jobs(tmp_path, monkeypatch):
    (temporary := tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    service = Service(tmp_path / "data", DATABASE_URL="")
    service.data.mkdir()
    killed = (
        "import os, pathlib, sys; from docimo.files.scratch import scratch_folder\n"
        "with scratch_folder() as job, scratch_folder(pathlib.Path(sys.argv[1])) as upgrade:\n"
        "    (job / 'roster.csv').touch(); (upgrade / 'copy').touch(); os.kill(os.getpid(), 9)"
    )
    subprocess.run([sys.executable, "-c", killed, service.data])
    left = [*temporary.iterdir(), *service.data.iterdir()]
    assert len(left) == 2
    with service:
        eventually(lambda: not any(folder.exists() for folder in left))


def test_a_large_upload_has_no_name_on_the_disk(settings):
    assert settings.FILE_UPLOAD_HANDLERS[-1].endswith(NamelessFileHandler.__name__)
    handler = NamelessFileHandler()
    handler.new_file("file", "roster.csv", "text/csv", None)
    handler.receive_data_chunk(b"names", 0)
    with handler.file_complete(5) as file:
        assert (os.fstat(file.fileno()).st_nlink, file.name, file.read()) == (
            0,
            "roster.csv",
            b"names",
        )
