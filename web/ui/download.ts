import { attachmentName } from "../../lib/engine/attachments.ts";
import type { Overview } from "../../lib/engine/generated.ts";
import { tracesIn } from "../../lib/engine/json.ts";
import type { Source } from "../../lib/scenario/source.ts";

export function download(name: string, contents: BlobPart, type: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents], { type }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** A scenario's name, or an example's, without its folder, number and ending. */
export function stemOf(name: string): string {
  return name.replace(/^.*\/\d*-?|\.jsonc?$/g, "");
}

/** With its traces, each as a file of its own. */
export function saveScenario({ name, text, attachments }: Source, { document }: Overview): void {
  download(`${stemOf(name)}.json`, text, "application/json");
  const paths = tracesIn(document);
  for (const trace of paths.map((path) => attachmentName(path, paths))) {
    const file = attachments?.files.get(trace);
    if (file) download(trace, file, "application/octet-stream");
  }
}
