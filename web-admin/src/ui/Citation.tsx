import { createContext, useContext, type ReactNode } from 'react';
import classes from './Citation.module.css';

/** The diagnosis page provides this. Elsewhere a citation is plain text. */
export const OpenEvidence = createContext<((evidenceId: string) => void) | null>(null);

export function Citation({ evidenceId, children }: { evidenceId: string; children: ReactNode }): ReactNode {
  const open = useContext(OpenEvidence);
  if (!open) return <span className={classes.tag}>{children}</span>;
  return (
    <button
      type="button"
      className={classes.tag}
      data-evidence={evidenceId}
      onClick={(event) => {
        event.stopPropagation();
        open(evidenceId);
      }}
    >
      {children}
    </button>
  );
}
