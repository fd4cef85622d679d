// What the engine says for the blanks of a teacher's own question, and the tables from which a student can work it out.

import { essayLabel, hex, type Question, type Table } from "../course/exercise.ts";
import { attemptOf, named, type ReadStep } from "../draw/attempt.ts";
import { formatOf } from "../draw/layers.ts";
import { refuse } from "../engine/errors.ts";
import type { Counters, Snapshot } from "../engine/generated.ts";
import { type JsonObject, listIn, objectIn } from "../engine/json.ts";
import { last } from "../engine/place.ts";
import { counted } from "../engine/quantities.ts";
import type { Reached } from "../engine/snapshot-cache.ts";
import type { Input } from "../engine/trace-store.ts";
import { programOf } from "../scenario/documents.ts";
import { actionOf, reach, type Snapshots } from "../slides/slide-data.ts";
import { notationFor } from "../text/notation.ts";
import { counterTerms, faultNames } from "../text/terms.ts";

export const asks = ["counter", "address", "entry", "fault", "prose"] as const;
export const shownTables = ["regions", "program", "memory"] as const;
export type Shown = (typeof shownTables)[number];

/** Its numbers count from 1. */
export interface OwnBlank {
  ask: (typeof asks)[number];
  label?: string;
  counter: keyof Counters;
  scheme?: string;
  /** Without it, a counter is the whole program's, and anything else is of the last operation. */
  operation?: number;
  iteration?: number;
  reference?: number;
}

const noFault = "No fault";
const faultChoices = [
  noFault,
  ...(["page-fault", "nested-page-fault", "general-protection"] as const).map((name) => `A ${faultNames[name]}`),
  "Another fault",
];
const mostRows = 60;

/** The first step of the access that a blank is about. */
async function accessOf(
  snapshots: Snapshots,
  input: Input,
  { scheme, operation, iteration }: OwnBlank,
): Promise<Reached> {
  const { overview } = await reach(snapshots, input, scheme);
  const action = actionOf({ operation: operation ?? overview.starts.length, iteration }, overview);
  return reach(snapshots, input, scheme, { action, event: 0 });
}

/** Those of its first try, before any fault has changed the tables. */
function readsOf(snapshot: Snapshot): ReadStep[] {
  return named(attemptOf(snapshot), "entry-read").filter(({ reference }) => reference !== undefined);
}

export async function questionOf(snapshots: Snapshots, input: Input, blank: OwnBlank): Promise<Question> {
  const { ask, label, scheme, reference } = blank;
  if (ask === "prose") return { label: label ?? essayLabel, type: "essay" };
  if (ask === "counter") return counterQuestion(snapshots, input, blank);
  const { snapshot, overview } = await accessOf(snapshots, input, blank);
  const place = `operation ${snapshot.position.operation + 1}${scheme ? `, under ${scheme}` : ""}`;
  const outcome =
    snapshot.events.find((event) => event.kind === "done")?.outcome ??
    refuse(`There is no access in ${place}.`, "Ask about a read, a write or a fetch.");
  if (ask === "fault") {
    const fault = snapshot.events.find((event) => event.kind === "fault")?.fault;
    const answer = fault
      ? (faultChoices.find((choice) => choice === `A ${faultNames[fault]}`) ?? faultChoices.at(-1))
      : noFault;
    return {
      label: label ?? `The first fault that hardware raises in ${place}`,
      type: "choice",
      choices: faultChoices,
      answer,
    };
  }
  const space = notationFor(overview.lane).space("hPA");
  if (!reference) {
    if ("fault" in outcome)
      refuse(`The access in ${place} faults, so it reaches no address.`, "Ask for its fault, or narrow the values.");
    const [answer, pageBytes] = [Number(outcome.physical), 2 ** overview.lane.guest.offsetBits];
    const mistakes = {
      "offset-dropped": answer - (answer % pageBytes),
      ...(snapshot.guestPhysical && { "gpa-used-as-hpa": Number(snapshot.guestPhysical) }),
    };
    return { label: label ?? `${space} of the data in ${place}`, type: "address", answer, mistakes };
  }
  const reads = readsOf(snapshot);
  const { table, index, physical } =
    reads.find((read) => read.reference === reference)?.event ??
    refuse(
      `Reference ${reference} of ${place} reads no table’s entry. Its first walk reads ${counted(reads.length, "entry", "entries")}.`,
      "Ask about another, or narrow the values.",
    );
  if (ask === "entry") {
    // An entry that is read twice has its A bit by the second time.
    const answer = hex(reads.find(({ event }) => event.physical === physical)?.event.value ?? 0);
    return {
      label: label ?? `The entry that reference ${reference} of ${place} reads, as it was before the access`,
      type: "word",
      answer,
    };
  }
  const [answer, within] = [Number(physical), index * formatOf(table.layer, overview.lane).entryBytes];
  const mistakes = { "index-not-scaled": answer - within + index, "gpa-used-as-hpa": Number(table.address) + within };
  return {
    label: label ?? `${space} that reference ${reference} of ${place} reads`,
    type: "address",
    answer,
    mistakes,
  };
}

