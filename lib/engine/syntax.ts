// Lenient JSON as a tree with places in it. The core parses it, so that the editor and a run never disagree.

import { syntaxTree } from "../../wasm-core/pkg/pagewalk_core.js";
import { ask } from "./core.ts";
import type { Answer } from "./errors.ts";
import { InputError } from "./errors.ts";
import type { Diagnostic, JsonValue, SyntaxNode } from "./generated.ts";

export interface Tree {
  /** What the tree's offsets refer to. */
  text: string;
  root: SyntaxNode;
  value: JsonValue;
}

export function valueIn({ kind, children, value }: SyntaxNode): JsonValue {
  if (kind === "array") return children.map(valueIn);
  return kind === "object" ? Object.fromEntries(children.map((property) => property.children.map(valueIn))) : value;
}

function parsed(written: string): Answer<Tree> {
  const text = written.replaceAll("\r\n", "\n");
  try {
    const root = ask<SyntaxNode>(() => syntaxTree(text));
    return { value: { text, root, value: valueIn(root) } };
  } catch (error) {
    if (error instanceof InputError) return { diagnostic: error.diagnostic };
    throw error;
  }
}

/** Nothing, if the text is not JSON even with comments and trailing commas. */
export function treeOf(written: string): Tree | undefined {
  return parsed(written).value;
}

/** Of a text that has no tree: the line where it first goes wrong. */
export function brokenLineIn(written: string): number {
  return parsed(written).diagnostic?.line ?? 1;
}

function childOf(node: SyntaxNode | undefined, key: string | number): SyntaxNode | undefined {
  if (node?.kind !== "object") return node?.children[Number(key)];
  return node.children.find(({ children }) => children[0]?.value === key)?.children[1];
}

/** As the core writes the path of a diagnostic. */
export function pathText(path: (string | number)[]): string {
  return path.map((key, depth) => (typeof key === "number" ? `[${key}]` : depth > 0 ? `.${key}` : key)).join("");
}

/** A fault that the core did not find, with its place in the text. */
export function placed(diagnostic: Diagnostic, written: string, path: (string | number)[]): Diagnostic {
  const tree = treeOf(written);
  const node = tree && path.reduce(childOf, tree.root);
  const lines = node && tree.text.slice(0, node.offset).split("\n");
  return {
    ...diagnostic,
    path: pathText(path),
    line: lines?.length ?? null,
    column: lines ? (lines.at(-1)?.length ?? 0) + 1 : null,
  };
}
