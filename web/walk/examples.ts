export interface Example {
  /** Its path under scenarios/, such as "basics/1-cold-miss". */
  id: string;
  group: string;
  title: string;
  /** The first is the one that it opens under. */
  schemes: string[];
  text: string;
}

const files = import.meta.glob<string>("../../scenarios/**/*.json", { query: "?raw", import: "default", eager: true });

const groups: Record<string, string> = {
  basics: "Walks and caches",
  shadow: "Shadow paging",
  os: "The guest OS and the host",
  agile: "Agile paging",
  dsp: "Dynamic switching",
  tpt: "Translation pass-through",
  dmt: "Direct memory translation",
  emulators: "Emulators",
  formats: "ARM, RISC-V and 32-bit x86",
};

export const examples: Example[] = Object.entries(groups).flatMap(([folder, group]) =>
  Object.entries(files)
    .filter(([path]) => path.includes(`/${folder}/`))
    .map(([path, text]) => {
      const { title, schemes } = JSON.parse(text);
      return {
        id: path.replace(/^.*scenarios\/|\.json$/g, ""),
        group,
        title,
        schemes: schemes.map((lane: string | { scheme: string }) => (typeof lane === "string" ? lane : lane.scheme)),
        text,
      };
    }),
);

/** The first example that opens under a scheme, or else the first that has it at all. */
export function exampleOf(scheme: string): Example | undefined {
  return (
    examples.find(({ schemes }) => schemes[0] === scheme) ?? examples.find(({ schemes }) => schemes.includes(scheme))
  );
}
