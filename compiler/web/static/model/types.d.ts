// The data that the compiler packs into the page (web/game_data.py), and what is made of it in play.

import type { SearchPlan } from "../../../bots/ismcts_types.js";
import type { Language, Name, Part, Run } from "../../../wording/interpolation_types.js";

export type { Argument, Changed, Choice, Dice, Engine, GameEvent, State } from "../../../wasm/engine_types.js";
export type { Name, Nameable, Run } from "../../../wording/interpolation_types.js";

export type Thing = { thing: number };
export type Sentence = { text: number; values: Value[] };

/** What a sentence can speak of. `back` is a thing that is known only by its back. */
export type Value =
  | null | boolean | number | string | Name | Thing | Sentence | Value[]
  | { back: number } | { entity: number } | { unseen: true };

export type Values = Record<string, Value>;
export type ValueType = "number" | "flag" | "text" | "thing";

/** A text whose values are given outright, or by the type of what the engine hands over. */
export type Message = { text: number; values: (Value | { type: ValueType; list: boolean })[] };

/** Where a variable lies in a state. Each axis is its first index and its size. */
export type Variable = { offset: number; axes: [number, number][] };

export type Option = { label: Message | null; picks: ValueType[]; name: string; place: string | null };

/** A node of the rules graph. Each has only the members that its kind needs. */
export interface GraphNode {
  rule: number;
  line: number;
  telling?: string;
  message: Message;
  variable: Variable;
  die: Value;
  secret: boolean;
  type: ValueType;
  look: boolean;
  prompt: Message | null;
  options: Option[];
  /** Whether it is a choice that all players make at the same time. */
  sealed?: boolean;
  /** Whether it tells something on purpose, as a `say` step does. */
  narrates?: boolean;
  /** Whether it gives a field a value, and does not just reset it. */
  assigns?: boolean;
  site?: { reason: number; deciders: number[]; announces: boolean };
  idle?: { action: "drop" | "mark"; rules: number[] };
  remark?: Remark;
  puzzle?: Puzzle;
}

export interface Puzzle {
  form: "number" | "word" | "choice";
  answers: string[];
  /** For an answer that is chosen: each kind, with the letter and the id of each of its things. */
  parts: { kind: Value; candidates: [string, number][] }[];
  /** The slot that says whether it has been solved. */
  solved: number;
}

/** See graph/remarks.py. `parts` and `needs` are places in a language's `worded`. */
export type Remark =
  | { kind: "entering"; callee: number }
  | { kind: "deciding" | "resolved" | "list" }
  | { kind: "sum"; parts: number[]; rule: number }
  | { kind: "total"; parts: number[]; name: Value; marks: number[] }
  | { kind: "figure"; gauge: Gauge }
  | { kind: "ruled out"; label: Message; needs: number[] };

export type Remarked = { remark: Remark; columns: number[][] };
export type Reason = { title: string; text: string; anchor: string; enough: boolean };

/** Why something happened: a `Cause` of play/trail.py. */
export type Cause = { reason: number; card: number; known: number; outer: Cause | null };

/** What explains a line of the log. An `idle` one tells of an effect that did nothing. */
export type Explained = { cause?: Cause | null; sums?: Remarked[]; idle?: boolean };
export type Foresight = ReturnType<typeof import("./foresight.js").makeForesight>;
export type Gathered = { thing: number; source: number }[];

/** One value of a field or track: a `FieldDisplay` of play/table_layout.py. */
export interface Gauge {
  name: Value;
  group: { entity: number } | null;
  type: ValueType;
  slot: number | null;
  initial: number;
  steady: boolean;
  knowers: number;
  revealed: number | null;
  clock: boolean;
  mark: boolean;
  field: number;
  icon: number;
  colour: string | null;
  symbol: string | null;
}

/** How one thing is drawn: a `Piece` of play/table_layout.py. */
export interface Piece {
  kind: number;
  original: number;
  card: boolean;
  holdsCards: boolean;
  passing: boolean;
  icon: number;
  colour: string | null;
  symbol: string | null;
  shown: boolean | null;
  unless: boolean;
  pile: boolean;
  gauges: Gauge[];
  owner: Gauge | null;
  stands: Gauge | null;
  when: Gauge | null;
  zones: number[];
  parts: number[];
  back: number;
  named: boolean;
  /** The thing that it is a part of, or 0. */
  whole: number;
  appears: "always" | "never" | "once used";
  pin: Pin | null;
}

