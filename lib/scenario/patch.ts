// Changes JSON text to hold a new value. Whatever stays the same keeps its spelling, its layout and its comments.

import stringify from "json-stringify-pretty-compact";
import type { JsonValue, SyntaxNode } from "../engine/generated.ts";
import { objectIn } from "../engine/json.ts";
import { treeOf, valueIn } from "../engine/syntax.ts";

const lineWidth = 110;
const comment = /\/\/.*|\/\*[\s\S]*?\*\//g;

/** An item or a property, with the comments above it and those after it on its line. */
interface Piece {
  lead?: string;
  body: string;
  trail: string;
}

export function printed(value: JsonValue, indent = ""): string {
  const text = stringify(value, { maxLength: lineWidth - indent.length });
  const padded = text.replace(/"(?:\\.|[^"\\])*"|\{(?=")|(?<=[^\s{])\}/g, (mark) =>
    mark === "{" ? "{ " : mark === "}" ? " }" : mark,
  );
  return padded.replaceAll("\n", `\n${indent}`);
}

export function patched(written: string, wanted: JsonValue): string {
  const tree = treeOf(written);
  if (!tree) return printed(wanted);
  const { text, root } = tree;
  return text.slice(0, root.offset) + rewritten(text, root, wanted) + text.slice(root.offset + root.length);
}

/** The same for equal values, whatever the order of their keys. */
export function fingerprint(value: JsonValue): string {
  return JSON.stringify(value, (_, part: JsonValue) =>
    objectIn(part) === part ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

function rewritten(text: string, node: SyntaxNode, wanted: JsonValue): string {
  const own = text.slice(node.offset, node.offset + node.length);
  const isSameNumber = node.number !== null && node.number === wanted;
  if (isSameNumber || fingerprint(valueIn(node)) === fingerprint(wanted)) return own;
  const indent = indentAt(text, node.offset);
  if (node.kind !== (Array.isArray(wanted) ? "array" : objectIn(wanted) === wanted && "object"))
    return printed(wanted, indent);
  const result = rebuilt(text, node, wanted, indent);
  const hasOutgrownItsLine =
    !/\n|\/\*/.test(own) && (result.includes("\n") || result.length > Math.max(own.length, lineWidth));
  return hasOutgrownItsLine || /^.\s*.$/.test(own) || /^.\s*.$/.test(result) ? printed(wanted, indent) : result;
}

/** What lies between two children, without the comma: the rest of one's line, and what leads to the next. */
function splitGap(gap: string): [trail: string, lead: string] {
  const blanked = gap.replace(comment, (found) => " ".repeat(found.length));
  const end = Math.max(0, blanked.indexOf("\n"));
  const without = (from: number, to: number): string =>
    gap.slice(from, to).replace(/,/g, (comma, offset) => (blanked[from + offset] === "," ? "" : comma));
  return [without(0, end), without(end, gap.length)];
}

function rebuilt(text: string, node: SyntaxNode, wanted: JsonValue, indent: string): string {
  const children = node.children;
  const ends = [node.offset + 1, ...children.map(({ offset, length }) => offset + length)];
  const gaps = ends.map((end, index) =>
    splitGap(text.slice(end, children[index]?.offset ?? node.offset + node.length - 1)),
  );
  const isTall = gaps.some(([, lead]) => lead.includes("\n"));
  const inner = isTall ? `${indent}  ` : indent;
  const lineStart = `\n${children[0] && gaps[0]?.[1].includes("\n") ? indentAt(text, children[0].offset) : inner}`;
  const kept = (index: number, value: JsonValue): Piece => {
    const child = children[index] as SyntaxNode;
    const held = child.kind === "property" ? (child.children[1] as SyntaxNode) : child;
    const body = text.slice(child.offset, held.offset) + rewritten(text, held, value);
    return { lead: gaps[index]?.[1], body, trail: gaps[index + 1]?.[0] ?? "" };
  };

  const pieces = Array.isArray(wanted)
    ? matches(children.map(valueIn), wanted).map((old, index): Piece => {
        const item = wanted[index] as JsonValue;
        return old === undefined ? { body: printed(item, inner), trail: "" } : kept(old, item);
      })
    : properties(children, wanted, kept, inner);

  let result = `${text[node.offset]}${gaps[0]?.[0]}`;
  let inComment = result.includes("//");
  const onward = (space: string, fresh: string): string =>
    inComment && !space.startsWith("\n") ? fresh + space.trimStart() : space;
  for (const [index, { lead, body, trail }] of pieces.entries()) {
    const usual = isTall ? lineStart : index > 0 || node.kind === "object" ? " " : "";
    const isPlain = lead === undefined || (!isTall && lead.trim() === "");
    result += onward(isPlain ? usual : lead, lineStart) + body + (index < pieces.length - 1 ? "," : "") + trail;
    inComment = trail.includes("//");
  }
  return result + onward(gaps.at(-1)?.[1] ?? "", `\n${indent}`) + text[node.offset + node.length - 1];
}

/** The file's own keys keep their order, and new ones follow. */
function properties(
  children: SyntaxNode[],
  wanted: JsonValue,
  kept: (index: number, value: JsonValue) => Piece,
  indent: string,
): Piece[] {
  const values = new Map(Object.entries(objectIn(wanted)).filter(([, value]) => value !== undefined));
  const pieces = children.flatMap((child, index) => {
    const key = String(child.children[0]?.value);
    const value = values.get(key);
    return values.delete(key) ? [kept(index, value as JsonValue)] : [];
  });
  return [
    ...pieces,
    ...[...values].map(([key, value]) => ({ body: `${JSON.stringify(key)}: ${printed(value, indent)}`, trail: "" })),
  ];
}

/** For each wanted item, the old one that it continues: an equal one or, failing that, the next that is left. */
function matches(held: JsonValue[], wanted: JsonValue[]): (number | undefined)[] {
  const [before, after] = [held.map(fingerprint), wanted.map(fingerprint)];
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;

  const left = new Set(before.map((_, index) => index).slice(head, before.length - tail));
  const take = (index: number | undefined): number | undefined => (left.delete(index ?? -1) ? index : undefined);
  const equal = after.map((print, index) => {
    if (index < head) return index;
    if (index >= after.length - tail) return index + before.length - after.length;
    return take([...left].find((old) => before[old] === print));
  });
  return equal.map((old) => old ?? take(left.values().next().value));
}
