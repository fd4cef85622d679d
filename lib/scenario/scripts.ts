// The lanes of a scenario that are scripts.

import blankScript from "../../wasm-core/src/schemes/script/blank.rhai?raw";
import { baseName } from "../engine/attachments.ts";
import type { JsonValue } from "../engine/generated.ts";
import { type JsonObject, listIn, objectIn, scriptsIn } from "../engine/json.ts";
import { treeOf } from "../engine/syntax.ts";
import { patched } from "./patch.ts";
import type { Source } from "./source.ts";

export const scriptScheme = "script";

export function scriptOf(lane: JsonValue | undefined): string {
  const { source = blankScript } = objectIn(lane);
  return Array.isArray(source) ? source.join("\n") : String(source);
}

/** As a list of lines, which stays readable in JSON. */
export function withScript(lane: JsonValue | undefined, script: string): JsonObject {
  const { file: _, ...rest } = objectIn(lane);
  return { scheme: scriptScheme, ...rest, source: script.split(/\r\n?|\n/) };
}

/** Writes each script that is a file into the scenario, so that the editor, links and slides have it. */
export async function withScriptsInside(source: Source): Promise<Source> {
  const document = objectIn(treeOf(source.text)?.value);
  if (scriptsIn(document).length === 0) return source;
  const { wholeText } = await import("../engine/file-text.ts");
  const inside = async (lane: JsonValue): Promise<JsonValue> => {
    const { file: path, source: own } = objectIn(lane);
    const files = typeof path === "string" && own === undefined ? source.attachments?.files : undefined;
    const file = files?.get(String(path)) ?? files?.get(baseName(String(path)));
    // One that cannot be read is left for the core to report.
    return file
      ? wholeText(file).then(
          (script) => withScript(lane, script),
          () => lane,
        )
      : lane;
  };
  const schemes = await Promise.all(listIn(document.schemes).map(inside));
  return { ...source, text: patched(source.text, { ...document, schemes }) };
}
