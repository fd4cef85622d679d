// The WebAssembly core, with its JSON turned into typed values.
import { schemes } from "../../wasm-core/pkg/pagewalk_core.js";
import { InputError } from "./errors.ts";
import type { SchemeInfo } from "./generated.ts";

/** Calls into the core, which throws its diagnostics as JSON. */
export function call<T>(task: () => T): T {
  try {
    return task();
  } catch (thrown) {
    throw typeof thrown === "string" ? new InputError(JSON.parse(thrown)) : thrown;
  }
}

export function ask<T>(task: () => string): T {
  return JSON.parse(call(task));
}

export function listSchemes(): SchemeInfo[] {
  return ask(schemes);
}
