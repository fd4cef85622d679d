// The keys that make a link an embed. docs/sharing.md gives them, and they are a promise.
import { keysOf, type Look } from "./look.ts";

export function embedKeys(look: Look, everyStep?: boolean): Record<string, string> {
  return { embed: "1", ...keysOf(look), ...(everyStep && { stops: "all" }) };
}

/** Braces too, which Vue and Quarto would read as their own. */
export function escaped(text: string): string {
  return text.replace(/[&<>"'{}`\r\n]/g, (mark) => (mark === "&" ? "&amp;" : `&#${mark.charCodeAt(0)};`));
}

/** For any page's HTML. `appLink` leads to the same thing in the whole app. */
export function frameSnippet(
  { link, appLink, title }: Record<"link" | "appLink" | "title", string>,
  height = 700,
): string {
  return `<iframe title="${escaped(title)}" width="960" height="${height}" style="max-width: 100%; border: 0"
  src="${escaped(link)}"></iframe>
<p><a href="${escaped(appLink)}" target="_blank">Open it in a new tab</a></p>`;
}
