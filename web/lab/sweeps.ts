import type { Overview, SchemeInfo } from "../engine/generated.ts";
import { numberOrText } from "../engine/json.ts";
import { valuesIn, varied } from "../engine/sweep.ts";
import type { Job } from "../lanes/surveys.ts";
import type { Source } from "../walk/source.ts";

export interface Sweep {
  /** The scenario that it varies. */
  base: Source;
  key: string;
  values: string[];
  /** For each value, a job for each lane. */
  jobs: Job[][];
}

/** It throws `Refused` if the key or the values make no sense. */
export function planSweep(source: Source, overview: Overview, schemes: SchemeInfo[], key: string, text: string): Sweep {
  const values = valuesIn(text);
  const jobsAt = (value: string): Job[] =>
    overview.lanes.map((lane) => ({
      name: source.name,
      attachments: source.attachments,
      text: JSON.stringify(varied(overview, lane, key, numberOrText(value), schemes), null, 2),
      lane: lane[0],
    }));
  return { base: source, key, values, jobs: values.map(jobsAt) };
}

/** Whether `source` is the swept scenario, or one of its variants, as it is after a point was opened in Walk. */
export function covers({ base, jobs }: Sweep, source: Source): boolean {
  return [base, ...jobs.flat()].some(
    ({ text, attachments }) => text === source.text && attachments === source.attachments,
  );
}

export function suggestedValues(key: string): string {
  if (key.endsWith("pageSize")) return "4KiB, 2MiB, 1GiB";
  if (key.startsWith("caches") && key.endsWith("size")) return "44KiB, 176KiB, 704KiB, 2816KiB";
  if (key.endsWith("size")) return "1MiB, 16MiB, 256MiB, 4GiB";
  if (key.endsWith("entries")) return "48, 192, 768, 3072";
  if (key === "interval") return "1000, 10000, 100000";
  return key.startsWith("costs") ? "1, 10, 100, 1000, 10000" : "1, 2, 4";
}
