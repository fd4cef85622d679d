import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const projectRoot = fileURLToPath(new URL("../..", import.meta.url));

/** @typedef {import("node:child_process").SpawnSyncOptions} Options */

/** @param {string} message */
export function say(message) {
  console.error(`pagewalk: ${message}`);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  say(message);
  process.exit(1);
}

/**
 * Runs a command in view of the user, and ends this process if it fails.
 * @param {string[]} command
 * @param {Options} [options]
 */
export function run(command, options = {}) {
  const { status, error } = spawn(command, { stdio: "inherit", ...options });
  if (status !== 0) fail(`\`${command.join(" ")}\` failed${error ? `: ${error.message}` : "."}`);
}

/**
 * What a command prints, or undefined if it is missing or fails.
 * @param {string[]} command
 * @param {Options} [options]
 */
export function outputOf(command, options = {}) {
  const { status, stdout } = spawn(command, options);
  return status === 0 ? String(stdout).trim() : undefined;
}

/**
 * @param {string[]} command
 * @param {Options} options
 */
function spawn([program = "", ...args], options) {
  // On Windows npm and npx are batch files, which only a shell can start.
  const shell = process.platform === "win32" && /^np[mx]$/.test(program);
  return spawnSync(program, args, { cwd: projectRoot, shell, ...options });
}
