// How `generate` and `grade` grow with a class: ten times the students should take about ten times as long.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { outputOf } from "../lib/shell.mjs";
import { millisecondsFor, rounded } from "./common.mjs";

const template = { assignment: "bench", parts: ["raw-dump", "nested-walk"] };

/**
 * Every student hands in a file, in Moodle's layout.
 * @param {number} size
 * @returns {{ generate: number, grade: number }}
 */
function secondsFor(size) {
  const folder = mkdtempSync(join(tmpdir(), "pagewalk-"));
  /** @param {string[]} names */
  const at = (...names) => join(folder, ...names);
  /** @param {string} command @param {string[]} more */
  const timed = (command, ...more) => {
    const flags = ["--roster", at("class.csv"), "--salt", "a private phrase", "--out", at(command)];
    const words = [process.execPath, "build/cli/pagewalk.js", command, at("template.json"), ...more, ...flags];
    return millisecondsFor(() => outputOf(words)) / 1000;
  };
  try {
    const ids = Array.from({ length: size }, (_, number) => 100_000 + number);
    writeFileSync(at("template.json"), JSON.stringify(template));
    writeFileSync(at("class.csv"), ["id,name", ...ids.map((id) => `s${id},Student ${id % 100_000}x`)].join("\n"));
    const generate = timed("generate");
    for (const id of ids) {
      const file = JSON.parse(readFileSync(at("generate", "problems", `student-s${id}.json`), "utf8"));
      const own = at("handed", `${file.student.name}_${id}_assignsubmission_file_`);
      mkdirSync(own, { recursive: true });
      writeFileSync(join(own, "answers.json"), JSON.stringify({ ...file, answers: [["0x10"], ["0x20"]] }));
    }
    const grade = timed("grade", at("handed"));
    const graded = readFileSync(at("grade", "marks.csv"), "utf8").split(",graded,").length - 1;
    if (graded !== size) throw new Error(`Only ${graded} of ${size} files were graded.`);
    return { generate, grade };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const [small, large] = [secondsFor(500), secondsFor(5000)];
console.table(
  /** @type {const} */ (["generate", "grade"]).map((command) => ({
    command,
    "seconds for 500": rounded(small[command]),
    "seconds for 5,000": rounded(large[command]),
    ratio: rounded(large[command] / small[command]),
  })),
);
