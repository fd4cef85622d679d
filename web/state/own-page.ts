/** The single file as it arrived, before anything was drawn in it, so that it can make copies of itself. */
export const ownMarkup =
  import.meta.env.MODE === "single" ? `<!doctype html>\n${document.documentElement.outerHTML}` : undefined;

export function carriesScenario(): boolean {
  return Boolean(document.getElementById("carried")?.textContent);
}
