"""Games that nest as deeply as the limits allow, each in another way."""

from rulewright.dsl import limits

CALLS = limits.DEEPEST_CALLS - 5
COPIES = 'zone box "Box": cards\ncard coin "Coin":\n    copies 2\n'


def _game(*parts: str, play: str) -> str:
    return "\n".join(('game "Deep"', *parts, "play:", _indented(play), ""))


def _indented(text: str, depth: int = 1) -> str:
    return "\n".join("    " * depth + line for line in text.split("\n"))


def _added_up(first: str, terms: int, brackets: int) -> str:
    """`first`, with 1 added `terms` times inside each of that many brackets."""
    return "(" * brackets + first + (" + 1" * terms + ")") * brackets


def values(terms: int = 3) -> str:
    chain = (f"value v{n}:\n    {_added_up(f'v{n + 1}', terms, 2)}" for n in range(CALLS))
    track = 'track t "T": 0 to 9999 = v0'
    return _game(*chain, f"value v{CALLS}:\n    0", track, play=_won_if(2 * terms * CALLS))


def settings(terms: int = 3) -> str:
    chain = (f"setting s{n} = {_added_up(f's{n + 1}', terms, 2)}" for n in range(CALLS))
    track = 'track t "T": 0 to 9999 = s0'
    return _game(*chain, f"setting s{CALLS} = 0", track, play=_won_if(2 * terms * CALLS))


def one_line(terms: int = 60, brackets: int = 5) -> str:
    track = f'track t "T": 0 to 9999 = {_added_up("0", terms, brackets)}'
    return _game(track, play=_won_if(terms * brackets))


def cases(count: int = 300) -> str:
    """It also has copies and a reset, whose passes go through every step."""
    others = (f"else if u is {n}:\n    t = {n}" for n in range(1, count + 1))
    chain = "\n".join(("if u is 0:\n    t = 0", *others, "else:\n    reset everything"))
    tracks = ('track t "T": 0 to 9999 = 0', f'track u "U": 0 to 9999 = {count}')
    return _game(*tracks, COPIES, play=f"{chain}\n{_won_if(count)}")


def blocks() -> str:
    depth = limits.DEEPEST_BLOCKS - 2
    lines = [_indented("if t is 0:", n) for n in range(depth)]
    nested = "\n".join((*lines, _indented(f"t = {_added_up('t', 60, 2)}", depth)))
    return _game('track t "T": 0 to 9999 = 0', COPIES, play=f"{nested}\n{_won_if(120)}")


def conditions() -> str:
    test = ("not " * 150 + "(") * 2 + "coin is not in box" + ")" * 2
    return _game(COPIES, play=f"if {test}: player_1 wins\nend in a draw")


def _won_if(total: int) -> str:
    return f"if t is {total}: player_1 wins\nend in a draw"
