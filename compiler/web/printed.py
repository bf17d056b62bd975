"""What the page takes from the printer: the rule sheet, and each card as it is printed."""

from rulewright.compiler.sheets.printing import Sheets
from rulewright.compiler.web.lexicon import Json
from rulewright.compiler.wording.scope import Writer
from rulewright.compiler.wording.speaker import Speaker
from rulewright.compiler.wording.things import thing_text
from rulewright.dsl.compiling import Compiled


def printed(compiled: Compiled, speaker: Speaker) -> Json:
    writer, colon = Writer(speaker), speaker.language.words["rules.colon"]
    texts = {
        thing.id: thing_text(writer, thing).text_lines(colon)
        for thing in compiled.program.things
        if thing
    }
    return {
        "rules": Sheets(compiled, speaker.language.code).rules("html").decode(),
        "texts": {id: lines for id, lines in texts.items() if lines},
        "fronts": {},
        "backs": {},
        "faces": [],
    }
