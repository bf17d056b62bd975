"""Generated houses of rooms, clues and puzzles, each with a plain model of what can be reached."""

from random import Random

from attrs import frozen

WORLD = """\
game "House"
players {players}
track hours "Hours": 0 to 30 = 30, clamped, clock
kind room is a card "Room":
    face down
    flag open
    reached when this is open
kind note is a card "Note"
zone drawer "Drawer": notes, shuffled
    starts with notes
zone desk "Desk": notes
"""
WAYS = ("shown", "moved", "learnt")
"""How a clue is had: on the face of a room, on a note that lies in it, or by a step."""


@frozen
class House:
    """Room 0 is open. `doors` has, for each other room, the room with its puzzle and the clues
    that this needs. `found` has, for each clue, its room and its way. The last room wins."""

    players: int
    doors: dict[int, tuple[int, tuple[int, ...]]]
    found: dict[int, tuple[int, str]]

    def reachable(self):
        rooms = {0}
        for _ in self.doors:
            known = {clue for clue, (room, _) in self.found.items() if room in rooms}
            rooms |= {
                r for r, (at, needs) in self.doors.items() if at in rooms and {*needs} <= known
            }
        return rooms

    def text(self):
        lines = [WORLD.format(players=self.players)]
        for clue, (_, way) in self.found.items():
            lines += [f"clue c{clue}", *[f"note n{clue}: gives c{clue}"] * (way == "moved")]
        for room, (_, needs) in self.doors.items():
            lines += [f"puzzle p{room}:", f"    answer {100 + room}"]
            lines += [f"    needs {', '.join(f'c{clue}' for clue in needs)}"] * bool(needs)
        lines += ["event {p: player} enters {r: room}:", "    heading on entering for r"]
        for room in (0, *self.doors):
            lines += [f"room r{room}:", *(f"    {line}" for line in self._inside(room))]
        lines += [
            "play:",
            "    repeat while hours > 0:",
            "        for each player:",
            "            player chooses r from rooms where open",
            "            show r to player",
            "            player enters r",
            "            hours -= 1",
            "    end in a draw",
        ]
        return "\n".join(lines) + "\n"

    def _inside(self, room):
        here = [(clue, way) for clue, (at, way) in self.found.items() if at == room]
        steps = [f"move n{clue} to desk" for clue, way in here if way == "moved"]
        steps += [f"learn c{clue}" for clue, way in here if way == "learnt"]
        for other in (other for other, (at, _) in self.doors.items() if at == room):
            solver = "group" if other % 2 else "p"
            steps += [f"if {solver} solves p{other}: r{other} is now open", "else: hours -= 1"]
        steps += ["end with won"] * (room == len(self.doors))
        return [
            "open" if room == 0 else "not open",
            *(f"gives c{clue}" for clue, way in here if way == "shown"),
            *(["on entering:", *(f"    {step}" for step in steps)] if steps else []),
        ]


def house(seed):
    dice = Random(seed)
    rooms, clues = range(dice.randint(2, 4)), range(dice.randint(1, 3))
    doors = {
        room: (dice.randrange(room), tuple(dice.sample(clues, dice.randint(0, len(clues)))))
        for room in rooms[1:]
    }
    found = {clue: (dice.choice([0, *rooms[:-1]]), dice.choice(WAYS)) for clue in clues}
    return House(dice.randint(1, 2), doors, found)
