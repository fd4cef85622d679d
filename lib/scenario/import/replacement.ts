// Page replacement: what OSTEP's paging-policy.py prints, and the limit on frames that any import may be given.
import { refuse } from "../../engine/errors.ts";
import type { Policy } from "../../engine/generated.ts";
import { type JsonObject, listIn, objectIn } from "../../engine/json.ts";
import { counted } from "../../engine/quantities.ts";
import type { Corrections } from "./kinds.ts";
import { type Conversion, hex, type Line, refuseLine } from "./lines.ts";

export const policies: Policy[] = ["clock", "FIFO", "LRU", "OPT", "random"];

export const replacementMark = /^(ARG (cachesize|clockbits|maxpage) |Access: \S+ (Hit\/Miss|HIT|MISS))/i;

const pasteAll = "Paste all that the homework's program prints.";
const pageBytes = 4096;

export function fromReplacement(lines: Line[], corrections: Corrections): Conversion {
  const find = (pattern: RegExp): string | undefined => lines.map(({ text }) => pattern.exec(text)?.[1]).find(Boolean);
  const accesses = lines.filter(({ text }) => /^Access:/i.test(text));
  const pages = accesses.map((line) =>
    Number(/^Access: ?(\d{1,9})\b/i.exec(line.text)?.[1] ?? refuseLine(line, "has no page number", pasteAll)),
  );
  if (pages.length === 0) refuse("It has no line that begins with “Access:”.", pasteAll);
  if (lines.filter(({ text }) => /^ARG cachesize/i.test(text)).length > 1)
    refuse("This holds several problems.", "Paste one at a time.");
  const count = find(/^ARG addresses (-1)/i) ? Number(find(/^ARG numaddrs (\d+)/i)) : Number.NaN;
  if (count > pages.length && !find(/^ARG addressfile (\S+)/i))
    refuse(`It should have ${counted(count, "access", "accesses")}, and has ${pages.length}.`, pasteAll);
  const frames =
    corrections.frames ??
    Number(
      find(/^ARG cachesize (\d+)/i) ??
        find(/cache of size (\d+)/i) ??
        refuse("It does not say how many frames there are.", `${pasteAll} Or give --frames.`),
    );
  const named = find(/^ARG policy (\w+)/i) ?? find(/replacement policy of (\w+)/i);
  const replacement = corrections.replacement ?? policyNamed(named);
  const isAsGiven = !corrections.frames && !corrections.replacement;
  const isExact = replacement !== "clock" && replacement !== "random";
  const misses =
    accesses.every(({ text }) => /\d (HIT|MISS)\b/.test(text)) &&
    accesses.filter(({ text }) => /\d MISS\b/.test(text)).length;
  return {
    scenario: {
      view: "memory",
      schemes: ["native"],
      machine: { frames, replacement },
      processes: [
        {
          name: "app",
          regions: [{ name: "pages", start: "0x0", size: (pages.reduce((a, b) => Math.max(a, b)) + 1) * pageBytes }],
        },
      ],
      program: pages.map((page) => ({ op: "read", address: hex(page * pageBytes) })),
      ...(misses !== false && isAsGiven && isExact && { expect: { native: { guestFaults: misses } } }),
    },
    found: `${counted(pages.length, "access", "accesses")} to ${counted(frames, "frame")}, under ${replacement}`,
    assumed:
      isExact || corrections.replacement
        ? []
        : [`OSTEP’s ${named} draws its victims by Python’s random numbers, so its answers differ from these.`],
  };
}

function policyNamed(name: string | undefined): Policy {
  const known = policies.find((policy) => policy.toLowerCase() === name?.toLowerCase().replace(/^rand$/, "random"));
  return (
    known ??
    refuse(
      name ? `Pagewalk has no policy “${name}”.` : "It does not name its policy.",
      `Use one of: ${policies.join(", ")}.`,
    )
  );
}

/** With so many frames, and pages that arrive by demand, so that the faults are the textbook's. */
export function withFrames(scenario: JsonObject, { frames, replacement }: Corrections): JsonObject {
  if (frames === undefined && replacement === undefined) return scenario;
  if (frames === undefined) refuse("A policy matters only when frames run out.", "Give --frames too.");
  if (scenario.registers || scenario.memory)
    refuse("These are a machine's own tables, with no OS to take frames from them.", "Leave --frames out.");
  const byDemand = (item: JsonObject): JsonObject =>
    item.op === "trace" || item.populate ? { ...item, populate: false } : item;
  const eachOf = (items: JsonObject[string] | undefined, change: typeof byDemand): JsonObject[] =>
    listIn(items).map(objectIn).map(change);
  return {
    view: "memory",
    ...scenario,
    machine: { ...objectIn(scenario.machine), frames, ...(replacement && { replacement }) },
    ...(scenario.processes && {
      processes: eachOf(scenario.processes, (process) => ({ ...process, regions: eachOf(process.regions, byDemand) })),
    }),
    program: eachOf(scenario.program, byDemand),
  };
}
