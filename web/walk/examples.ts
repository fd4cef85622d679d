export interface Example {
  /** Its path under scenarios/, such as "basics/1-cold-miss". */
  id: string;
  group: string;
  title: string;
  /** The scheme that it opens under. */
  scheme: string;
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
        scheme: schemes[0].scheme ?? schemes[0],
        text,
      };
    }),
);
