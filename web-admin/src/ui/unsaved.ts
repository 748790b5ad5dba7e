import { createContext, useContext, useEffect, useId } from 'react';

/** Tracks the editors with unsaved changes in a part of the page. An editor also counts in every enclosing part. */
export class Drafts {
  private readonly editors = new Set<string>();

  constructor(
    readonly ask: (discard: () => void) => void,
    private readonly around?: Drafts,
  ) {}

  get any(): boolean {
    return this.editors.size > 0;
  }

  /** A part within this one, such as a dialog. */
  inner(): Drafts {
    return new Drafts(this.ask, this);
  }

  mark(editor: string, unsaved: boolean): void {
    if (unsaved) this.editors.add(editor);
    else this.editors.delete(editor);
    this.around?.mark(editor, unsaved);
  }

  /** Leaves at once, or asks first if that would lose something. */
  leave(go: () => void): void {
    if (this.any) this.ask(go);
    else go();
  }
}

/** Before signing in there is nothing to lose, so nobody is asked. */
export const DraftsContext = createContext(new Drafts((discard) => discard()));

/**
 * While `unsaved` is true, leaving the page or the dialog asks first. The returned function asks the same, for the
 * editor's own Cancel.
 */
export function useUnsaved(unsaved: boolean): (go: () => void) => void {
  const drafts = useContext(DraftsContext);
  const id = useId();
  useEffect(() => {
    drafts.mark(id, unsaved);
    return () => drafts.mark(id, false);
  }, [drafts, id, unsaved]);
  return (go) => (unsaved ? drafts.ask(go) : go());
}
