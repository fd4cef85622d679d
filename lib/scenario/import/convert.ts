// From any file that a person brings to the text of a scenario.

import { baseName } from "../../engine/attachments.ts";
import { refuse, settled } from "../../engine/errors.ts";
import { bytesIn, streamedText, wholeText } from "../../engine/file-text.ts";
import type { Dialect } from "../../engine/generated.ts";
import { type JsonObject, listIn, objectIn } from "../../engine/json.ts";
import type { ImageReader } from "./images/importer.ts";
import { ImageImporter } from "./images/importer.ts";
import type { Findings, TextKind } from "./kinds.ts";
import { type Corrections, dialectNames, type Kind } from "./kinds.ts";
import { linesOf } from "./lines.ts";
import { readers } from "./readers.ts";
import { withFrames } from "./replacement.ts";
import { verdictOn } from "./reports/verdict.ts";
import { refuseUnsupported } from "./unsupported.ts";

const lackeyMark = /^(==\d+== Lackey|(I | [LSM]) [\da-f]{8,},\d+$)/m;
const headLetters = 2 ** 16;

export interface Converted extends Findings {
  text: string;
}

/** An ELF file, or what the core will explain is no image; or raw memory, which is whole frames with runs of zeros. */
async function isImage(file: Blob): Promise<boolean> {
  const head = String.fromCharCode(...(await bytesIn(file, 0, 2 ** 12)));
  const magic = ["\x7fELF", "KDUMP   ", "DISKDUMP", "makedumpfile", "PAGEDU", "QEVM", "QFI\xfb", "EMiL"];
  const isPacked = ["\xfd7zXZ", "\x28\xb5\x2f\xfd"].some((mark) => head.startsWith(mark));
  return (
    magic.some((mark) => head.startsWith(mark)) ||
    isPacked ||
    (file.size % 4096 === 0 && !head.startsWith("\x1f\x8b") && head.includes("\0\0\0\0"))
  );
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
  if (await isImage(file)) return "image";
  const head = await headOf(file);
  if (head.startsWith("\x7fELF")) return "image";
  if (head.trim() === "" && file.size < headLetters) refuse("The file is empty.", "Check that it was saved.");
  if (/^\s*(```\w*\s*)?(\{|\/\*)/.test(head.replace(/\/\/.*/g, ""))) return "scenario";
  // The program that lackey traced may have printed anything.
  if (lackeyMark.test(head)) return undefined;
  const lines = linesOf(head);
  const kind = (Object.keys(readers) as TextKind[]).find((kind) =>
    lines.some(({ text }) => readers[kind].mark.test(text)),
  );
  if (!kind) refuseUnsupported(lines);
  return kind;
}

function isDialect(kind: Kind | undefined): kind is Dialect | undefined {
  return kind === undefined || kind in dialectNames;
}

/** A trace or an image stays in its file, which the scenario names by `path`. An image is read by `images`. */
export async function convert(
  path: string,
  file: Blob,
  corrections: Corrections = {},
  images: ImageReader = new ImageImporter(),
): Promise<Converted> {
  const { as, columns, base, unit, fetches } = corrections;
  const kind = as ?? (await kindOf(path, file));
  const write = (scenario: object, notes: string[] = []): string =>
    JSON.stringify(
      {
        version: 1,
        title: baseName(path),
        description: notes.join(" ") || undefined,
        ...(kind === "ostep-replacement" ? scenario : withFrames(scenario as JsonObject, corrections)),
      },
      null,
      2,
    );
  if (kind === "scenario" && (corrections.frames ?? corrections.replacement))
    refuse("This is a scenario already.", 'Set "frames" and "replacement" in its "machine".');
  if (kind === "scenario") return { kind, text: await wholeText(file) };
  if (isDialect(kind)) {
    const program = [{ op: "trace", file: path, dialect: kind, columns, base, unit, fetches }];
    return {
      text: write({
        schemes: corrections.frames ? ["native", "nested", "shadow"] : ["nested", "native", "shadow"],
        program,
      }),
    };
  }
  if (kind === "image") {
    const { scenario, found, assumed: notes, roots } = settled(await images.scenarioOf(path, file, corrections));
    return { kind, found, notes, roots, text: write(scenario, notes) };
  }
  const conversion = readers[kind].read(linesOf(await wholeText(file)), corrections);
  const { scenario, found, assumed = [], report } = conversion;
  if (!report) return { kind, found, notes: assumed, text: write(scenario, assumed) };
  const { reason, remarks } = await verdictOn(conversion);
  const [notes, program] = [
    [reason, ...remarks, ...assumed],
    [{ ...objectIn(listIn(scenario.program)[0]), say: reason }],
  ];
  return { kind, found, notes, isReport: true, text: write({ ...scenario, program }, notes) };
}
