import { type ReactElement, type ReactNode, useEffect, useRef } from "react";
import { FailureBanner } from "./FailureBanner.tsx";

export function Dialog({
  title,
  className = "",
  onClose,
  children,
}: {
  title: string;
  className?: string;
  onClose(): void;
  children: ReactNode;
}): ReactElement {
  const dialog = useRef<HTMLDialogElement>(null);
  const opener = useRef(document.activeElement as HTMLElement | null);
  useEffect(() => {
    dialog.current?.showModal();
    return () => opener.current?.focus();
  }, []);
  return (
    <dialog ref={dialog} className={`card ${className}`} aria-label={title} onClose={onClose}>
      <div className="toolbar">
        <h2>{title}</h2>
        <button type="button" className="pushed" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </div>
      <FailureBanner />
      {children}
    </dialog>
  );
}
