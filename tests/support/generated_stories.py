"""Generates T.I.M.E Stories scenarios of any size, whose one flaw is known by construction.

The way to the victory runs through a chain of locations. Each is left by a door of some kind: a
key, a test, a price, a bought item or a puzzle. Other locations are side trails. In a sound
scenario there is money enough for everything that can be bought, so no choice loses the game.
"""

from random import Random

from attrs import Factory, define, frozen

FLAWS = ("sound", "shortage", "no return", "clue")
BLAMED = "  # blamed"


@frozen
class Scenario:
    """A finding about the flaw must stand at one of `lines`, and give the `figures`."""

    text: str
    flaw: str
    manner: str
    lines: frozenset[int]
    figures: dict[str, int]


@define
class _Writer:
    random: Random
    rooms: list[list[list[str]]]
    declarations: list[str] = Factory(list)
    tokens: int = 0
    first_rich: int = 0
    """Money for what comes after a shortage lies beyond it, so that it cannot make it up."""

    def put(self, room, *lines):
        self.rooms[room].append(list(lines))

    def token(self):
        self.tokens += 1
        self.declarations.append(f'token key_{self.tokens} "Key {self.tokens}"')
        return f"key_{self.tokens}"

    def found(self, room, step, once=False):
        """A card that does a step, on reading, after a test or as an option."""
        head = self.random.choice(
            [["on reading:"], ["test wits: 1 neutral", "on success:"], ['option "Search":']]
        )
        self.put(room, *["once"] * once, *head, f"    {step}")

    def coins(self, amount, last):
        """So many, in small heaps, in the rooms of the way up to `last`."""
        while amount:
            heap = self.random.randint(1, min(3, amount))
            self.found(
                max(self.first_rich, self.roomy(last)), f"reader gains {heap} franc", once=True
            )
            amount -= heap

    def roomy(self, last):
        return min(
            self.random.sample(range(last + 1), min(2, last + 1)), key=lambda i: len(self.rooms[i])
        )


