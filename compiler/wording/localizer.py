"""Sentences and names in one language."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, assert_never

from rulewright.compiler.lock_format.lock_file import lock_path
from rulewright.compiler.runtime.file_stamp import stamp_of
from rulewright.compiler.wording import directives, interpolation
from rulewright.compiler.wording.card_numbers import CardNumbers
from rulewright.compiler.wording.interpolation import Name, fixed
from rulewright.compiler.wording.language import Language, load, own_file
from rulewright.compiler.wording.markup import marked_files, switched, with_switches, without_marks
from rulewright.compiler.wording.rich_text import Icon, Runs, capitalised, lowered, merged, plain
from rulewright.compiler.wording.typed_backs import number_in
from rulewright.dsl.driver import WrongCall
from rulewright.dsl.program.entities import Entity, Field, Kind, Sentence, Spoken, Thing, Unseen
from rulewright.dsl.program.expressions import Expression
from rulewright.dsl.program.game import STANDARD, Program
from rulewright.dsl.program.rules import Phrase
from rulewright.dsl.program.text import Text, Version
from rulewright.dsl.program.types import ThingType
from rulewright.dsl.value_classes import evolve

if TYPE_CHECKING:
    from rulewright.compiler.wording.gettext_catalogue import Catalogue

Value: TypeAlias = "Spoken | Entity | Name | str | tuple[Value, ...]"
"""What can fill a hole. A string stands as it is."""


class Localizer:
    """Words one program in one language: by default, the one that the game is written in.

    A further language's words and catalogue are in `folder`, or in `languages` beside the game.
    Raises `WrongCall` for a language that has no words.
    """

    def __init__(self, program: Program, language: str | None = None, folder: Path | None = None):
        self.program = program
        self.folder = folder or program.root.path.parent / "languages"
        try:
            self.language = load(language or program.root.language, self.folder)
        except WrongCall:
            if language:
                raise
            self.language = load("en")
        self.code = self.language.code if language else program.root.language
        # Naming is slow, so the names are shared until a file that they come from changes.
        read = (lock_path(program), *sorted(self.folder.glob("*")))
        key = (Name, self.code, self.language.code, *((file, stamp_of(file)) for file in read))
        self._names: dict[Entity, Name] = program.derived.once(key, dict)

    def reworded(self, words: dict[str, str]) -> "Localizer":
        """With these entries in place of the language's own. Its names may then differ, so it
        shares none."""
        other, own = Localizer(self.program, self.code, self.folder), self.language
        other.language, other._names = Language(own.code, own.grammar, own.words | words), {}
        return other

    def runs(self, value: Value, *, capital: bool = True) -> Runs:
        """A sentence, or the name of anything else. Without `capital`, as inside a sentence."""
        runs = self.name(value).plain
        said = value.title if isinstance(value, Entity) else value
        language = self.grammar(said.text) if isinstance(said, Sentence) else self.language
        return language.spaced(capitalised(runs) if capital else runs)

    def text(self, value: Value, *, capital: bool = True) -> str:
        return plain(self.runs(value, capital=capital))

    def say(self, key: str, /, **values: Value) -> str:
        """One of the tool's own sentences, from the language's file of words."""
        return plain(self.language.spaced(self.phrase(key, **values)))

    def phrase(self, key: str, /, **values: Value) -> Runs:
        """As `say`, but as runs that are not spaced yet, to go into a longer sentence."""
        return interpolation.phrase(
            self.language, key, **{k: self.name(v) for k, v in values.items()}
        )

    def fill(self, text: Text, values: Sequence[Value]) -> Runs:
        """A designer's text, as runs that are not spaced yet."""
        names = [self.name(value) for value in values]
        language, typed = self.grammar(text), self._typed(text)
        if not self.has_markup(text):
            return interpolation.fill(language, typed.parts, names)
        return switched(interpolation.fill(language, with_switches(typed.parts), names))

    def version(self, text: Text) -> Version:
        """The text in this language, without any marks for bold and italics."""
        typed = self._typed(text)
        return evolve(typed, parts=without_marks(typed.parts)) if self.has_markup(text) else typed

    def has_markup(self, text: Text) -> bool:
        return text.versions[0].span.file in self._marked_files

    @cached_property
    def _marked_files(self) -> set[str]:
        return marked_files(self.program)

    def _typed(self, text: Text) -> Version:
        translated = self._catalogue and not text.find(self.code) and self._catalogue.version(text)
        return translated or text.best(self.code)

    @cached_property
    def _catalogue(self) -> "Catalogue | None":
        names = dict.fromkeys([self.code, self.code.partition("-")[0]])
        files = (own_file(self.folder, f"{name}.po") for name in names)
        if (file := next(filter(None, files), None)) is None:
            return None
        from rulewright.compiler.wording.gettext_catalogue import Catalogue

        return Catalogue(file, self.code, self.program)

    def _translator_says(self, entity: Entity, context: str | None) -> str | None:
        """Of a title: its `gender` or its `plural`. With no context, a bare name's translation."""
        return (
            self._catalogue.about(entity, source_of(entity), context) if self._catalogue else None
        )

    def grammar(self, text: Text) -> Language:
        """A text that has no translation keeps the grammar of the language that it is in."""
        written = self.version(text).language.partition("-")[0]
        if written != self.code.partition("-")[0] and written in ("en", "fr"):
            return self._others[written]
        return self.language

    @cached_property
    def _others(self) -> dict[str, Language]:
        return {code: load(code) for code in ("en", "fr")}

    def name(self, value: Value) -> Name:
        if isinstance(value, Entity):
            if value not in self._names:
                # A title may mention its own thing, which then reads as its bare name.
                self._names[value] = fixed((_spelt_out(value.name),))
                try:
                    self._names[value] = self._entity(value)
                except BaseException:
                    del self._names[value]
                    raise
            return self._names[value]
        match value:
            case Name():
                return value
            case str():
                return fixed((value,))
            case None:
                return fixed(self.phrase("names.nothing"))
            case bool():
                return fixed(self.phrase("names.yes" if value else "names.no"))
            case int():
                return fixed((str(value),), form=self.language.form(value), numeric=True)
            case Sentence():
                values = [self._unnumbered(each, value) for each in value.values]
                return fixed(self.fill(value.text, values))
            case Unseen(source=source) if source:
                return self._blank(source)
            case Unseen():
                return self.back(value.kind)
            case tuple():
                return interpolation.together(self.language, [self.name(item) for item in value])
            case _:
                assert_never(value)

    def _unnumbered(self, value: Value, sentence: Sentence) -> Value:
        """Only its own back has the number of a card that a puzzle leads to: it is the answer."""
        if (
            isinstance(value, Thing)
            and sentence is not value.back
            and self.program.is_led_to(value)
        ):
            title = self.phrase("rules.quoted", x=fixed(self.runs(value)))
            return evolve(self.name(value), reference=title)
        return value

    def _blank(self, source: Expression) -> Name:
        """A space to fill in, with the words for what goes there."""
        from rulewright.compiler.wording.noun_phrases import term
        from rulewright.compiler.wording.scope import Writer

        said = self.phrase("names.blank", x=term(Writer(self).scope(), source))
        return fixed(said, form=self.language.form(2))

    def back(self, hidden: Thing | Kind | None) -> Name:
        """How a thing reads to somebody who does not see it."""
        kind = hidden.kind if isinstance(hidden, Thing) else hidden
        if hidden is None or kind is None:
            return fixed(self.phrase("names.something"), gender="masculine")
        if back := hidden.back or kind.back:
            return self.noun(self.fill(back.text, back.values))
        name = self.name(kind)
        return fixed(name.a, gender=name.gender)

    def number(self, thing: Thing) -> int:
        """The number by which rules and backs call it."""
        return self.numbers.of(thing)

    @cached_property
    def numbers(self) -> CardNumbers:
        return CardNumbers(self.program)

    def noun(
        self,
        title: Runs,
        gender: str | None = None,
        plural: Runs | None = None,
        *,
        common: bool = False,
        sort: Name | None = None,
    ) -> Name:
        """The forms of a title. A `common` noun has no capital inside a sentence.

        Where the gender is needed and not known, the title follows the name of its `sort`.
        """
        language, bare = self.language, title
        article = language.article(title[0]) if title and isinstance(title[0], str) else None
        if article:
            bare = merged((plain(title[:1])[len(article["word"]) :], *title[1:]))
            gender = gender or article.get("gender")
        if not article and re.match(language.grammar["takes_no_article"], plain(title), re.I):
            first, second, *_ = *plain(title).split(), ""
            is_a_name = "'" in first or (sort and not common and second[:1].isupper())
            return fixed(title if is_a_name else lowered(title), gender=gender)
        gender = gender or language.gender(plain(bare))
        keeps_capital = (
            not language.grammar["small_nouns"]
            or plain(bare).partition(" ")[0] in self._capitalised
            or (sort and not common and plain(bare).istitle() and " " in plain(bare))
        )
        small = bare if keeps_capital or article else lowered(bare)
        if plural is None and len(small) == 1 and isinstance(small[0], str):
            guess = language.plural(small[0])
            plural = (guess,) if guess else None
        elif plural and language.grammar["small_nouns"]:
            plural = self.noun(plural, plural=()).one
        several = bool(article and article.get("plural"))
        number = "plural" if several else gender if gender in language.grammar["genders"] else "any"
        inside = lowered(title) if article else small if common else title
        if article:
            the = inside
        elif plain(title)[:1].isdigit() or not any(map(str.isalpha, plain(title))):
            the = self.phrase("names.the.masculine", noun=fixed(title))
        elif number == "any" and language.grammar["genders"] and not language.elides(plain(bare)):
            key = "names.the.sort" if sort and sort.gender else "names.the.unknown"
            the = self.phrase(key, noun=fixed(title), sort=sort)
        else:
            the = self.phrase(f"names.the.{number}", noun=fixed(inside))
        return Name(
            plain=inside,
            the=the,
            a=self.phrase(f"names.a.{number}", noun=fixed(small)),
            one=small,
            many=small if several else plural,
            icon=inside,
            reference=inside,
            letter=inside,
            gender=gender,
            form=language.form(2) if several else 0,
        )

    @cached_property
    def _capitalised(self) -> set[str]:
        """The words that the designer's wordings always give a capital, even inside a sentence."""
        wordings = (
            phrase.wording
            for phrase in self.program.phrases
            if phrase.home.module != STANDARD and not directives.mark(phrase, "nothing")
        )
        texts = (
            *(w.text for w in wordings if w),
            *(word.text for word in self.program.words.values()),
        )
        parts = (
            part for text in texts for part in self.version(text).parts if isinstance(part, str)
        )
        inside = {word for part in parts for word in re.findall(r"(?<=[\w,] |\w['’])\w+", part)}
        stems = {word.removesuffix("s") for word in inside}
        kept = {stem for stem in stems if stem.istitle() and stem.lower() not in stems}
        return {stem + ending for stem in kept for ending in ("", "s")}

    def gender(self, entity: Entity) -> str | None:
        stated = entity.genders.get(self.code) or entity.genders.get(self.code.partition("-")[0])
        return stated or self._translator_says(entity, "gender")

    def _entity(self, entity: Entity) -> Name:
        if isinstance(entity, Thing):
            name = self._thing(entity)
            icon = entity.icon or next((k.icon for k in entity.kind.lineage() if k.icon), None)
        else:
            common, icon = isinstance(entity, Kind | Field), entity.icon
            name = self.titled(entity, common=common, sort=self._sort(entity))
        return evolve(name, icon=(Icon(icon, plain(name.plain)),)) if icon else name

    def _sort(self, entity: Entity) -> Name | None:
        """The noun that carries a title whose gender is not known: "la carte « Relique »"."""
        kind = entity.parent if isinstance(entity, Kind) else None
        if isinstance(entity, Field) and isinstance(entity.type, ThingType):
            kind = entity.type.kind
        elif isinstance(entity, Field):
            return self.noun(self.phrase("names.field"))
        return (
            next((n for k in kind.lineage() if (n := self.name(k)).gender), None) if kind else None
        )

    def titled(self, entity: Entity, *, common: bool, sort: Name | None = None) -> Name:
        plural: Runs | None = None
        if translated := self._translator_says(entity, "plural"):
            plural = (translated,)
        elif entity.plural and self.version(entity.plural.text).language == self._of(entity.title):
            plural = self.name(entity.plural).plain
        if entity.title:
            title = self.name(entity.title).plain
            written = self.grammar(entity.title.text)
            if written is not self.language and written.article(plain(title)) and common:
                return fixed(lowered(title))  # Untranslated, it has its article already.
        else:
            title = (self._translator_says(entity, None) or source_of(entity),)
            title = title if common else capitalised(title)
        spelt = isinstance(entity, Kind) and plain(title).lower() == _spelt_out(entity.name)
        # The list of all the fish is called `fishes`, which says nothing of how the noun reads.
        spelt = spelt and self.language.plural(plain(title).lower()) != plain(title).lower()
        if isinstance(entity, Kind) and spelt and entity.plural_name != f"{entity.name}s":
            plural = plural or (_spelt_out(entity.plural_name),)
        stock = isinstance(entity, Field) or (isinstance(entity, Thing) and entity.kind.holding)
        stock = stock or (isinstance(entity, Kind) and entity.holding)
        single = self.language.singular(plain(title)) if stock and not plural else None
        if stock and not (single or plural) and self._is_invariable_plural(entity, plain(title)):
            single = plain(title)
        alike = sort and plain(sort.one).lower() == plain(title).lower()
        gender = self.gender(entity) or (sort.gender if sort and alike else None)
        is_role = isinstance(entity, Field) and entity.type == ThingType(
            self.program.standard["player"]
        )
        if is_role and sort and not gender and not self.language.article(plain(title)):
            gender = self.language.gender(plain(title)) or sort.gender
        if isinstance(entity, Field) and not (
            gender or entity.flag or self.language.article(plain(title))
        ):
            likely = re.match(
                self.language.grammar["masculine_fields"], plain(title), re.IGNORECASE
            )
            gender = self.language.gender(plain(title)) or ("masculine" if likely else None)
        name = self.noun(title, gender, plural, common=common, sort=sort)
        if isinstance(entity, Kind) and sort and self._needs_its_sort(entity, name):
            return self.after_its_sort(title, sort)
        if single is None or name.form:
            return name
        one = self.noun((single,), name.gender, common=common)
        the = self.phrase("names.the.plural", noun=fixed(name.one))
        the = name.the if self.language.article(plain(title)) else the
        return evolve(
            name, the=the, a=one.a, one=one.one, many=name.one, form=self.language.form(2)
        )

    def _is_invariable_plural(self, entity: Entity, title: str) -> bool:
        """Whether a title such as "Voix" is its own plural, and the English one is a plural."""
        if (
            self.language.plural(head := title.lower().partition(" ")[0]) != head
            or not self.language.grammar["genders"]
        ):
            return False
        return self._others["en"].singular(source_of(entity)) is not None

    def _needs_its_sort(self, kind: Kind, name: Name) -> bool:
        """Whether it is a kind of card, token or cell whose own gender is not known."""
        pieces = (self.program.standard[piece] for piece in ("card", "token", "cell"))
        is_unknown = self.language.grammar["genders"] and not (name.gender or name.form)
        return (
            bool(is_unknown) and any(map(kind.is_a, pieces)) and self.language.has("names.of_sort")
        )

    def after_its_sort(self, title: Runs, sort: Name) -> Name:
        """ "Une case Marais": the title follows a noun with which other words can agree."""
        one, many = (
            self.phrase("names.of_sort", sort=fixed(noun), noun=fixed(title))
            for noun in (sort.one, sort.many or sort.one)
        )
        a = self.phrase(f"names.a.{sort.gender or 'any'}", noun=fixed(one))
        return evolve(self.noun(one, sort.gender, many, common=True), a=a, one=one, many=many)

    def is_plural(self, entity: Entity) -> bool:
        """Whether its title is a plural both here and as it was written, as "Fangs" is."""
        titles = ((self.language, self.text(entity)), (self._others["en"], source_of(entity)))
        return not entity.plural and all(language.singular(title) for language, title in titles)

    def is_a_sentence(self, phase: Entity) -> bool:
        """Whether its title has a verb, as "The monsters act" has, here or in English."""
        titles = ((self.language, self.text(phase)), (self._others["en"], source_of(phase)))
        return any(re.search(each.grammar["sentence"], title, re.I) for each, title in titles)

    def _of(self, title: Sentence | None) -> str:
        return self.version(title.text).language if title else self.code.partition("-")[0]

    def _is(self, thing: Thing, *kinds: str) -> bool:
        return any(thing.kind.is_a(self.program.standard[kind]) for kind in kinds)

    def _thing(self, thing: Thing) -> Name:
        first, kind = thing.original or thing, self.name(thing.kind)
        is_feature = self.program.tiling and thing.kind.is_a(self.program.tiling.feature)
        is_zone = thing.kind.holding and not (is_feature or self._is(thing, "cell", "card"))
        holder = thing.parent if is_zone else None
        furniture = self._is(thing, "die", "board") or (is_zone and not self._is(thing, "token"))
        if thing in self.program.players:
            seat = self.program.players.index(thing) + 1
            title = self.name(thing.title).plain if thing.title else None
            said = title or self.phrase("names.player", n=seat)
            name = fixed(said, gender=self.gender(thing) or "masculine")
            name = evolve(name, the=title or self.phrase("names.the_player", n=seat))
        elif holder and not (thing.title and thing.title.values):
            zone = self.titled(thing, common=True) if thing.title else kind
            name = fixed(self.phrase("names.zone_of", zone=zone, owner=holder), gender=zone.gender)
        elif thing.title:
            name = self.titled(thing, common=bool(furniture), sort=kind)
        elif thing.written:
            name = evolve(self.name(thing.written), gender=kind.gender)
        elif self._is(thing, "cell") and thing.letter[-1:].isdigit():
            name = fixed((thing.letter,), gender=kind.gender)
        elif thing.parent and (len(first.letter) <= 2 or not first.letter[0].isalpha()):
            lettered = self.phrase("names.lettered", kind=kind, letter=first.letter)
            name = self.noun(lettered, kind.gender, common=True)
        else:
            name = self.titled(first, common=bool(furniture), sort=kind)
        if thing.parent and self._is(thing, "card") and len(first.letter) <= 2:
            reference = self.phrase("names.part", whole=thing.parent, letter=first.letter)
        elif (back := self.numbers.typed_back(thing)) and number_in(back) is None:
            reference = self.phrase("rules.quoted", x=fixed(self.fill(back, ())))
        else:
            reference = (str(self.number(thing)),)
        return evolve(name, reference=reference, letter=(first.letter,))


def source_of(entity: Entity) -> str:
    """What a translator knows it by: its title as written, or else its name spelt out.

    The name of a phase is its words before the first hole: "turn", of `turn of {p}`.
    """
    if entity.title:
        return entity.title.text.best("en").written
    if isinstance(entity, Phrase) and entity.role == "phase":
        before, hole, _ = entity.name.partition("{")
        if words := before.split():
            return _spelt_out(" ".join(words[:-1] if hole and len(words) > 1 else words))
    return _spelt_out(entity.name.rpartition(".")[2])


def _spelt_out(name: str) -> str:
    return name.replace("_", " ")
