import type { ReactElement } from "react";
import { kinds } from "../../../lib/course/kinds.ts";
import { FailureBanner } from "../../panels/FailureBanner.tsx";
import { usePractice } from "../../state/practice.ts";
import { Drill, predicting } from "./Drill.tsx";
import { ProblemSet } from "./ProblemSet.tsx";
import "../../ui/styles/course.css";

export default function PracticeScreen(): ReactElement {
  const { open, sets } = usePractice();
  const items = [
    ...Object.entries(sets).map(([name, { title }]) => ({ name, title, group: "Your problem sets" })),
    { ...predicting, group: "The open scenario" },
    ...[...kinds].flatMap(([name, kind]) => (kind.group === "Prose" ? [] : { name, ...kind })),
  ];
  const file = sets[open];
  return (
    <main className="practice">
      <FailureBanner />
      <nav className="card scrolls" aria-label="Kinds of problem">
        {[...new Set(items.map(({ group }) => group))].map((group) => (
          <div key={group}>
            <h2 className="eyebrow">{group}</h2>
            {items.flatMap((item) =>
              item.group !== group ? (
                []
              ) : (
                <button
                  key={item.name}
                  type="button"
                  aria-current={item.name === open}
                  onClick={() => usePractice.setState({ open: item.name })}
                >
                  {item.title}
                </button>
              ),
            )}
          </div>
        ))}
        <small>To open your course’s problem file, drop it here, or use File › Open.</small>
      </nav>
      {file ? <ProblemSet key={open} name={open} file={file} /> : <Drill key={open} name={open} />}
    </main>
  );
}
