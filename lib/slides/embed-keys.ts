// The keys that make a link an embed. docs/sharing.md gives them, and they are a promise.
import { keysOf, type Look } from "./look.ts";

export function embedKeys(look: Look, everyStep?: boolean): Record<string, string> {
  return { embed: "1", ...keysOf(look), ...(everyStep && { stops: "all" }) };
}
