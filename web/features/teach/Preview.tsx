import { type ReactElement, useEffect, useMemo, useRef, useState } from "react";
import { keyText } from "../../../lib/course/exercise.ts";
import { Givens } from "../../../lib/course/Givens.tsx";
import type { Course } from "../../../lib/coursework/course.ts";
import { type Paper, papersOf } from "../../../lib/coursework/papers.ts";
import { rosterIn } from "../../../lib/coursework/roster.ts";
import type { Template } from "../../../lib/coursework/template.ts";
import { counted } from "../../../lib/engine/quantities.ts";
import { useTeachingPlace } from "../../state/teaching.ts";
import { Picker } from "../../ui/Picker.tsx";
import { Caution, Progress, type StageProps } from "./parts.tsx";
import { useJob } from "./use-course.ts";

const standIns = rosterIn(["id,name", ...[1, 2, 3].map((number) => `${number},Student ${number}`)].join("\n"));

/** A paper depends on those before it on the roster, so they are dealt too. */
async function lastPaper(course: Course): Promise<[Template, Paper | undefined]> {
  return [course.template, (await papersOf(course)).at(-1)];
}

export function Preview({ template, roster }: StageProps): ReactElement {
  const everyone = roster.value?.length ? roster.value : standIns;
  const [chosen, choose] = useState("");
  const place = Math.max(
    0,
    everyone.findIndex(({ id }) => id === chosen),
  );
  const students = useMemo(() => everyone.slice(0, place + 1), [everyone, place]);
  const { value: [{ parts = [] } = {}, paper] = [], diagnostic, work } = useJob(lastPaper, template.value, students);
  const unfolded = useTeachingPlace((state) => state.part);
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const shown = list.current?.children[unfolded !== undefined && unfolded < parts.length ? unfolded : -1];
    if (shown instanceof HTMLElement) list.current?.scrollTo({ top: shown.offsetTop });
  }, [unfolded, parts.length]);
  return (
    <section className="card headed" aria-label="Preview" aria-busy={work !== undefined}>
      <div className="toolbar">
        <h2>The paper of</h2>
        <Picker
          name="Student"
          value={everyone[place]?.id ?? ""}
          choices={everyone.map(({ id, name }) => [id, name || id])}
          onChange={choose}
        />
        <small>with its key</small>
        {place > 0 && <Progress work={work} />}
      </div>
      <Caution about={diagnostic} />
      {!template.value && (
        <p className="description">
          {template.diagnostic?.path === "parts"
            ? "Add a problem, and it appears here as a student will see it."
            : "The paper comes back once the set has no error."}
        </p>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it. */}
      <div ref={list} className="scrolls" tabIndex={0}>
        {[...(paper?.exercises ?? []).entries()].map(([index, exercise]) => (
          <section key={index}>
            <h3>{`${index + 1}. ${parts[index]?.kind.title} (${counted(parts[index]?.points ?? 0, "point")})`}</h3>
            <Givens {...exercise} />
            <dl className="key">
              {[...exercise.questions.entries()].map(([number, question]) => (
                <div key={number}>
                  <dt>{question.label}</dt>
                  <dd>{keyText(question) || "for you to mark"}</dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </section>
  );
}
