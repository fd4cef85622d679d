// The WebAssembly core, with its JSON turned into typed values.
import { ScenarioHandle, schemes } from "../../wasm-core/pkg/pagewalk_core.js";
import type { Problem, SchemeInfo } from "./generated.ts";

/** Input that cannot be used. Anything else that is thrown is a bug. */
export class Refused extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.message);
    this.problem = problem;
  }
}

/** Calls into the core, which throws its problems as JSON. */
export function call<T>(task: () => T): T {
  try {
    return task();
  } catch (thrown) {
    throw typeof thrown === "string" ? new Refused(JSON.parse(thrown)) : thrown;
  }
}

export function ask<T>(task: () => string): T {
  return JSON.parse(call(task));
}

/** Each of `lanes` is a label or a scheme's name. With none, the scenario's own lanes are used. */
export function openScenario(text: string, lanes: string[]): ScenarioHandle {
  return call(() => new ScenarioHandle(text, JSON.stringify(lanes)));
}

export function listSchemes(): SchemeInfo[] {
  return ask(schemes);
}
