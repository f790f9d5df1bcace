from pathlib import Path

import pytest

from docimo import OutputError
from docimo.reports.folder import MANIFEST, file_names, replacing


def publish(folder, **files):
    with replacing(folder) as draft:
        for name, text in files.items():
            (draft / name).write_text(text)


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.name != MANIFEST}


def test_a_new_report_replaces_the_old_and_keeps_the_users_files(tmp_path):
    publish(tmp_path / "out", index="1", stale="1")
    (tmp_path / "out/minutes").write_text("mine")
    publish(tmp_path / "out", index="2")
    assert contents(tmp_path / "out") == {"index": "2", "minutes": "mine"}
    with pytest.raises(OutputError, match="would be overwritten"):
        publish(tmp_path / "out", minutes="ours")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_someone_elses_folder_is_never_touched(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(OutputError, match="not a docimo report"):
        publish(tmp_path, index="1")
    with pytest.raises(OutputError, match="is a file"):
        publish(tmp_path / "index.html")
    assert contents(tmp_path) == {"index.html": "mine"}


@pytest.mark.parametrize("fault", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_run_leaves_the_earlier_report_whole(tmp_path, fault):
    publish(tmp_path / "out", index="1")
    with pytest.raises((OutputError, KeyboardInterrupt)), replacing(tmp_path / "out") as draft:
        (draft / "index").write_text("half")
        raise fault
    assert contents(tmp_path / "out") == {"index": "1"}
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_a_failed_swap_puts_the_earlier_report_back(tmp_path, monkeypatch):
    publish(tmp_path / "out", index="1")
    rename = Path.rename

    def failing(path, target):
        if path.name == "work":
            raise PermissionError(13, "Permission denied")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", failing)
    with pytest.raises(OutputError, match="Permission denied"):
        publish(tmp_path / "out", index="2")
    assert contents(tmp_path / "out") == {"index": "1"}


def test_file_names_are_safe_and_distinct():
    names = ["../../etc", "A/B", "a b", "CON", "数学", "物理", "x" * 500, "x" * 501, "01001"]
    found = file_names(names)
    assert len({name.lower() for name in found.values()}) == len(names)
    assert all(
        len(n) < 70 and n.replace("_", "").replace("-", "").isalnum() for n in found.values()
    )
    assert (found["01001"], found["CON"][:4]) == ("01001", "CON_")
    assert list(file_names(["Dr. Weiß", "Dr. 王", "Müller"]).values()) == [
        "Dr-Weiß",
        "Dr-王",
        "Muller",
    ]
