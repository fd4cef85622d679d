// From the files that a person opens, drops or pastes to what the page opens.

import { attach } from "../../engine/attachments.ts";
import { answer, plainDiagnostic } from "../../engine/errors.ts";
import type { Diagnostic } from "../../engine/generated.ts";
import type { JsonObject } from "../../engine/json.ts";
import { listIn, objectIn } from "../../engine/json.ts";
import type { Source } from "../source.ts";
import { convert, kindOf } from "./convert.ts";
import type { Corrections } from "./kinds.ts";

/** `waiting` is a scenario that was refused for want of a trace, which these files may supply. */
export async function sourceFrom(
  files: File[],
  corrections: Corrections,
  waiting?: Source,
): Promise<{ source: Source; diagnostic?: Diagnostic }> {
  const supplies = waiting && files.every(({ name }) => waiting.text.includes(name));
  const attachments = attach(files, supplies ? waiting.attachments : undefined);
  if (supplies) return { source: { ...waiting, attachments } };

  const kinds = await Promise.all(files.map((file) => answer(() => kindOf(file.name, file))));
  const [file, ...rivals] = files.length === 1 ? files : files.filter((_, index) => kinds[index]?.value === "scenario");
  if (!file || rivals.length > 0) {
    const diagnostic = plainDiagnostic(
      `${file ? "Several" : "None"} of these files ${file ? "are scenarios" : "is a scenario"}.`,
      "Give one scenario with its traces, or one file by itself.",
    );
    return { source: { name: `${files.length} files`, text: "" }, diagnostic };
  }
  const { value: { text, ...taken } = { text: "" }, diagnostic } = await answer(() =>
    convert(file.name, file, corrections),
  );
  const isScenario = (corrections.as ?? kinds[files.indexOf(file)]?.value) === "scenario";
  return {
    source: { name: file.name, text, attachments, origin: isScenario ? undefined : { file, corrections, ...taken } },
    diagnostic,
  };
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
  const kept = open.origin?.file === imported.origin?.file ? { ...document, program } : { ...fresh, schemes, machine };
  return { ...imported, text: JSON.stringify(kept, null, 2), edited: true };
}
