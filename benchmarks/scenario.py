"""Writes a sound T.I.M.E Stories scenario of any size, in English and French.

    python benchmarks/scenario.py 120 > large.rules

Its locations form a tree. The way to victory runs through a dozen of them, past seals, tests and
a toll; the others are side trails. The same size and seed always give the same text.
"""

import sys
from random import Random

CARDS_A_LOCATION = 8
MAIN_LINE = 12
TOKENS = 24
SKILLS = {"combat": ("Combat", "Combat"), "wits": ("Wits", "Astuce"), "charm": ("Charm", "Charme")}
ROWS = ("2 neutral", "neutral, skull", "2 neutral, time", "neutral, skull, heart", "3 neutral")
SIGHTS = (
    ("Dust lies on every shelf", "La poussière couvre chaque étagère"),
    ("Somebody has been here before you", "Quelqu'un est passé avant vous"),
    ("A clock ticks behind the wall", "Une horloge bat derrière le mur"),
    ("The floor is wet, and the wet is warm", "Le sol est mouillé, et l'eau est tiède"),
    ("A lamp still burns on the table", "Une lampe brûle encore sur la table"),
    ("The wind carries a smell of tar", "Le vent porte une odeur de goudron"),
)


def scenario(cards: int = 120, seed: int = 0) -> str:
    """With `cards` location cards, rounded up to a whole number of locations."""
    random = Random(seed)
    places = max(2, -(-cards // CARDS_A_LOCATION))
    main = min(places, MAIN_LINE)
    parents = [-1, *range(main - 1), *(random.randrange(i) for i in range(main, places))]
    lines = _opening(cards, min(places, TOKENS))
    for place in range(places):
        children = [child for child, parent in enumerate(parents) if parent == place]
        lines += _location(random, place, children, is_last=place == main - 1)
    lines += ['ending home "Home again" fr "De retour":', "    victory", ""]
    return "\n".join(lines)


def _opening(cards: int, tokens: int) -> list[str]:
    lines = [
        f'scenario "The house of {cards} doors" fr "La Maison aux {cards} portes"',
        "use time_stories",
        "",
        "run_length = 60",
        "first_location = room_0",
        "",
        *(f'characteristic {name} "{en}" fr "{fr}"' for name, (en, fr) in SKILLS.items()),
        "",
    ]
    for number in range(4):
        dice = ", ".join(f"{2 + (number + i) % 3} {name}" for i, name in enumerate(SKILLS))
        lines += [
            f'receptacle guest_{number} "Guest {number}" fr "Hôte {number}":',
            f"    life: {4 + number % 2}",
            f"    resistance: {1 + number % 2}",
            f"    dice: {dice}",
            "",
        ]
    lines += [f'token key_{n} "Key {n}" fr "Clé {n}"' for n in range(tokens)]
    return [*lines, "", 'resource coin "Coin" fr "Pièce":', "    colour: yellow", ""]


def _location(random: Random, place: int, children: list[int], is_last: bool) -> list[str]:
    def test() -> str:
        return f"test {random.choice(list(SKILLS))}: {random.choice(ROWS)}"

    def under(heading: str, steps: list[str]) -> list[str]:
        return [heading, *(f"    {step}" for step in steps)]

    onward = [f"reveal room_{child}" for child in children] or ["reader gains 1 life"]
    if is_last:
        way_out = under('option "Pay the porter" fr "Payer le portier":', ["reader pays 2 coin"])
        way_out.append("    end with home")
    opener = f"gain key_{place}" if place < TOKENS else f"unseal room_{place}.C"
    seal = f"sealed until key_{place}" if place < TOKENS else "sealed"
    bodies = [
        [test(), *under("on success:", [opener])] if place % 2 else under("on reading:", [opener]),
        [seal, *under("on reading:", onward)],
        ["once", *under("on reading:", ["reader gains 1 coin"])] if place < MAIN_LINE else [],
        ["trap", test()],
        under("on reading:", ["reader loses 1 life"]),
        [test(), *under("on success:", ["reader gains 1 life"])],
        way_out if is_last else [],
    ]
    lines = [f'location room_{place} "Room {place}" fr "Salle {place}":']
    lines += ["    hidden"] * bool(place) + ["    red"] * (place % 7 == 5)
    for letter, body in zip("ABCDEFGH", [[], *bodies], strict=True):
        (one, un), (two, deux) = random.sample(SIGHTS, 2)
        lines += [
            f'    card {letter} "Corner {letter}" fr "Coin {letter}":',
            f'        story "{one}. {two}."',
            f'            fr "{un}. {deux}."',
            *(f"        {line}" for line in body),
        ]
    return [*lines, ""]


if __name__ == "__main__":
    sys.stdout.buffer.write(scenario(*map(int, sys.argv[1:3])).encode())
