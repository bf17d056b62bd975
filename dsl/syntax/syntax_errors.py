"""The message for a line that does not fit the grammar, with one of its samples as a hint."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulewright import grammar
from rulewright.dsl.diagnostics.diagnostic import CompileError, did_you_mean
from rulewright.dsl.diagnostics.fixes import Replace
from rulewright.dsl.diagnostics.message import Message, verbatim
from rulewright.dsl.syntax import nodes as n
from rulewright.dsl.syntax import parser, rules, strings
from rulewright.dsl.syntax.tokenizer import lost_quote
from rulewright.dsl.syntax.tree import Quoted, Tokens, keys, shown
from rulewright.dsl.value_classes import evolve

if TYPE_CHECKING:
    from rulewright.dsl.syntax.layout import Line


def misfit(line: Line, rule: rules.Rule, problem: Message | None) -> CompileError:
    if lost := lost_quote(line.written):
        return lost
    run = line.run
    stuck = parser.misfit(run, rule, len(line.head) if line.inline else None)
    assert stuck is not None
    hint = _sample(line, rule)
    if stuck.place == len(run):
        last = run[-1].span
        end = line.written.cell or evolve(last, column=last.end, end=last.end + 1)
        return CompileError("syntax", problem or Message("syntax.stops-too-soon"), end, hint)
    typed = run[stuck.place]
    if typed.key.lower() in strings.COMMON_LANGUAGES or '", fr "' in line.written.text:
        hint = Message("syntax.form-of-translation")
    elif near := did_you_mean(typed.key, filter(str.isalpha, stuck.keywords)):
        hint = _with_word_before(near.names[0], run[: stuck.place], rule)
    elif rule is n.DECLARATION and typed.key == "-":
        hint = Message("syntax.join-name")
    elif (
        rule is n.DECLARATION and hint and all(map(str.isidentifier, keys(run[: stuck.place + 1])))
    ):
        hint = Message("syntax.name-is-one-word", form=hint) if stuck.place > 1 else hint
    return CompileError("syntax", problem or _stray((typed,)), typed.span, hint)


def stray_sign(line: Line) -> CompileError | None:
    """For a line that matched nothing: its first sign that does not stand between two values.

    This waits until then, since a game's own phrase may have any signs, as in `{a} -> {b}`.
    """
    try:
        run = line.run
    except CompileError:
        return None
    if (stuck := parser.misfit(run, n.PHRASE, None)) is None:
        return None
    sign = run[min(stuck.place, len(run) - 1)]
    is_comment = "//" in line.written.text or run[0].key == "/"
    hint = Message("expressions.habit-comment") if is_comment else Message("syntax.sign-between")
    return CompileError("syntax", _stray((sign,)), sign.span, hint)


def _stray(run: Tokens) -> Message:
    if isinstance(run[0], Quoted):
        return Message("syntax.stray-text")
    return Message("syntax.stray-word", typed=shown(run))


def _with_word_before(word: str, before: Tokens, rule: rules.Rule) -> Message:
    """`face down` says more than `down`."""
    is_pair = len(before) > 1 and before[-1].key in rules.keywords(rules.rule_name(rule))
    said = f"{before[-1].key} {word}" if is_pair else word
    return Message("common.did-you-mean", Replace(word), names=[said])


def _sample(line: Line, rule: rules.Rule) -> Message | None:
    """The sample of that rule that is most like the line."""
    names = line.names[line.first == "override" :] or [""]
    among = rules.choices(rules.rule_name(rule))
    samples = [each for c in grammar.comments() if c.rule in among for each in c.samples]
    alike = [each for each in samples if each.split()[0].rstrip(":") == names[0]]
    if names[1:2] == ["from"]:
        alike = alike or [each for each in samples if " from " in each]
    if not alike and rule in (n.DECLARATION, n.ThingDeclaration):
        form = Message("syntax.form-of-declaration", word=names[0])
        is_thing = names[0] and "=" not in line.written.text.partition('"')[0]
        return Message("syntax.write-as", form=form) if is_thing else None
    if not alike and len(among) > 1:
        return None

    def likeness(sample: str) -> tuple[int, bool, int]:
        words = sample.split()
        return len(set(words) & set(names)), _is_general(sample), -abs(len(words) - len(line.run))

    best = max(alike or samples, key=likeness, default="")
    if _is_general(best):
        return Message("syntax.write-as", form=verbatim(best))
    return Message("syntax.for-example", sample=best) if best else None


def _is_general(sample: str) -> bool:
    return " name " in sample or '"Title"' in sample
