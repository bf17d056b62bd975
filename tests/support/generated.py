"""Generates valid programs at random, from the whole language.

`programs()` is the Hypothesis strategy of their texts, and `program_text(seed)` one of them.
They mean nothing, and many meet a rule fault, as they are meant to. Each lasts a few rounds.
"""

import random
from itertools import count

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

from support.generated_expressions import Expressions

WORLD = """\
game "Generated" fr "Engendré"
players {players}

setting bonus: 0 to 5 = 2
track score "Score" fr "Score": 0 to 9, clamped
track heat: -500 to 500
track loose: number
track alarm: yes or no
track favourite: gem
track pot: 0 to 20 for each hue, clamped

kind hue:
    one of red, green, blue

kind gem is a card:
    back "A gem" fr "Une gemme"
    text "Its {{name worth}} is {{worth}}." fr "Sa valeur est de {{worth}}."
    worth: 0 to 5 = 1
    wear: 0 to 3, clamped
    tint: hue
    marks: list of numbers
    ends: list of hues
    usable: condition
    flag cracked

kind relic is a gem:
    face down
    might: 0 to 3 = 1, clamped

extend player:
    coins: 0 to 12 = 3, clamped
    bid: 0 to 3, clamped, secret

zone bag: gems, face down
    starts with pebbles
zone purse: gems
    starts with 2 bead
zone pile: gems, in order{facing}
    starts with ruby, opal, crown
zone tray: {room}gems
zone hand for each player: gems, seen by owner

die cube:
    faces 1, 1, 2, 3

board yard:
    {shape}

kind pebble is a gem:
    flag smooth

pebble stone for each hue:
    copies 2

ending glory "Glory" fr "Gloire":
    victory
ending ruin "Ruin" fr "Ruine":
    defeat

effect {{who: player}} pays {{n: number}} coins:
    requires who.coins >= n
    who.coins -= n

value the fee of {{g: gem}}:
    g.worth + bonus

variant rich:
    bonus += 1
    override value the fee of {{g: gem}}:
        usually * 2
"""

BOARDS = [
    ["squares 3 by 2"],
    ["hexes 3 by 2"],
    ["squares 2 by 2 with diagonals"],
    ["squares", 'row ". _ ."', 'row ". . ."'],
    ["cell inn", "cell market", "cell gate", "cell tower", "link inn, market, gate"],
]
WORDS = ["alpha", "beta", "gamma", "delta"]


def programs():
    """Half of them shrink when they fail; the others are more varied."""
    return st.one_of(st.randoms(use_true_random=True), st.randoms()).map(lambda r: Writer(r).game())


