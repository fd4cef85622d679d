import { plainDiagnostic } from "../lib/engine/errors.ts";
import { referenceNumbers } from "../lib/engine/events.ts";
import type { Counters, Event, LaneInfo, Outcome } from "../lib/engine/generated.ts";
import { countText } from "../lib/engine/quantities.ts";
import { csvOf, jsonOf, resultRows } from "../lib/engine/results.ts";
import type { LaneResult, Refusal, RunOptions } from "../lib/engine/runs.ts";
import { coldFillShare, warmUpText } from "../lib/lab/warm-up.ts";
import { actorOf, narrate } from "../lib/schemes/registry.ts";
import { notationFor } from "../lib/text/notation.ts";
import { actorName } from "../lib/text/sentences.ts";
import { columns, print, report } from "./output.ts";
import { reportRefusal, runFile } from "./scenario-file.ts";

interface Flags {
  json?: boolean;
  csv?: boolean;
  accesses?: boolean;
  explain?: boolean;
  scheme?: string[];
}

export async function run(file: string, { json, csv, accesses, explain, scheme }: Flags): Promise<void> {
  const explaining = explain ? explainTo(json || csv ? process.stderr : process.stdout) : {};
  const [refused, told] = [[] as object[], new Set<string>()];
  const onRefusal = async ({ diagnostic, ...lane }: Refusal): Promise<void> => {
    refused.push({ ...lane, message: diagnostic.message });
    // A fault of the program's is the same under every lane.
    const text = JSON.stringify(diagnostic);
    if (!told.has(text)) await reportRefusal(file, diagnostic);
    told.add(text);
  };
  const results = await runFile(file, { lanes: scheme, accesses, onRefusal, ...explaining });
  if (!results?.length) return;
  for (const result of results) {
    const share = coldFillShare(result);
    const [message, hint] = [
      warmUpText(result.label, { share, remedy: "steadyState" }),
      'To leave that out, set "steadyState" in "machine".',
    ];
    if (share > 0.5) await report(file, "warning", plainDiagnostic(message, hint));
  }
  if (json || csv) {
    const fields = results.map(({ mismatches: _, ...result }) => result);
    process.stdout.write(
      json ? jsonOf({ results: fields, ...(refused.length > 0 && { refused }) }) : csvOf(resultRows(fields)),
    );
    return;
  }
  for (const result of results) {
    if (result.accesses) await print([result.label, ...result.accesses.map(accessLine), ""]);
  }
  await print(counterTable(results));
}

function counterTable(results: LaneResult[]): string[] {
  const names = Object.keys(results[0]?.counters ?? {}) as (keyof Counters)[];
  const row = (name: keyof Counters): string[] => [
    name === "cycles" ? "cycles (model)" : name,
    ...results.map(({ counters }) => countText(counters[name])),
  ];
  return columns([["", ...results.map(({ label }) => label)], ...names.map(row)]);
}

function accessLine({ address, ...ending }: Outcome): string {
  return `  ${address}  ${Object.entries(ending).flat().join(" ")}`;
}

function explainTo(stream: NodeJS.WriteStream): RunOptions {
  return {
    onLane: (lane) => print([`== ${lane.label} ==`, ""], stream),
    onAction: (events, say, lane) => print([...(say ? [`# ${say}`] : []), ...stepLines(events, lane), ""], stream),
  };
}

function stepLines(events: Event[], lane: LaneInfo): string[] {
  const say = notationFor(lane);
  const references = referenceNumbers(events);
  return events.flatMap((event, step) => {
    const lead = `${String(references[step] ?? "").padStart(3)}  ${actorName(actorOf(event, lane), say).padEnd(lane.depth > 1 ? 18 : 12)}`;
    const lines = [lead + narrate(event, lane, say)];
    if (event.kind === "entry-read") {
      const where = `index ${say.number(event.index)}, at ${say.address("hPA", event.physical)}`;
      lines.push(`${" ".repeat(lead.length)}${where}, holds ${say.number(event.value)}`);
    }
    return lines;
  });
}
