"""What version 0.1.0 published still counts as published after the upgrade.

In its backup, LAW2 was released with 8 careers and a survey of 6 in 2024-spring. Both files were
then replaced by ones with one more student. Three panels of three experts were published: "Shown"
still is, "Withdrawn" was withdrawn, and "Reopened" was reopened too.
"""

import json
import subprocess
import sys
from pathlib import Path

from service import Service

BACKUP = Path(__file__).parent / "formats" / "published" / "0.1.0.backup"
PUBLISH_AGAIN = """
import json
from docimo.web.processes import set_up_django
set_up_django()
from docimo.web.campaigns.models import Campaign
from docimo.web.evidence.ledger import Ledger
from docimo.web.evidence.models import Careers, Published
from docimo.web.evidence.release import Evidence
from docimo.web.evidence.shown_careers import rows_to_show
from docimo.web.panels.models import Panel, Publication
from docimo.web.panels.publishing import obstacle

upload = Careers.objects.get()
large = max(upload.rows, key=lambda row: row["n"])
(shown,) = rows_to_show(upload, [large["course"]], Ledger(Published.Kind.CAREERS, 5))
runs = Evidence(Campaign.objects.get()).surveyed(lambda shapes: shapes.keys())
found = {
    "careers": [large["n"], shown["n"]],
    "surveys": sorted(sum(run.cells[0][2]) for run in runs),
    "recorded": sorted(Publication.objects.values_list("panel__name", flat=True)),
}
for panel in Panel.objects.all():
    unchanged = obstacle(panel)
    panel.sheets.first().observations.update(cells=["0.1", "0.1"])
    found[panel.name] = [bool(unchanged), bool(obstacle(panel))]
print(json.dumps(found))
"""


def test_careers_surveys_and_panels_of_the_released_version_count(tmp_path):
    service = Service(tmp_path / "data")
    restored = service.on_data("restore", BACKUP)
    assert restored.returncode == 0, restored.stderr
    environment = service.environment | {"DOCIMO_DATA": str(service.data)}
    printed = subprocess.check_output([sys.executable, "-c", PUBLISH_AGAIN], env=environment)
    assert json.loads(printed) == {
        "careers": [9, 8],
        "surveys": [5],  # The run of 2025. The one that grew from 6 to 7 is left out.
        "recorded": ["Reopened", "Shown", "Withdrawn"],
        **{name: [False, True] for name in ("Reopened", "Shown", "Withdrawn")},
    }
