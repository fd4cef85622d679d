import type { JsonValue } from "./generated.ts";

export type JsonObject = { [key: string]: JsonValue };

export function objectIn(value: JsonValue | undefined): JsonObject {
  return value && typeof value === "object" && !Array.isArray(value) ? value : {};
}

/** What a person typed, as a number if it is one; otherwise the core says what is wrong with it. */
export function numberOrText(text: string): number | string {
  const number = Number(text.replaceAll("_", ""));
  return text.trim() !== "" && Number.isFinite(number) ? number : text;
}

export function editable(document: JsonValue): JsonObject {
  return structuredClone(objectIn(document));
}

export function listIn(value: JsonValue | undefined): JsonValue[] {
  return Array.isArray(value) ? value : [];
}

/** The paths of the traces that a scenario, or a loop or a workload in it, replays. */
export function tracesIn(document: JsonValue | undefined): string[] {
  const { program, workloads } = objectIn(document);
  const paths = [...listIn(program), ...listIn(workloads)].flatMap((operation) => {
    const { file } = objectIn(operation);
    return typeof file === "string" ? [file] : tracesIn(operation);
  });
  return [...new Set(paths)];
}

export function imageIn(document: JsonValue | undefined): string | undefined {
  const { file } = objectIn(objectIn(document).memory);
  return typeof file === "string" ? file : undefined;
}

export function scriptsIn(document: JsonValue | undefined): string[] {
  const paths = listIn(objectIn(document).schemes).map((lane) => objectIn(lane).file);
  return [...new Set(paths.filter((path) => typeof path === "string"))];
}

/** The paths of all the files that a scenario names. */
export function filesIn(document: JsonValue | undefined): string[] {
  const image = imageIn(document);
  return [...tracesIn(document), ...scriptsIn(document), ...(image === undefined ? [] : [image])];
}

export function isDump({ registers, memory, pages }: JsonObject): boolean {
  return [registers, memory, pages].some((part) => part !== undefined && part !== null);
}
