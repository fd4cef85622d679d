// Apart from the list of examples, so that the first load does without them.
export default import.meta.glob<string>("../../scenarios/**/*.json", { query: "?raw", import: "default", eager: true });
