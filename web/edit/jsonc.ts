// Scenario text, as a tree with places in it.
import { findNodeAtLocation, getNodeValue, type Node, type ParseError, parseTree } from "jsonc-parser";
import type { JsonValue, Problem } from "../engine/generated.ts";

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

function parsed(written: string): { text: string; tree?: Tree; errors: ParseError[] } {
  const [text, errors] = [standardized(written), [] as ParseError[]];
  try {
    const root = parseTree(text, errors, { allowTrailingComma: true });
    return { text, errors, tree: root && errors.length === 0 ? { text, root, value: getNodeValue(root) } : undefined };
  } catch (error) {
    // Thousands of open brackets overflow the parser's stack.
    if (error instanceof RangeError) return { text, errors };
    throw error;
  }
}

/** Nothing, if the text is not JSON even with comments and trailing commas. */
export function treeOf(written: string): Tree | undefined {
  return parsed(written).tree;
}

/** Of a text that has no tree: the line where it first goes wrong. */
export function brokenLineIn(written: string): number {
  const { text, errors } = parsed(written);
  return text.slice(0, errors[0]?.offset ?? 0).split("\n").length;
}

/** As the core writes the path of a problem. */
export function pathText(path: (string | number)[]): string {
  return path.map((key, depth) => (typeof key === "number" ? `[${key}]` : depth > 0 ? `.${key}` : key)).join("");
}

/** A problem that the core did not find, with its place in the text. */
export function placed(problem: Problem, written: string, path: (string | number)[]): Problem {
  const tree = treeOf(written);
  const node = tree && findNodeAtLocation(tree.root, path);
  const lines = node && tree.text.slice(0, node.offset).split("\n");
  return {
    ...problem,
    path: pathText(path),
    line: lines?.length ?? null,
    column: lines ? (lines.at(-1)?.length ?? 0) + 1 : null,
  };
}
