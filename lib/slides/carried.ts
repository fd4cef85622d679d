// A walkthrough inside the single file.
import { fromBase64, toBase64 } from "@exodus/bytes/base64.js";
import { gzipSync, strFromU8, strToU8 } from "fflate";
import { ungzip } from "pako";
import { attach } from "../engine/attachments.ts";
import { refuse } from "../engine/errors.ts";
import { hashOf } from "../scenario/links.ts";
import type { Source } from "../scenario/source.ts";
import { embedKeys } from "./embed-keys.ts";
import type { Look } from "./look.ts";
import type { SlideData } from "./slide-data.ts";
import type { Choice, Walkthrough } from "./walkthrough.ts";

interface CarriedWalkthrough {
  name: string;
  title: string;
  text: string;
  /** Each by its name, in base64. */
  traces: [string, string][];
  /** What the page opens when its address has no hash. */
  hash: string;
  /** For where WebAssembly is refused. */
  slides: SlideData[];
}

const mostTraceBytes = 64 * 2 ** 20;
const slot = /(<script id="carried" type="text\/plain">)[\w+/=]*/;

export async function withCarried(
  page: string,
  { source, title }: Pick<Walkthrough, "source" | "title">,
  slides: SlideData[],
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
  const carriedWalkthrough: CarriedWalkthrough = { name: source.name, title, text: source.text, traces, hash, slides };
  return page.replace(
    slot,
    `$1${toBase64(gzipSync(strToU8(JSON.stringify(carriedWalkthrough)), { mtime: 0 }) as Uint8Array<ArrayBuffer>)}`,
  );
}

/** `packed` is the text that `withCarried` put into the page. */
export function unpackCarried(packed: string): CarriedWalkthrough & { source: Source } {
  const carriedWalkthrough: CarriedWalkthrough = JSON.parse(strFromU8(ungzip(fromBase64(packed))));
  const attachments = attach(
    carriedWalkthrough.traces.map(([name, file]) => new File([fromBase64(file) as Uint8Array<ArrayBuffer>], name)),
  );
  return {
    ...carriedWalkthrough,
    source: { name: carriedWalkthrough.name, text: carriedWalkthrough.text, attachments, inside: true },
  };
}
