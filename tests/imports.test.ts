import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { jsonOf, textOf } from "./support/files.ts";
import { imported, passedOn, paste, pastes, refusal } from "./support/imports.ts";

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
  const diagnostic =
    "ARG address space size 512\nARG phys mem size 2k\nARG page size 256\n  [  0]  0x00000000\n  [  1]  0x80000005\n  VA 0x00000123 (decimal: 291) --> 00000524 (decimal 1316)\n  VA 0x00000001 (decimal: 1) --> PA or invalid address?\n";
  expect(await imported(diagnostic)).toMatchObject({
    accesses: [{ physical: "0x523" }, { fault: "page-fault" }],
    mismatches: [{ path: "program[0].expect.physical" }],
  });
  expect(await refusal(diagnostic.replace("  [  0]  0x00000000\n", ""))).toMatch(/should have 2 entries, and has 1/);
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

test.each(["vmprint-equals.txt", "vmprint-sign-extended.txt"])(
  "%s maps its addresses, however quoted",
  async (name) => {
    const { addresses } = pastes[name];
    const text = paste(name);
    for (const pasted of [...passedOn(text), text.replace(/^/gm, "[  1.50] "), text.replaceAll("..", "||")]) {
      const { accesses, mismatches } = await imported(pasted);
      expect([accesses.slice(1), mismatches]).toMatchObject([
        addresses.map(({ address, physical }) => ({ address, physical })),
        [],
      ]);
    }
  },
);

test("a vmprint that lost a line or part of one is refused", async () => {
  const text = paste("vmprint-sign-extended.txt");
  expect(await refusal(text.slice(0, text.lastIndexOf(": pte")))).toMatch(/^9: .* not a whole entry/);
  expect(await refusal(text.replace(/.*ffc0000000.*\n/, ""))).toMatch(/^6: .* outside the table above it/);
});

test("a maps listing loses no line to quoting or damage", async () => {
  for (const text of [...passedOn(maps), maps.replace(/^/gm, "/proc/7/maps:")])
    expect((await imported(text)).processes[0].regions).toHaveLength(4);
  expect(await refusal(maps.replace("7f8000000000-", "7g8000000000-"))).toMatch(/^5: .* is not a whole mapping/);
});

const pagesIn = (name) => pastes[name].pages.map((page) => `0x${(page * 4096).toString(16)}`);

test.each([
  ["reference-string-commas.txt", pagesIn("reference-string-commas.txt")],
  ["reference-string-spaces.txt", pagesIn("reference-string-spaces.txt")],
  ["binary-addresses.txt", pastes["binary-addresses.txt"].virtualAddresses],
])("%s gives its accesses", async (name, addresses) => {
  for (const text of passedOn(paste(name)))
    expect(
      (await imported(text)).accesses.map(({ address }) => address),
      text,
    ).toEqual(addresses);
});

test("OSTEP's replacement homework gives that program's answer", async () => {
  const { accesses, misses } = pastes["ostep-replacement.txt"];
  for (const text of passedOn(paste("ostep-replacement.txt"))) {
    const { kind, ...scenario } = await imported(text);
    expect([kind, scenario.accesses.length, scenario.counters.guestFaults]).toEqual([
      "ostep-replacement",
      accesses,
      misses,
    ]);
  }
  expect(await refusal(paste("ostep-replacement.txt").replace("LRU", "MRU"))).toMatch(/no policy “MRU”/);
  expect(await refusal(paste("ostep-replacement.txt").replace(/Access: 3.*/, ""))).toMatch(/10 accesses, and has 9/);
});

test.each([
  ["pid-and-page.txt", /could be a process/],
  ["ostep-base-and-bounds.txt", /segmentation or base and bounds/],
])("%s is refused as what it is", async (name, cause) => {
  for (const text of passedOn(paste(name))) expect(await refusal(text)).toMatch(cause);
});

test.each([
  ["00000000: 7f45 4c46 0201 0100 0000 0000 0000 0000  .ELF............\n", /hex dump/],
  ["00000000  7f 45 4c 46 02 01 01 00  00 00 00 00 00 00 00 00  |.ELF............|\n00000010\n", /hex dump/],
  ["0000000 457f 464c 0102 0001 0000 0000 0000 0000\n0000020 0003 003e 0001 0000 6130 0000 0000 0000\n", /hex dump/],
  ["(gdb) x/4gx $sp\n0x7ffe1000:\t0x0000000000002000\t0x0000000000000000\n", /no present entry/],
  ["40: 7f cd 88 7f\n44: 7f 7f 01 02\n", /hex dump/],
  ["ARG seed 0\nARG address space size 1k\n\nSegment register information:\n", /segmentation/],
  ["ARG policy FIFO\nARG jobs 3\nARG seed 0\n", /none that gives a page table/],
  ["Page 1: frame 5\nPage 2: frame 9\n", /no format that Pagewalk knows/],
])("other text is refused as what it is (%#)", async (text, cause) => {
  expect(await refusal(text)).toMatch(cause);
});
