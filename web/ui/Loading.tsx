import { Component, type ReactNode, Suspense } from "react";

interface State {
  error?: unknown;
}

/** Holds a part whose code comes on demand. If that cannot be fetched, the rest of the page lives on. */
export class Loading extends Component<{ children: ReactNode }, State> {
  state: State = {};

  static getDerivedStateFromError(error: unknown): State {
    return { error };
  }

  render(): ReactNode {
    if (!this.state.error) return <Suspense fallback={<div />}>{this.props.children}</Suspense>;
    return (
      <p className="description" role="alert">
        {`This part could not be shown (${this.state.error}). Check the connection, save your work, and reload.`}
      </p>
    );
  }
}
