// Crash reports and what debuggers print.
import { expect, test } from "vitest";
import { runScenario } from "../lib/engine/runs.ts";
import { textOf } from "./support/files.ts";
import { imported, passedOn, paste, pastes, refusal } from "./support/imports.ts";

async function run({ kind, notes, accesses, mismatches, counters, ...scenario }, program) {
  const [result] = await runScenario(JSON.stringify({ ...scenario, program }), {
    accesses: true,
    mappings: true,
    first: true,
  });
  return result;
}

const logged = (text) =>
  ["Jan  3 10:00:01 box kernel: ", "[  12.345678][ T42] ", "2026-01-03T10:00:01.2+00:00 box kernel: "].map((prefix) =>
    text.replace(/^(?=.)/gm, prefix),
  );

test.each([
  "x86-oops-reserved.txt",
  "arm64-oops-16k.txt",
  "xen-walk-read-only.txt",
  "kvm-ept-sound.txt",
  "windbg-pte-32.txt",
  "windbg-vtop-64.txt",
  "gdb-mappings.txt",
  "pmap-x.txt",
])("%s gives its answers, however it is quoted or logged", async (name) => {
  const { addresses, regions } = pastes[name];
  for (const text of [...passedOn(paste(name)), ...logged(paste(name))]) {
    const scenario = await imported(text);
    const program = addresses.map(({ op = "read", mode, address, guestPhysical, ...answer }) => ({
      op,
      mode,
      address: address ?? guestPhysical,
      expect: answer,
    }));
    expect((await run(scenario, program)).mismatches, text).toEqual([]);
    if (regions)
      expect(scenario.processes[0].regions.map(({ start, size }) => [start, size])).toEqual(
        regions.map(({ start, size }) => [start, size]),
      );
    else expect(scenario.program).toMatchObject([{ op: program[0].op, address: program[0].address }]);
  }
});

const oops = (address, code, entries, more = "") =>
  `BUG: unable to handle page fault for address: ${address}\n#PF: error_code(0x${code})\n${entries}\n${more}`;
const abort = (esr, shape, entries, address = "0000aaaad0000010") =>
  `Unable to handle kernel paging request at virtual address ${address}\n  ESR = 0x${esr}\nuser pgtable: ${shape} VAs, pgdp=0000000041000000\n[${address}] ${entries}\n`;

test.each([
  [paste("x86-oops-reserved.txt"), "0xb", /L1 entry has bit 39 set.*39 bits/],
  [paste("arm64-oops-16k.txt"), "0x96000007", /level 3 entry is all zeros/],
  [paste("xen-walk-read-only.txt"), "0x3", /W = 0, which forbids writing.*root’s address is not printed/],
  [
    "BUG: kernel NULL pointer dereference, address: 0000000000000008\nPGD 0 P4D 0 \nOops: Oops: 0002 [#1]",
    "0x2",
    /L4 entry is all zeros/,
  ],
  [
    "BUG: unable to handle kernel NULL pointer dereference at (null)\nPGD 7b067 PUD 7a067 PMD 0\nOops: 0010\nCR2: 0000000000000000",
    "0x10",
    /L2 entry/,
  ],
  [
    oops("ffff888001200000", "0011", "PGD 3201067 P4D 3201067 PUD 3202067\nPMD 80000000012001e3"),
    "0x11",
    /L2 entry has XD = 1, which forbids executing/,
  ],
  [oops("ff11000001200000", "0000", "PGD 3201067 P4D 3202067 PUD 0"), "0x0", /L3 entry/],
  [
    oops("f8001000", "0002", "*pdpt = 0000000001c01001 *pde = 000000003701b067 *pte = 0000000000000000"),
    "0x2",
    /L1 entry/,
  ],
  [oops("f8001000", "0003", "*pde = 3701b067 *pte = 01234061"), "0x3", /W = 0/],
  [
    abort(
      "9600004f",
      "4k pages, 39-bit",
      "pgd=0800000041001003, p4d=0800000041001003, pud=0800000041001003, pmd=0800000041002003, pte=0060000041003fc3",
      "0000002ad0000010",
    ),
    "0x9600004f",
    /AP2 = 1/,
  ],
  [
    abort(
      "9600000b",
      "64k pages, 48-bit",
      "pgd=0000000041010003, pud=0000000041010003, pmd=0000000041020003, pte=0060000041030b43",
    ),
    "0x9600000b",
    /AF = 0/,
  ],
  [
    abort("96000004", "4k pages, 48-bit", "pgd=0000000000000000, p4d=0000000000000000", "2a00aaaad0000010"),
    "0x96000004",
    /level 0 entry.*is a tag/,
  ],
])("a report's fault has its printed code, and a reason (%#)", async (text, errorCode, reason) => {
  const { accesses, notes } = await imported(text);
  expect(accesses).toMatchObject([{ errorCode }]);
  expect(notes.join(" ")).toMatch(reason);
  expect(notes.join(" ")).not.toMatch(/report prints/);
});

