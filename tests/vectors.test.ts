// Answers from outside: QEMU's MMU, KVM's exits, and the homework generators of Operating Systems: Three Easy Pieces.

import { describe, expect, test } from "vitest";
import { runScenario } from "../lib/engine/runs.ts";
import { Session } from "../lib/engine/session.ts";
import { jsonFilesIn, jsonOf, textOf } from "./support/files.ts";
import { imported } from "./support/imports.ts";

const hex = (value) => `0x${BigInt(value).toString(16)}`;
const operations = { read: "read", write: "write", fetch: "execute", execute: "execute" };

/** Where QEMU departs from the manuals, the vector also gives the manuals' value. */
function expectedOutcome({ address, expect: answer, disputed = {} }) {
  const settled = (key) => disputed[`expect.${key}`]?.walker ?? answer[key];
  const codes = {
    physical: answer.physical,
    errorCode: settled("errorCode"),
    guestPhysical: answer.guestPhysical,
    exitInfo: settled("exitInfo1"),
  };
  const given = Object.entries(codes).flatMap(([key, value]) => (value === undefined ? [] : [[key, hex(value)]]));
  return { address: hex(address), ...Object.fromEntries(given), ...(answer.fault && { fault: answer.fault }) };
}

/** The entries in which a walk set A or D, with their new values. */
async function markedBy(text) {
  const session = new Session();
  const { value } = await session.open({ text });
  const reads = value.snapshot.events.filter((event) => event.kind === "entry-read" && event.marked !== event.value);
  return Object.fromEntries(reads.map((read) => [read.physical, read.marked]));
}

describe.each(jsonFilesIn("tests/vectors/qemu"))("%s", (path) => {
  const { paging, registers, memory, cases } = jsonOf(path);
  const schemes = registers.ncr3
    ? ["nested", "shadow", "agile", { scheme: "agile", label: "k = 2", nestedLevels: 2 }, "tpt"]
    : ["native"];
  const scenarioFor = ({ access, address, mode }) =>
    JSON.stringify({
      schemes,
      machine: { guest: { format: paging.guestLevels === 5 ? "x86-64-la57" : "x86-64" }, host: { format: "npt" } },
      registers: { guestRoot: registers.cr3, hostRoot: registers.ncr3 },
      memory,
      program: [{ op: operations[access], address, mode }],
    });

  test("every access ends as in QEMU", async () => {
    for (const vector of cases) {
      for (const { accesses, label } of await runScenario(scenarioFor(vector), { accesses: true })) {
        expect(accesses[0], label).toMatchObject(expectedOutcome(vector));
      }
    }
  });

  test("every completed access sets the same accessed and dirty bits", async () => {
    for (const vector of cases.filter((vector) => !vector.expect.fault)) {
      const changed = Object.entries(vector.changed).map((pair) => pair.map(hex));
      expect(await markedBy(scenarioFor(vector)), vector.address).toEqual(Object.fromEntries(changed));
    }
  });
});

describe("KVM's shadow MMU", () => {
  const { regions, cases } = jsonOf("tests/vectors/kvm/shadow-exits.json");

  test.each(cases)("$name", async ({ steps }) => {
    // The recorded guest had touched only pages under other leaf tables.
    const elsewhere = { name: "elsewhere", start: "0x23000000", size: "4KiB", populate: true };
    const warmUp = [{ op: "write", address: "elsewhere" }, { op: "reset-counters" }];
    const program = steps.map(({ exits, guestFaults, ...operation }) => operation);
    const session = new Session();
    const text = JSON.stringify({
      schemes: [{ scheme: "shadow", sync: "kvm" }],
      processes: [{ name: "guest", regions: [...regions, elsewhere] }],
      program: [...warmUp, ...program],
    });
    await session.open({ text });
    const counted = [];
    for (const [number, operation] of program.entries()) {
      const { counters, countersBefore } = (await session.seek({ action: warmUp.length + number, event: 9999 })).value;
      const grown = (name) => counters[name] - countersBefore[name];
      counted.push({ ...operation, exits: grown("vmExits"), guestFaults: grown("guestFaults") });
    }
    expect(counted).toEqual(steps);
  });
});

// These belong to the book's authors, so they are read from beside the project where they are present.
const homework = jsonFilesIn("../shared/vectors/ostep").filter((path) => !path.includes("/replacement/"));

test.skipIf(homework.length === 0)("OSTEP's homework answers agree", async () => {
  for (const { geometry, root, memory, cases } of homework.map(jsonOf)) {
    const format = {
      indexBits: geometry.index_bits,
      offsetBits: Math.log2(geometry.page_size),
      entryBytes: geometry.entry_bytes,
      validBit: geometry.valid_bit,
      frameShift: geometry.frame_shift,
      frameBits: geometry.frame_bits,
    };
    const scenario = {
      machine: { guest: { format } },
      registers: { guestRoot: root.address },
      memory: Object.fromEntries(memory.map((run) => [run.address, { bytes: run.hex }])),
      program: cases.map(({ va }) => ({ op: "read", address: va })),
    };
    const answers = cases.map(({ pa, value }) =>
      pa === null ? { fault: "page-fault" } : { physical: hex(pa), ...(value != null && { value: hex(value) }) },
    );
    const [{ accesses }] = await runScenario(JSON.stringify(scenario), { accesses: true });
    expect(accesses).toMatchObject(answers);
  }
});

test.skipIf(homework.length === 0)("OSTEP's replacement homework has the same misses", async () => {
  const folder = "../shared/vectors/ostep/replacement";
  for (const [name, { accesses, misses }] of Object.entries(jsonOf(`${folder}/answers.json`)))
    expect((await imported(textOf(`${folder}/${name}`))).counters, name).toMatchObject({
      accesses,
      guestFaults: misses,
    });
});
