import { type ReactElement, useEffect, useMemo, useState } from "react";
import { feedbackOf } from "../../../lib/coursework/feedback.ts";
import { type ClassMarks, markClass, markFiles, strayRowOf } from "../../../lib/coursework/marks.ts";
import { withProseMarks } from "../../../lib/coursework/prose.ts";
import { rounded, type Score, total } from "../../../lib/coursework/scores.ts";
import { type Entry, submissionsAmong } from "../../../lib/coursework/submissions.ts";
import { entriesOfZip, isZip, zipOf } from "../../../lib/coursework/zips.ts";
import { pickFiles } from "../../state/dialogs.ts";
import { recallHandedIn, setHandedIn, useHandedIn } from "../../state/teaching.ts";
import { download } from "../../ui/download.ts";
import { ClassSummary } from "./ClassSummary.tsx";
import { ProseMarking } from "./ProseMarking.tsx";
import { Caution, Progress, type StageProps } from "./parts.tsx";
import { type Job, useJob } from "./use-course.ts";

const urgency = ["check", "malformed", "too large", "missing", "graded"];
const isFlagged = (status: Score["status"]): boolean => status !== "graded" && status !== "missing";

/** With several zips, each is a folder. */
async function entriesOf(files: File[]): Promise<Entry[]> {
  const lists = files.map(async (file): Promise<Entry[]> => {
    if (!(await isZip(file))) return [{ path: file.name, modified: file.lastModified, open: async () => file }];
    return (await entriesOfZip(file)).map((entry) =>
      files.length > 1 ? { ...entry, path: `${file.name}/${entry.path}` } : entry,
    );
  });
  return (await Promise.all(lists)).flat();
}

export function Marking({ id, set, template, roster }: StageProps): ReactElement {
  const files = useHandedIn((held) => held[id]);
  useEffect(() => void recallHandedIn(id), [id]);
  const job = useMemo<Job<ClassMarks> | undefined>(
    () =>
      files?.length ? async (course) => markClass(course, await submissionsAmong(await entriesOf(files))) : undefined,
    [files],
  );
  const { value, diagnostic, work } = useJob(job, template.value, roster.value);
  if (value && template.value && !work) {
    const scores = value.scores.map((score) => withProseMarks(score, set.prose));
    return (
      <Marks
        id={id}
        set={set}
        title={template.value.title}
        name={template.value.assignment}
        marks={{ ...value, scores }}
        unread={value.scores}
      />
    );
  }
  return (
    <section className="card invitation" aria-label="Submissions">
      <h2>{work ? "Marking" : "Drop the submissions here"}</h2>
      <Progress work={work} />
      <p>
        Take the zip as Moodle, Canvas, Blackboard, Brightspace or Gradescope gives it, or the answer files themselves.
        They are marked here, and nothing leaves this computer.
      </p>
      <Caution about={template.diagnostic} place="The set" />
      <Caution about={roster.diagnostic} place="The roster" />
      <Caution about={diagnostic} />
      {roster.value?.length === 0 && (
        <p className="caution">Marking needs the roster. Give it under Hand out, or drop the set’s own zip.</p>
      )}
      <div className="toolbar">
        <button type="button" className="primary" onClick={pickFiles}>
          Choose files…
        </button>
        {job && (
          <button type="button" onClick={() => setHandedIn(id, [])}>
            Forget these files
          </button>
        )}
      </div>
    </section>
  );
}

interface MarksProps extends Pick<StageProps, "id" | "set"> {
  title: string;
  name: string;
  marks: ClassMarks;
  /** The scores before any prose was marked. */
  unread: Score[];
}

function Marks({ id, set, title, name, marks, unread }: MarksProps): ReactElement {
  const { scores, strays } = marks;
  const [chosen, choose] = useState<string>();
  const shown = scores.find(({ student }) => student.id === chosen);
  const answered = scores.filter(({ parts }) => parts.some((part) => part.marks.length > 0));
  const flagged = scores.filter(({ status }) => isFlagged(status)).length + strays.length;
  const mean = rounded(answered.reduce((sum, { parts }) => sum + total(parts, "score"), 0) / (answered.length || 1));
  return (
    <div className="two-cards marking">
      <section className="card headed" aria-label="Marks">
        <div className="toolbar">
          <h2>{`${answered.length} of ${scores.length} marked`}</h2>
          <span className="description">{`mean ${mean} · ${flagged} flagged`}</span>
          <button type="button" className="pushed" onClick={() => setHandedIn(id, [])}>
            Forget the files
          </button>
          <button
            type="button"
            className="primary"
            onClick={async () => download(`${name}-marks.zip`, await zipOf(markFiles(title, marks)), "application/zip")}
          >
            Save the marks
          </button>
        </div>
        <div className="scrolls">
          <table className="class-list">
            <thead>
              <tr>
                <th>Student</th>
                <th>Status</th>
                <th>{`Of ${total(scores[0]?.parts ?? [], "points")}`}</th>
              </tr>
            </thead>
            <tbody>
              {strays.map(strayRowOf).map(({ file, status, note }) => (
                <tr key={file} data-flagged>
                  <td>
                    {file}
                    <small>{note}</small>
                  </td>
                  <td>{status}</td>
                  <td />
                </tr>
              ))}
              {scores
                .toSorted((a, b) => urgency.indexOf(a.status) - urgency.indexOf(b.status))
                .map(({ student, status, note, path, parts }) => (
                  <tr key={student.id} data-flagged={isFlagged(status) || undefined}>
                    <td>
                      <button
                        type="button"
                        className="link"
                        aria-pressed={student.id === chosen}
                        onClick={() => choose(student.id === chosen ? undefined : student.id)}
                      >
                        {student.name ? `${student.name} (${student.id})` : student.id}
                      </button>
                      {status !== "missing" && note && <small>{path ? `${path}: ${note}` : note}</small>}
                    </td>
                    <td>{status}</td>
                    <td>
                      {status !== "missing" &&
                        `${total(parts, "score")}${total(parts, "unmarked") > 0 ? " so far" : ""}`}
                    </td>
                  </tr>
                ))}
            </tbody>
          </table>
        </div>
      </section>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it. */}
      <section className="card scrolls" aria-label={shown ? "Feedback" : "Mistakes and prose"} tabIndex={0}>
        {shown ? (
          <>
            <button type="button" className="link" onClick={() => choose(undefined)}>
              ‹ The whole class
            </button>
            <p className="feedback">{feedbackOf(title, shown)}</p>
          </>
        ) : (
          <>
            <ProseMarking id={id} scores={unread} given={set.prose} />
            <ClassSummary scores={answered} />
          </>
        )}
      </section>
    </div>
  );
}
