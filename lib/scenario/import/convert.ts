// From any file that a person brings to the text of a scenario.
import { baseName } from "../../engine/attachments.ts";
import { refuse } from "../../engine/errors.ts";
import { streamedText, wholeText } from "../../engine/file-text.ts";
import type { Dialect } from "../../engine/generated.ts";
import { type Corrections, dialectNames, type Kind } from "./kinds.ts";
import { linesOf } from "./lines.ts";
import { fromMaps, mapsMark } from "./maps.ts";
import { fromOstep, ostepMark } from "./ostep.ts";
import { refuseUnsupported } from "./unsupported.ts";
import { fromVmprint, vmprintMark } from "./vmprint.ts";

const converters = { maps: fromMaps, ostep: fromOstep, vmprint: fromVmprint };
const marks: [Kind, RegExp][] = [
  ["ostep", ostepMark],
  ["vmprint", vmprintMark],
  ["maps", mapsMark],
];
const lackeyMark = /^(==\d+== Lackey|(I | [LSM]) [\da-f]{8,},\d+$)/m;
const headLetters = 2 ** 16;

export interface Converted {
  text: string;
  /** None for a trace, whose dialect the core tells. */
  kind?: Kind;
  found?: string;
}

async function headOf(file: Blob): Promise<string> {
  let head = "";
  for await (const [text] of streamedText(file)) {
    head += text;
    if (head.length >= headLetters) break;
  }
  return head.slice(0, headLetters);
}

export async function kindOf(name: string, file: Blob): Promise<Kind | undefined> {
  if (/\.jsonc?$/i.test(name)) return "scenario";
  const head = await headOf(file);
  if (head.trim() === "" && file.size < headLetters) refuse("The file is empty.", "Check that it was saved.");
  if (/^\s*(```\w*\s*)?(\{|\/\*)/.test(head.replace(/\/\/.*/g, ""))) return "scenario";
  // The program that lackey traced may have printed anything.
  if (lackeyMark.test(head)) return undefined;
  const lines = linesOf(head);
  const [kind] = marks.find(([, mark]) => lines.some(({ text }) => mark.test(text))) ?? [];
  if (!kind) refuseUnsupported(lines);
  return kind;
}

function isDialect(kind: Kind | undefined): kind is Dialect | undefined {
  return kind === undefined || kind in dialectNames;
}

/** A trace stays in its file, which the scenario names by `path`. */
export async function convert(path: string, file: Blob, { as, ...traceKeys }: Corrections = {}): Promise<Converted> {
  const kind = as ?? (await kindOf(path, file));
  const write = (scenario: object): string =>
    JSON.stringify({ version: 1, title: baseName(path), ...scenario }, null, 2);
  if (kind === "scenario") return { kind, text: await wholeText(file) };
  if (isDialect(kind))
    return {
      text: write({
        schemes: ["nested", "native", "shadow"],
        program: [{ op: "trace", file: path, dialect: kind, ...traceKeys }],
      }),
    };
  const { scenario, found } = converters[kind](await wholeText(file));
  return { kind, found, text: write(scenario) };
}
