import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import * as fontkit from "fontkit";
import { expect, onTestFinished, test } from "vitest";
import { SnapshotCache } from "../lib/engine/snapshot-cache.ts";
import { fontFiles } from "../lib/slides/export/fonts.ts";
import { exportedBlocks, missingLetters } from "../lib/slides/export/letters.ts";
import { legal } from "../lib/slides/export/stills.ts";
import { landmarkIn, landmarkOf } from "../lib/slides/landmarks.ts";
import { fitted } from "../lib/slides/slide/layout.ts";
import { openWalkthrough, slidesOf } from "../lib/slides/walkthrough.ts";
import { jsonOf, textOf } from "./support/files.ts";

const coldMiss = jsonOf("scenarios/basics/1-cold-miss.json");
const awkward = 'a < b & "c" --> </svg>\u0007\ntheme: gaia';

function folderWith(stops) {
  const cwd = mkdtempSync(join(tmpdir(), "pagewalk-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  writeFileSync(join(cwd, "s.json"), JSON.stringify({ ...coldMiss, stops }, undefined, 1));
  const pagewalk = (...words) =>
    spawnSync(process.execPath, [resolve("build/cli/pagewalk.js"), ...words], { cwd, encoding: "utf8" });
  return { pagewalk, read: (name) => readFileSync(join(cwd, name)), list: () => readdirSync(cwd), cwd };
}

test("each format holds every stop, and a caption stays text", () => {
  const { pagewalk, read } = folderWith([
    { at: "reference 5", say: awkward },
    { beside: "shadow", at: "exit" },
  ]);
  for (const out of ["t.svg", "t.md", "t.pdf", "t.pptx"])
    expect(pagewalk("export", "s.json", "-o", out)).toMatchObject({ status: 0, stderr: "" });
  const svg = read("t-01.svg").toString();
  expect(svg).toContain("a &lt; b &amp; &quot;c&quot; --&gt; &lt;/svg&gt;");
  expect(svg).not.toMatch(/var\(|<style|style=|class=|foreignObject|<marker|(?!\n)\p{Cc}/u);
  expect([read("t-02.png").readUInt32BE(16), read("t-02.png").readUInt32BE(20)]).toEqual([1920, 1080]);
  expect(
    read("t.md")
      .toString()
      .match(/-->|^theme/gm),
  ).toEqual(["-->", "-->"]);
  expect(
    read("t.pdf")
      .toString("latin1")
      .match(/\/Type \/Page\b/g),
  ).toHaveLength(2);
  expect(read("t-beamer.tex").toString()).toContain("\\includegraphics<2>[page=2");
  expect(strFromU8(unzipSync(read("t.pptx"))["ppt/notesSlides/notesSlide1.xml"])).toContain("a &lt; b &amp;");
  expect(strFromU8(unzipSync(read("t.pptx"))["ppt/slides/slide1.xml"])).toContain("<a:t>a &lt; b &amp;");
});

test("a GIF moves between its stops, and holds each", () => {
  const { pagewalk, read } = folderWith([{ view: "memory" }, { view: "memory", zoom: "regions" }]);
  expect(pagewalk("export", "s.json", "-o", "t.gif")).toMatchObject({ status: 0, stderr: "" });
  const gif = read("t.gif");
  // GIF89a, section 23: each frame has a graphic control extension, with its delay in hundredths of a second.
  const frames = [...gif.toString("hex").matchAll(/21f904..(....)..002c/g)];
  const delays = frames.map(([, delay]) => Buffer.from(delay, "hex").readUInt16LE());
  expect([gif.toString("latin1", 0, 6), gif.readUInt16LE(6), delays.slice(1, -1)]).toEqual([
    "GIF89a",
    1280,
    Array(7).fill(8),
  ]);
  expect(Math.min(delays[0], delays.at(-1))).toBeGreaterThanOrEqual(150);
});

test("map prints the running address space", () => {
  const { pagewalk } = folderWith([]);
  const heap = { start: "0x7f3a00000000", size: "0x40000000", pageSize: "0x1000", permissions: "rw-u" };
  expect(JSON.parse(pagewalk("map", "s.json", "--json", "--scheme", "shadow").stdout)).toEqual({ mappings: [heap] });
  expect(pagewalk("map", "s.json").stdout).toMatch(/0x7f3a00000000 +1 GiB +4 KiB +rw-u/);
});

test("nothing is written if a file exists or a stop is wrong", () => {
  const { pagewalk, read, list, cwd } = folderWith([{}, { at: "end" }]);
  writeFileSync(join(cwd, "s-02.svg"), "mine");
  expect(pagewalk("export", "s.json", "--format", "svg")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--force"),
  });
  expect([list(), read("s-02.svg").toString()]).toEqual([["s-02.svg", "s.json"], "mine"]);
  expect(pagewalk("export", "s.json", "--format", "svg", "--force").stdout).toBe("s-01.svg\ns-02.svg\n");

  const wrong = folderWith([{}, { operation: 9 }]);
  for (const command of [
    ["export", "s.json", "-o", "t.pdf"],
    ["check", "s.json"],
  ])
    expect(wrong.pagewalk(...command)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^s.json:\d+:3: error: stops\[1\]: There is no operation 9/),
    });
  expect(wrong.list()).toEqual(["s.json"]);
});

