"""The answers to a game's puzzles, and where their clues are found, for the designer's guide."""

from collections.abc import Callable, Iterator, Sequence

from rulewright.compiler.graph.graph import Graph
from rulewright.compiler.graph.puzzles import flag_slot
from rulewright.compiler.interpreter.machine import Machine
from rulewright.compiler.interpreter.zones import seen_by
from rulewright.compiler.play import log
from rulewright.compiler.print.sheets.document import Block, Table
from rulewright.compiler.print.sheets.entries import words
from rulewright.compiler.wording.interpolation import fixed
from rulewright.compiler.wording.puzzles import looked_up
from rulewright.compiler.wording.rich_text import Runs, plain, stacked, styled
from rulewright.compiler.wording.scope import Writer
from rulewright.dsl.program.entities import Thing
from rulewright.dsl.program.puzzles import SOLVE, Puzzle
from rulewright.dsl.value_classes import evolve

REASONING = "reasoning"
"""The key of the lines that `with_reasoning` adds to a log."""


def solutions(writer: Writer, given_at: Callable[[Thing], Runs]) -> Iterator[Block]:
    """`given_at` words the places where a clue is found."""
    localizer, rows = writer.localizer, []
    for puzzle in writer.program.puzzles.values():
        clues = (
            words(
                writer,
                "guide.clue",
                x=fixed(localizer.runs(clue)),
                at=fixed(given_at(clue) or ("–",)),
            )
            for clue in puzzle.needs
        )
        answer = stacked([styled(answer_of(writer, puzzle), "strong"), _checked_by(writer, puzzle)])
        rows.append((localizer.runs(puzzle.thing), answer, stacked(clues) or ("–",)))
    if rows:
        heads = (words(writer, f"guide.{key}") for key in ("puzzle", "answer", "clues"))
        yield Table(tuple(heads), tuple(rows))


def answer_of(writer: Writer, puzzle: Puzzle) -> Runs:
    told = writer.localizer.runs(puzzle.told)
    return (*told, f" ({puzzle.answers[0]})") if puzzle.picks else told


def _checked_by(writer: Writer, puzzle: Puzzle) -> Runs:
    if puzzle.lead:
        return writer.localizer.runs(writer.localizer.back(puzzle.lead.card))
    return words(writer, "look_up.table", n=looked_up(writer.program).index(puzzle) + 1)


def with_reasoning(
    writer: Writer, graph: Graph, moves: Sequence[int], lines: list[log.Line]
) -> list[log.Line]:
    """The log of a walkthrough, with a line where a clue that it will need is read, and with each
    puzzle's answer in place of the choice that gives it. Play itself tells neither."""
    if (clues := graph.program.clues) is None:
        return lines
    machine, say = Machine(graph), writer.localizer.text
    state = machine.start()
    states, solved = [list(state)], dict[int, Puzzle]()
    for made, move in enumerate(moves, 1):
        if (puzzle := machine.puzzle(state)) and machine.choices(state)[
            move
        ].option.written.name == SOLVE:
            solved[made] = puzzle
        machine.make_move(state, move)
        states.append(list(state))

    def line(made: int, text: Runs, cards: tuple[Thing, ...] = ()) -> log.Line:
        return evolve(lines[0], key=REASONING, text=plain(text), moves=made, things=cards)

    kept = [
        line(one.moves, _solving(writer, solved[one.moves]))
        if one.moves in solved and one.key.startswith("chooses")
        else one
        for one in lines
    ]
    for clue in dict.fromkeys(clue for puzzle in solved.values() for clue in puzzle.needs):
        slot = flag_slot(graph, clues.known, clue)
        made = next((n for n, then in enumerate(states) if slot and then[slot]), 0)
        givers = (gift.card for gift in clues.gifts if gift.clue is clue)
        card = next((one for one in givers if seen_by(graph, states[made], one.id)), None)
        if card is None:
            found = line(made, words(writer, "guide.found", x=say(clue)))
        else:
            at = (
                writer.localizer.name(card).reference
                if card.parent
                else writer.localizer.name(card).the
            )
            found = line(made, words(writer, "guide.read", at=fixed(at), x=say(clue)), (card,))
        kept.insert(sum(one.moves <= made for one in kept), found)
    return kept


def _solving(writer: Writer, puzzle: Puzzle) -> Runs:
    title = writer.localizer.text(puzzle.thing)
    return words(writer, "guide.solve", x=title, answer=fixed(answer_of(writer, puzzle)))
