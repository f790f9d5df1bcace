"""Leverage: the weight of an observation in its own fitted value. In a mean of k, it is 1/k."""

from dataclasses import dataclass

import numpy as np

from docimo.domain.arrays import Floats, Ints


@dataclass(frozen=True)
class Leverage:
    """Of a linear model with an intercept."""

    pull: Floats
    """Row × coefficient, scaled so that a row's squares add up to its leverage."""
    to_terms: Floats
    """Turns a row of `pull` into its effect on each term's estimate, in standard errors."""

    @classmethod
    def of(
        cls, x: Floats, count: Floats, group: Ints | None = None, variance: float = 0
    ) -> "Leverage":
        """Each row of `x` stands for `count` observations.

        Each `group` has a random effect, whose `variance` is relative to the noise. The larger
        it is, the more an estimate rests on the differences within groups.
        """
        x = np.column_stack([np.ones(len(x)), (x - x.mean(axis=0)) / x.std(axis=0)])
        weighted = x
        if group is not None:
            sums = np.column_stack([np.bincount(group, count * column) for column in x.T])
            weighted = x - (sums * variance / (1 + variance * sums[:, :1]))[group]
        values, vectors = np.linalg.eigh((x * count[:, None]).T @ weighted)
        root = vectors / np.sqrt(np.maximum(values, 1e-14 * values.max()))
        return cls(weighted @ root, root[1:] / np.linalg.norm(root[1:], axis=1, keepdims=True))

    def of_rows(self) -> Floats:
        return np.asarray(np.einsum("ij,ij->i", self.pull, self.pull))

    def jointly(self, rows: Ints) -> tuple[float, int]:
        """These rows' largest weight in any estimate, and the term that they move most."""
        pull = self.pull[rows]
        moves = ((pull @ self.to_terms.T) ** 2).sum(axis=0)
        return float(np.linalg.norm(pull, 2) ** 2), int(moves.argmax())
