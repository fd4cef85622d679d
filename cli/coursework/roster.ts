// Rosters, as spreadsheets and course sites save them.
import { createHash } from "node:crypto";
import Papa from "papaparse";
import { refuse } from "../../web/engine/problems.ts";

export interface Student {
  id: string;
  name: string;
  email: string;
  /** Safe as a file's name on any system. */
  stem: string;
}

const mostStudents = 5000;
const delimiters = /[\t;,|]/;
/** The first that a roster has is taken. */
const headings = {
  id: [
    "sisuserid",
    "studentid",
    "sid",
    "idnumber",
    "studentnumber",
    "id",
    "netid",
    "username",
    "login",
    "email",
    "emailaddress",
  ],
  name: ["name", "fullname", "student", "studentname"],
  first: ["firstname", "givenname"],
  last: ["lastname", "surname", "familyname"],
  email: ["email", "emailaddress"],
};

/** A spreadsheet drops a number's leading zeros, so they make no difference. */
export function identityOf(id: string): string {
  return id
    .normalize("NFKC")
    .trim()
    .toLowerCase()
    .replace(/^0+(?=\d+$)/, "");
}

function stemOf(id: string): string {
  const [identity, plain] = [
    identityOf(id),
    id
      .toLowerCase()
      .replace(/[^a-z\d_-]/g, "_")
      .slice(0, 40),
  ];
  return `student-${plain}${identityOf(plain) === identity ? "" : `-${createHash("sha256").update(identity).digest("hex").slice(0, 8)}`}`;
}

function keyOf(title: string): string {
  return title.toLowerCase().replace(/[^a-z]/g, "");
}

/** The first line that heads a column of IDs, since a title or an export's date may stand above it. */
function headerIn(lines: string[]): number {
  // With a digit it is somebody's ID, such as id1001.
  const headsIds = (cell: string): boolean => !/\d/.test(cell) && headings.id.includes(keyOf(cell));
  const headed = lines.findIndex((line) => line.split(delimiters).some(headsIds));
  return headed >= 0 ? headed : lines.findIndex((line) => /[^\s,;]/.test(line));
}

export function rosterIn(text: string): Student[] {
  if (text.startsWith("PK\u0003")) refuse("It is a workbook, not CSV.", "Save it as “CSV UTF-8”.");
  const lines = text.split(/\r\n?|\n/);
  const garbled = lines.findIndex((line) => /[\ufffd\0]/.test(line));
  if (garbled >= 0) refuse("It is not UTF-8, so a name would be garbled.", "Save it as “CSV UTF-8”.", garbled + 1);
  const blanked = lines.with(0, lines[0]?.replace(/^"?sep=."?$/i, "") ?? "");
  const header = headerIn(blanked);
  const delimiter = delimiters.exec(blanked[header]?.replace(/"[^"]*"/g, "") ?? "")?.[0] ?? ",";
  const { data, errors } = Papa.parse<string[]>(blanked.join("\n"), { delimiter, newline: "\n" });
  if (errors[0])
    refuse("A quotation mark is never closed.", "Save it again from the spreadsheet.", (errors[0].row ?? 0) + 1);

  const titles = data[header]?.map(keyOf) ?? [];
  const rows = [...data.entries()]
    .slice(header + 1)
    .filter(([, row]) => row.some((cell) => cell.trim()) && row[0]?.trim() !== "Points Possible");
  const isFilled = (column: number): boolean => rows.some(([, row]) => row[column]?.trim());
  const columnOf = (kind: keyof typeof headings): number =>
    headings[kind].map((title) => titles.indexOf(title)).find(isFilled) ?? -1;
  const [id, name, first, last, email] = (["id", "name", "first", "last", "email"] as const).map(columnOf);
  if (rows.length === 0)
    refuse("It lists no students.", "Give a row of headings, such as id,name, and a row for each student.");
  if (id === -1)
    refuse("No column holds the students’ IDs.", "Head one “id” or “email”, in the first row.", header + 1);
  if (rows.length > mostStudents)
    refuse(`It lists more than ${mostStudents} students, which is the limit.`, "Split it by section.");

  const seen = new Map<string, number>();
  return rows.map(([index, row]) => {
    const cell = (column = -1): string => row[column]?.trim() ?? "";
    // A column of numbers may have been saved as 1001.0.
    const [own, line] = [cell(id).replace(/^(\d+)[.,]00?$/, "$1"), index + 1];
    if (!own) refuse("This student has no ID.", "Fill it in, or remove the row.", line);
    if (/^\d[.,]\d+e\+\d+$/i.test(own))
      refuse(`A spreadsheet has rounded this ID to ${own}.`, "Format the column as text, and export it again.", line);
    if (seen.has(identityOf(own)))
      refuse(`The ID "${own}" is also in row ${seen.get(identityOf(own))}.`, "Give each student one row.", line);
    seen.set(identityOf(own), line);
    return {
      id: own,
      name: cell(name) || `${cell(first)} ${cell(last)}`.trim(),
      email: cell(email),
      stem: stemOf(own),
    };
  });
}
