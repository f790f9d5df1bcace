"""Canvas's "student analysis" of a survey or quiz."""

import re

from docimo.files.layouts.head import MOMENT, WHOLE, Head
from docimo.files.layouts.layout import Attempts, Layout

# The section's place, by the number of columns before the time of submission. They are:
# [name, id, [sis_id], [root_account]], section, section_id, [section_sis_id].
_SECTION = {2: 0, 3: 0, 4: 2, 5: 2, 6: 3, 7: 4}
_STUDENT = 1


def canvas(head: Head) -> Layout | None:
    """Each question is headed "101: Text", and the next column by its points, such as "0.0"."""
    asked = [re.fullmatch(r"(?s)\d+: ?(.*)", name.strip()) for name in head.header]
    questions = [place for place, match in enumerate(asked[:-1]) if match]
    points = [place + 1 for place in questions]
    if not any(re.fullmatch(r"\d[^:]*", head.header[place].strip()) for place in points):
        return None
    leading = range(questions[0])
    times = [place for place in leading if head.holds(place, MOMENT)] or head.places("submitted")
    if not times:
        return None
    submitted = times[-1]
    section = next(iter(head.places("section")), _SECTION.get(submitted, submitted))
    attempts = None
    if submitted + 1 in leading and head.holds(submitted + 1, WHOLE):
        student = next(iter(head.places("id")), min(_STUDENT, section - 1))
        attempts = Attempts(student if student >= 0 else None, submitted + 1)
    return Layout(
        head.header,
        "Canvas",
        wording=[match[1] if match else "" for match in asked],
        private=[*range(section), submitted],
        bookkeeping=[
            *(place for place in leading if place > section and place != submitted),
            *points,
            *range(points[-1], len(head.header))[:4],
        ],
        attempts=attempts,
    )
