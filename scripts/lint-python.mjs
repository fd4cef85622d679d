// Ruff, on the one Python file. As WebAssembly, so that the tests need no Python.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PositionEncoding, Workspace } from "@astral-sh/ruff-wasm-nodejs";
import { fail, projectRoot } from "./lib/shell.mjs";

const path = "scripts/bench/peer.py";
const text = readFileSync(join(projectRoot, path), "utf8");
const ruff = new Workspace({ "line-length": 120, lint: { select: ["E", "F", "B", "ANN"] } }, PositionEncoding.Utf16);

/** @type {import("@astral-sh/ruff-wasm-nodejs").Diagnostic[]} */
const found = ruff.check(text);
if (found.length > 0)
  fail(found.map(({ start_location, message }) => `${path}:${start_location.row}: ${message}`).join("\n"));
if (ruff.format(text) !== text) fail(`${path} is not formatted as Ruff would.`);
