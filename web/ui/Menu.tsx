import { type ReactElement, useId, useRef } from "react";

interface Props {
  name: string;
  items: [label: string, act: () => unknown][];
}

/** A button that opens a short list of others. The browser closes it on Escape, or on a press elsewhere. */
export function Menu({ name, items }: Props): ReactElement {
  const [id, list] = [useId(), useRef<HTMLDivElement>(null)];
  const placeUnder = (button: HTMLElement): void => {
    const { right, bottom } = button.getBoundingClientRect();
    Object.assign(list.current?.style ?? {}, {
      top: `${bottom + 4}px`,
      right: `min(${innerWidth - right}px, 100vw - 15rem)`,
    });
  };
  return (
    <>
      <button type="button" className="opens" popoverTarget={id} onClick={(event) => placeUnder(event.currentTarget)}>
        {name}
      </button>
      <div ref={list} id={id} popover="auto" className="card menu">
        {items.map(([label, act]) => (
          <button key={label} type="button" popoverTarget={id} popoverTargetAction="hide" onClick={act}>
            {label}
          </button>
        ))}
      </div>
    </>
  );
}
