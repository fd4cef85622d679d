import type { Diagnostic } from "./generated.ts";

/** Input that cannot be used. Anything else that is thrown is a bug. */
export class InputError extends Error {
  readonly diagnostic: Diagnostic;

  constructor(diagnostic: Diagnostic) {
    super(diagnostic.message);
    this.diagnostic = diagnostic;
  }
}

export function plainDiagnostic(message: string, hint: string, line: number | null = null): Diagnostic {
  return { message, hint, path: "", line, column: line && 1 };
}

export function refuse(message: string, hint: string, line?: number): never {
  throw new InputError(plainDiagnostic(message, hint, line));
}

export class Cancelled extends Error {}

/** How a result crosses from a worker. None is set if the request was cancelled. */
export interface Answer<T> {
  value?: T;
  diagnostic?: Diagnostic;
}

export async function answer<T>(task: () => Promise<T>): Promise<Answer<T>> {
  try {
    return { value: await task() };
  } catch (error) {
    if (error instanceof InputError) return { diagnostic: error.diagnostic };

    if (error instanceof Cancelled) return {};
    throw error;
  }
}

/** What to tell a person, whatever was thrown. */
export function diagnosticOf(error: unknown): Diagnostic {
  if (error instanceof InputError) return error.diagnostic;
  // No input makes the core trap, so a trap is an allocation that failed. By name, since it may come from a worker.
  return error instanceof Error && ["RuntimeError", "RangeError"].includes(error.name)
    ? plainDiagnostic("The simulator ran out of memory.", "Use smaller regions or larger pages, or close other tabs.")
    : plainDiagnostic(`Pagewalk stopped: ${error}.`, "Reload the page.");
}

/** The inverse of `answer`. */
export function settled<T>({ value, diagnostic }: Answer<T>): T {
  if (diagnostic) throw new InputError(diagnostic);
  if (value === undefined) throw new Cancelled();
  return value;
}
