"""Finds the file that an icon's name stands for."""

from pathlib import Path

from rulewright.dsl.diagnostics.diagnostic import CompileError, did_you_mean
from rulewright.dsl.diagnostics.message import Message
from rulewright.dsl.resolve.scope import Scope
from rulewright.dsl.syntax.tree import Word


def icon_file(name: Word, scope: Scope) -> Path:
    """`icons/NAME.svg`, beside the nearest module that has it."""
    layers = sorted([scope.layer, *scope.layer.below], key=lambda layer: -layer.rank)
    project = scope.context.project
    for layer in layers:
        if project.exists(layer.module.path.parent / "icons" / f"{name.key}.svg"):
            try:
                return project.find(f"icons/{name.key}.svg", layer.module.span)
            except CompileError as error:
                raise CompileError(
                    error.diagnostic.code, error.diagnostic.problem, name.span
                ) from None
    known = [path.stem for layer in layers for path in layer.module.path.parent.glob("icons/*.svg")]
    hint = did_you_mean(name.key, known) or Message("declarations.draw-icon", name=name.key)
    raise CompileError("unknown-icon", Message("names.no-icon", name=name.key), name.span, hint)
