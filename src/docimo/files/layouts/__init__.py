"""The layouts of survey tools' exports, each recognised from its first rows."""

from dataclasses import replace

from docimo.files.header import Rows, header_place
from docimo.files.layouts.canvas import canvas
from docimo.files.layouts.evasys import evasys
from docimo.files.layouts.forms import google_forms, microsoft_forms
from docimo.files.layouts.head import Head
from docimo.files.layouts.layout import Layout
from docimo.files.layouts.limesurvey import limesurvey
from docimo.files.layouts.moodle import moodle_feedback, moodle_questionnaire
from docimo.files.layouts.qualtrics import qualtrics
from docimo.files.layouts.surveymonkey import surveymonkey

_TITLE_ROWS = 12
# Those with the plainest marks come first.
_TOOLS = (
    qualtrics,
    surveymonkey,
    canvas,
    microsoft_forms,
    limesurvey,
    moodle_questionnaire,
    evasys,
    google_forms,
    moodle_feedback,
)


def recognise_layout(rows: Rows) -> tuple[int, Layout]:
    """The layout, and the index of its first header row."""
    for place in range(min(len(rows), _TITLE_ROWS)):
        if layout := tool_layout(rows[place:]):
            return place, layout
    place = header_place(rows)
    return place, Layout(rows[place])


def tool_layout(rows: Rows) -> Layout | None:
    """The layout of the tool whose export starts with these rows, if there is one."""
    head = Head(rows[0], rows[1:])
    for tool in _TOOLS:
        if (layout := tool(head)) and head.has_header:
            answers = Head(layout.header, rows[layout.header_rows :])
            return replace(layout, private={*layout.private, *answers.traces()})
    return None
