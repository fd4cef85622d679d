import { type ReactElement, useState } from "react";
import { handoutsOf } from "../../../lib/coursework/handouts.ts";
import { setFiles } from "../../../lib/coursework/set.ts";
import { zipOf } from "../../../lib/coursework/zips.ts";
import { counted } from "../../../lib/engine/quantities.ts";
import { pickFiles } from "../../state/dialogs.ts";
import { changeSet } from "../../state/teaching.ts";
import { download } from "../../ui/download.ts";
import { Caution, Labelled, Progress, type StageProps } from "./parts.tsx";
import { type Job, useJob } from "./use-course.ts";

const mostListed = 300;

export function HandingOut({ id, set, template, roster }: StageProps): ReactElement {
  const students = roster.value ?? [];
  // A change to the set or the roster ends the job, and must not start another.
  const [saving, setSaving] = useState<{ job: Job<number>; of: [unknown, unknown] }>();
  const isCurrent = saving?.of[0] === template && saving.of[1] === roster;
  const { value: saved, diagnostic, work } = useJob(isCurrent ? saving.job : undefined, template.value, roster.value);
  const job: Job<number> = async (course) => {
    const zip = await zipOf([...(await handoutsOf(course)), ...setFiles(set)]);
    await course.pace?.({ done: 1, total: 1 });
    download(`${course.template.assignment}.zip`, zip, "application/zip");
    changeSet(id, () => ({ issued: set.template }));
    return course.students.length;
  };
  return (
    <div className="two-cards">
      <section className="card roster" aria-label="The roster">
        <Labelled name="Paste your roster here, or drop its CSV file">
          <textarea
            spellCheck={false}
            placeholder={"id,name,email"}
            value={set.roster}
            onChange={({ target }) => changeSet(id, () => ({ roster: target.value }))}
          />
        </Labelled>
        {[roster.diagnostic, ...roster.warnings.slice(0, 3)].map(
          (about) =>
            about && (
              <Caution
                key={`${about.line}${about.message}`}
                about={about}
                place={about.line ? `Line ${about.line}` : undefined}
              />
            ),
        )}
        <button type="button" onClick={pickFiles}>
          Choose a file…
        </button>
      </section>
      <section className="card headed" aria-label="The handouts">
        <div className="toolbar">
          <h2>{counted(students.length, "student")}</h2>
          <Progress work={work} />
          <button
            type="button"
            className="primary pushed"
            disabled={!template.value || students.length === 0}
            onClick={() => setSaving(work ? undefined : { job, of: [template, roster] })}
          >
            {work ? "Cancel" : "Save the handouts and the key"}
          </button>
        </div>
        <Caution about={template.diagnostic} place="The set" />
        <Caution about={diagnostic} />
        <p className="description" role="status">
          {saved && !work ? `Saved for ${counted(saved, "student")}. ` : "You get one zip. "}
          Give each student their file from <code>problems</code>, or print <code>sheets</code>. Keep <code>key</code>{" "}
          to yourself: it has the answers, the Moodle quiz, the roster, and the set with its salt.
        </p>
        {students.length > 0 && (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it.
          <div className="scrolls" tabIndex={0}>
            <table className="class-list">
              <thead>
                <tr>
                  <th>ID</th>
                  <th>Name</th>
                  <th>Email</th>
                </tr>
              </thead>
              <tbody>
                {students.slice(0, mostListed).map(({ id, name, email }) => (
                  <tr key={id}>
                    <td>{id}</td>
                    <td>{name}</td>
                    <td>{email}</td>
                  </tr>
                ))}
              </tbody>
            </table>
            {students.length > mostListed && (
              <p className="description">{`There are ${students.length - mostListed} more.`}</p>
            )}
          </div>
        )}
      </section>
    </div>
  );
}
