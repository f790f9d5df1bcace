"""Data from other versions. A later version is this one with two more migrations."""

import json
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.core.management import call_command

import docimo
from docimo.version import __version__
from load import results_page, who_finished
from rows import everything
from service import SECRET, Service
from tools import free_port

FORMATS = Path(__file__).parent / "formats"
RELEASES = sorted(path.parent.name for path in FORMATS.glob("*/rows.json"))
MIGRATION = """
from django.db import migrations, models

class Migration(migrations.Migration):
    dependencies = [("catalogue", "{}")]
    operations = [{}]
"""
RENAME = "migrations.RunSQL(\"UPDATE catalogue_term SET name = name || '!'\")"
ADD = 'migrations.AddField("term", "note", models.TextField(null=True))'


def later_version(folder, monkeypatch, last=ADD):
    """Commands run it from here on."""
    shutil.copytree(Path(docimo.__file__).parent, folder / "docimo")
    migrations = folder / "docimo" / "web" / "catalogue" / "migrations"
    latest = max(migrations.glob("0*.py")).stem
    (migrations / "9001_rename.py").write_text(MIGRATION.format(latest, RENAME))
    (migrations / "9002_last.py").write_text(MIGRATION.format("9001_rename", last))
    monkeypatch.setenv("PYTHONPATH", str(folder))


def term_of(service):
    return service.sql("SELECT name FROM catalogue_term")[0][0]


@pytest.fixture
def stopped(tmp_path):
    """A service of this version, with one term."""
    with Service(tmp_path / "data") as service:
        service.sql("INSERT INTO catalogue_term (name, place) VALUES ('Spring', 0)")
    return service


@pytest.mark.django_db
def test_the_migrations_match_the_models():
    call_command("makemigrations", check=True, dry_run=True)


@pytest.mark.sqlite
def test_this_version_has_its_format_kept():
    assert __version__ in RELEASES, "Run: python tests/web/formats/make.py"


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("source", ["backup", pytest.param("folder", marks=pytest.mark.sqlite)])
def test_each_released_format_opens_with_its_data(release, source, tmp_path, django_db_blocker):
    """A released migration must never change. Before a release, run formats/make.py again."""
    if source == "folder":
        service = Service(tmp_path / "data", DATABASE_URL="")
        with zipfile.ZipFile(FORMATS / release / "data.zip") as archive:
            archive.extractall(service.data)
    else:
        service = Service(tmp_path / "data")
        done = service.on_data("restore", FORMATS / release / "data.backup")
        assert done.returncode == 0, done.stderr
    with service, django_db_blocker.unblock():
        assert len(who_finished(service)) == 6
        assert "LAW1" in results_page(service)
        found = {table: len(rows) for table, rows in everything(service).items()}
    assert json.loads((FORMATS / release / "rows.json").read_text()).items() <= found.items()


def test_servers_that_start_together_upgrade_once(stopped, tmp_path, monkeypatch):
    with monkeypatch.context() as upgraded:
        later_version(tmp_path / "later", upgraded)
        servers = [Service(stopped.data, **stopped.settings) for _ in range(3)]
        try:
            with ThreadPoolExecutor() as pool:
                list(pool.map(Service.start, servers))
        finally:
            for server in servers:
                server.kill()
    assert stopped.sql("SELECT name, note FROM catalogue_term") == [("Spring!", None)]
    assert len([*stopped.data.glob("*.backup")]) == (not stopped.settings["DATABASE_URL"])

    for command in (("serve", "--port", free_port()), ("backup", tmp_path / "file"), ("check",)):
        done = stopped.on_data(*command)
        assert (done.returncode, "newer docimo" in done.stdout + done.stderr) == (2, True)


def test_a_failed_upgrade_changes_nothing(stopped, tmp_path, monkeypatch):
    with monkeypatch.context() as upgraded:
        later_version(tmp_path / "later", upgraded, 'migrations.RunSQL("SELECT missing")')
        done = stopped.on_data("serve", "--port", free_port())
    assert (done.returncode, "is as it was" in done.stderr) == (2, True)
    with stopped:
        assert term_of(stopped) == "Spring"


def test_an_older_backup_is_upgraded(stopped, tmp_path, monkeypatch):
    stopped.on_data("backup", tmp_path / "file")
    later_version(tmp_path / "later", monkeypatch)
    target = Service(tmp_path / "target")
    done = target.on_data("restore", tmp_path / "file")
    assert done.returncode == 0, done.stderr
    assert target.sql("SELECT name, note FROM catalogue_term") == [("Spring!", None)]


@pytest.mark.sqlite
def test_the_safety_copy_is_encrypted_and_takes_the_earlier_version_back(tmp_path, monkeypatch):
    with Service(tmp_path / "data", DATABASE_URL="", BACKUP_KEY="") as service:
        service.sql("INSERT INTO catalogue_term (name, place) VALUES ('Spring', 0)")
    with monkeypatch.context() as upgraded:
        later_version(tmp_path / "later", upgraded)
        with service:
            assert term_of(service) == "Spring!"
    (copy,) = service.data.glob("before-upgrade-*")
    assert b"Spring" not in copy.read_bytes()
    assert "passphrase is the service's secret" in service.output and SECRET not in service.output
    earlier = Service(tmp_path / "earlier", DATABASE_URL="", BACKUP_KEY=SECRET)
    earlier.on_data("restore", copy)
    assert term_of(earlier) == "Spring"
