import { describe, expect, test } from "vitest";
import { wholeText } from "../lib/engine/file-text.ts";
import { runScenario } from "../lib/engine/runs.ts";

const clean = `{
  "version": 1,
  "schemes": ["nested"],
  "machine": { "guest": { "format": "x86-64" }, "tlb": [{ "entries": 16 }] },
  "processes": [{ "name": "app", "regions": [{ "name": "heap", "start": "0x400000", "size": "8MiB" }] }],
  "program": [
    { "op": "write", "address": "heap+0x1000", "value": 7 },
    { "op": "compute", "instructions": 1000 }
  ]
}`;

function changed(from, to) {
  expect(clean).toContain(from);
  return clean.replace(from, to);
}

const run = (text) => runScenario(text, { accesses: true });
const problemIn = (text) =>
  run(text).then(
    () => undefined,
    (error) => error.diagnostic,
  );

describe("these give the clean result", () => {
  test.each([
    ['"8MiB"', '"8 mb"'],
    ['"8MiB"', '"8192K"'],
    ['"8MiB"', "8388608"],
    ['"0x400000"', '"0X40_0000"'],
    ['"0x400000"', "0x40_0000"],
    ["1000 }", "1_000, }, // done"],
    ["1000 }", "1e3 } /* done */"],
    ['"heap+0x1000"', '"heap + 4KiB"'],
    ['"heap+0x1000"', "4198400"],
    ['"nested"', '"Nested"'],
    ['"nested"', '{ "scheme": "NESTED", "depth": 1 }'],
    ['"x86-64"', '"X86-64"'],
    ['"write"', '"WRITE"'],
    ['"entries": 16', '"entries": 16, "ways": 16, "replacement": "LRU"'],
    ['"tlb"', '"walkCache": "off", "nestedTlb": false, "preset": "textbook", "tlb"'],
  ])("%s as %s", async (from, to) => {
    expect(await run(changed(from, to))).toEqual(await run(clean));
  });

  test.each([
    ["UTF-8 with a byte-order mark", Buffer.from(`\ufeff${clean}`)],
    ["PowerShell's UTF-16", Buffer.from(`\ufeff${clean.replaceAll("\n", "\r\n")}`, "utf16le")],
  ])("%s", async (_, bytes) => {
    expect(await run(await wholeText(new Blob([bytes])))).toEqual(await run(clean));
  });
});

