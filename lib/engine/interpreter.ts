// The interpreter of scripted designs. Importing this file loads it, so only `TraceStore` does, and only for a script.
import { fromBase64 } from "@exodus/bytes/base64.js";
import bytes from "../../wasm-core/interpreter/pkg/bytes.js";
import init, { Script } from "../../wasm-core/interpreter/pkg/pagewalk_interpreter.js";

let loading: Promise<unknown> | undefined;

export async function compileScript(source: string): Promise<Script> {
  loading ??= init({ module_or_path: fromBase64(bytes) });
  await loading;
  return new Script(source);
}
