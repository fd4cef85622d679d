import type { Cell, Row } from "../engine/generated.ts";
import type { Notation } from "./notation.ts";

export function cellText(cell: Cell, say: Notation): string {
  if (typeof cell === "string") return cell;
  return cell.space ? say.address(cell.space, cell.value) : say.number(cell.value);
}

export function rowRemark({ stale, victim }: Row): string {
  return stale ? "stale" : victim ? "next victim" : "";
}
