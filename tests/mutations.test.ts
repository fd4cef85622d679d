// Whatever is done to a scenario, a link or a trace, it opens or is refused with a cause.

import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { answer, Cancelled } from "../lib/engine/errors.ts";
import { runScenario } from "../lib/engine/runs.ts";
import { Session } from "../lib/engine/session.ts";
import { treeOf } from "../lib/engine/syntax.ts";
import { convert } from "../lib/scenario/import/convert.ts";
import { memoryIn } from "../lib/scenario/import/hex-dump.ts";
import { hashOf } from "../lib/scenario/links.ts";
import { follow } from "../web/state/following.ts";
import { textOf } from "./support/files.ts";

const options = { seed: Number(process.env.SEED ?? 1), numRuns: 300 * Number(process.env.PROPTEST_FACTOR ?? 1) };
const scenarios = [
  "tests/released/1/processes.json",
  "tests/released/1/dump.json",
  "scenarios/basics/9-worksheet.json",
].map(textOf);
const oddValues = [
  "0",
  "1",
  "63",
  "-1",
  "1e18",
  "0.5",
  '"0xffffffffffffffff"',
  '"0xfffffffff000"',
  '"40TiB"',
  '""',
  "null",
  "[]",
  "{}",
  "true",
  '"é\\u0000"',
];
const oddLetters = [...'{}[]",:\\/*\n\0 x9%&=é𝔸'];

function mutated(originals) {
  const cut = fc
    .tuple(fc.nat(), fc.nat(12), fc.constantFrom("", ...oddLetters))
    .map(([place, length, letter]) => (text) => {
      const at = place % (text.length + 1);
      return text.slice(0, at) + letter + text.slice(at + length);
    });
  const swap = fc.tuple(fc.nat(), fc.constantFrom(...oddValues)).map(([place, value]) => (text) => {
    const values = [...text.matchAll(/"(0x|\d)[^"]*"|\b\d+\b/g)];
    const found = values[place % values.length];
    return found ? text.slice(0, found.index) + value + text.slice(found.index + found[0].length) : text;
  });
  return fc
    .tuple(fc.constantFrom(...originals), fc.array(fc.oneof(cut, swap, swap), { minLength: 1, maxLength: 2 }))
    .map(([text, changes]) => changes.reduce((now, change) => change(now), text));
}

/** A panic or any other error fails the test, and so does a run in which all is refused. */
async function opensOrIsRefused(inputs, open) {
  let opened = 0;
  const check = async (input) => {
    const { diagnostic } = await answer(() => open(input));
    if (diagnostic)
      expect(diagnostic).toMatchObject({ message: expect.stringMatching(/\w/), hint: expect.stringMatching(/\w/) });
    else opened++;
  };
  await fc.assert(fc.asyncProperty(inputs, check), options);
  expect(opened).toBeGreaterThan(options.numRuns / 50);
}

/** A mutation may ask for a long run, which is no fault. */
function briefly() {
  let slices = 0;
  return () => {
    if (++slices > 20) throw new Cancelled();
  };
}

test("scenarios", () => opensOrIsRefused(mutated(scenarios), (text) => runScenario(text, { pace: briefly() })));

test("the forms read every text that the core does", async () => {
  const session = new Session();
  const check = async (text) => {
    if ((await session.open({ text })).value) expect(treeOf(text)).toBeDefined();
  };
  await fc.assert(fc.asyncProperty(mutated(scenarios.slice(1)), check), options);
});

test("links", () => {
  const view = { screen: "Compare", lane: "nested", at: { operation: 1, iteration: 2, event: 3 }, staged: ["a", "b"] };
  const sources = [{ text: '{ "registers": { "guestRoot": 0 } }' }, { name: "basics/1-cold-miss", shipped: true }];
  return opensOrIsRefused(mutated(sources.map((source) => hashOf(source, view))), (hash) =>
    follow(hash, "file:///index.html"),
  );
});

test("traces, plain and packed", () => {
  const lackey = gunzipSync(readFileSync("tests/vectors/cachegrind/hash.lackey.gz")).toString().slice(0, 400);
  const traces = mutated([
    lackey,
    "0 1000\n1 2008 4\n2 408ed4\n",
    "0x400810: R 0x602040\n0x400814: W 0x602048\n",
    "7\n0\n3\n",
  ]);
  const files = fc
    .tuple(traces, fc.option(fc.nat(200)))
    .map(([text, place]) => (place === null ? text : gzipSync(text).map((byte, at) => byte ^ Number(at === place))));
  return opensOrIsRefused(files, async (contents) => {
    const file = new Blob([contents]);
    return runScenario((await convert("trace", file)).text, { lanes: ["native"], find: () => file });
  });
});

test("hex dumps", () =>
  opensOrIsRefused(mutated(["00000040  61 62 20 20  |ab  |\n*\n00000080  01\n0x1008 = 0x2007\n"]), async (text) =>
    memoryIn(text),
  ));

test("crash reports and listings", () => {
  const names = [
    "x86-oops-reserved",
    "arm64-oops-16k",
    "xen-walk-read-only",
    "kvm-ept-sound",
    "windbg-pte-32",
    "windbg-vtop-64",
    "gdb-mappings",
    "pmap-x",
  ];
  const texts = [...names.map((name) => `pastes/${name}`), "tiny-kernel/info-tlb", "tiny-kernel/info-mem"].map((name) =>
    textOf(`tests/vectors/${name}.txt`),
  );
  return opensOrIsRefused(
    mutated([...texts, "0x1000: 0x0000000000002007 0x0000000000000000\n0x2000: 0x0000000000000087\n"]),
    async (text) => {
      const file = new Blob([text]);
      return runScenario((await convert("pasted", file)).text, { first: true, find: () => file });
    },
  );
});