test.each(["svg", "png"])(
  "--force removes our surplus %s pictures, but none that the user made or changed",
  (ending) => {
    const { pagewalk, read, list, cwd } = folderWith([{}, {}, {}]);
    const [first, , third, copy] = [1, 2, 3, 4].map((number) => `s-0${number}.${ending}`);
    pagewalk("export", "s.json", "--format", ending);
    writeFileSync(join(cwd, copy), read(first));
    writeFileSync(join(cwd, third), read(third).with(100, 32 ^ read(third)[100]));
    writeFileSync(join(cwd, "s.json"), JSON.stringify({ ...coldMiss, stops: [{}] }));
    expect(pagewalk("export", "s.json", "--format", ending, "--force").status).toBe(0);
    expect(list()).toEqual([first, third, copy, "s.json"]);
  },
);

test("letters that the fonts lack are named", () => {
  expect(folderWith([{ say: "页表" }]).pagewalk("export", "s.json", "-o", "t.png").stderr).toContain("lack 页 表");
});

test("without stops it shows every step once, and each step's name leads back to it", async () => {
  const source = { name: "", text: textOf("scenarios/shadow/2-demand-fault.json") };
  const frames = await slidesOf(
    await openWalkthrough(new SnapshotCache(), source, { view: { screen: "Walk", lane: "shadow" } }),
  );
  const snapshots = frames.map(({ shots }) => shots[0].snapshot);
  expect(snapshots.map((snapshot) => landmarkIn(snapshot, landmarkOf(snapshot)))).toEqual(
    snapshots.map(({ position }) => position.event),
  );
  expect(snapshots).toHaveLength(
    snapshots.reduce((sum, { position, eventCount }) => sum + (position.event === 0 ? eventCount : 0), 0),
  );
});

test("a long caption is set smaller before it is cut", () => {
  const area = { width: 1244, height: 65 };
  const long = "walk ".repeat(70).trim();
  expect(fitted(long, area).lines.join(" ")).toBe(long);
  expect(fitted(long, area).size).toBeLessThan(fitted("walk", area).size);
  expect(fitted("x".repeat(5000), area).lines.at(-1)).toMatch(/…$/);
});

test("the fonts have every letter that they are said to, signs and Vietnamese among them", () => {
  const codes = exportedBlocks.flatMap(([first, last]) =>
    Array.from({ length: last - first + 1 }, (_, above) => first + above),
  );
  for (const file of [fontFiles.regular, fontFiles.bold]) {
    const font = fontkit.create(Buffer.from(file));
    expect(codes.filter((code) => !font.hasGlyphForCodePoint(code))).toEqual([]);
  }
  expect(missingLetters(legal(`⇒ ∞ Nguyễn Thị Hường ${"Việt".normalize("NFD")}`))).toBeUndefined();
});
