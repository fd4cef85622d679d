import { type Course, saltOf } from "../../lib/coursework/course.ts";
import { rosterIn } from "../../lib/coursework/roster.ts";
import { templateIn } from "../../lib/coursework/template.ts";
import { readText } from "../files.ts";
import { report } from "../output.ts";
import { reporting } from "../scenario-file.ts";
import { snapshotCache } from "../source-file.ts";

export interface CourseFlags {
  roster: string;
  salt?: string;
  saltFile?: string;
  out: string;
  force?: boolean;
}

/** Nothing, if some input is bad. That has then been reported. */
export async function courseOf(path: string, flags: CourseFlags): Promise<Course | undefined> {
  const template = await reporting(path, async () => templateIn(await readText(path)));
  const students = await reporting(flags.roster, async () =>
    rosterIn(await readText(flags.roster), (diagnostic) => report(flags.roster, "warning", diagnostic)),
  );
  const salt =
    template &&
    (await reporting(flags.saltFile ?? "--salt", async () =>
      saltOf(template, flags.saltFile === undefined ? flags.salt : await readText(flags.saltFile)),
    ));
  return template && students && salt ? { template, students, salt, snapshots: snapshotCache() } : undefined;
}
