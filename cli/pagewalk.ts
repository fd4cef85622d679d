#!/usr/bin/env node
import { Command, CommanderError, InvalidArgumentError } from "commander";
import { description, version } from "../package.json";
import { check } from "./check.ts";
import { Status } from "./output.ts";
import { run } from "./run.ts";
import { serve } from "./serve.ts";

const program = new Command("pagewalk").description(description).version(version).exitOverride().showHelpAfterError();

program
  .command("run")
  .description("run a scenario and print each scheme's counters")
  .argument("<file>", "a scenario")
  .option("--json", "print the results as JSON")
  .option("--accesses", "also print how each access ended")
  .option("--explain", "also print every step (with --json, to standard error)")
  .option("--scheme <name>", "run this label or scheme only; may be repeated", collect)
  .action(run);

program
  .command("check")
  .description("run scenarios and compare every `expect`")
  .argument("<files...>", "scenarios")
  .action(check);

program
  .command("serve")
  .description("serve the built site on this computer only")
  .option("--port <number>", "0 takes any free port", parsePort, 4173)
  .action(serve);

function collect(name: string, earlier: string[] = []): string[] {
  return [...earlier, name];
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError("Use a number from 0 to 65535.");
  return Number(text);
}

// A reader such as `head` may leave early; that is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) throw error;
  process.exitCode = error.exitCode === 0 ? Status.fine : Status.badInput;
}
