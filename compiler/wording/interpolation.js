// Words sentences in a browser, as interpolation.py and language.py do, from locale_json.py's data.

/** @import { Name, Nameable, Run } from "../web/static/model/types.js" */
/** @import { Form, Language, Names, Part, Pattern, Relation, Slot } from "./interpolation_types.js" */

/** @type {Form[]} */
const FORMS = ["plain", "the", "a", "one", "icon", "reference", "letter"];

/** @param {Run | Part | undefined} run @returns {run is string} */
const isText = (run) => typeof run === "string";
/** @param {Part | undefined} part */
const slotIn = (part) => (isText(part) ? undefined : part);
/** @param {(form: Form) => Run[]} runsFor */
const inEachForm = (runsFor) =>
  /** @type {Record<Form, Run[]>} */ (Object.fromEntries(FORMS.map((form) => [form, runsFor(form)])));

/** @param {Pattern} pattern */
const anywhere = ({ source, flags }) => new RegExp(source, flags);
/** @param {Pattern} pattern */
const atTheStart = ({ source, flags }) => new RegExp(`^(?:${source})`, flags);

/** @param {Language} language */
export function makeInterpolator({ grammar, patterns, words }) {
  const [vowel, keepsItsCase, firstWord] = [grammar.vowel, patterns.keepsItsCase, patterns.firstWord].map(atTheStart);
  const [sentenceEnds, takesAStop, lastWord] = [patterns.sentenceEnds, patterns.takesAStop, patterns.lastWord].map(anywhere);
  const spacing = grammar.spacing.map(([from, to]) => ({ from: new RegExp(from.source, `${from.flags}g`), to }));
  const lastForm = grammar.plural_forms.length - 1;
  /** @param {Run} run @param {(text: string) => string} edit */
  const edited = (run, edit) => (isText(run) ? edit(run) : { ...run, label: edit(run.label) });
  /** @param {string} text */
  const capital = (text) => (keepsItsCase.test(text) ? text : text.replace(/^./u, (first) => first.toUpperCase()));
  /** @param {Run[]} runs */
  const capitalised = (runs) => runs.map((run, place) => (place ? run : edited(run, capital)));
  /** @param {Record<string, string>} table @param {string} key */
  const entry = (table, key) => (Object.hasOwn(table, key) ? table[key] : undefined);

  /** @param {Run[]} runs @param {Partial<Name>=} more @returns {Name} */
  const fixed = (runs, more) => ({ ...inEachForm(() => runs), form: 0, ...more });

  /** @param {Run[]} runs */
  function merged(runs) {
    /** @type {Run[]} */
    const result = [];
    for (const run of runs) {
      if (isText(run) && isText(result.at(-1))) result.push(result.pop() + run);
      else if (run !== "") result.push(run);
    }
    return result;
  }

  /** @param {Run[]} left @param {Run[]} right */
  function join(left, right) {
    const before = left.at(-1);
    let after = right[0];
    if (!isText(before) || !isText(after)) return [...left, ...right];
    const last = lastWord.exec(before);
    if (!last) return [...left, ...right];
    const word = last[1].toLowerCase();
    const first = firstWord.exec(after);
    let fused = first ? entry(grammar.contractions, `${word} ${first[1]}`) : undefined;
    if (first && fused) after = after.slice(first[0].length);
    else if (vowel.test(after)) fused = entry(grammar.elisions, word);
    if (!fused) return [...left, ...right];
    const end = before.slice(0, last.index) + (word[0] === last[1][0] ? fused : capital(fused));
    return [...left.slice(0, -1), end, after, ...right.slice(1)];
  }

  /** @param {Name[]} names @returns {Name} */
  function together(names) {
    if (names.length < 2) return names[0] ?? name(null);
    /** @param {number} place */
    const between = (place) => inside(words[place === names.length - 1 ? "names.and" : "names.comma"], {});
    /** @param {Form} form */
    const each = (form) =>
      merged(names.flatMap((item, place) => [...(place ? between(place) : []), ...item[form]]));
    const icons = names.flatMap((item) => item.icon);
    const genders = [...new Set(names.map((item) => item.gender))];
    return {
      ...inEachForm(each),
      ...(icons.some(isText) ? {} : { icon: icons }),
      gender: genders.length === 1 ? genders[0] : genders.find((gender) => gender === "masculine"),
      form: lastForm,
    };
  }

  /** @param {number} number */
  function pluralCategory(number) {
    /** @param {Relation} relation */
    const holds = ({ modulus, ranges, within }) => {
      const value = modulus ? number % modulus : number;
      return ranges.some(([low, high]) => low <= value && value <= high) === within;
    };
    const rules = Object.entries(grammar.plural_rule);
    return rules.find(([, cases]) => cases.some((relations) => relations.every(holds)))?.[0] ?? "other";
  }

  /** @param {Nameable} value @returns {Name} */
  function name(value) {
    if (value === null) return fixed(inside(words["names.nothing"], {}));
    if (Array.isArray(value)) return together(value.map(name));
    if (typeof value === "boolean") return fixed(inside(words[value ? "names.yes" : "names.no"], {}));
    if (typeof value !== "number") return typeof value === "string" ? fixed([value]) : value;
    const form = grammar.plural_forms.indexOf(pluralCategory(Math.abs(value)));
    return fixed([String(value)], { form: form < 0 ? lastForm : form, numeric: true });
  }

  /** @param {Name} number @param {Name} unit @returns {Run[]} */
  function amount(number, unit) {
    const noun = number.form ? unit.many : unit.one;
    const counted = /^-?[\p{L}\p{N}]+$/u.test(number.plain.join(""));
    const key = counted ? (noun?.length ? "amount" : "times") : "worked_amount";
    return inside(words[`names.${key}`], { n: number, noun: fixed(noun?.length ? noun : unit.one) });
  }

  /** @param {Name} name @param {NonNullable<Slot["endings"]>} options */
  function agreed({ numeric, form, gender }, { counted, gendered }) {
    const byGender = gendered[Math.min(form, gendered.length - 1)];
    return numeric || !byGender ? counted[Math.min(form, counted.length - 1)] : byGender[gender ?? ""] ?? byGender[""];
  }

  /** @param {Slot} slot @param {Names} names */
  function slot({ value, form, unit, endings }, names) {
    if (form === "amount") return amount(names[value], names[unit ?? ""]);
    return form === "agreement" ? (endings ? [agreed(names[value], endings)] : []) : names[value][form];
  }

  /**
   * The name in the hole at a place, or else that of the hole's unit, in a form that can be compared.
   * @param {Part[]} parts @param {number} place @param {Names} names
   */
  function nameAt(parts, place, names) {
    const part = slotIn(parts[place]);
    return part && JSON.stringify(names[part.unit ?? part.value]);
  }

  /** @param {Part[]} parts @param {number} place @param {Names} names */
  function followsItsName(parts, place, names) {
    const before = slotIn(parts[place - 2]);
    if (parts[place - 1] !== " " || !before || ["icon", "reference"].includes(before.form)) return false;
    return nameAt(parts, place, names) === nameAt(parts, place - 2, names);
  }

  /** @param {Run[]} said @param {Part[]} parts @param {number} place @param {Names} names */
  function icon(said, parts, place, names) {
    const [own, count] = [place, place - 2].map((at) => names[slotIn(parts[at])?.value ?? ""]);
    const same = nameAt(parts, place, names) === nameAt(parts, place + 2, names);
    if ((parts[place + 1] === " " && same) || followsItsName(parts, place, names))
      return said.flatMap((run) => (isText(run) ? [] : [{ ...run, label: "" }]));
    if (parts[place - 1] !== " " || !count?.numeric || said.length !== 1) return said;
    const noun = (count.form && own.many) || own.one;
    return [edited(said[0], () => noun.map((run) => (isText(run) ? run : run.label)).join(""))];
  }

  /** @param {Part[]} parts @param {Names} names @returns {Run[]} */
  function inside(parts, names) {
    /** @type {Run[][]} */
    let [runs, more] = [[], []];
    parts.forEach((part, place) => {
      const last = runs.at(-1) ?? "";
      if (isText(part)) more = slotIn(parts[place - 1])?.form === "icon" && !more.length ? [] : [part];
      else {
        more = slot(part, names);
        if (part.form === "icon") more = icon(more, parts, place, names);
        if (part.form === "icon" && !more.length && followsItsName(parts, place, names)) {
          runs = merged([...runs.slice(0, -1), edited(last, (text) => text.trimEnd())]);
          more = [""];
          return;
        }
        if (isText(last) && sentenceEnds.test(last)) more = capitalised(more);
      }
      runs = merged(join(runs, more));
    });
    return runs;
  }

  /** @param {Record<string, Nameable> | Nameable[]} values */
  const named = (values) =>
    Object.fromEntries(Object.entries(values).map(([key, value]) => [key, name(value)]));
  /** @param {string} text */
  const space = (text) => spacing.reduce((spaced, { from, to }) => spaced.replace(from, to), text);
  /** @param {Run[]} runs */
  const spaced = (runs) => runs.map((run) => edited(run, space));

  return {
    capitalised,
    takesAStop,
    /** A designer's text. @param {Part[]} parts @param {Nameable[]} values */
    fill: (parts, values = []) => spaced(capitalised(inside(parts, named(values)))),
    /** The same, as a name that can fill a hole of another sentence. @param {Part[]} parts @param {Nameable[]} values */
    nested: (parts, values = []) => fixed(inside(parts, named(values))),
    /** An entry of the file of words, by the names of its holes. @param {string} key @param {Record<string, Nameable>} values */
    say: (key, values = {}) => spaced(inside(words[key], named(values))),
  };
}
