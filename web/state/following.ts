// From the hash of a URL to the scenario and the place that it names.

import { fromBase64url } from "@exodus/bytes/base64.js";
import { refuse } from "../../lib/engine/errors.ts";
import { wholeText } from "../../lib/engine/file-text.ts";
import type { Position } from "../../lib/engine/generated.ts";
import { countText } from "../../lib/engine/quantities.ts";
import type { ViewOptions } from "../../lib/engine/views.ts";
import { viewNames } from "../../lib/engine/views.ts";
import { examples, firstExample } from "../../lib/scenario/examples.ts";
import { linkVersion, mostLinkedBytes } from "../../lib/scenario/links.ts";
import { namedExample } from "../../lib/scenario/named-example.ts";
import type { Source } from "../../lib/scenario/source.ts";
import { labKeys, screens, type View } from "../../lib/scenario/view.ts";
import { carried } from "./carried.ts";
import { hosted } from "./hosted.ts";

const askAgain = "Ask for the whole link, or for the scenario as a file.";
const linkLimit = { bytes: mostLinkedBytes, text: "1 MiB", hint: "Send a scenario of this size as a file." };

function positionIn(step: string): Position {
  if (!/^[1-9]\d{0,14}(\.[1-9]\d{0,14}){0,2}$/.test(step))
    refuse(`“${step.slice(0, 40)}” is not a step.`, "Write an operation and a step in it, both from 1, such as 2.7.");
  const [operation = 0, ...rest] = step.split(".").map((number) => Number(number) - 1);
  return { operation, iteration: rest.at(-2) ?? 0, event: rest.at(-1) ?? 0 };
}

export function keysIn(hash: string): URLSearchParams {
  // What mail and chat programs do to a link: escape it for HTML, fold it, and take in the sentence's end.
  return new URLSearchParams(hash.replace(/^#|[.,;)>]+$|%3E$/g, "").replaceAll("&amp;", "&"));
}

/** It throws `InputError`, with the cause, for a link that cannot be followed. */
export async function follow(hash: string, page: string, stop?: AbortSignal): Promise<{ source: Source; view: View }> {
  const keys = keysIn(hash);
  const version = keys.get("v") || String(linkVersion);
  if (version !== String(linkVersion))
    refuse(
      `This link is version ${version.slice(0, 20)}, and this release reads version ${linkVersion}.`,
      "Open it with a newer release of Pagewalk.",
    );
  const source = await sourceIn(keys, page, stop);
  const [step, left, right] = ["step", "left", "right"].map((key) => keys.get(key) ?? undefined);
  const view: View = {
    screen: screenIn(keys) ?? "Walk",
    lane: keys.get("scheme") || undefined,
    at: step ? positionIn(step) : undefined,
    staged: left === undefined ? undefined : [left, right ?? ""],
    shown: viewOptionsIn(keys),
    lab: labSettingsIn(keys),
  };
  return { source, view };
}

function labSettingsIn(keys: URLSearchParams): View["lab"] {
  const given = labKeys.flatMap((key) => (keys.get(key) ? [[key, keys.get(key)]] : []));
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

function viewOptionsIn(keys: URLSearchParams): ViewOptions | undefined {
  const name = keys.get("view");
  if (!name) return undefined;
  const view =
    viewNames.find((known) => known === name.toLowerCase()) ??
    refuse(`There is no view “${name.slice(0, 40)}”.`, `Use one of: ${viewNames.join(", ")}.`);
  const trees = ["tree", "tree2"].flatMap((key) => keys.get(key) || []);
  return { view, trees, open: keys.get("open")?.split(",").filter(Boolean), zoom: keys.get("zoom") || undefined };
}

function screenIn(keys: URLSearchParams): View["screen"] | undefined {
  return screens.find((name) => name.toLowerCase() === keys.get("screen")?.toLowerCase());
}

async function sourceIn(keys: URLSearchParams, page: string, stop?: AbortSignal): Promise<Source> {
  const [scenario, example, url] = ["scenario", "example", "url"].map((key) => keys.get(key));
  if (scenario)
    return { name: "linked scenario", text: await unpacked(scenario.replace(/\s/g, ""), Number(keys.get("size"))) };
  if (url) return hosted(url, page, stop);
  if (keys.has("inside"))
    return (
      carried()?.source ?? refuse("This link is for a page that has a scenario inside it.", "Open that file instead.")
    );
  // Walk and Compare are nothing without a scenario, so a link that ends at one of those has lost its end.
  const namesOnlyScreen =
    ["Lab", "Papers", "Learn", "Practice", "Teach"].includes(screenIn(keys) ?? "") &&
    [...keys.keys()].every((key) => key === "v" || key === "screen");
  if (namesOnlyScreen) return firstExample;
  if (!example) refuse("This link names no scenario, so it was probably cut short.", askAgain);
  const whole = examples.find(({ id }) => id.startsWith(example));
  if (whole && !examples.some(({ id }) => id === example))
    refuse(`This link was cut short, at “${example}”.`, `Did you mean “${whole.id}”?`);
  return namedExample(example);
}

async function unpacked(packed: string, size: number): Promise<string> {
  if (packed.length < size)
    refuse(
      `This link was cut short: it has ${countText(packed.length)} of its scenario’s ${countText(size)} characters.`,
      askAgain,
    );
  let bytes: Uint8Array;
  try {
    bytes = fromBase64url(packed);
  } catch {
    refuse("This link was cut or changed on its way: its scenario is not base64url.", askAgain);
  }
  return wholeText(new Blob([bytes as Uint8Array<ArrayBuffer>]), linkLimit);
}