/** Where a thing stands on a map, in percent. `layers` are the map's pictures, and `patch` those that show around the thing. */
export interface Pin {
  map: number;
  across: number;
  down: number;
  layers: number[];
  patch: number[];
}

/** A cell of a board, with its middle in the drawing, where a cell is 100 units across. */
export type Cell = { id: number; name: string; at: [number, number]; dark: boolean; neighbours: number[] };

export interface Board {
  thing: number;
  shape: "squares" | "hexes" | "free";
  upright: boolean;
  cells: Cell[];
  /** The names of the columns and of the rows, each with where it stands along its edge. */
  columns: [string, number][];
  rows: [string, number][];
}

/** A map of tiles, as web/map_layout.py describes it. `pitch` is a column's width and a row's height. */
export interface TileMap {
  zone: number;
  shape: "squares" | "hexes";
  side: number;
  pitch: [number, number];
  steps: [number, number][];
  spaces: number[];
  slots: Record<"space" | "angle" | "column" | "row" | "charted", number>;
  art: Record<number, string>;
  features: Record<number, { id: number; at: [number, number] }[]>;
}

/** A space that has a tile, or that is open for one: a `Plot` of play/tile_map.py. */
export type Plot = { space: Item; column: number; row: number; tile?: Item; angle: number; features: Item[] };

/** Where an offer would lay a tile. */
export type Placement = { offer: Offer; tile: number; space: number; angle: number };

/** How the log tells a change of one slot: a `ChangeLine` of play/log_entries.py. */
export interface ChangeLine {
  keys: [string, string];
  owner: number;
  field: Value;
  type: ValueType;
  knowers: number;
  public: boolean;
}

export type SavedValue = string | number | null;
export type NamedChoice = { seat: number; option: string; picks?: SavedValue[]; place?: string };
export type NamedMove = NamedChoice | { chance: SavedValue };

/** A saved game, as play/save_file.py describes it. Version 1 has numbers for moves. */
export interface SavedGame {
  handed_on?: Record<string, SavedValue>;
  format: string;
  version: number;
  game: string;
  edition?: string;
  variants: string[];
  players: number;
  settings: Record<string, unknown>;
  seed: number;
  moves: (NamedMove | number)[];
  places?: Record<string, string>;
  state?: string | null;
  notes?: Note[];
}

/** What a playtester wrote `after` so many moves. With a `seat`, it was while that seat's secrets showed. */
export type Note = { after: number; seat: number; text: string };

export interface Printed {
  texts: Record<number, string[] | undefined>;
  fronts: Record<number, number>;
  backs: Record<number, number>;
  wordy: number[];
}

export interface Vocabulary {
  language: Language;
  things: Name[];
  backs: Name[];
  headings: string[];
  entities: Name[];
  plurals: string[];
  texts: Part[][];
  worded: (string | Reason)[];
}

export interface Game {
  title: Value;
  icon: number;
  blurb: Value[];
  credits: Value[];
  variants: Value[];
  policies: Value[];
  record: SavedGame;
  campaign: {
    follows: { name: string; title: Value } | null;
    asked: string[];
    handed: { name: string; slot: number; blank: number; type: ValueType }[];
  };
  /** Whether the rules are still being written, as in `watch`. */
  draft?: boolean;
  belongings: { zones: Record<number, number | undefined>; flags: Record<number, number | undefined> };
  saves: { things: SavedValue[]; texts: SavedValue[]; places: Record<string, string>; earlier: Record<string, number>; migrated: boolean; corrected: boolean };
  limits: Record<
    "moves" | "bytes" | "note" | "beforeNote" | "reasons" | "named" | "priced" | "rollsForACost" | "rollsForTheOdds",
    number
  >;
  explained: boolean;
  winsByLines: boolean;
  facts: [slot: number, label: string, initial: number, isThing: boolean][];
  names: (string | null)[];
  plainEndings: number[];
  /** Whether the players ever choose as a group. */
  together: boolean;
  /** Whether the game hides nothing from anybody. */
  open: boolean;
  players: number[];
  symbols: string[];
  texts: Value[];
  place: Variable;
  seen: Variable;
  depth: Variable | null;
  zones: Record<number, { count: number; start: number; ordered: boolean; shuffled: boolean }>;
  nodes: GraphNode[];
  rules: { link: number; file: string; phase: { entity: number } | null }[];
  log: { changes: Record<number, ChangeLine | undefined>; gathered: string[]; unshown: number[]; offTheTable: number[] };
  plan: {
    tracks: Gauge[];
    spreads: Gauge[];
    laidOut: Record<number, number[]>;
    zones: number[];
    loose: number[];
    pawns: number[];
    boards: Board[];
    map: TileMap | null;
    pieces: Piece[];
  };
  words: Record<string, Vocabulary>;
  printed: Record<string, Printed>;
  faces: { pieces: number[]; ratio: number }[];
  facePieces: string[];
  pictures: string[];
  search: SearchPlan;
  seed: number | null;
  wasm: string;
}

