import { readFileSync, statSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { initSync } from "../wasm-core/pkg/pagewalk_core.js";
import core from "../wasm-core/pkg/pagewalk_core_bg.wasm?url&inline";
import { Refused } from "../web/engine/core.ts";
import type { LaneInfo } from "../web/engine/generated.ts";
import { type LaneResult, type RunOptions, runScenario } from "../web/engine/runs.ts";
import { decodeFile, plainProblem, sizeProblem } from "../web/engine/text.ts";
import { failWith, report, Status } from "./output.ts";

initSync({ module: Buffer.from(core.slice(core.indexOf(",") + 1), "base64") });

/** Reports bad input and sets the exit status, in which case there are no results. */
export async function runFile(file: string, options: RunOptions = {}): Promise<LaneResult[] | undefined> {
  const warned = new Set<string>();
  const onLane = async (lane: LaneInfo): Promise<void> => {
    for (const warning of lane.warnings.filter(({ message }) => !warned.has(message))) {
      warned.add(warning.message);
      await report(file, "warning", warning);
    }
    await options.onLane?.(lane);
  };
  try {
    return await runScenario(readText(file), { ...options, onLane });
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    await report(file, "error", error.problem);
    failWith(Status.badInput);
    return undefined;
  }
}

function readText(file: string): string {
  try {
    const tooLarge = sizeProblem(statSync(file).size);
    if (tooLarge) throw new Refused(tooLarge);
    return decodeFile(readFileSync(file));
  } catch (error) {
    const reason = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
    throw reason ? new Refused(plainProblem(`Cannot read it: ${reason}.`, "Give the path of a scenario file.")) : error;
  }
}
