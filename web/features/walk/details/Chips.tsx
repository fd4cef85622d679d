import type { ReactElement } from "react";
import { useNotation } from "../../../state/session.ts";

export interface Chip {
  label: string;
  value: bigint;
  bits: number;
  tone?: string;
}

/** An address in parts. */
export function Chips({ chips, labelled }: { chips: Chip[]; labelled?: boolean }): ReactElement {
  const say = useNotation();
  return (
    <div className="chips">
      {chips.map(({ label, value, bits, tone }) => (
        <span key={label} title={label}>
          <code className={tone}>{say.field(value, bits)}</code>
          {labelled && <small>{label}</small>}
        </span>
      ))}
    </div>
  );
}
