import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { runScenario } from "../web/engine/runs.ts";
import { convert } from "../web/import/convert.ts";
import { jsonOf, textOf } from "./support/files.ts";

async function imported(text) {
  const { kind, text: scenario } = await convert("pasted", new Blob([text]));
  const [{ accesses, mismatches }] = await runScenario(scenario, { accesses: true });
  return { kind, accesses, mismatches, ...JSON.parse(scenario) };
}

const refusal = (text) =>
  imported(text).then(
    () => "accepted",
    ({ problem }) => `${problem.line}: ${problem.message}`,
  );

const maps = `$ cat /proc/self/maps
00400000-00402000 r-xp 00000000 fe:00 11      /usr/bin/7z c++ (deleted)
Size:                  8 kB
7f0000000000-7f8000000000 ---p 00000000 00:00 0
7f8000000000-7f8000021000 rw-p 00000000 00:00 0 
ffffffffff600000-ffffffffff601000 --xp 00000000 00:00 0   [vsyscall]
`;

test("a maps listing becomes regions, of which a reservation holds no page", async () => {
  const { kind, processes, accesses } = await imported(maps);
  expect([kind, processes[0].regions.map(({ name, start, populate }) => [name, start, populate])]).toEqual([
    "maps",
    [
      ["file-7z-c-deleted-", "0x400000", true],
      ["anonymous", "0x7f0000000000", false],
      ["anonymous 2", "0x7f8000000000", true],
      ["vsyscall", "0xffffffffff600000", true],
    ],
  ]);
  expect(accesses.map((access) => access.fault)).toEqual([undefined, undefined]);
  expect(await refusal(maps.replace("rw-p", "rw"))).toMatch(/^5: .* is not a whole mapping/);
  expect(await refusal(maps + maps)).toMatch(/^8: .* starts before/);
});

const vmprint = (places) => `page table 0x0000000087f00000
 ..${places[0]}: pte 0x0000000021fc0401 pa 0x0000000087f01000
 .. ..${places[1]}: pte 0x0000000021fc0801 pa 0x0000000087f02000
 .. .. ..${places[2]}: pte 0x0000000021fc0c17 pa 0x0000000087f03000
 .. ..${places[3]}: pte 0x0000000020080007 pa 0x0000000080200000
init: starting sh
`;

test.each([[[1, 2, 3, 4]], [["0x40000000", "0x40400000", "0x40403000", "0x40800000"]]])(
  "vmprint's table is walked to each page (%#)",
  async (places) => {
    expect(await imported(vmprint(places))).toMatchObject({
      kind: "vmprint",
      accesses: [
        { address: "0x40403000", physical: "0x87f03000" },
        { address: "0x40800000", physical: "0x80200000" },
      ],
    });
    expect(await refusal(vmprint(places).replace("87f03", "87f04"))).toMatch(/^4: .* not its pte's frame/);
    expect(await refusal(vmprint(places).replace(/.*\n/, ""))).toMatch(/^1: .* no table above it/);
  },
);

test("a linear homework problem needs all of its table, and a wrong answer is caught", async () => {
  const problem =
    "ARG address space size 512\nARG phys mem size 2k\nARG page size 256\n  [  0]  0x00000000\n  [  1]  0x80000005\n  VA 0x00000123 (decimal: 291) --> 00000524 (decimal 1316)\n  VA 0x00000001 (decimal: 1) --> PA or invalid address?\n";
  expect(await imported(problem)).toMatchObject({
    accesses: [{ physical: "0x523" }, { fault: "page-fault" }],
    mismatches: [{ path: "program[0].expect.physical" }],
  });
  expect(await refusal(problem.replace("  [  0]  0x00000000\n", ""))).toMatch(/should have 2 entries, and has 1/);
  expect(await refusal(`page 0:${"7f".repeat(32)}\nPDBR: 0\n`)).toMatch(/Page 1 is missing/);
});

// These are other people's files, so they are read from beside the project where they are present.
const vectors = "../shared/vectors";

test.skipIf(!existsSync(vectors))("real homework gets the book's answers, and a real listing opens", async () => {
  for (const name of readdirSync(`${vectors}/ostep`).filter((name) => name.endsWith(".txt"))) {
    const { cases } = jsonOf(`${vectors}/ostep/${name.replace(/-\w+\.txt/, ".json")}`);
    const text = textOf(`${vectors}/ostep/${name}`);
    for (const pasted of [text, text.replace(/(?<=^page.*:)\w+/gm, (bytes) => bytes.replace(/../g, " $&"))]) {
      const { accesses, mismatches, program } = await imported(pasted);
      expect([accesses.map(({ physical }) => (physical ? Number(physical) : null)), mismatches], name).toEqual([
        cases.map(({ pa }) => pa),
        [],
      ]);
      expect(program.every((read) => read.expect)).toBe(name.includes("solved"));
    }
  }
  const listing = textOf(`${vectors}/formats/maps-python.txt`);
  expect((await imported(listing)).processes[0].regions).toHaveLength(listing.trim().split("\n").length);
});
