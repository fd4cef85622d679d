import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import Papa from "papaparse";
import { afterAll } from "vitest";
import { jsonOf, textOf } from "./files.ts";

const folder = mkdtempSync(join(tmpdir(), "pagewalk-"));
afterAll(() => rmSync(folder, { recursive: true }));

export const at = (path) => join(folder, path);
export const rowsOf = (path) => Papa.parse(textOf(at(path)), { header: true, skipEmptyLines: true }).data;
export const pagewalk = (...args) =>
  spawnSync(process.execPath, [jsonOf("package.json").bin.pagewalk, ...args], { encoding: "utf8" });
export const course = (roster, out, salt = "a private phrase") => [
  "--roster",
  roster,
  "--salt",
  salt,
  "--out",
  at(out),
];

export function put(path, contents) {
  mkdirSync(dirname(at(path)), { recursive: true });
  writeFileSync(at(path), typeof contents === "string" ? contents : JSON.stringify(contents));
  return at(path);
}

/** Each student's file from the set in `out`, with the key's answers typed in. */
export function solvedIn(out) {
  const files = {};
  for (const { id, file, part, answer } of rowsOf(`${out}/key/answers.csv`)) {
    files[id] ??= jsonOf(at(`${out}/problems/${file}.json`));
    files[id].answers[part - 1] = [...(files[id].answers[part - 1] ?? []), answer];
  }
  return files;
}
