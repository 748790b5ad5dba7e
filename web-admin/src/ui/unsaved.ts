import { createContext, useContext, useEffect, useId } from 'react';

/** The editors of a part of the page that hold something unsaved. An editor counts in every part around it. */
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

/** Before signing in, nothing is worth a question. */
export const DraftsContext = createContext(new Drafts((discard) => discard()));

/** While `unsaved`, leaving the page or the dialog asks first. It gives the same question for the editor's own way out. */
export function useUnsaved(unsaved: boolean): (go: () => void) => void {
  const drafts = useContext(DraftsContext);
  const id = useId();
  useEffect(() => {
    drafts.mark(id, unsaved);
    return () => drafts.mark(id, false);
  }, [drafts, id, unsaved]);
  return (go) => (unsaved ? drafts.ask(go) : go());
}
