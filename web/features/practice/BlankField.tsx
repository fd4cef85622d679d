import { type ReactElement, type ReactNode, useId } from "react";
import type { Blank } from "../../../lib/course/exercise.ts";
import { printed } from "../../../lib/scenario/patch.ts";
import { setDrawer, showScreen } from "../../state/navigation.ts";
import { openSource } from "../../state/opening.ts";
import { usePractice } from "../../state/practice.ts";
import { useSource } from "../../state/session.ts";

interface Props {
  /** Unique among all problems. */
  name: string;
  blank: Blank;
  typed: string;
  onType(text: string): void;
  /** Under it: a mark, or a warning. */
  children?: ReactNode;
}

export function BlankField({ name, blank, typed, onType, children }: Props): ReactElement {
  const id = useId();
  const { type, label, choices } = blank;
  const control = {
    id,
    value: typed,
    "aria-describedby": `${id}-remark`,
    onChange: ({ target }: { target: { value: string } }) => onType(target.value),
  };
  return (
    <div className={`blank ${type}`}>
      <label htmlFor={id}>{label}</label>
      {type === "choice" ? (
        <select {...control}>
          <option value="">Choose…</option>
          {choices?.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      ) : type === "essay" || type === "scenario" ? (
        <textarea
          {...control}
          rows={type === "essay" ? 7 : 12}
          spellCheck={type === "essay"}
          placeholder={type === "scenario" ? "Build it in Compare, come back, and press “Use the open scenario”." : ""}
        />
      ) : (
        <input {...control} autoComplete="off" autoCapitalize="off" spellCheck={false} />
      )}
      {type === "scenario" && <Building name={name} blank={blank} typed={typed} onType={onType} />}
      <div id={`${id}-remark`} className="remark">
        {children}
      </div>
    </div>
  );
}

function Building({ name, blank, typed, onType }: Props): ReactElement {
  const source = useSource();
  const earlier = usePractice((state) => state.replaced[name]);
  const replace = (text: string): void => {
    if (typed.trim() && text !== typed)
      usePractice.setState(({ replaced }) => ({ replaced: { ...replaced, [name]: typed } }));
    onType(text);
  };
  const build = async (): Promise<void> => {
    if (!(await openSource({ name: "construction.json", text: typed.trim() ? typed : printed(blank.starter ?? {}) })))
      return;
    showScreen("Compare");
    setDrawer("Program");
  };
  return (
    <div className="toolbar">
      <button type="button" onClick={build}>
        Build it in Compare
      </button>
      <button type="button" onClick={() => replace(source.text)}>
        Use the open scenario
      </button>
      {earlier !== undefined && earlier !== typed && (
        <button type="button" className="link" onClick={() => replace(earlier)}>
          Bring back the answer before
        </button>
      )}
    </div>
  );
}
