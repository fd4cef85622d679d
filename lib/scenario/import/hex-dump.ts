// A scenario's `memory`, to and from the dumps that tools print and textbooks give.
import stripAnsi from "strip-ansi";
import { type JsonObject, objectIn } from "../../engine/json.ts";
import { hex, type Line, refuseLine } from "./lines.ts";

const mostRepeatedLines = 4096;
const example = 'Write "40: 7f cd 88", or "0x1008 = 0x2007" for one entry.';

const entry = /^\[?(?:0x)?([\da-f_]+)\]?\s*=\s*(\w+),?$/i;
/** An address, perhaps GDB's name for it, and the rest. */
const row = /^(?:0x)?([\da-f][\da-f_`]*)(?:\s*<[^>]*>)?(:|\s|$)\s*(.*)$/i;

export function dumpText(memory: JsonObject): string {
  const lines = Object.entries(memory).map(([key, contents]) => {
    const address = /^\d+$/.test(key) ? hex(BigInt(key)) : key;
    return typeof contents === "object" ? `${address}: ${objectIn(contents).bytes ?? ""}` : `${address} = ${contents}`;
  });
  return lines.join("\n");
}

export function memoryIn(text: string): JsonObject {
  const lines = stripAnsi(text).split(/\r\n?|\n/);
  return memoryOfLines(
    lines.map((line, index) => ({ text: line.replaceAll("\u00a0", " ").trim(), number: index + 1 })),
  );
}

export function memoryOfLines(lines: Line[]): JsonObject {
  const memory: JsonObject = {};
  let [before, repeats]: [{ address: bigint; bytes: string[] } | undefined, boolean] = [undefined, false];
  const put = (line: Line, key: string, contents: JsonObject | string): void => {
    if (key in memory) refuseLine(line, "repeats an address", "Give each byte one value.");
    memory[key] = contents;
  };
  for (const line of lines) {
    if (/^($|#|\/\/|\$ |\((gdb|qemu|lldb)\)|```)/.test(line.text)) continue;
    if (line.text === "*") {
      repeats = true;
      continue;
    }
    const [, place, value] = entry.exec(line.text) ?? [];
    if (place && value) {
      // Beside a hexadecimal address, a bare 20 could be either twenty or thirty-two.
      if (!/^0[xb]/i.test(value) && !/^0x/i.test(line.text))
        refuseLine(line, "has an entry in no clear base", "Write it with 0x.");
      put(line, `0x${place}`, value);
      continue;
    }
    const [, digits = "", mark, rest = ""] =
      row.exec(line.text) ?? refuseLine(line, "does not start with an address", example);
    const address = BigInt(`0x${digits.replace(/[_`]/g, "")}`);
    if (repeats && before?.bytes.some((byte) => byte !== "00")) {
      const width = BigInt(before.bytes.length);
      if ((address - before.address) / width > mostRepeatedLines)
        refuseLine(
          line,
          `follows more than ${mostRepeatedLines} repeated lines, which is the limit`,
          "Dump a smaller range.",
        );
      for (let at = before.address + width; at < address; at += width)
        put(line, hex(at), { bytes: before.bytes.join(" ") });
    }
    [before, repeats] = [{ address, bytes: bytesIn(line, rest, mark === ":", digits.length) }, false];
    if (before.bytes.length > 0)
      put(line, digits.includes("_") ? `0x${digits}` : hex(address), { bytes: before.bytes.join(" ") });
  }
  return memory;
}

function bytesIn(line: Line, rest: string, hasColon: boolean, addressDigits: number): string[] {
  if (!hasColon && addressDigits === 7)
    refuseLine(
      line,
      "is from plain hexdump or od, whose words and addresses could be read two ways",
      "Use xxd, hexdump -C or od -Ax -tx1.",
    );
  const words = withoutLetters(rest)
    .split(/[\s,-]+/)
    .filter(Boolean);
  return words.flatMap((word) => {
    const [, prefix, digits = ""] =
      /^(0x)?((?:[\da-f]{2})+)$/i.exec(word) ??
      refuseLine(line, `has "${word.slice(0, 20)}", which is not whole bytes`, example);
    if (!prefix && !hasColon && digits.length > 2)
      refuseLine(
        line,
        "has words whose byte order is not clear",
        "Put 0x before a little-endian word, or spaces between bytes.",
      );
    const bytes = digits.toLowerCase().match(/../g) ?? [];
    return prefix ? bytes.toReversed() : bytes;
  });
}

/** Drops the column that shows the bytes as letters: between bars, or as long as the bytes before it are many. */
function withoutLetters(rest: string): string {
  const barred = rest.replace(/\s+[|>].*$/, "");
  for (const { index } of barred.matchAll(/ {2}/g)) {
    const [digits, letters] = [barred.slice(0, index), rest.slice(index).trim()];
    const bytes = digits.replace(/0x|[^\da-f]/gi, "").match(/../g) ?? [];
    const spelled = bytes.map((byte) => String.fromCharCode(Number.parseInt(byte, 16)).replace(/[^ -~]/, ".")).join("");
    if (spelled.trim() === letters) return digits;
  }
  return barred;
}
