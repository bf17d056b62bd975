"""`rulewright watch` rebuilds on each save, and keeps the last good preview."""

import socket
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from threading import Event, Timer

import pytest

from rulewright.compiler.web.watch.previews import Preview, Watched, read, with_cards
from rulewright.compiler.web.watch.rebuilding import previews
from rulewright.compiler.web.watch.server import serving
from rulewright.compiler.web.watch.watcher import saves
from rulewright.compiler.wording.localizer import Localizer
from rulewright.dsl.driver import compile_game
from support.messages import shows
from support.tables import rulewright

MARKET = """game "Market"
use "parts/stalls.rules"

ware fig "Fig":
    picture "art/deep/down/fig.svg"
ware plum "Plum"
ware from "wares.csv"

zone basket "The basket": wares, shuffled
    starts with wares

play:
    player_1 chooses bought from basket
    player_1 wins
"""
STALLS = 'ruleset "Stalls"\nkind ware is a card "Ware":\n    story: text\n'
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle r="{}"/></svg>'


@pytest.fixture
def game(tmp_path):
    for name, text in {
        "market.rules": MARKET,
        "parts/stalls.rules": STALLS,
        "wares.csv": "name,title\nleek,Leek\n",
        "art/deep/down/fig.svg": PICTURE.format(4),
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path / "market.rules"


def edit(file, old, new):
    """As many editors do: a new file takes the old one's place."""
    draft = file.with_name(f".{file.name}.swp")
    draft.write_text(file.read_text().replace(old, new))
    draft.replace(file)


def fronts(preview):
    return {card.title: card.sides.front for card in preview.cards}


@contextmanager
def following(game):
    """Gives a function that waits for a finished preview of which something holds."""
    stop = Event()
    (limit := Timer(120, stop.set)).start()
    with closing(previews(Watched(str(game)), compile_game(game), stop)) as made:
        try:
            yield lambda holds: next(found for found in made if not found.pending and holds(found))
        finally:
            limit.cancel()


def test_each_sort_of_file_is_followed_and_a_mistake_keeps_the_last_good_preview(game):
    folder = game.parent
    with following(game) as until:
        first = until(bool)
        assert (list(fronts(first)), first.notices) == (["Fig", "Plum", "Leek"], ())
        assert "the basket" in first.sheets["rules"] and "Market" in first.sheets["reference"]

        (folder / "wares.csv").write_text("name,title\nleek,Onion\n")
        assert fronts(until(lambda p: "Onion" in fronts(p)))["Fig"] == fronts(first)["Fig"]

        edit(folder / "art/deep/down/fig.svg", '"4"', '"2"')
        redrawn = until(lambda p: fronts(p)["Fig"] != fronts(first)["Fig"])
        assert fronts(redrawn)["Plum"] == fronts(first)["Plum"]

        edit(folder / "parts/stalls.rules", "story: text", "story: txet")
        broken = until(lambda p: p.stale)
        assert "stalls.rules:3:12" in broken.notices[0].text
        assert (broken.cards, broken.faces, broken.sheets) == (
            redrawn.cards, redrawn.faces, redrawn.sheets
        )  # fmt: skip

        edit(folder / "parts/stalls.rules", "txet", "text")
        edit(game, 'ware plum "Plum"', 'ware plum "Plum":\n    picture "new/plum.svg"')
        until(lambda p: any("no file called `new/plum.svg`" in n.text for n in p.notices))
        (folder / "new").mkdir()
        (folder / "new/plum.svg").write_text(PICTURE.format(3))
        assert fronts(until(lambda p: not p.notices))["Plum"] != fronts(first)["Plum"]

        game.rename(folder / "aside")
        assert shows(until(lambda p: p.stale).notices[0].text, "files.no-game")
        game.write_text(MARKET.replace("The basket", "The crate") + 'effect idle:\n    say "Oh"\n')
        again = until(lambda p: not p.stale)
        assert "the crate" in again.sheets["rules"]
        assert ["`idle`" in notice.text for notice in again.notices] == [True]


def test_files_that_no_game_reads_cause_no_rebuild(tmp_path):
    with closing(saves(tmp_path, set())) as ticks:
        assert [next(ticks), next(ticks)] == [True, False]
        for name in ("notes.txt", ".game.rules.swp", "game.rules~", "~$wares.xlsx", "cards.pdf"):
            (tmp_path / name).write_text("x")
        assert not any(next(ticks) for _ in range(3))
        (tmp_path / "Game.RULES").write_text("x")
        assert any(next(ticks) for _ in range(30))


def saved(last, game, most=100):
    preview, compiled = read(last, Watched(str(game)))
    return with_cards(preview, compiled, None, most)


def test_a_new_card_does_not_wait_for_those_that_it_renumbers(game):
    before = saved(Preview(), game)
    edit(game, "ware plum", 'ware pear "Pear"\nware plum')
    early = saved(before, game, most=1)
    assert list(fronts(early)) == ["Fig", "Pear", "Plum", "Leek"]
    assert (early.pending[0], fronts(early)["Leek"]) == ("cards", fronts(before)["Leek"])
    assert set(fronts(early).values()) <= early.faces.keys()
    whole = with_cards(early, compile_game(game), None, 100)
    assert "cards" not in whole.pending
    assert whole.faces == saved(Preview(), game).faces


def test_text_that_does_not_fit_is_reported_at_each_save_until_it_does(game):
    story = ':\n    story "' + "Far too many words. " * 150 + '"'
    edit(game, '"Plum"', f'"Plum"{story}')
    first = saved(Preview(), game)
    second = saved(first, game)
    assert "text-overflow" in first.notices[0].text
    assert (second.notices, second.stale) == (first.notices, False)
    edit(game, story, "")
    assert saved(second, game).notices == ()


def test_the_server_answers_only_to_its_own_name_and_only_with_its_previews(game, monkeypatch):
    monkeypatch.chdir(game.parent)
    preview = saved(Preview(), game)
    face = f"/faces/{fronts(preview)['Fig']}.svg"
    with serving(0, Localizer(compile_game(game).program)) as server:
        server.show(preview)
        host, port = server.server_address

        def ask(path, name=f"localhost:{port}", method="GET", **headers):
            headers = {key.replace("_", "-"): value for key, value in headers.items()}
            with closing(HTTPConnection(host, port, timeout=30)) as connection:
                connection.request(method, path, headers={"Host": name, **headers})
                return connection.getresponse()

        assert host == "127.0.0.1"
        assert [ask(path).status for path in ("/", "/watch.js", face)] == [200] * 3
        assert "default-src 'none'" in ask(face).headers["Content-Security-Policy"]
        for path in ("/market.rules", "/../market.rules", "/faces/../wares.csv", f"/{game}"):
            assert ask(path).status == 404
        for name in ("example.test", f"localhost.example.test:{port}", "localhost:1", ""):
            assert [ask(path, name).status for path in ("/", "/events", face)] == [403] * 3
        for other in ({"Origin": "http://example.test"}, {"Sec_Fetch_Site": "cross-site"}):
            assert [ask(path, **other).status for path in ("/", "/events", face)] == [403] * 3
        assert ask("/", Sec_Fetch_Site="cross-site", Sec_Fetch_Dest="document").status == 200
        for other in ({}, {"Origin": "http://example.test"}):
            assert ask("/wishes/cards.pdf", method="POST", **other).status == 403
        assert server.wishes() == []
        ask("/wishes/cards.pdf", method="POST", Origin=f"http://localhost:{port}")
        assert server.wishes() == ["cards.pdf"]


def test_a_wrong_call_is_refused_before_anything_is_watched(game):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        for arguments, cause in [
            ([game, "--port", port], f"cannot serve on port {port}"),
            ([game, "--port", 0, "--lang", "xx"], "no words for the language"),
            ([game.with_name("other.rules"), "--port", 0], "there is no file"),
        ]:
            result = rulewright("watch", *arguments)
            assert (result.exit_code, result.stdout) == (2, "")
            assert cause in result.stderr
