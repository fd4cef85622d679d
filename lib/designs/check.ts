// "Check my design": random programs under a script and under nested paging, which must end every access alike.

import { Random } from "../course/random.ts";
import { type Answer, answer, InputError, refuse } from "../engine/errors.ts";
import type { JsonValue, Outcome } from "../engine/generated.ts";
import { type JsonObject, listIn, objectIn } from "../engine/json.ts";
import { type Pace, Pacer } from "../engine/pace.ts";
import { runScenario } from "../engine/runs.ts";
import { TraceStore } from "../engine/trace-store.ts";
import { printed } from "../scenario/patch.ts";
import { faultNames } from "../text/terms.ts";
import { processes, randomProgram } from "./programs.ts";

const [programs, operations, mostShrunk] = [48, 40, 3];
const accessOps = ["read", "write", "execute"];

/** A lane that is a script, and the scenario's machine. */
export interface Design {
  lane: JsonObject;
  machine?: JsonValue;
}

export interface Verdict {
  /** How many programs were run. */
  programs: number;
  /** The shortest that was found, as a scenario. Its last operation shows the difference. */
  counterexample?: { text: string; operations: number; sentence: string };
}

interface Difference {
  /** It ends with the operation that differs. */
  program: JsonObject[];
  cores: number;
  sentence: string;
}

export class DesignChecker extends Pacer {
  check(design: Design): Promise<Answer<Verdict>> {
    return answer(() => checkDesign(design, this.pace()));
  }
}

export async function checkDesign(design: Design, pace?: Pace): Promise<Verdict> {
  const [traceStore, found] = [new TraceStore(), [] as Difference[]];
  let tried = 0;
  const compare = async (program: JsonObject[], cores: number): Promise<Difference | undefined> => {
    await pace?.({ done: tried, total: programs });
    return differenceIn(design, program, cores, traceStore);
  };
  try {
    for (; tried < programs && found.length < mostShrunk; tried++) {
      const cores = tried % 4 === 3 ? 2 : 1;
      const difference = await compare(randomProgram(new Random(BigInt(tried)), operations, cores), cores).catch(
        unusable,
      );
      if (difference) found.push(await shrunk(difference, compare));
    }
  } finally {
    traceStore.free();
  }
  const [shortest] = found.sort((one, other) => one.program.length - other.program.length);
  if (!shortest) return { programs };
  const { program, cores, sentence } = shortest;
  const told = program.with(-1, { ...program.at(-1), say: sentence });
  const text = printed({ title: "Where the design goes wrong", ...scenarioOf(design, told, cores) });
  return { programs: tried, counterexample: { text, operations: program.length, sentence } };
}

/** The TLB is tiny, so that the script's own state answers most accesses. */
function scenarioOf({ lane, machine }: Design, program: JsonObject[], cores: number): JsonObject {
  const { machine: own, depth, label, source } = lane;
  const guest = { ...objectIn(objectIn(machine).guest), ...objectIn(objectIn(own).guest) };
  const host = { ...objectIn(objectIn(machine).host), ...objectIn(objectIn(own).host) };
  const reference = Number(depth) === 0 ? "native" : "nested";
  return {
    version: 1,
    schemes: [
      {
        scheme: "script",
        label: label === reference ? "script" : (label ?? "script"),
        ...(depth !== undefined && { depth }),
        ...(source && { source }),
      },
      reference,
    ],
    machine: { ...objectIn(machine), ...objectIn(own), guest, host, tlb: [{ entries: 2 }], cores },
    processes,
    program,
  };
}

async function differenceIn(
  design: Design,
  program: JsonObject[],
  cores: number,
  traceStore: TraceStore,
): Promise<Difference | undefined> {
  const scenario = scenarioOf(design, program, cores);
  const [own, reference] = listIn(scenario.schemes);
  const outcomesOf = async (lane: JsonValue | undefined): Promise<Outcome[]> =>
    (await runScenario(JSON.stringify(scenario), { lanes: [String(lane)], accesses: true, traceStore }))[0]?.accesses ??
    [];
  const expected = await outcomesOf(reference);
  const { value: actual = [], diagnostic } = await answer(() => outcomesOf(objectIn(own).label));
  if (diagnostic) return { program, cores, sentence: diagnostic.message };
  const number = expected.findIndex((outcome, index) => JSON.stringify(outcome) !== JSON.stringify(actual[index]));
  const [wanted, got] = [expected[number], actual[number]];
  if (!wanted || !got) return undefined;
  const last = program.filter(({ op }) => accessOps.includes(String(op)))[number];
  const sentence = `Under ${reference} paging this access ${endingOf(wanted)}. Under the design it ${endingOf(got)}.`;
  return { program: program.slice(0, program.indexOf(last as JsonObject) + 1), cores, sentence };
}

function unusable(error: unknown): never {
  if (!(error instanceof InputError) || error.diagnostic.scriptLine) throw error;
  return refuse(
    `The check’s programs cannot run on this machine. ${error.message}`,
    "Check the design on a built-in format, with no limit on frames.",
  );
}

function endingOf(outcome: Outcome): string {
  return "fault" in outcome
    ? `ends in a ${faultNames[outcome.fault]}`
    : `reaches ${outcome.physical}, which holds ${outcome.value}`;
}

/** Takes away ever smaller runs of operations, for as long as some difference stays. */
async function shrunk(
  start: Difference,
  compare: (program: JsonObject[], cores: number) => Promise<Difference | undefined>,
): Promise<Difference> {
  let best = start;
  for (const run of [16, 8, 4, 2, 1, 1])
    for (let at = 0; at < best.program.length && run < best.program.length; ) {
      // What is left may make no sense, such as a switch to a child that was never forked.
      const shorter = await compare(best.program.toSpliced(at, run), best.cores).catch((error) => {
        if (!(error instanceof InputError)) throw error;
      });
      if (shorter) best = shorter;
      else at += run;
    }
  return best;
}
