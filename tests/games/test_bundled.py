"""What holds of all the bundled games."""

from xml.etree import ElementTree

import pytest

from rulewright.compiler import load
from support.programs import ROOT


@pytest.mark.parametrize(
    ("name", "least"), [("drowned_observatory", 0.95), ("duel", 1), ("cluckthulhu", 0.9)]
)
def test_the_examples_pass_and_cover_the_rules(name, least):
    tested = load(name).test()
    assert tested.failures == ()
    assert tested.coverage >= least


def test_the_icons_are_plain_drawings_of_one_size():
    icons = list((ROOT / "scenarios").glob("*/icons/*.svg"))
    assert icons
    for icon in icons:
        drawing = ElementTree.parse(icon).getroot()
        assert drawing.get("viewBox") == "0 0 64 64", icon
        shapes = {element.tag.rpartition("}")[2] for element in drawing.iter()}
        assert shapes <= {"svg", "g", "path", "circle", "ellipse", "rect"}, icon
