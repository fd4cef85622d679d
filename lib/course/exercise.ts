// A problem: what a student is shown, and apart from that, what marks it.
import type { Stop } from "../engine/generated.ts";
import type { JsonObject } from "../engine/json.ts";
import type { Snapshots } from "../slides/slide-data.ts";
import type { Mistake } from "./mistakes.ts";
import type { Random } from "./random.ts";

export interface Table {
  title: string;
  columns: string[];
  rows: string[][];
}

export interface Blank {
  label: string;
  /** `letters` is a row of H and M, and a `word` has up to 64 bits. */
  type: "address" | "word" | "count" | "decimal" | "letters" | "choice" | "scenario" | "essay";
  choices?: string[];
  /** What a constructed scenario starts from, and takes its machine from. */
  starter?: JsonObject;
}

/** It holds no answer, so it may go into a student's file. */
export interface Statement {
  text: string[];
  tables: Table[];
  blanks: Blank[];
}

export type Value = number | string;

export interface Question extends Blank {
  answer?: Value;
  /** What the answer counts, if another unit might be typed. */
  unit?: "KiB";
  /** A count that is cut from an address, and so may be typed as its bits. */
  isBitField?: boolean;
  /** What each known mistake would give. */
  mistakes?: Partial<Record<Mistake, Value>>;
  /** What follows from the student's own earlier answers, right or wrong. Nothing, if following them takes no method. */
  carry?(earlier: (Value | undefined)[]): Value | undefined;
  /** What a constructed scenario must achieve. */
  goal?: string[];
  /** The method, for a mistake that is none of the known ones. It does not give the answer away. */
  hint?: string;
  proof?: Proof;
}

/** Where "Show me" leads. */
export interface Proof {
  scenario: JsonObject;
  stop: Stop;
  /** For an answer in letters, the stop of each letter. */
  letters?: Stop[];
  /** The answer is among the counters, and not in the picture. */
  opensCounters?: boolean;
}

/** Of an answer in letters, the first that is wrong is shown. */
export function stopToShow({ stop, letters }: Proof, answer: Value | undefined, given: Value | undefined): Stop {
  return letters?.find((_, place) => String(answer)[place] !== String(given ?? "")[place]) ?? stop;
}

export interface Exercise extends Omit<Statement, "blanks"> {
  questions: Question[];
}

/** A seed must give the same exercise in every release, so a maker that is released never changes its draws. */
export type Maker = (random: Random, snapshots: Snapshots, given?: Given) => Promise<Exercise>;

/** What a template may fix of a kind. With none of them, a maker draws as it always has. */
export interface Given {
  format?: string;
  hostFormat?: string;
  levels?: number;
  sets?: number;
  ways?: number;
  entries?: number;
  frames?: number;
  policy?: string;
  length?: number;
}

/** Draws one of `rows`, and then takes the one that begins with `wanted` if that is given. */
export function pickUnless<Row extends readonly unknown[]>(random: Random, rows: readonly Row[], wanted: unknown): Row {
  const drawn = random.pick(rows);
  return rows.find(([first]) => first === wanted) ?? drawn;
}

export function statementOf({ text, tables, questions }: Exercise): Statement {
  return {
    text,
    tables,
    blanks: questions.map(({ label, type, choices, starter }) => ({ label, type, choices, starter })),
  };
}

/** For a blank of prose whose question stands above it. */
export const essayLabel = "Your answer";

export function hex(value: number | bigint | string, digits = 1): string {
  return `0x${BigInt(value).toString(16).padStart(digits, "0")}`;
}

/** What a key gives for it. Prose has nothing. */
export function keyText(question: Question): string {
  return question.goal?.join(" and ") ?? valueText(question.answer, question);
}

export function valueText(value: Value | undefined, { type }: Blank): string {
  return value === undefined
    ? ""
    : type === "address"
      ? hex(value)
      : type === "decimal"
        ? `${Number(Number(value).toPrecision(6))}`
        : `${value}`;
}
