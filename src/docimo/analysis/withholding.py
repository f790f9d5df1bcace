"""The one rule for what may be shown.

A result needs `min_answers` people. A split is shown only if each of its parts that has
answers is, since the total minus the shown parts would give the rest away. For the same
reason, any total or model that is published beside its parts is built from shown parts only.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from docimo.domain.arrays import Bools, Ints
from docimo.domain.errors import InputError
from docimo.domain.keys import group_rows
from docimo.domain.tally import Tally, sum_by

MIN_ANSWERS = 5


def enough(people: Ints, min_answers: int) -> Bools:
    if min_answers < 1:
        raise InputError(f"The minimum number of answers must be 1 or more, not {min_answers}.")
    return np.asarray(people >= min_answers)


def shown(tally: Tally, min_answers: int) -> Bools:
    """Question × group."""
    return enough(tally.people(), min_answers)


def shown_only(tally: Tally, min_answers: int) -> Tally:
    return tally.only(shown(tally, min_answers))


def total_of_shown(parts: Tally, visible: Bools, whole: Sequence[str]) -> tuple[Tally, Bools, Ints]:
    """Totals of the visible parts, which of them may be shown, and the parts that each lacks.

    A total with no visible part is withheld, and counts all its answers for the sake of `n`.
    """
    total, keys = group_rows(parts.keys, whole)
    has_shown = sum_by(total, visible, keys.height) > 0
    left_out = sum_by(total, ~visible & parts.reported(), keys.height)
    return parts.only(visible | ~has_shown[:, total]).total_by(whole), has_shown, left_out


def shown_parts(parts: Tally, whole: Sequence[str], min_answers: int) -> Bools:
    """Question × part, where the parts that share the keys `whole` make up one total."""
    people = parts.people()
    large = enough(people, min_answers)
    total, keys = group_rows(parts.keys, whole)
    spoilt = sum_by(total, ~large & (people > 0), keys.height) > 0
    return large & ~spoilt[:, total]


def total_of_split(parts: Tally, whole: Sequence[str], min_answers: int) -> Tally:
    """The totals to publish beside `shown_parts`.

    "Not applicable" is an answer too. A total's count of it, or of skips, would tell what the
    people of a withheld part did, even if that part has no answer on the scale.
    """
    totals, total = parts.total_by(whole), group_rows(parts.keys, whole)[0]
    if totals.groups == parts.groups:
        return totals
    withheld = parts.asked & ~shown_parts(parts, whole, min_answers)
    return replace(totals, unrated_withheld=sum_by(total, withheld, totals.groups) > 0)
