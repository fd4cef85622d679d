#!/usr/bin/env node
import type { Policy } from "../lib/engine/generated.ts";
import { viewNames } from "../lib/engine/views.ts";
import { guestFormats } from "../lib/scenario/formats.ts";
import { policies } from "../lib/scenario/import/replacement.ts";
import { chartNames } from "../lib/scenario/view.ts";
import { map } from "./map.ts";
import "./load-core.ts";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { columnsIn, kindNames } from "../lib/scenario/import/kinds.ts";
import { formats } from "../lib/slides/export/formats.ts";
import { counterTerms } from "../lib/text/terms.ts";
import { description, version } from "../package.json";
import { check } from "./check.ts";
import { importFile } from "./import.ts";
import { Status } from "./output.ts";
import { run } from "./run.ts";
import { sweep } from "./sweep.ts";

const program = new Command("pagewalk").description(description).version(version).exitOverride().showHelpAfterError();

program
  .command("run")
  .description("run a scenario and print each scheme's counters")
  .argument("<file>", "a scenario")
  .option("--json", "print the results as JSON")
  .addOption(new Option("--csv", "print the counters as CSV").conflicts(["json", "accesses"]))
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
  .command("check-design")
  .description("run random programs under a scenario's scripts, and print the shortest on which one goes wrong")
  .argument("<file>", "a scenario")
  .action(async (file) => (await import("./check-design.ts")).checkDesigns(file));

program
  .command("map")
  .description("list what the running address space maps, after the program")
  .argument("<file>", "a scenario")
  .option("--json", "print the mappings as JSON")
  .option("--scheme <name>", "use this label or scheme; the default is the first")
  .action(map);

program
  .command("sweep")
  .description("run a scenario once for each value of one key, and say where the ranking flips")
  .argument("<file>", "a scenario")
  .requiredOption("--key <key>", "a scheme's option or a machine key, such as windows or 'tlb[0].entries'")
  .requiredOption("--values <list>", "such as 16,64,256")
  .addOption(
    new Option("--counter <name>", "the counter to print and rank by")
      .choices(Object.keys(counterTerms))
      .default("cycles"),
  )
  .option("--scheme <name>", "run this label or scheme only; may be repeated", collect)
  .option("--only <label>", "vary this lane alone, and keep the others as they are")
  .option("--seeds <count>", "repeat each run with this many seeds, and show the spread")
  .option("--json", "print every result as JSON")
  .addOption(new Option("--csv", "print every counter as CSV").conflicts("json"))
  .action(sweep);

program
  .command("chart")
  .description("write one of Lab's charts")
  .argument("<file>", "a scenario")
  .requiredOption("-o, --out <file>", "a name that ends in .svg, .pdf, .png or .csv")
  .addOption(
    new Option("--chart <name>", "by default the sweep, or else the workloads, or else the counters").choices(
      chartNames,
    ),
  )
  .addOption(new Option("--counter <name>", "the counter to chart").choices(Object.keys(counterTerms)))
  .option("--base <label>", "the lane that workloads are normalized to")
  .option("--focus <label>", "the lane whose walks are charted")
  .option("--sweep <key>", "a key to vary, as for the sweep command")
  .option("--values <list>", "its values")
  .option("--only <label>", "vary this lane alone")
  .option("--seeds <count>", "repeat each run of the sweep with this many seeds")
  .option("--force", "replace a file that exists")
  .action(async (file, flags) => (await import("./chart.ts")).chart(file, flags));

program
  .command("papers")
  .description("run the five papers' experiments, and print their figures beside ours")
  .option("--only <name>", 'a paper or a figure, such as tpt or "dmt 15"; may be repeated', collect)
  .option("--json", "print a row for each ratio as JSON")
  .addOption(new Option("--markdown", "print the manual's tables").conflicts("json"))
  .addOption(
    new Option("-o, --out <file>", "write each chart, to a name that ends in .svg, .pdf, .png or .csv").conflicts([
      "json",
      "markdown",
    ]),
  )
  .option("--force", "replace files that exist")
  .action(async (flags) => (await import("./papers.ts")).papers(flags));

