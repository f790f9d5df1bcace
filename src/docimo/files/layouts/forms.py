"""Google Forms and Microsoft Forms."""

from docimo.files.layouts.head import ADDRESS, Head
from docimo.files.layouts.layout import Layout

_TIMESTAMP = (
    "timestamp zeitstempel informazionicronologiche horodateur marcatemporal tijdstempel "
    "carimbodedata/hora tidsstempel tidsstämpel tidsmerke aikaleima sygnaturaczasowa "
    "časováznačka időbélyeg zamandamgası отметкавремени χρονικήσήμανση 时间戳记 "
    "時間戳記 タイムスタンプ 타임스탬프"
)
# A student may answer for several courses, but a teacher's address fills a whole class's rows.
_VARIETY_OF_STUDENTS = 0.2
_WITH_SECONDS = r".+[\sT]\d\d?[:.]\d\d[:.]\d\d.*"


def google_forms(head: Head) -> Layout | None:
    if not (head.is_named(0, _TIMESTAMP) or _starts_with_times_of_answers(head)):
        return None
    addresses = "emailaddress username email e-mail-adresse nutzername indirizzoemail nomeutente"
    private = [0, *head.places(addresses)]
    # This is where the form puts the addresses that it collects.
    if head.holds(1, ADDRESS) and head.variety(1) >= _VARIETY_OF_STUDENTS:
        private.append(1)
    return Layout(head.header, "Google Forms", private=private)


def _starts_with_times_of_answers(head: Head) -> bool:
    """A roster or a log of exams may start with times too, but it repeats them or rates nothing."""
    others = range(1, len(head.header))
    return (
        any(name.strip() for name in head.header[:1])
        and head.holds_moments(0)
        and head.holds(0, _WITH_SECONDS)
        and head.is_personal(0)
        and any(map(head.holds_ratings, others))
        and not any(map(head.holds_dates, others))
    )


def microsoft_forms(head: Head) -> Layout | None:
    """Its own columns are a number, two times, an address or "anonymous", and a name."""
    if not head.is_named(0, "id"):
        return None
    shaped = all(map(head.holds_moments, (1, 2))) and head.holds(3, rf"(?i){ADDRESS}|an[oôó]n\w+")
    if not (shaped or head.is_named(1, "starttime startzeit oradiinizio")):
        return None
    modified = "lastmodifiedtime zeitpunktderletztenänderung oradell'ultimamodifica"
    return Layout(head.header, "Microsoft Forms", private=[*range(5), *head.places(modified)])
