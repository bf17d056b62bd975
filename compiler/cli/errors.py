"""Reports why a command cannot do its job, and gives the exit status."""

import os

import click

from rulewright.compiler.cli import console
from rulewright.compiler.cli.help import refusal
from rulewright.compiler.errors import RulesError
from rulewright.dsl.diagnostics.diagnostic import CompileError
from rulewright.dsl.diagnostics.message import Message, verbatim
from rulewright.dsl.driver import WrongCall

RULES_ERROR = 1
WRONG_CALL = 2
OWN_FAULT = 70


def report(error: Exception, as_json: bool) -> int:
    match error:
        case click.exceptions.NoArgsIsHelpError():
            console.say(error.format_message(), err=True)
        case click.ClickException():
            console.refuse(refusal(error), as_json)
            if isinstance(error, click.UsageError) and error.ctx:
                console.say(Message("commands.see-help", command=error.ctx.command_path), err=True)
        case WrongCall():
            console.refuse(error.problem, as_json)
        case OSError():
            where = f"{error.filename}: " if error.filename else ""
            console.refuse(verbatim(f"{where}{error.strerror or error}"), as_json)
        case CompileError():
            return report(RulesError([error.diagnostic], {}), as_json)
        case RulesError(diagnostics=diagnostics):
            console.show(diagnostics, error.sources)
            count = sum(found.severity == "error" for found in diagnostics)
            console.refuse(Message("commands.rules-have-errors", n=count), as_json, diagnostics)
            return RULES_ERROR
        case _ if os.environ.get("RULEWRIGHT_TRACEBACK"):
            raise error
        case _:
            console.refuse(
                Message("commands.own-fault", type=type(error).__name__, reason=str(error)),
                as_json,
            )
            return OWN_FAULT
    return WRONG_CALL
