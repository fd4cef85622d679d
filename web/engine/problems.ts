import type { Problem } from "./generated.ts";

/** Input that cannot be used. Anything else that is thrown is a bug. */
export class Refused extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.message);
    this.problem = problem;
  }
}

export function plainProblem(message: string, hint: string, line: number | null = null): Problem {
  return { message, hint, path: "", line, column: line && 1 };
}

export function refuse(message: string, hint: string, line?: number): never {
  throw new Refused(plainProblem(message, hint, line));
}

/** This build of the core lacks something that the scenario needs. */
export class NotBuilt extends Error {}

export class Cancelled extends Error {}

/** How a result crosses from a worker. None is set if the request was cancelled. */
export interface Answer<T> {
  value?: T;
  problem?: Problem;
  /** The full build of the core must be asked. */
  needsFullCore?: boolean;
}

export async function answer<T>(task: () => Promise<T>): Promise<Answer<T>> {
  try {
    return { value: await task() };
  } catch (error) {
    if (error instanceof Refused) return { problem: error.problem };
    if (error instanceof NotBuilt) return { needsFullCore: true };
    if (error instanceof Cancelled) return {};
    throw error;
  }
}

/** What to tell a person, whatever was thrown. */
export function problemOf(error: unknown): Problem {
  if (error instanceof Refused) return error.problem;
  // No input makes the core trap, so a trap is an allocation that failed. By name, since it may come from a worker.
  return error instanceof Error && ["RuntimeError", "RangeError"].includes(error.name)
    ? plainProblem("The simulator ran out of memory.", "Use smaller regions or larger pages, or close other tabs.")
    : plainProblem(`Pagewalk stopped: ${error}.`, "Reload the page.");
}
