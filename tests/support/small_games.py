"""Generates small adventures, and finds all that can happen in one by a plain search."""

from collections import defaultdict
from random import Random

from rulewright.compiler.graph.layout import AT, ENDING, WINNERS
from rulewright.compiler.graph.nodes import Choose
from rulewright.compiler.interpreter.machine import Machine
from rulewright.dsl.diagnostics.message import Message

WORLD = """\
game "Adventure":
    check points of no return
kind room "Room":
    flag locked
    reached when here is this
kind key is a token "Key":
    one of iron, brass, bone
    reached when this is in bag
zone bag "Bag": keys
zone well "Well": keys
track here "Here": room = room_0
track gold "Gold": 0 to 4{clamped}
track lit "Lit": yes or no
track hours "Hours": 0 to 6 = {hours}, clamped, clock
die cube "Die": faces 1, 2, 2, 3
event you enter {{place: room}}:
    heading for place
effect go to {{place: room}}:
    if place is not locked: here = place
ending home "Home": victory
ending lost "Lost": defeat
ending night "Night": defeat
play:
    repeat until hours is 0:
        hours -= {tick}
        you enter here
    end with night
"""
KEYS = ("iron", "brass", "bone")


def adventure(seed):
    random = Random(seed)
    pick, rooms = random.choice, [f"room_{n}" for n in range(random.randint(2, 5))]

    def test():
        one = pick(
            [
                f"{pick(KEYS)} is in {pick(['bag', 'bag', 'well'])}",
                f"{pick(KEYS)} is not in bag",
                f"gold {pick(['>=', '>', '<', 'is'])} {random.randint(0, 4)}",
                f"number of bag >= {random.randint(1, 3)}",
                f"hours {pick('<>')} {random.randint(1, 5)}",
                f"{pick(rooms)} is not locked",
                f"here is {pick(rooms)}",
                "some k in bag where k is not iron",
                "lit",
            ]
        )
        return one if random.random() < 0.75 else f"({one}) {pick(['and', 'or'])} ({test()})"

    def steps(depth):
        lines = []
        for _ in range(random.randint(1, 2)):
            lines += pick(
                [
                    *[[f"go to {pick(rooms)}"]] * 4,
                    *[[f"move {pick(KEYS)} to bag"]] * 2,
                    [f"move {pick(KEYS)} to well"],
                    [f"{pick(rooms)} is {pick(['now', 'no longer', 'no longer'])} locked"],
                    [f"gold {pick(['+=', '+=', '-=', '='])} {random.randint(1, 2)}"],
                    [f"lit = {pick(['yes', 'not lit'])}"],
                    [f"hours -= {random.randint(1, 2)}"],
                    [f"if {test()}:", f"    end with {pick(['home', 'home', 'lost'])}"],
                    ["if bag is not empty:", "    draw from bag to well"],
                ]
            )
        if depth and random.random() < 0.25:
            lines = ["roll cube as pips", f"if pips > {random.randint(1, 3)}:", *under(steps(0))]
        return lines

    def under(lines):
        return [f"    {line}" for line in lines]

    clamped, tick = pick([", clamped"] * 4 + [""]), pick([0, 1, 1])
    lines = WORLD.format(clamped=clamped, hours=random.randint(3, 6), tick=tick).splitlines()
    for number, room in enumerate(rooms):
        options = [] if random.random() < 0.15 else [f'option walk "Walk": go to {pick(rooms)}']
        for n in range(random.randint(1, 3)):
            guard = f" if {test()}" if random.random() < 0.45 else ""
            options += [f'option way_{n}{guard} "Way {n}":', *under(steps(1))]
        locked = ["locked"] * (number > 0 and random.random() < 0.3)
        lines += [f'room {room} "Room":', *under([*locked, "player_1 chooses:", *under(options)])]
    for role in ("always", "never", "possible", "possible"):
        lines += [f'{role} "Claim {len(lines)}": {test()}']
    return "\n".join(lines) + "\n"


class BruteForceSearch:
    """Visits every position on the interpreter. It is slow, and shares no code with the checker.

    It stops once it has `most` positions, and is then not `complete`.
    """

    def __init__(self, graph, start=None, most=None):
        self.graph, self.machine = graph, Machine(graph)
        self.states = [tuple(start or self.machine.start())]
        self.before = defaultdict(set)
        self.offered = set()
        self.complete = True
        for state in self.states:
            if most and len(self.states) > most:
                self.complete = False
                break
            for after in self.following(state):
                if after not in self.before and after != self.states[0]:
                    self.states.append(after)
                self.before[after].add(state)
        status = self.machine.status
        self.moments = [s for s in self.states if status(list(s)) in ("choice", "ended")]
        self.faults = [s for s in self.states if status(list(s)) == "fault"]
        self.endings = {s[ENDING] for s in self.states} - {0}
        self.won = any(s[WINNERS] for s in self.states)

    def following(self, state):
        machine, status = self.machine, self.machine.status(list(state))
        for choice in machine.choices(list(state)) if status == "choice" else ():
            self.offered.add(choice.option.written.span)
            machine.choose(after := list(state), choice)
            yield tuple(after)
        for outcome in set(machine.outcomes(list(state))) if status == "chance" else ():
            machine.settle(after := list(state), outcome)
            yield tuple(after)

    def lines_run(self):
        origins = (
            node.origin
            for node, ran in zip(self.graph.nodes, self.machine.visited, strict=True)
            if ran
        )
        return {(one.step.span.file, one.step.span.line) for one in origins if one.step}

    def values(self, expression):
        return {bool(self.machine.read(expression, list(state))) for state in self.moments}

    def can_always_stop(self):
        stopping = [s for s in self.states if self.machine.status(list(s)) in ("ended", "fault")]
        known = set(stopping)
        for state in stopping:
            stopping += self.before[state] - known
            known |= self.before[state]
        return len(known) == len(self.states)

    def truths(self):
        """Whether each claim that the checker may make is true, by its statement."""
        graph, program = self.graph, self.graph.program
        found = {
            Message("claims.ending", name=thing.name): thing.id in self.endings
            for thing in program.standard["ending"].things
        }
        for id, condition in graph.reached.items():
            name = Message("names.plain", name=program.thing(id).name)
            found[Message("claims.reached", name=name)] = True in self.values(condition)
        for claim, condition in graph.claims.items():
            values = self.values(condition)
            holds = {"always": False not in values, "never": True not in values}
            title = claim.title.text.versions[0].written
            found[Message("claims.stated", role=claim.role, title=title)] = holds.get(
                claim.role, True in values
            )
        stuck = [isinstance(graph.nodes[state[AT]], Choose) for state in self.faults]
        return found | {
            Message("claims.always-a-choice"): not any(stuck),
            Message("claims.in-range"): all(stuck),
            Message("claims.no-faults"): not self.faults,
            Message("claims.can-end"): bool(self.endings),
            Message("claims.no-loop"): self.can_always_stop(),
            Message("claims.cards-kept"): True,
            Message("claims.secrets-kept"): True,
        }
