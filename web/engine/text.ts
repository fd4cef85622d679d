import { legacyHookDecode } from "@exodus/bytes/encoding-browser.js";
import type { Problem } from "./generated.ts";

/** The core refuses more than this too; checking first spares reading a vast file. */
const maxFileBytes = 32 * 2 ** 20;

/** The WHATWG "decode": UTF-8, unless a byte-order mark says otherwise. */
export function decodeFile(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

export function plainProblem(message: string, hint: string): Problem {
  return { message, hint, path: "", line: null, column: null };
}

export function sizeProblem(bytes: number): Problem | undefined {
  if (bytes <= maxFileBytes) return undefined;
  return plainProblem("The file is larger than 32 MiB, which is the limit.", "Check that it is a scenario.");
}
