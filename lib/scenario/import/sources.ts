// From the files that a person opens, drops or pastes to what the page opens.

import { attach } from "../../engine/attachments.ts";
import { answer, plainDiagnostic } from "../../engine/errors.ts";
import { wholeText } from "../../engine/file-text.ts";
import type { Diagnostic } from "../../engine/generated.ts";
import type { JsonObject } from "../../engine/json.ts";
import { listIn, objectIn } from "../../engine/json.ts";
import { withScriptsInside } from "../scripts.ts";
import type { Source } from "../source.ts";
import { convert, kindOf } from "./convert.ts";
import type { ImageReader } from "./images/importer.ts";
import type { Corrections, Kind } from "./kinds.ts";

/** `waiting` is a scenario that was refused for want of a file, which these files may supply. */
export async function sourceFrom(
  files: File[],
  corrections: Corrections,
  images: ImageReader,
  waiting?: Source,
): Promise<{ source: Source; diagnostic?: Diagnostic }> {
  const supplies = waiting && files.every(({ name }) => waiting.text.includes(name));
  const attachments = attach(files, supplies ? waiting.attachments : undefined);
  if (supplies) return { source: await withScriptsInside({ ...waiting, attachments }) };

  const kinds = await Promise.all(files.map((file) => answer(() => kindOf(file.name, file))));
  const ofKind = (kind: Kind): File[] => files.filter((_, index) => kinds[index]?.value === kind);
  const [[image], [registers]] = [ofKind("image"), ofKind("registers")];
  if (files.length === 2 && image && registers)
    return sourceFrom([image], { ...corrections, registers: await wholeText(registers) }, images);
  const [file, ...rivals] = files.length === 1 ? files : ofKind("scenario");
  if (!file || rivals.length > 0) {
    const diagnostic = plainDiagnostic(
      `${file ? "Several" : "None"} of these files ${file ? "are scenarios" : "is a scenario"}.`,
      "Give one scenario with its files, an image with its registers, or one file by itself.",
    );
    return { source: { name: `${files.length} files`, text: "" }, diagnostic };
  }
  const { value: { text, ...taken } = { text: "" }, diagnostic } = await answer(() =>
    convert(file.name, file, corrections, images),
  );
  const kind = corrections.as ?? kinds[files.indexOf(file)]?.value;
  const [isScenario, isImage] = [kind === "scenario", kind === "image"];
  const origin = isScenario ? undefined : { file, corrections, ...(isImage && { kind: "image" as const }), ...taken };
  const source = { name: file.name, text, attachments, origin };
  return { source: isScenario ? await withScriptsInside(source) : source, diagnostic };
}

/** Another trace runs on the lanes and the machine of the `open` one. The same one, read anew, keeps all other changes too. */
export function inPlaceOf(open: Source, document: JsonObject, imported: Source): Source {
  const isTrace = ({ origin }: Source): boolean => origin !== undefined && origin.kind === undefined;
  if (!open.edited || !isTrace(open) || !isTrace(imported)) return imported;
  const fresh = objectIn(JSON.parse(imported.text));
  const [trace = null] = listIn(fresh.program);
  const { schemes, machine } = document;
  const program = listIn(document.program).map((operation) =>
    objectIn(operation).file === imported.name ? trace : operation,
  );
  const limit = imported.origin?.corrections.frames
    ? { view: "memory", machine: { ...objectIn(machine), ...objectIn(fresh.machine) } }
    : {};
  const kept =
    open.origin?.file === imported.origin?.file ? { ...document, program, ...limit } : { ...fresh, schemes, machine };
  return { ...imported, text: JSON.stringify(kept, null, 2), edited: true };
}

/** If `files` are only registers, their text. */
export async function registersAmong([file, ...others]: File[]): Promise<string | undefined> {
  const isRegisters =
    file && others.length === 0 && (await answer(() => kindOf(file.name, file))).value === "registers";
  return isRegisters ? wholeText(file) : undefined;
}
