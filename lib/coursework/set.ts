// A set as the Teach screen holds it, and as one zip.

import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import { wholeText } from "../engine/file-text.ts";
import { type JsonObject, listIn, objectIn } from "../engine/json.ts";
import { treeOf } from "../engine/syntax.ts";
import { fingerprint, printed } from "../scenario/patch.ts";
import type { Entry } from "./submissions.ts";

export interface ProblemSet {
  /** A template, with its salt. It may have errors, since it is what the teacher has typed. */
  template: JsonObject;
  roster: string;
}

const [templatePath, rosterPath] = ["key/set.json", "key/roster.csv"];

export function freshSalt(): string {
  return bytesToHex(randomBytes(16));
}

/** Each part as an object, since a template may give just its kind. */
export function partsOf(template: JsonObject): JsonObject[] {
  return listIn(template.parts).map((part) => (typeof part === "string" ? { kind: part } : objectIn(part)));
}

/** The same for two templates that give the same papers. */
export function papersKey({ assignment = null, salt = null, ...template }: JsonObject): string {
  return fingerprint([assignment, salt, partsOf(template).map(({ points, title, ...part }) => part)]);
}

/** These go beside the key, so that whoever has the zip can mark the set. */
export function setFiles({ template, roster }: ProblemSet): File[] {
  const parts = partsOf(template).map((part) =>
    typeof part.scenario === "string" ? { ...part, scenario: treeOf(part.scenario)?.value ?? part.scenario } : part,
  );
  return [new File([`${printed({ ...template, parts })}\n`], templatePath), new File(["\ufeff", roster], rosterPath)];
}

/** The texts of its template and its roster, if these are the entries of a saved set. */
export async function setAmong(entries: Entry[]): Promise<[template: string, roster: string] | undefined> {
  // Unpacking and packing again may put a folder around them.
  const named = (wanted: string): Entry | undefined =>
    entries.find(({ path }) => path.replace(/^[^/]*\/(?=key\/)/, "") === wanted);
  const [template, roster] = [named(templatePath), named(rosterPath)];
  return template && [await wholeText(await template.open()), roster ? await wholeText(await roster.open()) : ""];
}
