// Scenario text, as a tree with places in it.
import { getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import type { JsonValue } from "../engine/generated.ts";

const token = /"(?:\\.|[^"\\])*"|\/\/.*|\/\*[\s\S]*?\*\/|'((?:\\.|[^'\\\n])*)'|([\w$+.-]+)(\s*:)?/g;
const literal = /^(true|false|null|-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?)$/i;

/** Respells what the core reads but JSON does not: bare keys, 0x40_0000, single quotes, and raw line breaks and backslashes. */
function standardized(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(token, (all, quoted?: string, bare?: string, colon = "") => {
    if (all.startsWith('"'))
      return all.replace(
        /(\\["\\/bfnrtu])|[\\\p{Cc}]/gu,
        (raw, escaped?: string) => escaped ?? JSON.stringify(raw).slice(1, -1),
      );
    if (quoted !== undefined)
      return `"${quoted.replace(/\\.|"/g, (mark) => (mark === '"' ? '\\"' : mark === "\\'" ? "'" : mark))}"`;
    return bare !== undefined && (colon || (/^\+?\d/.test(bare) && !literal.test(bare))) ? `"${bare}"${colon}` : all;
  });
}

export interface Tree {
  /** What the tree's offsets refer to. */
  text: string;
  root: Node;
  value: JsonValue;
}

/** Nothing, if the text is not JSON even with comments and trailing commas. */
export function treeOf(written: string): Tree | undefined {
  const [text, errors] = [standardized(written), [] as ParseError[]];
  try {
    const root = parseTree(text, errors, { allowTrailingComma: true });
    return root && errors.length === 0 ? { text, root, value: getNodeValue(root) } : undefined;
  } catch (error) {
    // Thousands of open brackets overflow the parser's stack.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
