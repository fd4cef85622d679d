import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { jsonOf } from "./support/files.ts";

const command = jsonOf("package.json").bin.pagewalk;
const coldMiss = "tests/cases/basics/cold-miss.json";
const folder = mkdtempSync(join(tmpdir(), "pagewalk-"));
afterAll(() => rmSync(folder, { recursive: true }));

const pagewalk = (...args) => spawnSync(process.execPath, [command, ...args], { encoding: "utf8" });

function variant(name, change) {
  const path = join(folder, name);
  writeFileSync(path, JSON.stringify({ ...jsonOf(coldMiss), ...change }, null, 1));
  return path;
}

test("run prints a column of counters per scheme", () => {
  const { stdout, status } = pagewalk("run", coldMiss);
  expect(status).toBe(0);
  expect(stdout).toMatch(/native +nested +shadow\n/);
  expect(stdout).toMatch(/\nreferences +4 +24 +4\n/);
});

test("--json has every counter, and --accesses each ending", () => {
  const file = variant("endings.json", {
    program: [
      { op: "write", address: "heap", value: 42 },
      { op: "read", address: 0 },
    ],
  });
  const { results } = JSON.parse(pagewalk("run", file, "--json", "--accesses", "--scheme", "Nested").stdout);
  expect(results).toMatchObject([{ label: "nested", scheme: "nested" }]);
  expect(Object.keys(results[0].counters).join(" ")).toBe(
    "accesses tlbMisses references sequentialReferences tagChecks guestFaults vmExits signals modeSwitches tableWrites tableBytes cycles evictions swapIns swapOuts ipis pagesMerged pagesCopied",
  );
  expect(results[0].accesses).toEqual([
    { address: "0x7f3a2c400000", physical: expect.stringMatching(/^0x[1-9a-f][\da-f]*000$/), value: "0x2a" },
    { address: "0x0", fault: "page-fault", errorCode: "0x4" },
  ]);
});

test("import --frames gives the textbook's counts, with Belady's anomaly", () => {
  const [pages, scenario] = [join(folder, "pages.txt"), join(folder, "pages.json")];
  writeFileSync(pages, "1, 2, 3, 4, 1, 2, 5, 1, 2, 3, 4, 5\n");
  const faults = (frames, policy) => {
    writeFileSync(scenario, pagewalk("import", pages, "--frames", frames, "--replacement", policy).stdout);
    return JSON.parse(pagewalk("run", scenario, "--json").stdout).results[0].counters.guestFaults;
  };
  expect([faults("3", "FIFO"), faults("4", "FIFO"), faults("3", "lru"), faults("3", "OPT")]).toEqual([9, 10, 10, 7]);
  expect(pagewalk("import", pages, "--frames", "none")).toMatchObject({ status: 2, stdout: "" });
});

test("a lane that is refused leaves the others their results", () => {
  const file = variant("refused.json", { schemes: ["hspt", "native"], expect: {} });
  const { stdout, stderr, status } = pagewalk("run", file, "--json");
  expect([status, stderr]).toEqual([2, expect.stringContaining("at most 39 bits")]);
  expect(JSON.parse(stdout)).toMatchObject({ results: [{ label: "native" }], refused: [{ label: "hspt" }] });
  const swept = pagewalk("sweep", file, "--key", "seed", "--values", "1,2", "--seeds", "2", "--csv");
  expect([swept.status, swept.stdout.match(/^seed,\d,\d,native,/gm).length]).toEqual([2, 4]);
});

test("chart writes each format, and replaces no file unasked", () => {
  for (const [ending, start] of Object.entries({ svg: "<svg", pdf: "%PDF", png: "\x89PNG", csv: "refe" })) {
    const out = join(folder, `chart.${ending}`);
    expect(pagewalk("chart", coldMiss, "--counter", "references", "-o", out).status).toBe(0);
    expect(readFileSync(out, "latin1").slice(0, 4)).toBe(start);
  }
  expect(readFileSync(join(folder, "chart.csv"), "utf8")).toContain("\nnested,24\n");
  expect(pagewalk("chart", coldMiss, "-o", join(folder, "chart.csv")).stderr).toContain("exists already");
  expect(pagewalk("chart", coldMiss, "--chart", "run-time", "-o", join(folder, "other.svg")).stderr).toContain(
    "lists none",
  );
});

