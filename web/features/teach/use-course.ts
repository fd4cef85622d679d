// A set's template and roster as they are read, and long work on them.

import { useEffect, useMemo, useState } from "react";
import { type Course, saltOf } from "../../../lib/coursework/course.ts";
import { rosterIn } from "../../../lib/coursework/roster.ts";
import type { ProblemSet } from "../../../lib/coursework/set.ts";
import type { Student } from "../../../lib/coursework/students.ts";
import { type Template, templateIn } from "../../../lib/coursework/template.ts";
import { type Answer, Cancelled, diagnosticOf } from "../../../lib/engine/errors.ts";
import type { Diagnostic } from "../../../lib/engine/generated.ts";
import type { Work } from "../../../lib/engine/pace.ts";
import { sharedSnapshots } from "../../state/workers/shared-snapshots.ts";

export interface Reading {
  template: Answer<Template & { salt: string }>;
  /** None of them, and no error, while the roster is empty. */
  roster: Answer<Student[]> & { warnings: Diagnostic[] };
}

function attempt<T>(task: () => T): Answer<T> {
  try {
    return { value: task() };
  } catch (error) {
    return { diagnostic: diagnosticOf(error) };
  }
}

export function useReading(set: ProblemSet): Reading {
  // As text, since another tab's change makes every stored object anew.
  const written = JSON.stringify(set.template);
  const template = useMemo(
    () =>
      attempt(() => {
        const read = templateIn(written);
        return { ...read, salt: saltOf(read) };
      }),
    [written],
  );
  const roster = useMemo(() => {
    const warnings: Diagnostic[] = [];
    return {
      warnings,
      ...attempt(() => (set.roster.trim() ? rosterIn(set.roster, (warning) => warnings.push(warning)) : [])),
    };
  }, [set.roster]);
  return { template, roster };
}

export type Job<T> = (course: Course) => Promise<T>;

/** Runs `job` whenever it, the template or the students change, and gives up the run before. None may be made anew at each render. */
export function useJob<T>(
  job: Job<T> | undefined,
  template: Reading["template"]["value"],
  students: Student[] | undefined,
): Answer<T> & { work?: Work } {
  const [state, setState] = useState<Answer<T> & { work?: Work }>({});
  useEffect(() => {
    if (!job || !template || !students?.length) return setState({});
    let isWanted = true;
    const pace = (work: Work): void => {
      if (!isWanted) throw new Cancelled();
      setState(({ value }) => ({ value, work }));
    };
    pace({ done: 0, total: students.length });
    sharedSnapshots()
      .then((snapshots) => job({ template, students, salt: template.salt, snapshots, pace }))
      .then(
        (value) => isWanted && setState({ value }),
        (error) => isWanted && setState({ diagnostic: diagnosticOf(error) }),
      );
    return () => {
      isWanted = false;
    };
  }, [job, template, students]);
  return state;
}
