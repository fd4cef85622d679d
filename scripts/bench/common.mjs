import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as core from "../../wasm-core/pkg/pagewalk_core.js";
import { projectRoot } from "../lib/shell.mjs";

core.initSync({ module: readFileSync(join(projectRoot, "wasm-core/pkg/pagewalk_core_bg.wasm")) });

export const twoLevels = {
  tlb: [
    { entries: 64, ways: 4 },
    { entries: 1536, ways: 12 },
  ],
};

/** @typedef {{ scheme: string | object, machine: object, bytes: number, pattern?: string, count: number }} Work */

/** @param {Work} work */
export function scenarioText({ scheme, machine, bytes, pattern = "random", count }) {
  return JSON.stringify({
    schemes: [scheme],
    machine,
    processes: [{ name: "app", regions: [{ name: "heap", start: "0x7e0000000000", size: bytes, populate: true }] }],
    program: [{ op: "workload", pattern, region: "heap", count }],
  });
}

/** @param {Work} work */
export function open(work) {
  return openText(scenarioText(work));
}

/** @param {string} text */
export function openText(text) {
  return new core.ScenarioHandle(text, "[]", new core.TraceStoreHandle());
}

/** @param {() => unknown} task */
export function millisecondsFor(task) {
  const start = performance.now();
  task();
  return performance.now() - start;
}

/** @param {number[]} values */
export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;
}

/** @param {number} value */
export function rounded(value) {
  return Number(value.toPrecision(3));
}
