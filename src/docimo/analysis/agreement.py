"""How each question's answers go with those to the other questions."""

from dataclasses import dataclass

import numpy as np

from docimo.domain.arrays import Bools, Floats, Ints

MOST_OBSERVATIONS = 20_000
"""More than this add time, but no certainty that matters."""
# These are in standard errors.
_CLEARLY, _SURELY = 2.0, 3.0
_LOOSEST_BATTERY = 0.3
"""The least that ratings of one course correlate, in a real questionnaire."""


@dataclass(frozen=True)
class Agreement:
    """One value for each question."""

    correlation: Floats
    """With the other questions, after turning those that run against the majority."""
    observations: Ints
    level: Floats
    """The mean score."""
    basis: Bools
    """The questions with which all were compared."""
    tied: bool
    """Whether as many questions run one way as the other."""

    @property
    def typical(self) -> float:
        return float(np.median(np.abs(self.correlation[self.basis])))

    @property
    def against(self) -> Bools:
        """It clearly runs against the others."""
        # Between two equal camps, no agreement of a majority adds to the evidence.
        needed = _SURELY if self.tied else _CLEARLY
        against = (self._errors_from(0) < -needed) & (self.correlation < -self.typical / 3)
        # Either camp may then be the reversed one.
        return against | self.related if self.tied and against.any() else against

    @property
    def related(self) -> Bools:
        """It surely goes with or against the others, about as closely as they go together."""
        close = np.abs(self.correlation) > self.typical / 2
        return close & (np.abs(self._errors_from(0)) > _SURELY)

    @property
    def apart(self) -> Bools:
        """It clearly ignores questions that surely go together."""
        weak = np.abs(self.correlation) < self.typical / 2
        weak &= self._errors_from(self.typical) < -_CLEARLY
        together = self._errors_from(0) - self._errors_from(self.typical) > _SURELY
        return weak & together & ~self.against & (self.typical > _LOOSEST_BATTERY)

    @property
    def no_battery(self) -> bool:
        """Whether the questions surely have nothing to do with each other."""
        unrelated = self._errors_from(_LOOSEST_BATTERY) < -_SURELY
        unrelated &= self._errors_from(-_LOOSEST_BATTERY) > _SURELY
        return bool(self.basis.sum() > 1 and unrelated[self.basis].all())

    @property
    def opposite(self) -> Bools:
        """Its answers lie at the other end of the scale, and it could run against the others."""
        peers = self.basis.sum() - self.basis
        others = (self.level @ self.basis - self.level * self.basis) / np.maximum(peers, 1)
        across = (self.level - 0.5) * (others - 0.5) < 0
        across &= np.abs(self.level - others) > 0.3
        ruled_out = (self.correlation > 0) & (self._errors_from(-self.typical) > _SURELY)
        return np.asarray(across & ~ruled_out & (peers > 0))

    def _errors_from(self, correlation: float) -> Floats:
        def fisher(r: Floats | float) -> Floats:
            return np.asarray(np.arctanh(np.clip(r, -0.999, 0.999)))

        errors = np.sqrt(np.maximum(self.observations - 3, 0))
        return (fisher(self.correlation) - fisher(correlation)) * errors


def agreement(scores: Floats, basis: Bools | None = None) -> Agreement:
    """`scores` is question × observation, from 0 to 1, with NaN where there is no answer.

    An observation is one questionnaire, or a class's mean. Every question is compared with the
    questions of the `basis`, which is all of them unless it is given.
    """
    basis = np.ones(len(scores), dtype=bool) if basis is None else basis
    scores = scores[:, :: 1 + scores.shape[1] // MOST_OBSERVATIONS].astype(float)
    known = ~np.isnan(scores)
    level = _mean(scores, known)
    standard = _standardised(scores, known)
    signs = np.zeros(len(scores))
    signs[basis] = _directions(standard[basis])
    others = known[basis].sum(axis=0) - (known & basis[:, None])
    rest = (signs @ standard - signs[:, None] * standard) / np.maximum(others, 1)
    both = known & (others > 0)
    correlation = _mean(_standardised(scores, both) * _standardised(rest, both), both)
    return Agreement(correlation, both.sum(axis=1), level, basis, tied=signs.sum() == 0)


def _directions(standard: Floats) -> Floats:
    """1 for a question that runs with the majority along the first component, or else -1."""
    first = np.linalg.svd(standard, full_matrices=False)[0][:, 0]
    signs = np.where(first < 0, -1.0, 1.0)
    return signs if signs.sum() >= 0 else -signs


def _mean(values: Floats, known: Bools) -> Floats:
    return np.asarray(np.where(known, values, 0).sum(axis=1) / np.maximum(known.sum(axis=1), 1))


def _standardised(values: Floats, known: Bools) -> Floats:
    """With 0 where a value is not known, or where a row never varies."""
    centred = np.where(known, values - _mean(values, known)[:, None], 0)
    spread = np.sqrt(_mean(centred**2, known))[:, None]
    return np.divide(centred, spread, out=np.zeros_like(centred), where=spread > 1e-9)