/** A gauge's value, or null for one that the viewer may not know. */
export type Reading = { gauge: Gauge; value: number | null; modified?: boolean };

/** A thing on the table, with all that lies in it or stands on it. */
export interface Item {
  id: number;
  seen: boolean;
  seat: number;
  readings: Reading[];
  lists: number[][];
  rows: Row[];
  pawns: Item[];
}

/** The contents of a zone, or the loose things of one kind. */
export interface Row {
  about: { thing: number; entity?: undefined } | { entity: number; thing?: undefined };
  items: Item[];
  count: number;
  pile?: boolean;
  spread?: boolean;
}

export type Table = { tracks: Reading[]; boards: Item[][]; rows: Row[]; seats: Item[] };

/** Something that happened. `heard` gives its values as a mask of seats has them, or null. */
export interface LogMessage extends Explained {
  key: string;
  heard(viewers: number): Values | null;
}

/** `moves` is how many had been made. `seen` has the seats that saw each thing that it names. */
export interface Entry extends LogMessage {
  moves: number;
  seen: Map<number, number>;
}

/** A line of the log, not yet in any language. Entries that are alike are `gathered` into one. */
export interface Line extends Explained {
  key: string;
  moves: number;
  values: Values;
  about?: string;
  gathered: Value[];
}

/**
 * A choice as it is listed. `things` are all that it speaks of, by which a click can take it.
 * Those with the same `likeness` differ only in which copy they take.
 */
export interface Offer {
  number: number;
  option: number;
  picks: number[];
  taken: number[];
  things: number[];
  runs: Run[];
  text: string;
  likeness: number;
}

/** `bots` has a bot, or PERSON, for each seat. */
export type Seating = { bots: string[]; curtains: boolean };

/** How much of the log each seat has read, who has the screen, and whether the others look away. */
export type HandOver = { read?: number[]; holder?: number; alone?: boolean };

/** One set-up that the page holds. `titles` names its variants in each language. */
export type Setup = { players: number; variants: string[]; titles: Record<string, string> };

/** What all the set-ups share. `rules` is the rule sheet in each language. */
export type Contents = { setups: Setup[]; rules: Record<string, string> } & Pick<Game, "faces" | "facePieces" | "seed" | "draft">;
export type Loaded = { setup: number; game: Game; engine: import("../../../wasm/engine_types.js").Engine };
export type Bundle = Awaited<ReturnType<typeof import("./bundle.js").openBundle>>;

/** What the browser keeps. `opensIn` is the language that the page was built in when `language` was chosen. */
export type KeptGame = { record?: SavedGame; seating?: Seating; read?: number[] };
export type Kept = KeptGame & { language?: string; opensIn?: string; previous?: KeptGame };

export type Sees = (id: number) => boolean;
export type Viewer = ReturnType<typeof import("./table.js").makeViewer>;
export type Words = ReturnType<typeof import("./localizer.js").makeWords>;
export type HotSeat = ReturnType<typeof import("./hot_seat.js").makeHotSeat>;
export type Turn = ReturnType<HotSeat["turn"]>;
export type Session = import("./session.js").Session;
