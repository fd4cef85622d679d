import type { ReactElement, ReactNode } from "react";
import { createContext, use, useId, useRef } from "react";

export type MenuItem = [label: string, act: () => unknown, remark?: string];

interface Props {
  name: string;
  /** What the button shows, if that is not its name. */
  face?: ReactNode;
  className?: string;
  items?: MenuItem[];
  children?: ReactNode;
}

const MenuId = createContext("");

/** A button that opens a list of others. The browser closes it on Escape, or on a press elsewhere. */
export function Menu({ name, face, className = "", items = [], children }: Props): ReactElement {
  const [id, list] = [useId(), useRef<HTMLDivElement>(null)];
  const placeBeside = (button: HTMLElement): void => {
    const { left, right, top, bottom } = button.getBoundingClientRect();
    const [isLow, isLeft] = [top > innerHeight * 0.7, left < innerWidth / 3];
    Object.assign(list.current?.style ?? {}, {
      top: isLow ? "auto" : `${bottom + 4}px`,
      bottom: isLow ? `${innerHeight - top + 4}px` : "auto",
      left: isLeft ? `${left}px` : "auto",
      right: isLeft ? "auto" : `min(${innerWidth - right}px, 100vw - 15rem)`,
      maxHeight: `${(isLow ? top : innerHeight - bottom) - 12}px`,
    });
  };
  return (
    <>
      <button
        type="button"
        className={face ? undefined : "opens"}
        aria-label={face ? name : undefined}
        popoverTarget={id}
        onClick={(event) => placeBeside(event.currentTarget)}
      >
        {face ?? name}
      </button>
      <div ref={list} id={id} popover="auto" className={`card menu ${className}`}>
        <MenuId value={id}>
          <MenuItems items={items} />
          {children}
        </MenuId>
      </div>
    </>
  );
}

/** Each closes its menu. */
export function MenuItems({ items, heading }: { items: MenuItem[]; heading?: string }): ReactElement {
  const id = use(MenuId);
  return (
    <div>
      {heading && <p className="eyebrow">{heading}</p>}
      {items.map(([label, act, remark]) => (
        <button
          key={label}
          type="button"
          onClick={() => {
            document.getElementById(id)?.hidePopover();
            act();
          }}
        >
          {label}
          {remark && <small aria-hidden="true">{remark}</small>}
        </button>
      ))}
    </div>
  );
}
