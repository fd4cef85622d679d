import { type ReactElement, useState } from "react";
import type { Field, Word } from "../../../../lib/engine/generated.ts";
import { bitsOf } from "../../../../lib/text/notation.ts";
import { flipBit } from "../../../state/editing.ts";
import { useNotation } from "../../../state/session.ts";

const passive = ["ignored", "other", "reserved", "guest-size"];

function positions({ low, width }: Field): string {
  return width === 1 ? `bit ${low}` : `bits ${low + width - 1}–${low}`;
}

interface Props {
  word: Word;
  tone: string;
  /** What to say when no bit is pointed at. */
  meaning: string;
  startsOpen?: boolean;
  /** The bits that made an access fault. */
  guilty?: bigint;
}

/** A word's fields by name. The flags that matter are always shown, and every bit on request. */
export function Bits({ word, tone, meaning, startsOpen = false, guilty = 0n }: Props): ReactElement {
  const say = useNotation();
  const [open, setOpen] = useState(startsOpen);
  const [pointed, setPointed] = useState<Field>();
  const fields = word.fields.toReversed();
  const pointAt = (field: Field) => ({
    onPointerEnter: () => setPointed(field),
    onFocus: () => setPointed(field),
    onPointerLeave: () => setPointed(undefined),
    onBlur: () => setPointed(undefined),
  });
  const bitButton = (field: Field, bit: number): ReactElement => (
    <button
      key={bit}
      type="button"
      aria-label={`${field.name}, bit ${bit}, is ${bitsOf(word.value, bit, 1)}`}
      aria-pressed={bitsOf(word.value, bit, 1) === 1n}
      data-guilty={bitsOf(guilty, bit, 1) === 1n || undefined}
      onClick={() => flipBit(word, bit)}
      {...pointAt(field)}
    >
      {String(bitsOf(word.value, bit, 1))}
    </button>
  );
  // Of a wide field, only the guilty bits have room.
  const narrowed = (field: Field): Field[] => {
    const own = bitsOf(guilty, field.low, field.width);
    if (own === 0n) return passive.includes(field.role) ? [] : [field];
    const highest = field.low + own.toString(2).length - 1;
    return [field.role === "reserved" ? { ...field, name: `${highest}`, low: highest, width: 1 } : field];
  };
  const shown = open ? fields : fields.flatMap(narrowed);
  return (
    <div className={`bits ${tone}`}>
      <p className="subheading">
        <span>Press a bit to flip it</span>
        {!startsOpen && (
          <button type="button" className="link" aria-expanded={open} onClick={() => setOpen(!open)}>
            {open ? "fewer bits" : "all bits"}
          </button>
        )}
      </p>
      <div className="fields" data-open={open || undefined}>
        {shown.map((field) => (
          <span key={field.low} className={field.width > 1 ? "wide" : undefined}>
            <span>
              {open || field.width === 1 ? (
                Array.from({ length: field.width }, (_, down) => bitButton(field, field.low + field.width - 1 - down))
              ) : (
                <button type="button" className="whole" onClick={() => setOpen(true)} {...pointAt(field)}>
                  {say.number(bitsOf(word.value, field.low, field.width))}
                </button>
              )}
            </span>
            <small>{field.name}</small>
          </span>
        ))}
      </div>
      <p className="meaning">{pointed ? `${pointed.name}, ${positions(pointed)}. ${pointed.meaning}` : meaning}</p>
    </div>
  );
}
