"""LimeSurvey: its own columns come first, and those of the list of participants last."""

import re

from docimo.files.layouts.head import MOMENT, WHOLE, Head
from docimo.files.layouts.layout import Layout, without_html

_LAST_PAGE, _LANGUAGE = 2, 3
_NAME = r"[^\W\d_]+([ '’.-]+[^\W\d_]+){0,3}"


def limesurvey(head: Head) -> Layout | None:
    # A header is a code, its text, or both as "CODE. Text".
    both = [re.fullmatch(r"(?s)(\w+(?:\[\w+\])*)\.\s+(.+)", name) for name in head.header]
    names = [match[1] if match else name for match, name in zip(both, head.header, strict=True)]
    head = Head(names, head.below)
    own = head.places(
        "lastpage startlanguage letzteseite start-sprache ultimapagina linguainiziale"
    )
    private = head.places(
        "id responseid antwortid idrisposta submitdate datesubmitted datumabgeschickt "
        "datainvio seed zufallsgeneratorstartwert seme token accesscode zugangscode startdate "
        "datestarted datestamp datelastaction ipaddr ipaddress refurl referrerurl firstname "
        "lastname email vorname nachname"
    )
    if _has_own_columns(head):
        own = [_LAST_PAGE, _LANGUAGE]
        private += [0, 1, *_traces_before_questions(head)]
    elif len(own) < 2:
        return None
    return Layout(
        names,
        "LimeSurvey",
        wording=[without_html(match[2]) if match else "" for match in both],
        private=private + _participants_names(head),
        bookkeeping=own,
    )


def _has_own_columns(head: Head) -> bool:
    """A number, the time of submission, the last page, and the code of a language."""
    return (
        head.holds(0, WHOLE)
        and head.holds(1, MOMENT)
        and head.holds(_LAST_PAGE, r"-?\d\d?(\.0)?")
        and head.holds(_LANGUAGE, r"[a-z]{2}(-[A-Za-z]+){0,2}")
    )


def _traces_before_questions(head: Head) -> list[int]:
    """A seed, a token, two times, an IP address and a referrer, any of which may be left out."""
    places = []
    for place in range(_LANGUAGE + 1, _LANGUAGE + 7):
        is_code = head.holds(place, r"[\w~]{4,36}(\.0)?") and head.variety(place) == 1
        if (is_code and place <= _LANGUAGE + 2 and len(head.cells(place)) > 2) or head.holds(
            place, rf"{MOMENT}|https?://\S+|\d+(\.\d+){{3}}"
        ):
            places.append(place)
        elif head.cells(place):
            break
    return places


def _participants_names(head: Head) -> list[int]:
    """A first and a last name stand before the participant's address."""
    for address in head.respondents_addresses():
        names = [address - 2, address - 1]
        if (
            names[0] > _LANGUAGE
            and all(head.holds(place, _NAME) and not head.holds_ratings(place) for place in names)
            and head.is_personal(*names)
        ):
            return names
    return []
