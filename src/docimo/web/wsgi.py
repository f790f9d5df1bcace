"""The application that each of the server's workers runs."""

from pathlib import Path

from whitenoise import WhiteNoise

from docimo.web.database import use_pool
from docimo.web.processes import end_with_parent, set_up_django
from docimo.web.resources import allow_many_connections

end_with_parent()
allow_many_connections()
set_up_django()

from docimo.web.lanes import GATE_THREADS, PAGE_THREADS, Lanes  # noqa: E402 (It needs the models.)

use_pool(PAGE_THREADS + GATE_THREADS)

application = WhiteNoise(Lanes(), max_age=3600)
for part in ("reports", "web"):
    application.add_files(Path(__file__).parents[1] / part / "assets", prefix="assets/")
