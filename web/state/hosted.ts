// A scenario that a course's site holds, with the traces beside it.

import { attach, attachmentName, baseName } from "../../lib/engine/attachments.ts";
import { Cancelled, InputError, refuse } from "../../lib/engine/errors.ts";
import { wholeText } from "../../lib/engine/file-text.ts";
import { filesIn } from "../../lib/engine/json.ts";
import { treeOf } from "../../lib/engine/syntax.ts";
import { withScriptsInside } from "../../lib/scenario/scripts.ts";
import type { Source } from "../../lib/scenario/source.ts";
import { loadCore } from "./workers/client.ts";

const mostTraces = 16;
const mostMebibytes = { scenario: 1, trace: 256 };
/** For the answer, and then for each mebibyte. */
const patienceSeconds = 20;

export async function hosted(address: string, page: string, stop?: AbortSignal): Promise<Source> {
  const url = webAddress(address, page);
  const limit = { bytes: mostMebibytes.scenario * 2 ** 20, text: "1 MiB", hint: "Download it, and open the file." };
  const text = await wholeText(await fetched(url, mostMebibytes.scenario, stop), limit);
  if (/^\s*</.test(text))
    refuse(`${url.href} is a web page, not a scenario.`, "Link to the raw JSON file, which must open without a login.");
  await loadCore();
  const paths = filesIn(treeOf(text)?.value);
  if (paths.length > mostTraces)
    refuse(`It names more than ${mostTraces} traces, which is the limit.`, "Join some of them.");
  const files: File[] = [];
  for (const path of paths) {
    const trace = webAddress(path, url.href);
    if (trace.origin !== url.origin)
      refuse(`Its trace ${trace.href} is on another site.`, "Host it beside the scenario.");
    files.push(new File([await fetched(trace, mostMebibytes.trace, stop)], attachmentName(path, paths)));
  }
  return withScriptsInside({ name: baseName(url.pathname), url: address, text, attachments: attach(files) });
}

function webAddress(address: string, base: string): URL {
  const url = URL.canParse(address, base) ? new URL(address, base) : undefined;
  if (url?.protocol !== "https:" && url?.protocol !== "http:")
    refuse(`“${address.slice(0, 80)}” is not a web address.`, "Give one that starts with https://.");
  return url;
}

async function fetched(url: URL, mebibytes: number, stopped?: AbortSignal): Promise<Blob> {
  const stop = new AbortController();
  const wait = (): ReturnType<typeof setTimeout> => setTimeout(() => stop.abort(), patienceSeconds * 1000);
  let patience = wait();
  stopped?.addEventListener("abort", () => stop.abort());
  try {
    const response = await fetch(url, { signal: stop.signal, referrerPolicy: "no-referrer", cache: "no-cache" });
    if (!response.ok)
      refuse(`${url.href} answered with status ${response.status}.`, "Check the address, and that it needs no login.");
    const [reader, pieces] = [response.body?.getReader(), [] as BlobPart[]];
    for (let [read, bytes] = [await reader?.read(), 0]; read?.value; read = await reader?.read()) {
      pieces.push(read.value);
      if (bytes >> 20 < (bytes + read.value.length) >> 20) {
        clearTimeout(patience);
        patience = wait();
      }
      bytes += read.value.length;
      if (bytes > mebibytes * 2 ** 20)
        refuse(`${url.href} is larger than ${mebibytes} MiB, which is the limit.`, "Download it, and open the file.");
    }
    return new Blob(pieces);
  } catch (error) {
    if (error instanceof InputError) throw error;
    if (stopped?.aborted) throw new Cancelled();
    if (stop.signal.aborted)
      refuse(
        `${url.href} has kept the page waiting for ${patienceSeconds} seconds.`,
        "Reload to try again, or ask for the file.",
      );
    return refuse(
      `${url.href} could not be fetched.`,
      "Check the connection. A file on another site needs the header Access-Control-Allow-Origin: *.",
    );
  } finally {
    clearTimeout(patience);
    stop.abort();
  }
}
