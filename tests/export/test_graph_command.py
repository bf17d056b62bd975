"""`rulewright graph`, and the JSON as docs/graph.md describes it."""

import json
import operator
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from rulewright.compiler.cli import main
from rulewright.compiler.export.graph_json import as_json, fingerprint
from rulewright.compiler.lowering.game import lower
from rulewright.dsl.diagnostics.message import Message
from support.generated import program_text
from support.programs import ROOT, SAMPLES, program

PIG = str(ROOT / "examples" / "pig.rules")
SUMS = """\
game "Sums"
track total: number
kind coin:
    worth: 0 to 9
coin penny:
    worth: 1
coin groat:
    worth: 4
effect add {n: number}:
    total += n
play:
    for each coin:
        add coin.worth * 10
    add sum of ((1 to 4) where it * 20 > total)
    end in a draw
"""


def graph(*arguments):
    return CliRunner().invoke(main, ["graph", *map(str, arguments)])


def run(data):
    """A reader of the format that knows only its description, and only what SUMS needs."""
    state, at = list(data["initial"]), data["rules"][data["play"]]["entry"]
    operators = {"+": operator.add, "*": operator.mul, "<": operator.lt, ">": operator.gt}

    def ways(clauses, names):
        match clauses:
            case []:
                yield names
            case [["for", name, first, stop], *rest]:
                for index in range(value(first, names), value(stop, names)):
                    yield from ways(rest, names | {name: index})
            case [["when", condition], *rest] if value(condition, names):
                yield from ways(rest, names)

    def value(e, names):
        match e:
            case int():
                return e
            case ["name", name]:
                return names[name]
            case ["load", variable]:
                return state[data["variables"][variable]["offset"]]
            case ["lookup", number, index]:
                table = data["tables"][number]
                return table["values"][value(index, names) - table["axes"][0][0]]
            case ["fold", "sum", parts, 0]:
                return sum(
                    value(s["item"], way) for s in parts for way in ways(s["clauses"], names)
                )
        return operators[e[0]](value(e[1], names), value(e[2], names))

    while (node := data["nodes"][at])["node"] != "end":
        here, following = at, node["next"]
        if node["node"] == "set":
            state[data["variables"][node["variable"]]["offset"]] = value(node["value"], {})
        elif node["node"] == "branch" and not value(node["condition"], {}):
            following = following[1:]
        elif node["node"] == "return":
            following = data["nodes"][state[data["rules"][node["rule"]]["link"]]]["next"]
        elif node["node"] == "call":
            rule = data["rules"][node["callee"]]
            for parameter, argument in zip(rule["parameters"], node["arguments"], strict=True):
                state[data["variables"][parameter]["offset"]] = value(argument, {})
            state[rule["link"]], following = here, [rule["entry"]]
        at = following[0]
    return state


def test_the_json_can_be_run_from_its_description(tmp_path):
    (tmp_path / "sums.rules").write_text(SUMS)
    data = json.loads(graph(tmp_path / "sums.rules", "--json").stdout)
    total = next(variable for variable in data["variables"] if variable["name"] == "total")
    assert data["format"] == 1
    assert run(data)[total["offset"]] == 10 + 40 + 3 + 4


def test_every_key_and_kind_of_node_is_described():
    manual = (ROOT / "docs" / "graph.md").read_text()
    for seed in range(3):
        data = json.loads(json.dumps(as_json(lower(program(program_text(seed))))))
        keys = {*data, *(node["node"] for node in data["nodes"])}
        for part in ("nodes", "rules", "variables", "zones", "tables", "functions", "claims"):
            keys.update(*data[part])
        assert not [key for key in keys if f"`{key}`" not in manual]


def test_the_fingerprint_knows_rules_and_not_their_layout():
    def of(text):
        return fingerprint(lower(program(text)))

    assert of(SUMS) == of(SUMS.replace("play:", "\n# The game.\nplay:").replace(" * ", "  *  "))
    assert of(SUMS) != of(SUMS.replace("worth: 4", "worth: 5"))
    assert of(SUMS) != of(SUMS.replace("+= n", "-= n"))


def test_a_picture_quotes_the_rules(tmp_path):
    (tmp_path / "sums.rules").write_text(SUMS)
    result = graph(tmp_path / "sums.rules", "--rule", "add", "--out", tmp_path / "sums.svg")
    words = list(ElementTree.parse(tmp_path / "sums.svg").getroot().itertext())
    assert result.exit_code == 0
    assert "total += n" in words
    assert "end in a draw" not in words


def test_every_rule_of_a_scenario_has_a_chart():
    lamp = SAMPLES / "keepers_lamp.rules"
    words = list(ElementTree.fromstring(graph(lamp, "--format", "svg").stdout).itertext())
    assert {str(Message("diagrams.calls")), "play", "jetty.C: on reading", "reveal lighthouse"} <= {
        *words
    }
    story = json.loads(graph(lamp, "--story", "--quick", "--json").stdout)["story"]
    assert "Brass key" in [box["label"] for panel in story["panels"] for box in panel["boxes"]]


def test_mermaid_is_the_default():
    assert graph(PIG).stdout.startswith("flowchart TB\n")


@pytest.mark.parametrize(
    "wrong",
    [
        ["--out", "pig.png"],
        ["--json", "--format", "svg"],
        ["--rule", "absent"],
        ["--story", "--rule", "x"],
    ],
)
def test_a_wrong_call_writes_nothing(wrong, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert graph(PIG, *wrong).exit_code == 2
    assert not list(tmp_path.iterdir())
