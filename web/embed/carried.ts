// A walkthrough inside the single file.
import { fromBase64, toBase64 } from "@exodus/bytes/base64.js";
import { gzipSync, strFromU8, strToU8 } from "fflate";
import { ungzip } from "pako";
import { attach } from "../engine/attachments.ts";
import { refuse } from "../engine/problems.ts";
import { hashOf } from "../share/links.ts";
import type { Source } from "../walk/source.ts";
import type { Frame } from "../walkthrough/frames.ts";
import type { Look } from "../walkthrough/look.ts";
import type { Choice, Walkthrough } from "../walkthrough/walkthrough.ts";
import { embedKeys } from "./address.ts";

interface Cargo {
  name: string;
  title: string;
  text: string;
  /** Each by its name, in base64. */
  traces: [string, string][];
  /** What the page opens when its address has no hash. */
  hash: string;
  /** For where WebAssembly is refused. */
  frames: Frame[];
}

const mostTraceBytes = 64 * 2 ** 20;
const slot = /(<script id="carried" type="text\/plain">)[\w+/=]*/;

export async function withCarried(
  page: string,
  { source, title }: Walkthrough,
  frames: Frame[],
  shown: Choice & { look: Look },
): Promise<string> {
  const files = [...(source.attachments?.files ?? [])];
  if (files.reduce((sum, [, file]) => sum + file.size, 0) > mostTraceBytes)
    refuse(
      "Its traces are larger than 64 MiB, which is the limit for one page.",
      "Compress them with gzip, or keep a part.",
    );
  const traces = await Promise.all(
    files.map(
      async ([name, file]): Promise<[string, string]> => [name, toBase64(new Uint8Array(await file.arrayBuffer()))],
    ),
  );
  const hash =
    hashOf(
      { name: "", text: "", inside: true },
      { ...shown.view, at: undefined },
      embedKeys(shown.look, shown.everyStep),
    ) ?? "";
  const cargo: Cargo = { name: source.name, title, text: source.text, traces, hash, frames };
  return page.replace(
    slot,
    `$1${toBase64(gzipSync(strToU8(JSON.stringify(cargo)), { mtime: 0 }) as Uint8Array<ArrayBuffer>)}`,
  );
}

export function carried(): (Cargo & { source: Source }) | undefined {
  const packed = globalThis.document?.getElementById("carried")?.textContent;
  if (!packed) return undefined;
  const cargo: Cargo = JSON.parse(strFromU8(ungzip(fromBase64(packed))));
  const attachments = attach(cargo.traces.map(([name, file]) => new File([fromBase64(file) as BlobPart], name)));
  return { ...cargo, source: { name: cargo.name, text: cargo.text, attachments, inside: true } };
}
