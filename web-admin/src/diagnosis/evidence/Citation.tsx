import { createContext, useContext, type ContextType, type ReactNode } from 'react';
import { required } from '../../required';
import classes from './Citation.module.css';

export const OpenEvidence = createContext<{ open: (evidenceId: string) => void; current: string } | null>(null);

export const useOpenEvidence = (): NonNullable<ContextType<typeof OpenEvidence>> =>
  required(useContext(OpenEvidence), 'the evidence panel');

export function Citation({ evidenceId, children }: { evidenceId: string; children: ReactNode }): ReactNode {
  const { open, current } = useOpenEvidence();

  return (
    <button
      type="button"
      className={classes.tag}
      aria-expanded={evidenceId === current}
      onClick={(event) => {
        event.stopPropagation();
        // The focus returns here when the evidence closes. Safari does not focus what is clicked, so that is done here.
        event.currentTarget.focus();
        open(evidenceId);
      }}
    >
      {children}
    </button>
  );
}
