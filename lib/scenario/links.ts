// A scenario and a place in it, as the hash of a URL. docs/sharing.md gives the format, which is a promise.
import { toBase64url } from "@exodus/bytes/base64.js";
import { gzipSync, strToU8 } from "fflate";
import type { Position } from "../engine/generated.ts";
import type { Source } from "./source.ts";
import type { View } from "./view.ts";

export const linkVersion = 1;
/** Of a scenario's text. More than this would keep a tab busy, and no address bar would hold it. */
export const mostLinkedBytes = 2 ** 20;

let latest = { text: "", packed: "" };

function packed(text: string): string {
  if (text !== latest.text) latest = { text, packed: toBase64url(gzipSync(strToU8(text), { mtime: 0, level: 9 })) };
  return latest.packed;
}

function stepText({ operation, iteration, event }: Position): string {
  return [operation, ...(iteration > 0 ? [iteration] : []), event].map((number) => number + 1).join(".");
}

/** Nothing, if the scenario is too large for a link. */
export function hashOf(
  source: Source,
  { screen, lane, at, staged, shown, lab }: View,
  more: Record<string, string> = {},
): string | undefined {
  const step = at && stepText(at);
  const keys: Record<string, string | number | false | undefined> = {
    v: linkVersion,
    screen: screen !== "Walk" && screen.toLowerCase(),
    scheme: lane,
    step: step !== "1.1" && step,
    left: staged?.[0],
    right: staged?.[1],
    view: shown?.view,
    tree: shown?.trees?.[0],
    tree2: shown?.trees?.[1],
    open: shown?.open?.join(",") || undefined,
    zoom: shown?.zoom,
    ...lab,
    ...more,
  };
  // The scenario comes last, so that a link that is cut cannot open at the wrong step.
  if (source.shipped) keys.example = source.name;
  else if (source.inside) keys.inside = 1;
  else if (source.url) keys.url = source.url;
  else if (new Blob([source.text]).size > mostLinkedBytes) return undefined;
  else Object.assign(keys, { size: packed(source.text).length, scenario: packed(source.text) });
  const given = Object.entries(keys).filter(([, value]) => value !== undefined && value !== false);
  return `#${new URLSearchParams(given as [string, string][]).toString().replace(/%(2F|3A|2C)/g, decodeURIComponent)}`;
}

export function isEmbed(hash: string): boolean {
  return /[#&;]embed=1/.test(hash);
}