async function counterQuestion(snapshots: Snapshots, input: Input, blank: OwnBlank): Promise<Question> {
  const { label, counter, scheme, operation, iteration } = blank;
  const { overview } = await reach(snapshots, input, scheme);
  const first = operation && (await accessOf(snapshots, input, blank)).snapshot;
  const action = !first ? last : iteration ? first.action : (overview.starts[operation] ?? overview.actions) - 1;
  const { snapshot } = await reach(snapshots, input, scheme, { action, event: last });
  const answer = snapshot.counters[counter] - (first ? first.countersBefore[counter] : 0);
  const place = `${operation ? `in operation ${operation}` : "in all"}${scheme ? `, under ${scheme}` : ""}`;
  const mistakes =
    counter === "references" && first && action === first.action ? { "data-access-counted": answer + 1 } : {};
  return { label: label ?? `${counterTerms[counter][0]} ${place}`, type: "count", answer, mistakes };
}

export async function givensOf(
  snapshots: Snapshots,
  input: Input,
  blanks: OwnBlank[],
  show: Shown[],
): Promise<Table[]> {
  const { overview } = await reach(snapshots, input, blanks[0]?.scheme);
  const tables: Table[] = [];
  if (show.includes("regions"))
    tables.push({
      title: "Regions",
      columns: ["region", "start", "size", "rights", "mapped"],
      rows: regionRows(objectIn(overview.document)),
    });
  if (show.includes("program"))
    tables.push({
      title: "Program",
      columns: ["operation", "what it does"],
      rows: programOf(overview).map((own, before) => [String(before + 1), operationText(own)]),
    });
  const walks = blanks.filter(({ ask }) => ask === "address" || ask === "entry");
  for (const blank of show.includes("memory") ? (walks.length > 0 ? walks : blanks.slice(0, 1)) : []) {
    const table = await memoryTable(
      snapshots,
      input,
      blank,
      Math.max(...[blank, ...walks].map(({ reference }) => reference ?? Infinity)),
    );
    if (tables.every(({ title }) => title !== table.title)) tables.push(table);
  }
  const long = tables.find(({ rows, title }) => rows.length > mostRows && !title.startsWith("Memory"));
  if (long)
    refuse(
      `The table “${long.title}” would have more than ${mostRows} rows.`,
      "Shorten the scenario, or do not show that table.",
    );
  return tables.filter(({ rows }) => rows.length > 0);
}

function regionRows({ processes }: JsonObject): string[][] {
  return listIn(processes)
    .map(objectIn)
    .flatMap((process) =>
      listIn(process.regions)
        .map(objectIn)
        .map(({ name, start, size, permissions = "rw", populate, pageSize, user }) =>
          [
            listIn(processes).length > 1 ? `${name} of ${process.name}` : name,
            start,
            size,
            `${permissions}${user === false ? ", kernel only" : ""}`,
            `${populate ? "already" : "on demand"}${pageSize ? `, in pages of ${pageSize}` : ""}`,
          ].map(String),
        ),
    );
}

/** All that it says, without the author's caption and expectations. */
function operationText({ op, address, program, say: _, expect: __, ...rest }: JsonObject): string {
  const details = Object.entries(rest).map(
    ([key, value]) => `${key} ${typeof value === "object" ? JSON.stringify(value) : value}`,
  );
  const inner = listIn(program).map((own) => operationText(objectIn(own)));
  return (
    [[op, address].filter((word) => word !== undefined).join(" "), ...details].join(", ") +
    (inner.length > 0 ? `: (${inner.join("; ")})` : "")
  );
}

/** The entries that the walk's first `references` read, among their neighbours, after the root registers. */
async function memoryTable(snapshots: Snapshots, input: Input, blank: OwnBlank, references: number): Promise<Table> {
  const { snapshot, overview } = await accessOf(snapshots, input, blank);
  const [words, say] = [new Map<number, string>(), notationFor(overview.lane)];
  for (const { number, event } of readsOf(snapshot).slice(0, references)) {
    const { table } = (await reach(snapshots, input, blank.scheme, { action: snapshot.action, event: number }))
      .snapshot;
    const { entryBytes } = formatOf(event.table.layer, overview.lane);
    for (const { index, value } of table?.rows.filter(({ index }) => Math.abs(index - event.index) <= 1) ?? []) {
      const place = Number(event.physical) + (index - event.index) * entryBytes;
      if (!words.has(place)) words.set(place, hex(index === event.index ? event.value : value));
    }
  }
  const roots = (["guest", "host", "shadow"] as const).flatMap((layer) => {
    const root = snapshot.registers[`${layer}Root`];
    return root ? [[say.root(layer, snapshot.focus), root]] : [];
  });
  const rows = [...words].sort(([one], [other]) => one - other).map(([place, word]) => [hex(place), word]);
  const title = `Memory before operation ${snapshot.position.operation + 1}${blank.scheme ? `, under ${blank.scheme}` : ""}`;
  return { title, columns: [`${say.space("hPA")} or register`, "holds"], rows: [...roots, ...rows] };
}
