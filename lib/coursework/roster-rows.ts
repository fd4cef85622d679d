// Which of a roster's rows are students, and which of their cells belong together.
import { refuse } from "../engine/errors.ts";

export interface Row {
  cells: string[];
  line: number;
}

/** Each is -1 where the roster has none. */
export type Columns = Record<"id" | "name" | "first" | "last" | "email" | "login", number>;

const totalLabel = /^((grand |sub)?totals?|number of|students|sum|count|average|mean|median)( .*|:.*)?$/i;
const date = /^(\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4})\b/;
const figure = /^[\d\s.,%]*(students?|rows?|records?)?$/i;
const remark =
  /^(#|\/\/|\(?\d+ (students?|rows?|records?)\b|page \d|end of\b|(exported|generated|printed|downloaded|created|last updated|date)([ :]|$)|[\p{L} ]+:( |$))/iu;

function isCanvasExtra(cells: string[], { id, name }: Columns): boolean {
  if (cells[id]) return false;
  if (/^(student, test|test student)$/i.test(cells[name] ?? "")) return true;
  return cells.every((cell) => /^(|(manual|automatic) posting|muted|\(read only\))$/i.test(cell));
}

/** What most of the roster's IDs look like. */
interface Shape {
  hasDigit: boolean;
  isOneWord: boolean;
}

function isFooter(cells: string[], id: string, { hasDigit, isOneWord }: Shape): boolean {
  const [first = "", ...rest] = cells.filter(Boolean);
  const isIdUsual = id !== "" && !date.test(id) && !(hasDigit && !/\d/.test(id)) && !(isOneWord && /\s|:/.test(id));
  // "Sum Yee,1001" is a student, and "Total,60" is not.
  if (totalLabel.test(first) && rest.every((cell) => figure.test(cell)))
    return !isIdUsual || /^((grand |sub)?totals?\b|number of|\w+:?$)/i.test(first);
  if (isIdUsual) return false;
  // "1003 Cy Park" is a student whose comma is missing.
  return (
    remark.test(first) ||
    (rest.length === 0 && (id ? !/^\S*\d{3}/.test(id) : /\.$/.test(first) && /( .*){3}/.test(first)))
  );
}

/** Joins "Lee, Ann" where it lacks its quotation marks, which would move the ID to another column. */
function withWholeName({ cells, line }: Row, { id, name, email }: Columns, width: number, shape: Shape): Row {
  const joined = [...cells];
  const continuesName = (): boolean => {
    const next = joined[name + 1] ?? "";
    if (name < 0 || !/\p{L}/u.test(next) || /[\d@]/.test(next)) return false;
    const isIdMoved = id === name + 1 && shape.hasDigit && /\d/.test(joined[id + 1] ?? "");
    if (joined.length <= width)
      return isIdMoved && (/^ /.test(next) || email === id + 1) && !joined[id + 1]?.includes("@");
    return /^ /.test(next) || isIdMoved || (id < name && (name === width - 1 || email === name + 1));
  };
  while (continuesName()) joined.splice(name, 2, `${joined[name]},${joined[name + 1]}`);
  // Cells beyond the headings are harmless only where nothing stands before the ID.
  if (id > 0 && joined.slice(width).some((cell) => cell.trim()))
    refuse(
      "This row has more cells than there are headings, so its ID is not sure.",
      'Put a name with a comma in quotation marks, as in "Lee, Ann".',
      line,
    );
  return { cells: joined, line };
}

/** `width` is the number of headings. */
export function studentRows(rows: Row[], columns: Columns, width: number, onFooter: (row: Row) => void): Row[] {
  const trimmed = ({ cells }: Row): string[] => cells.map((cell) => cell.trim());
  const listed = rows.filter((row) => !isCanvasExtra(trimmed(row), columns));
  // A row with too many cells has its ID further right.
  const ids = listed
    .filter((row) => width === 1 || trimmed(row).filter(Boolean).length > 1)
    .map(({ cells }) => cells.slice(columns.id, columns.id + 1 + (columns.id && Math.max(0, cells.length - width))))
    .map((cells) => cells.join("").trim());
  const mostly = (pattern: RegExp): boolean =>
    ids.filter((id) => pattern.test(id)).length * 2 >= Math.max(1, ids.length);
  const shape = { hasDigit: mostly(/\d/), isOneWord: mostly(/^\S+$/) };
  return listed.flatMap((row) => {
    const id = row.cells[columns.id]?.trim() ?? "";
    // In a bare list of IDs, a word among numbers may be anybody.
    if (isFooter(trimmed(row), id, { ...shape, hasDigit: shape.hasDigit && width > 1 })) {
      onFooter(row);
      return [];
    }
    if (shape.isOneWord && width > 1 && /\s/.test(id) && trimmed(row).filter(Boolean).length === 1)
      refuse(
        "This row is not split into cells as the headings are.",
        "Set its ID apart as in the other rows.",
        row.line,
      );
    return [withWholeName(row, columns, width, shape)];
  });
}