def scenario(seed, flaw, cards=None):
    random = Random(f"{seed} {flaw}")
    cards = cards or random.randint(50, 150)
    count = max(3, cards // 7)
    length = min(count, random.randint(4, 8))
    writer = _Writer(random, [[] for _ in range(count)])
    manners = {
        "sound": ["sound"],
        "shortage": ["one price", "all prices", "money too late", "any colour", "one key"],
        "no return": ["beggar", "trinket", "well", "two boons"],
        "clue": ["next room", "far room"],
    }
    manner = random.choice(manners[flaw])
    flawed, figures, spent = random.randrange(1, length - 1), {}, 0
    for room in range(length):
        onward = f"reveal room_{room + 1}" if room + 1 < length else "end with home"
        door = random.choice(["key", "key", "test", "price", "item", "puzzle"])
        if room == flawed and flaw != "sound":
            door = {"one key": "spent key", "well": "spent key", "two boons": "boon"}.get(
                manner, "item"
            )
            door = "puzzle" if flaw == "clue" else door
        elif manner == "one price" and door in ("price", "item"):
            door = "key"
        elif manner == "all prices" and room == flawed - 1:
            door = "price"
        is_flawed = room == flawed and flaw != "sound"
        if door in ("price", "item"):
            price = random.randint(2, 7 if manner == "one price" else 4)
            lack = random.randint(1, price - 1) if is_flawed and flaw == "shortage" else 0
            _priced(writer, room, onward, door, price, lack, manner if is_flawed else "")
            spent += price
            writer.first_rich = room + 1 if lack else writer.first_rich
            figures = {"price": price, "had": spent - lack} if lack else figures
        else:
            _unpriced(writer, room, onward, door, manner if is_flawed else "", length)
    for room in range(length, count):
        writer.found(random.randrange(room), f"reveal room_{room}")
    _fill(writer, cards)
    text = _written(writer, random.choice([1, 2, 3]))
    lines = frozenset(n for n, line in enumerate(text.split("\n"), 1) if line.endswith(BLAMED))
    return Scenario(text, flaw, manner, lines, figures)


def _priced(writer, room, onward, door, price, lack, manner):
    writer.coins(price - lack, room)
    if manner == "money too late":
        writer.found(room + 1, f"reader gains {lack} franc", once=True)
    goods = "of any colour" if manner == "any colour" else "franc"
    pays = f"    reader pays {price} {goods}" + BLAMED * bool(lack)
    if door == "price":
        writer.put(room, "once", 'option "Pay the toll":', pays, f"    {onward}")
    else:
        item = f"tool_{room}"
        writer.declarations.append(f'item {item} "Tool {room}"')
        writer.put(room, "once", 'option "Buy it":', pays, f"    reader takes {item}")
        writer.put(room, 'option "Use it":', f"    requires reader carries {item}", f"    {onward}")
    if manner == "beggar":
        writer.put(writer.roomy(room), 'option "Give alms":', f"    reader pays 1 franc{BLAMED}")
    if manner == "trinket":
        writer.declarations.append('item trinket "Trinket"')
        pays = f"    reader pays 1 of any colour{BLAMED}"
        writer.put(writer.roomy(room), "once", 'option "Buy it":', pays, "    reader takes trinket")


def _unpriced(writer, room, onward, door, manner, length):
    if door == "test":
        writer.put(room, "test wits: 2 neutral", "on success:", f"    {onward}")
    elif door == "puzzle":
        clues = [f"clue_{room}_{number}" for number in range(writer.random.randint(1, 3))]
        writer.declarations += [f'clue {clue} "A clue"' for clue in clues]
        writer.declarations += [f'puzzle safe_{room} "Safe {room}":', f"    answer {9137 + room}"]
        writer.declarations.append(f"    needs {', '.join(clues)}")
        for clue in clues[bool(manner) :]:
            writer.put(writer.roomy(room), f"gives {clue}")
        if manner:
            late = room + 1 if manner == "next room" else length - 1
            writer.put(late, f"gives {clues[0]}{BLAMED}")
        writer.put(room, 'option "Dial":', f"    if group solves safe_{room}:", f"        {onward}")
    elif door == "boon":
        key = writer.token()
        other = [f'option "Take the wine":{BLAMED}', "    reader gains 1 life"]
        writer.put(writer.roomy(room), "once", 'option "Take the key":', f"    gain {key}", *other)
        writer.put(room, f"sealed until {key}", "on reading:", f"    {onward}")
    elif door == "key":
        writer.found(
            writer.roomy(room), f"gain {(key := writer.token())}", writer.random.random() < 0.5
        )
        writer.put(room, f"sealed until {key}", "on reading:", f"    {onward}")
    else:
        writer.found(writer.roomy(room), f"gain {(key := writer.token())}", once=True)
        spends = f"    spend {key}{BLAMED}"
        if manner == "well":
            writer.put(room, 'option "Unlock":', f"    spend {key}", f"    {onward}")
            writer.put(writer.roomy(room), 'option "Throw it in":', spends)
        else:
            inner = writer.token()
            writer.put(room, 'option "Unlock":', spends, f"    gain {inner}")
            writer.put(room, f"sealed until {inner}", 'option "Unlock":', spends, f"    {onward}")


def _fill(writer, cards):
    fillers = (
        [],
        [],
        ["once", "on reading:", "    reader loses 1 life"],
        ["once", "test wits: 2 neutral, skull", "on success:", "    reader gains 1 life"],
        ["trap", "test brawn: 2 neutral"],
    )
    while sum(len(room) + 1 for room in writer.rooms) < cards or not all(writer.rooms):
        min(writer.rooms, key=len).append(writer.random.choice(fillers))


def _written(writer, runs):
    lines = ['scenario "Generated"', "use time_stories", "run_length = 60", f"runs = {runs}"]
    lines += [
        "first_location = room_0",
        'characteristic wits "Wits"',
        'characteristic brawn "Brawn"',
    ]
    for name in ("clerk", "cook"):
        lines += [f'receptacle {name} "The {name}":', "    life: 6", "    dice: 3 wits, 3 brawn"]
    has_money = any("franc" in line for room in writer.rooms for card in room for line in card)
    lines += ['resource franc "Franc": colour: yellow'] * has_money + writer.declarations
    for number, room in enumerate(writer.rooms):
        writer.random.shuffle(room)
        lines += [f'location room_{number} "Room {number}":', *["    hidden"] * bool(number)]
        for place, card in enumerate([[], *room]):
            lines.append(f'    card {chr(ord("A") + place)} "Corner {place}"' + ":" * bool(card))
            lines += [f"        {line}" for line in card]
    return "\n".join([*lines, 'ending home "Home": victory', ""])


def is_judged_rightly(story, diagnostics):
    """Whether the findings are just those that the scenario's flaw calls for."""
    if story.flaw == "sound":
        return not diagnostics
    code, severity = {
        "shortage": ("falls-short", "error"),
        "no return": ("no-return", "warning"),
        "clue": ("clue-behind-door", "error"),
    }[story.flaw]
    blamed = [one for one in diagnostics if one.span.line in story.lines]
    right = [one for one in blamed if (one.code, one.severity) == (code, severity)]
    said = {name: value for one in right for name, value in figures_of(one.problem)}
    return bool(right) and all(said.get(name) == n for name, n in story.figures.items())


def figures_of(message):
    arguments = dict(message.arguments)
    if message.key == "plot.costs":
        yield "price", arguments["price"]
    if message.key == "plot.at-most-from":
        yield "had", arguments["n"]
    for inner in arguments.values():
        yield from figures_of(inner) if hasattr(inner, "key") else ()


def small_story(seed):
    """A scenario of a few cards that do things at random, small enough to search whole."""
    random = Random(seed)
    pick = random.choice

    def step():
        key, amount = pick(["iron", "brass"]), random.randint(1, 2)
        return pick(
            [f"gain {key}", f"reader gains {amount} franc", "reveal hall"] * 2
            + [f"lose {key}", "reader takes rope", "group loses 1 time", "group gains 1 time"]
            + ["discard yard.B", "end with home"]
        )

    def price():
        key, amount = pick(["iron", "brass"]), random.randint(1, 3)
        pays = [f"reader pays {amount} franc", f"reader pays {amount} of any colour"]
        return pick([*pays, f"spend {key}", "reader gives up rope", f"requires group has {key}"])

    def card(letter, last):
        lines = ["once"] * (random.random() < 0.7) + [f"sealed until {pick(['iron', 'brass'])}"] * (
            random.random() < 0.2
        )
        if last or random.random() < 0.4:
            return [
                f"card {letter}:",
                *lines,
                'option "Pay":',
                f"    {price()}",
                f"    {last or step()}",
            ]
        head = pick([["on reading:"], ["on reading:"], ["test wits: 1 neutral", "on success:"]])
        return [f"card {letter}:", *lines, *head, f"    {step()}"]

    kept = ": kept between runs"
    lines = ['scenario "Small"', "use time_stories", "first_location = yard"]
    lines += [f"run_length = {random.randint(2, 3)}", f"runs = {pick([1, 1, 2])}"]
    lines += ["characteristic wits", "receptacle clerk: dice: 1 wits", "receptacle cook"]
    lines += [
        "resource franc: colour: yellow",
        f"token iron{pick(['', kept])}",
        "token brass",
        "item rope",
    ]
    for name, hidden in (("yard", False), ("hall", random.random() < 0.5)):
        lines += [f"location {name}:", *["    hidden"] * hidden, "    card A"]
        for letter in "BC":
            head, *body = card(letter, "end with home" if (name, letter) == ("hall", "C") else "")
            lines += [f"    {head}", *(f"        {line}" for line in body)]
    return "\n".join([*lines, "ending home: victory", ""])
