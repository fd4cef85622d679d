import { accessSync, constants, readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { refuse } from "../lib/engine/errors.ts";
import { checkWholeSize, wholeText } from "../lib/engine/file-text.ts";
import { DiskFile } from "./disk-file.ts";

async function reading<T>(what: string, hint: string, task: () => T | Promise<T>): Promise<T> {
  try {
    return await task();
  } catch (error) {
    const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    if (reason) refuse(`Cannot read ${what}: ${reason}.`, hint);
    throw error;
  }
}

/** It may be a pipe, or "-" for standard input. */
export function readWhole(path: string): Promise<Blob> {
  return reading("it", "Give the path of a file.", () => {
    if (path !== "-") checkWholeSize(statSync(path).size);
    return new Blob([readFileSync(path === "-" ? process.stdin.fd : path)]);
  });
}

let latest: { path: string; text: Promise<string> } | undefined;

/** Asking again gives the same text, since a pipe can be read only once. */
export function readText(path: string): Promise<string> {
  if (latest?.path !== path) latest = { path, text: readWhole(path).then((file) => wholeText(file)) };
  return latest.text;
}

/** Its bytes are read only as they are needed. */
export function openFile(path: string, hint = "Check its path."): Promise<DiskFile> {
  return reading(`"${path}"`, hint, () => {
    const status = statSync(path);
    if (!status.isFile()) refuse(`"${path}" is not a plain file.`, hint);
    accessSync(path, constants.R_OK);
    return new DiskFile(path, status.size);
  });
}

export function besideScenario(scenario: string): (path: string) => Promise<DiskFile> {
  return (path) => openFile(resolve(dirname(scenario), path), "Its path starts from the scenario's folder.");
}
