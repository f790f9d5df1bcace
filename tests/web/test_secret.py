"""A wrong secret, a changed one, one in the data folder, and a restore under another."""

import pytest

from load import prepared, send, who_finished
from service import SECRET, Service
from stored import copies_of
from tools import free_port

OTHER = "another key for tests only, " * 3
PUBLIC = {"URL": "https://feedback.example.edu"}


def answered(data, **settings):
    """A stopped service whose box holds three ballots."""
    with Service(data, **settings) as service:
        for pair in prepared(service, 3):
            assert send(*pair) == 302
        service.stop()
    return service


def refusal(service, **settings):
    """What `serve` says, which `check` must say too."""
    done = service.on_data("serve", "--port", free_port(), **settings)
    checked = service.on_data("check", **settings)
    assert (done.returncode, checked.returncode, "Traceback" in done.stderr) == (2, 2, False)
    assert done.stderr.strip()[-60:] in checked.stdout
    return done.stderr


def state(service):
    rows = [service.sql(f"SELECT * FROM {t}") for t in ("sealing_datakey", "campaigns_evaluation")]
    return rows, sorted(file.name for file in service.data.iterdir())


def test_a_wrong_or_missing_secret_is_refused_and_changes_nothing(tmp_path):
    service = answered(tmp_path / "data")
    before = state(service)
    for wrong in ({"SECRET_KEY": OTHER}, {"SECRET_KEY": ""}):
        assert "sealed under another secret" in refusal(service, **wrong)
    assert "another secret" in refusal(service, SECRET_KEY=OTHER, OLD_SECRET_KEY=OTHER + "x")
    done = service.on_data("backup", tmp_path / "file", SECRET_KEY=OTHER)
    assert "another secret" in done.stderr and not (tmp_path / "file").exists()
    assert state(service) == before
    assert "The secret opens" in service.on_data("check").stdout


def test_a_changed_secret_needs_the_old_one_once(tmp_path):
    service = answered(tmp_path / "data")
    ((old_wrapping,),) = service.sql("SELECT wrapped FROM sealing_datakey")
    assert any(old_wrapping in copy for copy in copies_of(service).values())
    service.settings |= {"SECRET_KEY": OTHER, "OLD_SECRET_KEY": SECRET}
    assert "Only the old secret opens" in service.on_data("check").stdout
    with service:
        assert "The secret is changed" in service.output
        assert not any(old_wrapping in copy for copy in copies_of(service).values())
    assert "DOCIMO_OLD_SECRET_KEY is no longer needed" in service.on_data("check").stdout
    del service.settings["OLD_SECRET_KEY"]
    with service:
        assert len(who_finished(service)) == 3
    assert "another secret" in refusal(service, SECRET_KEY=SECRET)


@pytest.mark.parametrize("secret", [OTHER, ""])
def test_a_backup_restores_on_another_machine_under_another_secret(tmp_path, secret):
    service = answered(tmp_path / "data")
    service.on_data("backup", tmp_path / "file").check_returncode()
    elsewhere = Service(tmp_path / "elsewhere", SECRET_KEY=secret)
    elsewhere.on_data("restore", tmp_path / "file").check_returncode()
    with elsewhere:
        assert len(who_finished(elsewhere)) == 3


def test_beyond_loopback_the_secret_must_leave_the_data_folder(tmp_path):
    new = Service(tmp_path / "new", SECRET_KEY="")
    assert "set DOCIMO_SECRET_KEY" in refusal(new, **PUBLIC)
    assert not new.data.exists()

    service = Service(tmp_path / "data", SECRET_KEY="")
    service.data.mkdir()
    (service.data / "secret").write_text(SECRET)
    answered(service.data, **service.settings)
    for given in ("", SECRET):
        assert "then delete the file" in refusal(service, SECRET_KEY=given, **PUBLIC)
    # Following that advice loses nothing.
    service.settings |= {"SECRET_KEY": OTHER, **PUBLIC}
    with service:
        assert "secret is no longer needed. Delete it" in service.on_data("check").stdout
    (service.data / "secret").unlink()
    with service:
        assert len(who_finished(service)) == 3
