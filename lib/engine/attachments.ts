import { newId } from "./ids.ts";

/** The files given to the page. A page knows no folders, so they go by their names alone. */
export interface Attachments {
  /** It changes whenever a file does. */
  id: string;
  files: Map<string, Blob>;
}

export function attach(files: File[], held?: Attachments): Attachments {
  const named = files.map((file): [string, Blob] => [file.name, file]);
  return { id: newId(), files: new Map([...(held?.files ?? []), ...named]) };
}

export function baseName(path: string): string {
  return path.replace(/^.*[\\/]/, "");
}

/** Another of `paths` that has this one's name, in another folder. */
export function namesakeOf(path: string, paths: string[]): string | undefined {
  const plain = (written: string): string => written.replaceAll("\\", "/").replace(/(?<=^|\/)\.\//g, "");
  return paths.find((other) => baseName(other) === baseName(path) && plain(other) !== plain(path));
}

/** What to call a trace that was fetched by its path. */
export function attachmentName(path: string, paths: string[]): string {
  return namesakeOf(path, paths) ? path : baseName(path);
}
