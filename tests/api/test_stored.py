"""Games that were saved in each version of the format. Users have such files: never remake these.

A save carries a checksum of the position that its moves led to, which the replay must reach.
"""

import json

import pytest

from rulewright.compiler import load
from support.programs import SAMPLES


@pytest.mark.parametrize("file", sorted((SAMPLES / "saved").glob("*.json")), ids=lambda f: f.stem)
def test_a_finished_game_still_replays_to_its_end(file):
    saved = json.loads(file.read_text("utf-8"))
    assert saved["state"]
    assert load(saved["game"]).replay(file).ending