program
  .command("import")
  .description("print a scenario made from a trace, a memory image, a crash report, a listing or homework")
  .argument("<file>", "plain or gzipped; - for standard input")
  .addOption(
    new Option("--as <kind>", "what the file is, if it is taken for something else").choices(Object.keys(kindNames)),
  )
  .option(
    "--base <base>",
    "hex, decimal or binary, for a trace's addresses without 0x; or a raw image's first address",
    parseBase,
  )
  .option("--columns <list>", "what a trace's columns hold, such as pc,kind,address,size", columnsIn)
  .option("--unit <size>", "what a trace's numbers count, such as 4KiB for page numbers")
  .option("--fetches", "replay a trace's instruction fetches too")
  .option("--frames <count>", "how many frames there are; pages then arrive by demand", parseFrames)
  .option("--replacement <policy>", `which page is evicted: ${policies.join(", ")}`, parsePolicy)
  .addOption(
    new Option("--format <format>", "of the tables in an image or a hex dump").choices(Object.keys(guestFormats)),
  )
  .option("--registers <file>", "what `info registers` printed for an image")
  .option("--root <value>", "the root register or table to walk from")
  .option("--roots", "search all of an image for pages that look like roots")
  .option("--excerpt", "in place of an image, list the entries that the program reads")
  .action(importFile);

program
  .command("export")
  .description("write a scenario's walkthrough as stills, slides, a GIF, or one page that works offline")
  .argument("<file>", "a scenario")
  .option("-o, --out <path>", "a file, whose ending gives the format, or a folder")
  .addOption(new Option("--format <format>", "what to write into a folder").choices(Object.keys(formats)))
  .option("--every-step", "pass over the scenario's own stops, as the next four do too")
  .option("--scheme <name>", "show this label or scheme")
  .option("--beside <name>", "show this one beside it")
  .addOption(new Option("--compare", "show every scheme in a table").conflicts(["scheme", "beside"]))
  .addOption(new Option("--view <view>", "show this view of Walk").choices(viewNames))
  .option("--theme <theme>", "light or dark")
  .option("--numbers <kind>", "hex, binary or decimal")
  .option("--panels <list>", "some of stage,caption,counters,transport")
  .option("--force", "replace files that exist, and remove what is left of an earlier run")
  // On demand, since its fonts and libraries would slow every other command.
  .action(async (file, options) => (await import("./export.ts")).exportFile(file, options));

/** Both need the same three things, to make the same problems. */
function coursework(name: string, description: string, out: string): Command {
  return program
    .command(name)
    .description(description)
    .argument("<template>", "the parts of a problem set")
    .requiredOption("--roster <file>", "CSV, with a column of IDs")
    .option("--salt <phrase>", "private, and the same for generate and grade; a set from Teach has its own")
    .addOption(new Option("--salt-file <file>", "holds the phrase").conflicts("salt"))
    .option("-o, --out <folder>", "where to write", out)
    .option("--force", "replace files that exist, and remove what is left of an earlier run");
}

coursework(
  "generate",
  "make different problems for each student, with printable sheets and a key",
  "problem-set",
).action(async (template, flags) => (await import("./coursework/generate.ts")).generate(template, flags));

coursework("grade", "mark a folder or a zip of answer files", "marks")
  .argument("<folder>", "the files that were handed in")
  .option("--gradescope <metadata>", "mark only the sender that this submission_metadata.json names")
  .action(async (template, folder, flags) => (await import("./coursework/grade.ts")).grade(template, folder, flags));

program
  .command("serve")
  .description("serve the built site on this computer only")
  .option("--port <number>", "0 takes any free port", parsePort, 4173)
  .action(async (flags) => (await import("./serve.ts")).serve(flags));

function collect(name: string, earlier: string[] = []): string[] {
  return [...earlier, name];
}

function parseFrames(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number, from 1.");
  return Number(text);
}

function parsePolicy(text: string): Policy {
  const policy = policies.find((known) => known.toLowerCase() === text.toLowerCase());
  if (!policy) throw new InvalidArgumentError(`Use one of: ${policies.join(", ")}.`);
  return policy;
}

function parseBase(text: string): string {
  if (!/^(hex|decimal|binary|0|0x[\da-f_]+)$/i.test(text))
    throw new InvalidArgumentError("Use hex, decimal or binary, or an address such as 0x80000000.");
  return text.toLowerCase();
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
