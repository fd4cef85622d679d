import type { ReactElement, ReactNode } from "react";
import type { Diagnostic } from "../../../lib/engine/generated.ts";
import type { Work } from "../../../lib/engine/pace.ts";
import type { TaughtSet } from "../../state/teaching.ts";
import type { Reading } from "./use-course.ts";

/** What each stage is given. */
export interface StageProps extends Reading {
  id: string;
  set: TaughtSet;
}

export function Labelled({ name, children }: { name: string; children: ReactNode }): ReactElement {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: its child is the control.
    <label className="labelled">
      <small>{name}</small>
      {children}
    </label>
  );
}

export function Caution({ about, place }: { about: Diagnostic | undefined; place?: string }): ReactNode {
  return (
    about && (
      <p className="caution" role="status">
        {place && `${place}: `}
        <strong>{about.message}</strong> {about.hint}
      </p>
    )
  );
}

export function Progress({ work }: { work: Work | undefined }): ReactNode {
  return work && <progress aria-label="Progress" max={work.total} value={work.done} />;
}

export function RemoveButton({ name, onClick }: { name: string; onClick(): void }): ReactElement {
  return (
    <button type="button" className="mark" aria-label={`Remove ${name}`} title="Remove" onClick={onClick}>
      ×
    </button>
  );
}
