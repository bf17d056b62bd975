// What publishing.py tells the page.

export type Place = [file: string, line: number];
export type Side = "front" | "back";
export type Card = {
  name: string; title: string; pile: string; copies: number; text: string;
  sides: { front: string; back: string; size: number[] };
};
export type Notice = {
  key: string; severity: string; text: string; place: Place | null; trace: object | null; table: string; outdated: boolean;
};
/** It is `fresh` if it was made since the last save. `none` says why it could not be made. */
export type Product = { address: string; fresh: boolean; none?: string };
export type State = {
  language: string;
  words: Record<string, string>;
  title: string;
  save: number;
  notices: Notice[];
  stale: boolean;
  pending: string[];
  fullyChecked: boolean;
  cards: Card[];
  changed: string[];
  products: Record<string, Product | undefined>;
  starts: { title: string; record: object }[];
  paths: Record<string, string>;
  places: Record<string, Place | undefined>;
  sources: Record<string, string | undefined>;
};
