"""The one random generator. Every back end has the same, so a seed is the same game in each."""

from attrs import define

MASK = 2**64 - 1
GOLDEN = 0x9E3779B97F4A7C15
MIXERS = (0xBF58476D1CE4E5B9, 0x94D049BB133111EB)
MULTIPLIER = 6364136223846793005
INCREMENT = 1442695040888963407
LARGEST_SEED = 2**53 - 1
"""The largest whole number that every reader of JSON keeps exactly."""


def mix(value: int) -> int:
    """SplitMix64's finaliser."""
    value = ((value ^ (value >> 30)) * MIXERS[0]) & MASK
    value = ((value ^ (value >> 27)) * MIXERS[1]) & MASK
    return value ^ (value >> 31)


@define
class Rng:
    """A 64-bit linear congruential generator, of which only the top half is used.

    In random play each choice and each chance takes one number, even where there is only one way.
    """

    state: int

    @classmethod
    def for_game(cls, seed: int, game: int = 0) -> "Rng":
        """Game number `game` of a seed is the same whichever worker plays it."""
        return cls(mix((mix((seed + GOLDEN) & MASK) + (game + 1) * GOLDEN) & MASK))

    def after(self, moves: int) -> "Rng":
        """The generator as it will be after so many moves or, below 0, as it was."""
        state, inverse = self.state, pow(MULTIPLIER, -1, MASK + 1) if moves < 0 else 0
        for _ in range(moves):
            state = (state * MULTIPLIER + INCREMENT) & MASK
        for _ in range(-moves):
            state = (state - INCREMENT) * inverse & MASK
        return Rng(state)

    def below(self, limit: int) -> int:
        self.state = (self.state * MULTIPLIER + INCREMENT) & MASK
        return ((self.state >> 32) * limit) >> 32