test("--scheme picks lanes, and runs a scheme that the file does not list", () => {
  const file = variant("one.json", { schemes: ["native"], expect: {} });
  const { results } = JSON.parse(pagewalk("run", file, "--json", "--scheme", "shadow", "--scheme", "native").stdout);
  expect(results.map((result) => result.label)).toEqual(["shadow", "native"]);
  expect(pagewalk("run", file, "--scheme", "shadwo")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"shadow"?'),
  });
});

test("--explain numbers the references, and leaves --json's output pure", () => {
  expect(pagewalk("run", coldMiss, "--explain", "--scheme", "nested").stdout).toMatch(
    / 24 {2}Hardware +The host L1 entry/,
  );
  const { stdout, stderr } = pagewalk("run", coldMiss, "--explain", "--json");
  expect(JSON.parse(stdout).results).toHaveLength(3);
  expect(stderr).toContain("The TLB has no entry");
});

test("check exits with 1 for a wrong expectation and 2 for bad input, and goes through every file", () => {
  const wrong = variant("wrong.json", { expect: { nested: { references: 25 } } });
  const wrongAccess = variant("access.json", {
    expect: {},
    program: [{ op: "read", address: "heap", expect: { fault: "page-fault" } }],
  });
  expect(pagewalk("check", coldMiss)).toMatchObject({ status: 0, stderr: "" });
  expect(pagewalk("check", wrong)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/wrong\.json:\d+:\d+: error: expect\.nested\.references: .* 25, but got 24/),
  });
  expect(pagewalk("check", wrongAccess)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("but got no fault"),
  });
  const all = pagewalk("check", join(folder, "missing.json"), wrong, coldMiss);
  expect(all).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no such file"),
    stdout: expect.stringContaining(`ok    ${coldMiss}`),
  });
});

test.each([[[]], [["walk"]], [["run"]], [["run", coldMiss, "--jsno"]], [["run", "tests"]], [["serve", "--port", "x"]]])(
  "%j is a usage error",
  (args) => {
    expect(pagewalk(...args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(/./) });
  },
);

test("a scenario's text cannot drive the terminal", () => {
  const file = variant("escape.json", { schemes: [{ scheme: "native", label: "\x1b[2J" }], expect: {} });
  expect(pagewalk("run", file).stdout).toContain("\\x1b[2J");
});

test("serve offers the built site on loopback, and says when its port is taken", async () => {
  const server = spawn(process.execPath, [command, "serve", "--port", "0"]);
  onTestFinished(() => server.kill());
  const url = new URL(/http:\S+/.exec(await once(server.stderr, "data"))[0]);
  expect(url.hostname).toBe("127.0.0.1");
  expect(await (await fetch(url)).text()).toContain("<title>Pagewalk</title>");
  expect(pagewalk("serve", "--port", url.port)).toMatchObject({ status: 2, stderr: expect.stringContaining("--port") });
});

test("no request ends serve", async () => {
  const server = spawn(process.execPath, [command, "serve", "--port", "0"]);
  onTestFinished(() => server.kill());
  const [url] = /http:\S+/.exec(await once(server.stderr, "data"));
  const ask = async (path, range) => {
    const response = await fetch(url + path, { headers: range && { range } });
    return [response.status, await response.text()];
  };
  const [, page] = await ask("");
  expect((await ask("", "bytes=500-100"))[0]).toBe(416);
  expect([await ask("", "bytes=0-0"), await ask("", "bytes=-5")]).toEqual([
    [206, page[0]],
    [206, page.slice(-5)],
  ]);
  for (const range of ["bytes=0-99999999999999999999", "bytes=--", "bytes=1-2,5-6", "pages"]) await ask("", range);
  for (const path of ["%00", "%", "..%2fpackage.json", "index.html/x", "x".repeat(5000)])
    expect((await ask(path))[0], path).toBeGreaterThanOrEqual(400);
  expect(await ask("?a=1")).toEqual([200, page]);
});

