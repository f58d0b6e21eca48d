"""An estimate of the victims' share in many set-ups at once, from a few games played in some of them.

It is a logistic model with normally distributed weights. A set-up is described by its traits, and each batch
of games moves the weights of its traits, so that it also tells something about similar set-ups.
"""

from collections.abc import Mapping
from math import exp, log, sqrt

Traits = Mapping[str, float]

# Points of the standard normal curve, with their weights.
_STEPS = [step / 4 for step in range(-16, 17)]
_BELL = [exp(-(step**2) / 2) for step in _STEPS]


def _share(odds: float) -> float:
    return 1 / (1 + exp(-min(max(odds, -30), 30)))


def log_odds(share: float) -> float:
    return log(share / (1 - share))


class Belief:
    def __init__(self, priors: Mapping[str, tuple[float, float]]) -> None:
        """Begin from `priors`: the mean and the standard deviation of each trait's weight."""
        self._mean = {trait: mean for trait, (mean, _) in priors.items()}
        self._covariance = {a: {b: priors[a][1] ** 2 * (a == b) for b in priors} for a in priors}

    def odds(self, traits: Traits) -> tuple[float, float]:
        """Return the mean and the standard deviation of a set-up's log odds."""
        mean = sum(self._mean[a] * x for a, x in traits.items())
        variance = sum(self._covariance[a][b] * x * y for a, x in traits.items() for b, y in traits.items())
        return mean, sqrt(variance)

    def miss(self, traits: Traits, wanted: float) -> float:
        """Return how far a set-up's share is expected to be from the one that is wanted."""
        mean, spread = self.odds(traits)
        misses = (abs(_share(mean + spread * step) - wanted) for step in _STEPS)
        return sum(miss * weight for miss, weight in zip(misses, _BELL, strict=True)) / sum(_BELL)

    def learn(self, traits: Traits, won: int, games: int) -> None:
        """Take in that the victims won this many of some games in a set-up."""
        mean, spread = self.odds(traits)
        shares = (_share(mean + spread * step) for step in _STEPS)
        weights = [bell * p**won * (1 - p) ** (games - won) for p, bell in zip(shares, _BELL, strict=True)]
        points = [(step, weight / sum(weights)) for step, weight in zip(_STEPS, weights, strict=True)]
        shift = sum(step * weight for step, weight in points)
        narrowing = 1 - max(0.01, sum((step - shift) ** 2 * weight for step, weight in points))
        pull = {a: sum(row[b] * x for b, x in traits.items()) / spread for a, row in self._covariance.items()}
        for a, row in self._covariance.items():
            self._mean[a] += pull[a] * shift
            for b in row:
                row[b] -= pull[a] * pull[b] * narrowing
