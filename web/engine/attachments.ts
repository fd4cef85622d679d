/** The files given to the page. A page knows no folders, so they go by their names alone. */
export interface Attachments {
  /** It changes whenever a file does. */
  edition: number;
  files: Map<string, Blob>;
}

let editions = 0;

export function attach(files: File[], held?: Attachments): Attachments {
  const named = files.map((file): [string, Blob] => [file.name, file]);
  return { edition: ++editions, files: new Map([...(held?.files ?? []), ...named]) };
}

export function baseName(path: string): string {
  return path.replace(/^.*[\\/]/, "");
}
