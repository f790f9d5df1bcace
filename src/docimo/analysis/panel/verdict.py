"""The verdict and its cautions, in words."""

import re

import numpy as np

from docimo.analysis.panel.evaluation import Evaluation, nothing_to_fit
from docimo.domain.arrays import Bools
from docimo.domain.text import counted, joined
from docimo.stats.panel.wins import DECISIVE

ERASED = 0.1
"""A weight below this part of an equal one counts for almost nothing."""
SHORT_ORDER = 12
_FEW_DRAWS = 100


def tiers(run: Evaluation) -> list[tuple[list[str], bool]]:
    """Each tier's teachers, best tier first, and whether none of them beats another."""
    ranking, names = run.ranking, run.panel.teachers
    return [
        ([names[one] for one in tier], not ranking.beats[np.ix_(tier, tier)].any())
        for tier in ranking.tiers()
    ]


def order(run: Evaluation) -> str:
    """Such as 'A > B = C > {D, E, F}'. Braces hold a tier in which only some pairs tie."""
    return " > ".join(
        " = ".join(names) if tied else "{" + ", ".join(names) + "}" for names, tied in tiers(run)
    )


def sentences(run: Evaluation) -> list[str]:
    names, beats = run.panel.teachers, run.ranking.beats
    if not beats.any():
        return ["The grades do not tell these teachers apart: nobody beats anybody."]
    leaders = [names[one] for one in np.flatnonzero(~beats.any(axis=0))]
    levels = tiers(run)
    if len(levels[0][0]) == 1:
        said = [f"{leaders[0]} comes first, and beats every other teacher."]
    elif levels[0][1]:
        said = [f"{joined(levels.pop(0)[0])} tie for first, and beat every other teacher."]
    else:
        said = [f"No teacher beats all the others. Unbeaten: {joined(leaders)}."]
    if len(names) <= SHORT_ORDER:
        said += [
            f"{joined(tier)} tie: the grades do not tell them apart."
            if tied
            else f"{joined(tier)} overlap: only some of them can be told apart."
            for tier, tied in levels
            if len(tier) > 1
        ]
        return said
    pairs = len(names) * (len(names) - 1) // 2
    told = f"The grades separate {beats.sum():,} of the {pairs:,} pairs of teachers."
    return [*said, told + " The other pairs tie." * bool(beats.sum() < pairs)]


def letters_split_a_tie(run: Evaluation) -> bool:
    """Whether Duncan's test tells two teachers apart of whom neither beats the other."""
    beats = run.ranking.beats
    letters = [set(re.findall("[a-z][0-9]*", text)) for text in run.duncan[0].letters]
    tied = np.argwhere(~(beats | beats.T))
    return any(letters[one].isdisjoint(letters[other]) for one, other in tied)


def erased(run: Evaluation) -> Bools:
    parts = run.shares if run.settings.as_shares else run.weights
    return np.asarray(parts < ERASED / len(parts))


def erasure(run: Evaluation) -> str | None:
    names = [run.panel.indicators[one] for one in np.flatnonzero(erased(run))]
    if not names:
        return None
    kind = "fixed" if run.fixed else "fitted"
    said = (
        f"The {kind} {run.measure}s nearly erase {joined(names, 12)}: "
        f"{'each has' if len(names) > 1 else 'it has'} under a tenth of an equal {run.measure}."
    )
    return said if run.fixed else f"{said} If that is not what the panel wants, fix the weights."


def cautions(run: Evaluation) -> list[str]:
    panel, draws, said = run.panel, run.settings.draws, []
    if panel.missing_sheets:
        short = np.flatnonzero(panel.sheets_per_teacher < len(panel.experts))
        said.append(
            f"The panel is incomplete: not every expert graded "
            f"{joined([panel.teachers[one] for one in short])}. Their own experts stand in, so a "
            "strict or lenient expert can tilt the comparison."
        )
    if (panel.low == panel.high).all() and len(panel.experts) == 1:
        said.append(
            "Every grade is exact, so the draws do not vary and the smallest gap is a win. "
            "Intervals, or more experts, would show the doubt."
        )
    elif draws < max(_FEW_DRAWS, len(panel.experts)):
        said.append(f"{draws} draws are too few for a steady verdict. Use 1,000 or more.")
    elif close := _close_calls(run):
        said.append(close)
    if not run.fixed and nothing_to_fit(panel):
        cause = "one indicator" if len(panel.indicators) == 1 else "the same grades for all"
        said.append(f"With {cause} there are no weights to fit.")
    return said


def _close_calls(run: Evaluation) -> str | None:
    """Pairs whose deciding share is within two standard errors of the line."""
    deciding = np.minimum.reduce([one.shares for one in run.contests])
    error = np.sqrt(DECISIVE * (1 - DECISIVE) / run.settings.draws)
    pairs = np.argwhere(np.abs(deciding - DECISIVE) < 2 * error)
    if not len(pairs):
        return None
    names = run.panel.teachers
    which = joined([f"{names[one]} over {names[other]}" for one, other in pairs[:3]])
    return (
        f"{counted(len(pairs), 'close call')} ({'such as ' * (len(pairs) > 3)}{which}): the share "
        f"of wins is so near {DECISIVE:.0%} that another seed may change the verdict. "
        "More draws make that rarer."
    )
