// Misses per second under each shipped design, in turns with the built-in nested walk.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as interpreter from "../../wasm-core/interpreter/pkg/pagewalk_interpreter.js";
import { ScenarioHandle, TraceStoreHandle } from "../../wasm-core/pkg/pagewalk_core.js";
import { projectRoot } from "../lib/shell.mjs";
import { median, millisecondsFor, rounded } from "./common.mjs";

interpreter.initSync({
  module: readFileSync(join(projectRoot, "wasm-core/interpreter/pkg/pagewalk_interpreter_bg.wasm")),
});

const [rounds, misses] = [7, 2 ** 15];
const folder = join(projectRoot, "scenarios/designs");

/** @param {object} scenario */
function start(scenario) {
  const program = [{ op: "workload", pattern: "random", region: "heap", count: rounds * misses }];
  const [text, store] = [JSON.stringify({ ...scenario, program, expect: {} }), new TraceStoreHandle()];
  try {
    return new ScenarioHandle(text, "[]", store).run(0);
  } catch {
    store.beginMissing();
    store.setScript(new interpreter.Script(store.awaitedSource ?? ""));
    return new ScenarioHandle(text, "[]", store).run(0);
  }
}

const designs = readdirSync(folder).map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")));
const plain = { ...designs.at(-1), title: "The blank script", schemes: ["script"] };
/** @type {Record<string, object>} */
const table = {};
for (const design of [plain, ...designs]) {
  const machine = { ...design.machine, tlb: "off" };
  const runs = [design.schemes[0], "nested"].map((lane) => start({ ...design, machine, schemes: [lane] }));
  const times = Array.from({ length: rounds }, (_, round) =>
    runs.map((run) =>
      millisecondsFor(() => {
        while (JSON.parse(run.count((round + 1) * misses)).action < (round + 1) * misses);
      }),
    ),
  );
  table[design.title] = {
    "thousand misses a second": rounded(misses / median(times.map(([own = 0]) => own))),
    "times as slow as nested": rounded(median(times.map(([own = 0, nested = 0]) => own / nested))),
  };
}
console.table(table);