test.each([
  ['"version": 1', '"version": 2, "novelty": 1', 2, "version", "newer release"],
  ['"schemes"', '"shemes"', 3, "shemes", 'Did you mean "schemes"?'],
  ['"nested"', '"nestd"', 3, "schemes[0]", 'Did you mean "nested"?'],
  ['"nested"', '"nested", "nested"', 3, "schemes[1]", '"label"'],
  ['"nested"', '{ "scheme": "shadow", "sync": "lazy" }', 3, "schemes[0].sync", '"write-protect" or "unsync"'],
  [
    '"nested"',
    '{ "scheme": "nested", "machine": { "host": { "pageSize": "4MiB" } } }',
    3,
    "schemes[0].machine.host.pageSize",
    "4KiB or 2MiB or 1GiB",
  ],
  ['"nested"', '{ "scheme": "agile", "nestedLevels": 5 }', 3, "schemes[0].nestedLevels", "Use 0 to 4."],
  ['"nested"', '{ "scheme": "agile", "treshold": 3 }', 3, "schemes[0].treshold", 'Did you mean "threshold"?'],
  ['"nested"', '{ "scheme": "dsp", "missesLower": 50 }', 3, "schemes[0]", "lower bound is the smaller"],
  ['"nested"', '{ "scheme": "tpt", "checks": "parallel" }', 3, "schemes[0].checks", '"overlapped" or "serial"'],
  ['"entries": 16', '"entries": 16, "ways": 5', 4, "machine.tlb[0].ways", "multiple of ways"],
  ['"tlb"', '"walkCache": [2, 4], "tlb"', 4, "machine.walkCache", "Give 3 sizes"],
  [
    '"x86-64"',
    '{ "indexBits": [5], "offsetBits": 5, "entryBytes": 1, "validBit": 6, "frameShift": 0, "frameBits": 7 }',
    4,
    "machine.guest.format.validBit",
    "bits of its own",
  ],
  ['"0x400000"', '"0x400010"', 5, "processes[0].regions[0].start", "0x400000"],
  ['"0x400000"', '"0x8000_0000_0000"', 5, "processes[0].regions[0].start", "0x7fffffffffff"],
  ['"0x400000"', "18446603336221196288", 5, "processes[0].regions[0].start", "put it in quotes"],
  ['"8MiB"', '"40TiB", "populate": true', 5, "processes[0].regions[0].size", "populate less"],
  ['"8MiB"', '"8 furlongs"', 5, "processes[0].regions[0].size", '"4KiB"'],
  ['"write"', '"wirte"', 7, "program[0].op", 'Did you mean "write"?'],
  ['"heap+0x1000"', '"haep+0x1000"', 7, "program[0].address", 'Did you mean "heap"?'],
  ['"heap+0x1000"', '"7f3a"', 7, "program[0].address", "needs its 0x"],
  ['"value": 7', '"value": 700', 7, "program[0].value", "larger size"],
  ['"value": 7', '"value": 7, "value": 8', 7, "program[0].value", "Keep one"],
  ['"value": 7 },', '"value": 7 }', 7, "", "comma"],
  ['"write"', "“write”", 7, "", "straight quotes"],
  [
    '"op": "compute", "instructions": 1000',
    '"op": "map", "name": "more", "start": "0x600000", "size": 1',
    8,
    "program[1].start",
    "unmap the other",
  ],
  [
    '"op": "compute", "instructions": 1000',
    '"op": "repeat", "times": 1e12, "program": [{ "op": "flush" }]',
    8,
    "program[1]",
    "Lower a count",
  ],
  ["  ]\n}", '], "expect": { "nested": { "refs": 1 } } }', 9, "expect.nested.refs", "references"],
])("%s as %s is refused with its place and a fix", async (from, to, line, path, hint) => {
  expect(await problemIn(changed(from, to))).toMatchObject({ line, path, hint: expect.stringContaining(hint) });
});

test.each([
  ["", "empty"],
  ["\0\x01\x02", "not text"],
  [clean.slice(0, 120), "not valid JSON"],
  ["[".repeat(100_000), "nesting"],
  ["[1, 2]", "Expected an object"],
  ["{}", "no process"],
])("a file that is no scenario says so (%#)", async (text, message) => {
  expect((await problemIn(text)).message).toContain(message);
});

describe("a value of another type", () => {
  const scenario = (change) =>
    JSON.stringify({
      schemes: change.schemes ?? ["nested"],
      machine: { tlb: change.tlb ?? false },
      processes: [
        { name: "app", regions: [{ name: "heap", start: 0, size: "1MiB", populate: change.populate ?? true }] },
      ],
      program: [
        {
          op: "workload",
          pattern: "zipf",
          region: "heap",
          count: change.count ?? 50,
          skew: change.skew ?? 0.9,
          writes: change.writes ?? 0.25,
        },
        { op: "read", address: "heap", expect: { fault: change.fault ?? false } },
      ],
    });

  test.each([
    { skew: "0.9" },
    { writes: "25%" },
    { count: "50.0" },
    { populate: "True" },
    { populate: 1 },
    { tlb: "false" },
    { fault: "false" },
  ])("is read if it is clear: %j", async (change) =>
    expect(await run(scenario(change))).toEqual(await run(scenario({}))),
  );

  test.each([
    [{ skew: "0,9" }, 'Expected a number, but found "0,9". Write it as 0.9'],
    [{ skew: "NaN" }, "Expected a number"],
    [{ writes: true }, "Expected a number, but found true"],
    [{ count: "1e3" }, "Expected a whole number"],
    [{ populate: 2 }, "but found 2. Write true or false"],
    [{ schemes: "nested" }, "square brackets"],
    [{ schemes: "nested, shadow" }, "no quotes around the whole"],
  ])("is refused with its cause if not: %j", async (change, words) => {
    const { message, hint } = await problemIn(scenario(change));
    expect(`${message} ${hint}`).toContain(words);
  });
});
