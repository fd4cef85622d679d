import coldMiss from "../../scenarios/basics/1-cold-miss.json?raw";

import type { Source } from "./source.ts";

export interface Example {
  /** Its path under scenarios/, such as "basics/1-cold-miss". */
  id: string;
  group: string;
  title: string;
  /** The first is the one that it opens under. */
  schemes: string[];
}

const titles = import.meta.glob<string>("../../scenarios/**/*.json", { import: "title", eager: true });
const lanes = import.meta.glob<(string | { scheme: string })[]>("../../scenarios/**/*.json", {
  import: "schemes",
  eager: true,
});

const groups: Record<string, string> = {
  lessons: "Lessons",
  lectures: "Lectures",
  basics: "Walks and caches",
  shadow: "Shadow paging",
  os: "The guest OS and the host",
  pressure: "Short memory",
  cores: "Several cores",
  vms: "Several VMs, and migration",
  agile: "Agile paging",
  dsp: "Dynamic switching",
  tpt: "Translation pass-through",
  dmt: "Direct memory translation",
  emulators: "Emulators",
  rivals: "Xen, flat tables, FPT, ECPT and ASAP",
  designs: "Designs as scripts",
  formats: "ARM, RISC-V and 32-bit x86",
  machines: "Real machines",
  workloads: "Workloads, for Compare and Lab",
  papers: "The papers’ results",
};

export const examples: Example[] = Object.entries(groups).flatMap(([folder, group]) =>
  Object.entries(titles)
    .filter(([path]) => path.includes(`/${folder}/`))
    .map(([path, title]) => ({
      id: path.replace(/^.*scenarios\/|\.json$/g, ""),
      group,
      title,
      schemes: (lanes[path] ?? []).map((lane) => (typeof lane === "string" ? lane : lane.scheme)),
    })),
);

export const firstExample: Source = { name: "basics/1-cold-miss", text: coldMiss, shipped: true };

export const firstLesson = "lessons/01-page-table";

export async function exampleSource(id: string): Promise<Source> {
  if (id === firstExample.name) return firstExample;
  const { exampleText } = await import("./example-texts.ts");
  return { name: id, text: exampleText(id), shipped: true };
}

/** The first example that opens under a scheme, or else the first that has it at all. */
export function exampleOf(scheme: string): Example | undefined {
  const plain = examples.filter(({ id }) => !/^(lessons|lectures)\//.test(id));
  return plain.find(({ schemes }) => schemes[0] === scheme) ?? plain.find(({ schemes }) => schemes.includes(scheme));
}

export const papersTopic = "The five papers";

/** For each paper, the example that shows its idea. */
export const paperExamples = [
  "agile/1-switch-point",
  "dsp/1-rules",
  "tpt/1-tag-checks",
  "dmt/1-depths",
  "emulators/1-first-touch",
];