test.each([
  [
    oops("00007f0000001000", "0001", "PGD 1067 P4D 1067 PUD 2067 PMD 3067 PTE 8000000000004067"),
    /prints the code 0x1, but these entries give no page fault.*SMAP/,
  ],
  [
    oops("ffff888001200000", "0003", "PGD 3201067 P4D 3201067 PUD 0"),
    /prints the code 0x3, but these entries give 0x2/,
  ],
  [paste("kvm-ept-sound.txt"), /names a misconfiguration, but/],
  [
    paste("kvm-ept-sound.txt").replace("7d77", "7d76"),
    /^It faults because the host’s L1 entry has R = 0 and W = 1, which is illegal\. The log/,
  ],
  [
    "general protection fault, probably for non-canonical address 0xdead000000000100: 0000 [#1]",
    /^The address is not canonical.*\. The kind/,
  ],
])("a report says where the walk differs from it, and only then (%#)", async (text, said) => {
  expect((await imported(text)).notes.join(" ")).toMatch(said);
});

test.each([
  [oops("ffff888001200000", "0000", "PGD 3201067 P4D 3201067 PUD 3202067"), /points to a table whose entry is missing/],
  [oops("ffff888001200000", "0000", ""), /no entries/],
  [paste("xen-walk-read-only.txt").replace(/.*L2.*\n/, ""), /not the next entry/],
  [paste("windbg-vtop-64.txt").replace(/.*PDPE.*\n/, ""), /not the next entry/],
  [abort("96000004", "64k pages, 52-bit", "pgd=0000000000000000"), /52 bits/],
  [paste("pmap-x.txt").replace("rw---", "rw"), /^5: .*not a whole mapping/],
  [textOf("tests/vectors/tiny-kernel/info-registers.txt"), /registers, with no memory/],
])("what is cut or cannot be modelled is refused as that (%#)", async (text, cause) => {
  expect(await refusal(text)).toMatch(cause);
});

test("WinDbg's newer forms give their frames", async () => {
  const pte = `1: kd> !pte fffff80452e173a0
                                           VA fffff80452e173a0
PXE at FFFFF6FB7DBEDF80    PPE at FFFFF6FB7DBF0088    PDE at FFFFF6FB7E0114B8    PTE at FFFFF6FC022970B8
contains 0000000000C09063  contains 0000000000C0A063  contains 0A00000002C001A1  contains 0000000000000000
pfn c09       ---DA--KWEV  pfn c0a       ---DA--KWEV  pfn 2c00      -GL-A--KREV  LARGE PAGE pfn 2c17`;
  const vtop = `X86VtoP: Virt 0000000000401234, pagedir 185020
X86VtoP: PAE PDPE 185020 - 000000001d9a4801
X86VtoP: PAE PDE 1d9a4010 - 000000001d9b5867
X86VtoP: PAE PTE 1d9b5008 - 800000001d9c6025
X86VtoP: PAE Mapped phys 1d9c6234`;
  expect([(await imported(pte)).accesses[0].physical, (await imported(vtop)).accesses[0].physical]).toEqual([
    "0x2c173a0",
    "0x1d9c6234",
  ]);
});

test("info tlb gives each page its frame, and info mem keeps users out of the kernel's", async () => {
  const [tlb, mem] = ["tlb", "mem"].map((name) => textOf(`tests/vectors/tiny-kernel/info-${name}.txt`));
  const program = [...tlb.matchAll(/^(\w+): (\w+)/gm)].map(([, address, frame]) => ({
    op: "read",
    mode: "supervisor",
    address: `0x${address}`,
    expect: { physical: `0x${frame}` },
  }));
  expect([program.length, (await run(await imported(tlb), program)).mismatches]).toEqual([18, []]);
  const { accesses } = await run(
    await imported(mem),
    ["0x402000", "0x401000", "0xffffffff80000000"].map((address) => ({ op: "write", address })),
  );
  expect(accesses.map(({ errorCode }) => errorCode)).toEqual([undefined, "0x7", "0x7"]);
});

test("RISC-V's info mem becomes tables", async () => {
  const listing = `vaddr            paddr            size             attr
---------------- ---------------- ---------------- -------
0000000000000000 0000000087f68000 0000000000002000 r-xu-a-
0000003ffffff000 0000000080007000 0000000000001000 r-x--a-`;
  const { accesses, machine } = await imported(listing);
  expect([machine.guest.format, ...accesses.map(({ physical }) => physical)]).toEqual([
    "sv39",
    "0x87f68000",
    "0x87f69000",
    "0x80007000",
  ]);
});

test.each([
  ["x86-64", "0x402000", "0x5000", { 3010: 0x4027, 1000: 0x2027, 2000: 0x3027, 4010: 0x5067 }],
  ["sv39", "0x1000", "0x80004000", { 80001000: 0x20000801, 80002000: 0x20000c01, 80003008: 0x200010d7 }],
])("dumped words of %s give their format, root and page", async (format, address, physical, words) => {
  const word = (value) => `0x${value.toString(16).padStart(16, "0")}`;
  const [gdb, monitor] = [
    (at) => `(gdb) x/gx 0x${at}\n0x${at}:\t`,
    (at) => `(qemu) xp /1gx 0x${at}\n${at.padStart(16, "0")}: `,
  ].map((prefix) =>
    Object.entries(words)
      .map(([at, value]) => prefix(at) + word(value))
      .join("\n"),
  );
  for (const text of [gdb, monitor])
    expect(await imported(text)).toMatchObject({ machine: { guest: { format } }, accesses: [{ address, physical }] });
});