def tries(count, long):
    """Seeded settings. `--long` makes twenty times as many, and shrinks a failure."""
    return settings(
        max_examples=count * (20 if long else 1),
        phases=[Phase.generate, *[Phase.shrink] * long],
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


def program_text(seed):
    return Writer(random.Random(seed)).game()


def indented(lines):
    return [f"    {line}" for line in lines]


class Writer(Expressions):
    """`names` maps each name in scope to its sort. A rule uses only the phrases before it."""

    def __init__(self, chance):
        super().__init__(chance)
        self.effects = [("{} pays {} coins", ["player", "small"])]
        self.stoppable = []
        self.loops = 0
        self.options = count()

    def game(self):
        world = WORLD.format(
            players=self.any("2", "1", "3"),
            facing=self.any("", ", face down"),
            room=self.any("", "", "4 "),
            shape="\n    ".join(self.any(*BOARDS)),
        )
        lines = self.pure_phrases()
        self.reads_conditions = True
        self.stoppable = ["round"]
        for word in WORDS[: self.below(3) + 1]:
            lines += self.effect(word)
        lines += self.event_and_things()
        lines += ["phase round:", *indented(self.block({}, 2, 4))]
        self.stoppable = []
        lines += ["after round:", *indented(self.block({}, 0, 1))]
        lines += ["play:", *indented(self.play())]
        lines += ['always "Scores are in range":', "    score <= 9"]
        lines += ['possible "Something":', f"    {self.of('test', {}, 2)}"]
        lines += ["policy keen:", "    prefer carry_on by score"]
        lines += ["question luck:", "    roll cube as face", "    chance high: face > 1"]
        return world + "\n".join(lines) + "\n"

    def pure_phrases(self):
        lines = []
        for word in WORDS[: self.below(4)]:
            sort = self.any("number", "test", "gems", "gem")
            holes = [self.any("gem", "number", "gems", "player")]
            names = {"given": holes[0]}
            hole = f"{{given: {self.TYPES[holes[0]]}}}"
            if sort == "test":
                lines += [f"condition {word} suits {hole}:", f"    {self.of(sort, names, 2)}"]
                self.phrases.append((sort, f"{word} suits {{}}", holes))
                continue
            lines += [
                f"value the {word} from {hole}:",
                f"    let extra = {self.of('number', names, 1)}",
            ]
            names["extra"] = "number"
            if self.below(2):
                lines += [f"    {self.of(sort, names, 2)} if {self.of('test', names, 1)}"]
                lines += [f"    {self.of(sort, names, 2)} otherwise"]
            else:
                lines += [f"    {self.of(sort, names, 2)}"]
            self.phrases.append((sort, f"the {word} from {{}}", holes))
        self.phrases.append(("number", "the fee of {}", ["gem"]))
        return [*lines, "modify the fee of {g} by g.wear + 1 while g is cracked"]

    def effect(self, word):
        holes = [self.any("gem", "number", "gems", "player", "numbers") for _ in range(2)]
        names = dict(zip(["one", "other"], holes, strict=True))
        typed = [f"{{{name}: {self.TYPES[sort]}}}" for name, sort in names.items()]
        body = [f"requires {self.likely(names)}"] * (self.below(4) == 1) + self.block(names, 1, 3)
        lines = [f"effect {word} takes {typed[0]} beside {typed[1]}:", *indented(body)]
        for _ in range(self.below(3)):
            timing, test = self.any("after", "before", "instead of"), self.of("test", names, 1)
            lines += [f"{timing} {word} takes {{one}} beside {{other}} if {test}:"]
            lines += [f"    order {self.below(3)}"] * self.below(2)
            lines += indented(self.block(names, 0, 2))
        self.effects.append((f"{word} takes {{}} beside {{}}", holes))
        return lines

    def event_and_things(self):
        names = {"user": "player", "piece": "gem"}
        lines = ["event {user: player} rubs {piece: gem}:", "    heading on rubbing for piece"]
        lines += indented(self.block(names, 0, 1))
        for kind, name in (("gem", "ruby"), ("gem", "opal"), ("relic", "crown"), ("gem", "bead")):
            body = [f"worth: {self.below(6)}", f"tint: {self.any('red', 'green', 'blue')}"]
            body += [f"marks: {self.below(4)}, {self.below(4)}"] * self.below(2)
            body += [f"ends: {self.any('red', 'green')}, {self.any('blue', 'green')}"]
            body += [f"usable: {self.any('score > 1', 'wear is 0', 'alarm')}"] * self.below(2)
            body += ["copies 3"] * (name == "bead")
            body += ["modify the fee of {g} by 1 while g is not this"] * (self.below(4) == 1)
            if self.below(3):
                answer = ["user pays 1 coins"] * (self.below(3) == 1) + self.block(names, 1, 2)
                body += ["on rubbing:", *indented(answer)]
            lines += [f"{kind} {name}:", *indented(body)]
        for _ in range(self.below(3)):
            piece = self.any("bead", "ruby", "{piece: relic}")
            lines += [f"{self.any('after', 'before', 'instead of')} {{user}} rubs {piece}:"]
            lines += indented(self.block({"user": "player"}, 0, 2))
        self.effects.append(("{} rubs {}", ["player", "gem"]))
        return lines

    def play(self):
        deal = ["for each player:", "    draw from bag to player.hand"]
        last = self.any(
            "end with glory",
            "player_1 wins",
            "(players where coins > 2) win",
            "end with ruin",
            "end with glory won by player_1",
            "end in a draw",
            "do nothing",
        )
        pause = ["player_1 chooses:", '    option carry_on "Carry on"']
        return [*deal, f"repeat {self.below(3) + 2} times:", *indented([*pause, "round"]), last]

    def block(self, names, depth, most):
        names, lines = dict(names), []
        for _ in range(self.below(most) + 1):
            nested = depth and self.below(2)
            lines += self.compound(names, depth) if nested else self.simple(names)
        return lines

    def simple(self, names):
        def of(sort, depth=2):
            return self.of(sort, names, depth)

        def named(sort, line):
            name = self.fresh()
            written = line(name)
            names[name] = sort
            return written

        def let():
            sort = self.any("number", "gem", "gems", "numbers", "test", "player")
            return named("tally" if sort == "number" else sort, lambda x: f"let {x} = {of(sort)}")

        def change_let():
            tallies = [name for name, sort in names.items() if sort == "tally"]
            return f"{self.any(*tallies)} += {of('number')}" if tallies else let()

        def do():
            pattern, holes = self.any(*self.effects[1:] or self.effects)
            return pattern.format(*(of(sort, 1) for sort in holes))

        def change():
            return f"{self.any('=', '+=', '-=')} {of('number')}"

        def some_gem():
            return self.any("ruby", "opal", "crown", "ruby", "bead", of("gem", 1))

        def draw():
            source, count_ = self.any("bag", "pile"), self.any("", "2 ", f"{of('small')} ")
            line = f"draw {count_}from {source} to {of('zone')}"
            if self.below(4) == 1:
                return named("gem", lambda x: f"{line} as {x}")
            return f"if number of {source} > 1: {line}"

        def choose(x):
            who = self.any(
                f"{of('player', 0)} chooses", "group chooses", "player_1 secretly chooses"
            )
            return f"{who} {x} from {self.any('gems', 'beads', f'ruby, {of_gems}')}"

        of_gems = of("gems", 1)
        makers = [
            lambda: f"score {change()}",
            let,
            let,
            change_let,
            do,
            do,
            do,
            draw,
            lambda: f"{self.any('heat', 'loose')} {change()}",
            lambda: f"{of('player', 0)}.{self.any('coins', 'bid')} {change()}",
            lambda: f"{some_gem()}.wear {change()}",
            lambda: f"pot[{self.any('red', 'green', 'ruby.tint')}] {change()}",
            lambda: f"alarm = {of('test')}",
            lambda: f"favourite = {of('gem')}",
            lambda: f"{some_gem()} is {self.any('now', 'no longer')} cracked",
            lambda: f"{of('cell', 0)}.owner = {of('player')}",
            lambda: f"reset {self.any('score', 'pot', 'ruby.wear', 'opal', 'relics', of('gems'))}",
            lambda: (
                f"move {self.any(some_gem(), of('gems'))} {self.any('to', 'under')} {of('zone')}"
            ),
            lambda: f"remove {self.any(some_gem(), of('gems'))}",
            lambda: f"move 2 bead to {of('zone')}",
            lambda: (
                f"move {of('small')} {self.any('bead', 'gems')} from {of('zone')} to {of('zone')}"
            ),
            lambda: f"if bead is in {of('zone')}: {self.any('remove bead', 'bead.wear += 1')}",
            lambda: f"swap {of('zone')} with {of('zone')}",
            lambda: f"(the contents of {of('gems')}) are {self.any('now', 'no longer')} cracked",
            lambda: named("number", lambda x: f"roll 2 cube as {x}"),
            lambda: named("gem", lambda x: f"secretly pick {x} at random from beads"),
            lambda: f"shuffle {of('zone')}",
            lambda: f"show {of(self.any('gem', 'gems'))}",
            lambda: f"show {of(self.any('gem', 'gems'))} to {of(self.any('player', 'players'))}",
            lambda: f"hide {of(self.any('gem', 'gems'))}",
            lambda: f'say "{{{of("number")}}} and {{{of("gems")}}}"',
            lambda: f'tell {of("player")} "{{{of("player")}.bid}}"',
            lambda: named("number", lambda x: f"{self.any('', 'secretly ')}roll cube as {x}"),
            lambda: named("gem", lambda x: f"pick {x} at random from opal, {of('gems')}"),
            lambda: named("gem", choose),
            lambda: self.several(of("player", 0), names),
            lambda: f"reveal {self.any(of('player', 0), 'players')}.bid",
            lambda: f"pass players.hand to the {self.any('left', 'right')}",
            lambda: f"modify the fee of {self.any('{g}', 'ruby', 'bead')} by 2 until round ends",
            lambda: f"if {of('test')}: {self.leaving()}",
            lambda: self.any("do nothing", "dead end", f"requires {self.likely(names)}"),
        ]
        return [self.any(*makers)()]

    def several(self, who, names):
        """A choice of several, whose name it adds to `names`."""
        name, sort = self.fresh(), self.any("gems", "numbers")
        small, source = self.of("small", names, 0), self.of(sort, names, 1)
        verb = self.any("may choose", "may choose", "secretly chooses", "chooses")
        count_ = self.any(f"up to {small}", small, "any number of", "1 to 2", "at least 1", "all")
        names[name] = sort
        if self.below(4) == 1:
            return f"{who} splits {small} {name} among {source}"
        return f"{who} {verb} {count_} {name} from {source}{self.any('', ' in order')}"

    def leaving(self):
        ways = ["stop", *(f"stop {phase}" for phase in self.stoppable)]
        return self.any(*ways, *["stop repeating"] * 2 * bool(self.loops), *ways, "end with ruin")

    def compound(self, names, depth):
        def of(sort):
            return self.of(sort, names, 2)

        def body(**more):
            return indented(self.block(names | more, depth - 1, 2))

        def loop(head, *first, **more):
            self.loops += 1
            lines = [head, *indented(first), *body(**more)]
            self.loops -= 1
            return lines

        def for_each():
            sort = self.any("gem", "player", "number")
            return loop(f"for each {name} in {of(f'{sort}s')}:", **{name: sort})

        def until():
            head = self.any(f"repeat until {name} > 1:", f"repeat while {name} < 2:")
            return [f"let {name} = 0", *loop(head, f"{name} += 1")]

        def branches():
            lines = [f"if {of('test')}:", *body()]
            lines += [f"else if {of('test')}:", *body()] if self.below(3) == 1 else []
            return lines + (["else:", *body()] if self.below(2) else [])

        def option():
            picks, sources = {}, []
            for _ in range(self.below(3)):
                pick, sort = self.fresh(), self.any("gem", "number", "player")
                sources.append(f"{pick} in {self.of(f'{sort}s', names | picks, 1)}")
                picks[pick] = sort
            head = f"option way_{next(self.options)}" + f" for {', '.join(sources)}" * bool(picks)
            head += f" if {self.of('test', names | picks, 2)}" * self.below(2)
            pay = [f"    player_1 pays {self.below(5)} coins"] * (self.below(3) == 1)
            shown = "".join(f" {{{pick}}}" for pick in picks)
            return [f'{head} "Way{shown}":', *pay, *body(**picks)]

        def choice():
            options = [line for _ in range(self.below(2) + 1) for line in option()]
            options += ['option rest "Rest"'] * (self.below(6) != 1)
            return [f"{self.any('player_1', 'group', of('player'))} chooses:", *indented(options)]

        def several():
            inner = dict(names)
            head = self.several("player_1", inner)
            return [head] if " splits " in head else [f"{head}:", *body(**inner)]

        def at_once():
            inner, pick = names | {name: "player"}, self.fresh()
            first = [self.several(name, inner)] if self.below(2) else []
            if not first or self.below(2):
                verb = self.any("chooses", "secretly chooses")
                first.append(f"{name} {verb} {pick} from ruby, {self.of('gems', inner, 1)}")
                inner[pick] = "gem"
            if self.below(2):
                first += [f"{name} chooses:", *indented([*option(), 'option rest "Rest"'])]
            return loop(f"at the same time, for each {name} in {of('players')}:", *first, **inner)

        name = self.fresh()
        return self.any(
            branches,
            for_each,
            for_each,
            choice,
            choice,
            until,
            several,
            at_once,
            lambda: loop(f"repeat {of('small')} times:"),
            lambda: loop(f"repeat 3 times until {of('test')}:"),
            lambda: loop("for each bead:", bead="gem"),
            lambda: [f"player_1 may choose {name} from {of('gems')}:", *body(**{name: "gem"})],
            lambda: [self.any("quietly:", 'step "Something happens":'), *body()],
        )()
