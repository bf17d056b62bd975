"""The quick way to a language's lexicon gives what loading the whole language does."""

import pytest

from rulewright.compiler.wording.language import BUNDLED, lexicon_of, load


@pytest.mark.parametrize("code", sorted(file.stem for file in BUNDLED.glob("*.toml")))
def test_a_bundled_lexicon_is_read_whole(code, tmp_path):
    whole = {key: words for key, words in load(code).words.items() if key.startswith("lexicon.")}
    assert whole and whole.items() <= lexicon_of(code, tmp_path / "languages").items()
