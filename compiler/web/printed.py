"""What the page takes from the printer: the rule sheet, and each card as it is printed."""

from rulewright.compiler.graph.rules import Graph
from rulewright.compiler.web.lexicon import Json, Lexicon
from rulewright.compiler.wording.speaker import Speaker


def printed(graph: Graph, speaker: Speaker, lexicon: Lexicon) -> Json:
    return {"rules": "", "texts": {}, "fronts": {}, "backs": {}, "faces": []}
