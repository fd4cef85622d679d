// Apart from the list of examples, so that the first load does without them.
const texts = import.meta.glob<string>("../../scenarios/**/*.json", { query: "?raw", import: "default", eager: true });

export function exampleText(id: string): string {
  return texts[`../../scenarios/${id}.json`] ?? "";
}

export function exampleDescription(id: string): string {
  return JSON.parse(exampleText(id)).description ?? "";
}