test("check refuses more stops than export takes", () => {
  const checked = (count) => pagewalk("check", variant("stops.json", { stops: Array(count).fill({}) }));
  expect([checked(200), checked(201)]).toMatchObject([
    { status: 0 },
    { status: 2, stderr: expect.stringContaining("more than 200 stops") },
  ]);
});

test("traces of one name in two folders are kept apart", () => {
  for (const [name, text] of Object.entries({ a: "R 0x10\n", b: "R 0x10\nR 0x20\n" })) {
    mkdirSync(join(folder, name));
    writeFileSync(join(folder, name, "t"), text);
  }
  const program = ["a/t", "b/t"].map((file) => ({ op: "trace", file }));
  const file = variant("two.json", { program, expect: {}, stops: [{ operation: 2, iteration: 2 }] });
  expect([pagewalk("check", file).status, pagewalk("import", file).status]).toEqual([0, 0]);
});

test("import prints a scenario that runs from anywhere, and offers the other reading", () => {
  const [trace, scenario] = [join(folder, "pages.txt"), join(folder, "pages.json")];
  writeFileSync(trace, "1\n2\n1\n");
  const misses = (...flags) => {
    const { stdout, stderr } = pagewalk("import", trace, ...flags);
    writeFileSync(scenario, stdout);
    return [
      JSON.parse(pagewalk("run", scenario, "--json").stdout).results[0].counters.tlbMisses,
      stderr.includes("add --unit 4KiB"),
    ];
  };
  expect([misses(), misses("--unit", "4KiB")]).toEqual([
    [1, true],
    [2, false],
  ]);
});

test("a trace is found beside its scenario, and its faults are placed in it", () => {
  const file = variant("traced.json", { program: [{ op: "trace", file: "beside.din" }], expect: {} });
  expect(pagewalk("run", file)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/traced\.json:\d+:\d+: error: program\[0\]\.file: Cannot read/),
  });
  writeFileSync(join(folder, "beside.din"), "0 10\n7 20\n");
  expect(pagewalk("run", file)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`${join(folder, "beside.din")}:2:1: error`),
  });
});

test("sweep prints a row for each value, and where the ranking flips", () => {
  const sweep = (...flags) =>
    pagewalk("sweep", "scenarios/workloads/2-tlb-size.json", "--key", "tlb[0].entries", ...flags);
  expect(sweep("--values", "64,2048").stdout).toContain("Between 64 and 2048, nested drops below shadow.");
  expect(JSON.parse(sweep("--values", "2048", "--json", "--scheme", "tpt").stdout).points).toMatchObject([
    { value: 2048, results: [{ label: "tpt", counters: { tlbMisses: 1024 } }] },
  ]);
  expect(sweep("--values", "64,7")).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining("tlb[0].entries = 7: 7 entries do not divide"),
  });
});

test("a label in CSV stays text", () => {
  const file = variant("formula.json", { schemes: [{ scheme: "native", label: '=1+1,"x"' }], expect: {} });
  expect(pagewalk("run", file, "--csv").stdout).toMatch(/^label,scheme,accesses,.*\n"'=1\+1,""x""",native,1,/);
});

test("check-design passes a right script, in any letter case, and prints where a wrong one fails", () => {
  const checked = (lane) => pagewalk("check-design", variant("design.json", { schemes: ["native", lane], expect: {} }));
  expect(checked("Script")).toMatchObject({ status: 0, stdout: "", stderr: "ok    script (48 random programs)\n" });
  writeFileSync(join(folder, "wrong.rhai"), "fn on_miss(va) { let found = walk(va); found.offset += 4096; found }");
  const { status, stdout } = checked({ scheme: "script", file: "wrong.rhai" });
  expect(status).toBe(1);
  expect(JSON.parse(stdout).program).toHaveLength(1);
  expect(checked("nested").status).toBe(2);
});
