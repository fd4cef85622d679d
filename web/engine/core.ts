// The WebAssembly core, with its JSON turned into typed values.
import { schemes } from "../../wasm-core/pkg/pagewalk_core.js";
import type { SchemeInfo } from "./generated.ts";
import { Refused } from "./problems.ts";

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

export function listSchemes(): SchemeInfo[] {
  return ask(schemes);
}
