"""How a panel is evaluated, and the limits on its size."""

from dataclasses import dataclass
from numbers import Integral

from docimo.domain.arrays import Floats
from docimo.domain.errors import InputError
from docimo.domain.panel import Panel
from docimo.domain.text import counted, quoted, suggestion

SOLVERS = ("gradient", "genetic")
MOST_TEACHERS = 2_000
MOST_INDICATORS = 200
MOST_SCORES = 2_000_000
"""Teachers × draws."""
MOST_GRADES = 60_000_000
"""Teachers × draws × indicators. These are all held in memory, at 8 bytes each."""


@dataclass(frozen=True)
class Settings:
    draws: int = 1_000
    seed: int = 0
    solver: str = "gradient"
    weights: Floats | None = None
    """Fixed by the user, in place of the fitted ones."""
    as_shares: bool = False
    """Whether the user gave shares of the score, of which the weights are the squares."""

    def __post_init__(self) -> None:
        for name, value, least in (("draws", self.draws, 2), ("seed", self.seed, 0)):
            if not isinstance(value, Integral) or value < least:
                raise InputError(f"--{name} must be a whole number from {least}, not {value!r}.")
        if self.solver not in SOLVERS:
            raise InputError(
                f"There is no solver {self.solver!r}. {suggestion(self.solver, SOLVERS)}"
            )


def most_draws(panel: Panel) -> int:
    return min(MOST_SCORES, MOST_GRADES // len(panel.indicators)) // len(panel.teachers)


def check_size(panel: Panel, draws: int, name: str) -> None:
    teachers, indicators = len(panel.teachers), len(panel.indicators)
    if teachers < 2:
        raise InputError(
            f"{name} grades only one teacher, {quoted(panel.teachers)}. A panel compares "
            "teachers, so it needs at least two."
        )
    if teachers > MOST_TEACHERS or indicators > MOST_INDICATORS:
        raise InputError(
            f"{name} has {counted(teachers, 'teacher')} and {counted(indicators, 'indicator')}. "
            f"The limit is {MOST_TEACHERS:,} teachers and {MOST_INDICATORS} indicators. "
            "Evaluate one part at a time, with --where."
        )
    if draws > most_draws(panel):
        raise InputError(
            f"{teachers:,} teachers × {draws:,} draws is past the limit of {MOST_SCORES:,} (or "
            f"{MOST_GRADES:,} when multiplied by the indicators). "
            f"Use --draws {most_draws(panel)} or fewer."
        )
