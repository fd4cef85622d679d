// Renaming the uses of a region or a process.

import type { JsonValue } from "../engine/generated.ts";
import type { JsonObject } from "../engine/json.ts";
import { listIn, objectIn } from "../engine/json.ts";
import type { Path } from "./paths.ts";
import { valueAt } from "./paths.ts";

/** `owner` is the declared process that is running, or that the running one was forked from. */
type Change = (operation: JsonObject, owner: string) => JsonObject;

/** If `path` is where a name is declared, gives its uses the new `name`. The declaration itself is left. */
export function withUsesRenamed(document: JsonObject, path: Path, name: string): JsonObject {
  const [holder, key, old] = [objectIn(valueAt(document, path.slice(0, -1))), path.at(-1), valueAt(document, path)];
  if (typeof old !== "string" || !name) return document;
  const [op, isDeclared] = [opOf(holder), path[0] === "processes" && key === "name"];
  if ((isDeclared && path.length === 3) || (op === "fork" && key === "process"))
    return withOperationsChanged(document, (operation) => ({
      ...operation,
      ...renamedProcess(operation, holder, old, name),
    }));
  if (!isDeclared && !(op === "map" && key === "name")) return document;

  // Other processes may have a region of the same name, which is another region.
  const namesakes = listIn(document.processes)
    .map(objectIn)
    .filter(({ regions }) => listIn(regions).some((region) => region !== holder && objectIn(region).name === old));
  return withOperationsChanged(document, (operation, owner) =>
    namesakes.some((process) => process.name === owner)
      ? operation
      : { ...operation, ...renamedRegion(operation, old, name) },
  );
}

function opOf({ op }: JsonObject): string {
  return String(op).trim().toLowerCase();
}

function renamedProcess({ process }: JsonObject, { copies }: JsonObject, old: string, name: string): JsonObject {
  const rest = typeof process === "string" && process.startsWith(old) && process.slice(old.length);
  return rest === "" || (rest && copies && /^ \d+$/.test(rest)) ? { process: name + rest } : {};
}

function renamedRegion({ region, address }: JsonObject, old: string, name: string): JsonObject {
  const rest = typeof address === "string" && address.trim().startsWith(old) && address.trim().slice(old.length);
  return {
    ...(region === old && { region: name }),
    ...(rest !== false && /^\s*(\+|$)/.test(rest) && { address: name + rest }),
  };
}

/** In the order in which they run, and then in the solutions of a lesson's tasks. */
function withOperationsChanged(document: JsonObject, change: Change): JsonObject {
  const declared = listIn(document.processes).map((process) => String(objectIn(process).name));
  const [parents, ownerAfter] = [new Map<string, string>(), new Map<JsonValue | undefined, string>()];
  let owner = declared[0] ?? "";
  const ownerOf = (name: string): string =>
    parents.get(name) ?? (declared.includes(name) ? name : name.replace(/ \d+$/, ""));
  const changed = (item: JsonValue): JsonValue => {
    if (objectIn(item) !== item) return item;
    const [op, process, result] = [opOf(item), String(item.process ?? owner), { ...change(item, owner) }];
    if (op === "fork") parents.set(process, owner);
    if (op === "switch") owner = ownerOf(process);
    if (op === "exit" && process === owner) owner = declared.find((name) => name !== owner) ?? owner;
    if (Array.isArray(item.program)) result.program = item.program.map(changed);
    ownerAfter.set(item, owner);
    return result;
  };
  const inStop = (stop: JsonValue): JsonValue => {
    const { try: task, operation = 1, example } = objectIn(stop);
    const { solution } = objectIn(task);
    owner = ownerAfter.get(listIn(document.program)[Number(operation) - 1]) ?? owner;
    return example || !Array.isArray(solution)
      ? stop
      : { ...objectIn(stop), try: { ...objectIn(task), solution: solution.map(changed) } };
  };
  const { program, stops } = document;
  return {
    ...document,
    ...(Array.isArray(program) && { program: program.map(changed) }),
    ...(Array.isArray(stops) && { stops: stops.map(inStop) }),
  };
}
