export function download(name: string, text: string, type: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** A scenario's name, or an example's, without its folder, number and ending. */
export function stemOf(name: string): string {
  return name.replace(/^.*\/\d*-?|\.jsonc?$/g, "");
}
