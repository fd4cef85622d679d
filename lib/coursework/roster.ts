// Rosters, as spreadsheets and course sites save them.
import Papa from "papaparse";
import { plainDiagnostic, refuse } from "../engine/errors.ts";
import type { Diagnostic } from "../engine/generated.ts";
import { type Columns, type Row, studentRows } from "./roster-rows.ts";
import { identityOf, type Student, stemOf } from "./students.ts";

const mostStudents = 5000;
const delimiters = /[\t;,|]/;
/** The first that a roster has is taken. The ID seeds the problems, so the order of its headings must not change. */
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
  login: ["sisloginid", "username", "netid", "login"],
};

function keyOf(title: string): string {
  return title.toLowerCase().replace(/[^a-z]/g, "");
}

/** With a digit it is somebody's ID, such as id1001. */
function headsIds(cell: string): boolean {
  return !/\d/.test(cell) && headings.id.includes(keyOf(cell));
}

/** The first line that heads a column of IDs, since a title or an export's date may stand above it. */
function headerIn(lines: string[]): number {
  const headed = lines.findIndex((line) => line.split(delimiters).some(headsIds));
  return Math.max(0, headed >= 0 ? headed : lines.findIndex((line) => /[^\s,;]/.test(line)));
}

/** From the header on. */
function rowsIn(text: string): Row[] {
  if (text.startsWith("PK\u0003")) refuse("It is a workbook, not CSV.", "Save it as “CSV UTF-8”.");
  const lines = text.split(/\r\n?|\n/);
  const garbled = lines.findIndex((line) => /[\ufffd\0]/.test(line));
  if (garbled >= 0) refuse("It is not UTF-8, so a name would be garbled.", "Save it as “CSV UTF-8”.", garbled + 1);
  const blanked = lines.with(0, lines[0]?.replace(/^"?sep=."?$/i, "") ?? "");
  const header = headerIn(blanked);
  const delimiter = delimiters.exec(blanked[header]?.replace(/"[^"]*"/g, "") ?? "")?.[0] ?? ",";
  const { data, errors } = Papa.parse<string[]>(blanked.slice(header).join("\n"), { delimiter, newline: "\n" });
  let next = header + 1;
  const rows = data.map((cells) => {
    const line = next;
    next += cells.join("").split("\n").length;
    return { cells, line };
  });
  if (errors[0])
    refuse("A quotation mark is never closed.", "Save it again from the spreadsheet.", rows[errors[0].row ?? 0]?.line);
  return rows;
}

/** `warn` is told of each row of text that is taken for no student. */
export function rosterIn(text: string, warn: (diagnostic: Diagnostic) => unknown = () => {}): Student[] {
  const [header, ...below] = rowsIn(text);
  const titles = header?.cells.map(keyOf) ?? [];
  const isHeader = ({ cells, line }: Row): boolean => {
    if (titles.every((title, column) => title === keyOf(cells[column] ?? "")) && cells.some(headsIds)) return true;
    const known = cells.filter((cell) => !/\d/.test(cell) && Object.values(headings).flat().includes(keyOf(cell)));
    if (known.length > 1 && known.some(headsIds))
      refuse("These headings differ from the first.", "Give the whole roster one set of columns.", line);
    return false;
  };
  const filled = below.filter(
    (row) =>
      /[\p{L}\d]/u.test(row.cells.join("").replace(/^\s*(```|~~~).*|^\s*Points Possible.*/s, "")) && !isHeader(row),
  );
  const isFilled = (column: number): boolean => filled.some(({ cells }) => cells[column]?.trim());
  const columnOf = (titled: string[]): number => titled.map((title) => titles.indexOf(title)).find(isFilled) ?? -1;
  const columns = Object.fromEntries(
    Object.entries(headings).map(([kind, titled]) => [kind, columnOf(titled)]),
  ) as Columns;
  const siteNumber = columnOf(titles.includes("sisloginid") || titles.includes("sisuserid") ? ["id"] : ["identifier"]);
  if (filled.length > 0 && columns.id === -1)
    refuse("No column holds the students’ IDs.", "Head one “id” or “email”, in the first row.", header?.line);
  const rows = studentRows(filled, columns, titles.length, ({ cells, line }) =>
    warn(
      plainDiagnostic(
        `"${cells.filter(Boolean).join(",").slice(0, 60)}" is taken for no student.`,
        "If it is one, give the row an ID and a name.",
        line,
      ),
    ),
  );
  if (rows.length === 0)
    refuse("It lists no students.", "Give a row of headings, such as id,name, and a row for each student.");
  if (rows.length > mostStudents)
    refuse(`It lists more than ${mostStudents} students, which is the limit.`, "Split it by section.");

  const seen = new Map<string, number>();
  return rows.map(({ cells, line }) => {
    const cell = (column: number): string => cells[column]?.trim() ?? "";
    // A column of numbers may have been saved as 1001.0.
    const id = cell(columns.id).replace(/^(\d+)[.,]00?$/, "$1");
    if (!id) refuse("This student has no ID.", "Fill it in, or remove the row.", line);
    if (/^\d([.,]\d+)?e\+\d+$/i.test(id))
      refuse(`A spreadsheet has rounded this ID to ${id}.`, "Format the column as text, and export it again.", line);
    if (seen.has(identityOf(id)))
      refuse(`The ID "${id}" is also in row ${seen.get(identityOf(id))}.`, "Give each student one row.", line);
    seen.set(identityOf(id), line);
    return {
      id,
      name: (cell(columns.name) || `${cell(columns.first)} ${cell(columns.last)}`).replace(/\s*\n\s*/g, " ").trim(),
      email: cell(columns.email),
      stem: stemOf(id),
      login: cell(columns.login),
      siteNumber: cell(siteNumber).replace(/\D/g, ""),
    };
  });
}
