import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { runScenario } from "../lib/engine/runs.ts";
import { glossary } from "../lib/text/glossary.ts";
import { jsonOf, textOf } from "./support/files.ts";

const pages = [
  "README.md",
  "CHANGELOG.md",
  ...readdirSync("docs", { recursive: true }).flatMap((name) => (name.endsWith(".md") ? [join("docs", name)] : [])),
];
const matches = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

describe.each(pages)("%s", (page) => {
  test("names only files that exist", () => {
    const links = matches(textOf(page), /\]\((?!http)([^)#]+)/g).map((link) => join(dirname(page), link));
    const paths = matches(textOf(page), /`((?:wasm-core|lib|web|cli|scenarios|scripts|tests|public)\/[\w./-]*)`/g);
    expect([...links, ...paths].filter((path) => !existsSync(path))).toEqual([]);
  });

  test("links only to headings that exist", () => {
    const broken = matches(textOf(page), /\]\((?!http)([^)]*#[^)]+)/g).filter((link) => {
      const [path, anchor] = link.split("#");
      const headings = matches(textOf(path ? join(dirname(page), path) : page), /^#+ (.*)/gm);
      return !headings.some(
        (heading) =>
          heading
            .toLowerCase()
            .replace(/[^\w -]/g, "")
            .replaceAll(" ", "-") === anchor,
      );
    });
    expect(broken).toEqual([]);
  });

  test.each(matches(textOf(page), /```json\n(.*?)```/gs))("has a working scenario (%#)", async (text) => {
    expect(
      (
        await runScenario(text, {
          find: (path) => new Blob([path.endsWith(".rhai") ? "fn on_miss(va) { walk(va) }" : " L 1000,8"]),
        })
      ).flatMap((result) => result.mismatches),
    ).toEqual([]);
  });
});

test("the format's page lists every operation and machine key", () => {
  const { Op, MachineSpec } = jsonOf("public/scenario.schema.json").definitions;
  const names = [...Op.oneOf.map((op) => op.properties.op.const), ...Object.keys(MachineSpec.properties)];
  expect(names.filter((name) => !new RegExp(`\`${name}[\`.]`).test(textOf("docs/scenarios.md")))).toEqual([]);
});

test("the glossary is the page's own", async () => {
  const rows = glossary.toSorted(([a], [b]) => a.localeCompare(b)).map((entry) => `| ${entry.join(" | ")} |\n`);
  const opening =
    "# Glossary\n\nThese are the terms that the page and this manual use, with the names that vendors and papers give them.";
  await expect(`${opening}\n\n| Term | Meaning |\n|---|---|\n${rows.join("")}`).toMatchFileSnapshot(
    "../docs/glossary.md",
  );
});
