"""Generates programs from the whole language that also have pieces, which hold cards and move.

The boats are launched, loaded and sunk by steps that keep some claims true, unless a line or a test
has been left out at random. A set-up settles a track, on which the end of the game may depend.
"""

import random

from support.generated import Writer, indented

PIECES = """\
kind boat is a token:
    holds {room} gems
    skipper: player
    flies: hue
boat skiff
boat barge
boat ketch
zone dock: boats
    starts with boats
zone sea: boats
zone reef: boats
track opener: player
track flagship: boat
track tide: 0 to 3 = 2

effect {{b: boat}} is unloaded:
    move the contents of b to purse
"""
CLAIMS = [
    ("never", "some b in boats where b.flies is red and b is not empty"),
    ("never", "some b in boats where b.flies is green and b.skipper is nothing"),
    ("always", "every b in boats has (b.skipper is not nothing or b is empty)"),
    ("never", "some b in dock where b.skipper is not nothing"),
    ("never", "some b in reef where b is not empty"),
    ("always", "flagship is not in reef"),
    ("always", "flagship is not in reef or flagship is empty"),
    ("always", "number of reef <= 1"),
    ("always", "opener is not nothing"),
    ("never", "some b in boats where (some g in b where player_1 sees g)"),
]


def pieces_text(seed):
    return PiecesWriter(random.Random(seed)).game()


class PiecesWriter(Writer):
    def game(self):
        # With a bead that begins in no zone, the zones would never hold all the gems.
        world = super().game().replace("starts with 2 bead", "starts with 3 bead")
        lines = [world, PIECES.format(room=self.any(1, 2))]
        lines += ["phase finale:", f"    {self.finale}"]
        for number in range(3):
            role, condition = self.any(*CLAIMS[: 3 if number == 0 else None])
            lines += [f'{role} "Boats {number}":', f"    {condition}"]
        return "\n".join(lines) + "\n"

    def mostly(self, line, instead="do nothing"):
        return line if self.below(16) else instead

    def simple(self, names):
        if self.below(12):
            return super().simple(names)
        return self.any(self.launch, self.load, self.sink)()

    def with_first(self, boats, steps):
        """The steps are given the name of the first of some boats, if there is one."""
        name, spared = self.fresh(), self.any("", "", " except skiff", " except barge")
        return [f"for each {name} in the first 1 of (({boats}){spared}):", *indented(steps(name))]

    def launch(self):
        return self.with_first(
            self.mostly("boats where it is in dock", "boats where it is not in reef"),
            lambda b: [
                self.mostly(f"move {b} to sea"),
                self.mostly(f"{b}.skipper = player_1"),
                f"{b}.flies = {self.any('red', 'green', 'green')}",
            ],
        )

    def load(self):
        afloat = self.any("it is in sea", "it is in sea", "it.skipper is not nothing")
        tests = [self.mostly(one, "yes") for one in (afloat, "it.flies is not red")]
        gem = self.any("ruby", "opal", "crown")
        return self.with_first(
            f"boats where {' and '.join(tests)} and it is empty", lambda b: [f"move {gem} to {b}"]
        )

    def sink(self):
        spared = self.any("", " and it is not flagship")
        return self.with_first(
            f"boats where it is in sea{spared}",
            lambda b: [
                self.mostly(f"{b} is unloaded"),
                self.mostly(f"{b}.skipper = nothing"),
                self.mostly(f"{b}.flies = nothing"),
                self.any(f"move {b} to dock", f"move {b} to reef", f"remove {b}"),
            ],
        )

    def play(self):
        plain = super().play()
        self.finale, last = plain[-1], self.any(plain[-1], "finale")
        set_up = [
            self.mostly("opener = player_1", "if ruby is in bag: opener = player_1"),
            self.any("flagship = skiff", "flagship = barge", "flagship = ketch", "do nothing"),
            *self.any([], self.launch()),
        ]
        errands = []
        for name, steps in (("sail", self.launch), ("stow", self.load), ("scuttle", self.sink)):
            errands += [f'option {name} "{name}":', *indented(steps())] * bool(self.below(4))
        carry_on = ['option carry_on "Carry on"']
        pause = ["player_1 chooses:", *indented(self.any(carry_on + errands, errands + carry_on))]
        head, *ebb = self.any(
            [f"repeat {self.below(2) + 2} times:"],
            ["repeat until tide is 0:", "if opener is not nothing: tide -= 1"],
            ["repeat until tide is 0:", self.mostly("tide -= 1", "tide = 3 - tide")],
            ["repeat until number of purse is 0:", "if opener is player_1: remove first of purse"],
        )
        return [*plain[:2] * self.below(2), *set_up, head, *indented([*pause, *ebb, "round"]), last]
