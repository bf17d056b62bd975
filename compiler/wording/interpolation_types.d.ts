// The data that locale_json.py emits, and the values that interpolation.js words.

/** A stretch of text, or an icon with the words that it stands for. */
export type Run = string | Icon;
export type Icon = { icon: string; label: string };

export type Form = "plain" | "the" | "a" | "one" | "icon" | "reference" | "letter";

/** Something as a sentence can name it. `form` is its place among the language's plural forms. */
export interface Name extends Record<Form, Run[]> {
  many?: Run[];
  form: number;
  gender?: string | null;
  numeric?: boolean;
}

/** A hole of a text. An agreement's `endings` are by plural form, and then by gender or "". */
export interface Slot {
  value: number | string;
  form: Form | "amount" | "agreement";
  unit?: number | string | null;
  endings?: { counted: string[]; gendered: Record<string, string>[] };
}

export type Part = string | Slot;
export type Nameable = null | boolean | number | string | Name | Nameable[];
export type Names = Record<string, Name>;

export type Pattern = { source: string; flags: string };
export type Relation = { modulus: number; ranges: [number, number][]; within: boolean };

export interface Language {
  code: string;
  grammar: {
    plural_forms: string[];
    elisions: Record<string, string>;
    contractions: Record<string, string>;
    plural_rule: Record<string, Relation[][]>;
    vowel: Pattern;
    spacing: [Pattern, string][];
  };
  patterns: Record<"keepsItsCase" | "sentenceEnds" | "takesAStop" | "lastWord" | "firstWord", Pattern>;
  words: Record<string, Part[]>;
}
