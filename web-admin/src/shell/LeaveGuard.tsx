import { useWindowEvent } from '@mantine/hooks';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { Router, useLocation, useSearch, type AroundNavHandler } from 'wouter';
import { QuestionDialog } from '../ui/Confirm';
import { useCommonText } from '../ui/text';
import { Drafts, DraftsContext } from '../ui/unsaved';

let onBackOrForward: ((event: PopStateEvent) => void) | undefined;
// This listener must run before the router's, which is added at the router's first render.
addEventListener('popstate', (event) => onBackOrForward?.(event));

/** Asks before a link, the back button or closing the tab loses unsaved text. */
export function LeaveGuard({ children }: { children: ReactNode }): ReactNode {
  const t = useCommonText();
  const [asking, setAsking] = useState<{ discard: () => void } | null>(null);
  const [drafts] = useState(() => new Drafts((discard) => setAsking({ discard })));
  const [path] = useLocation();
  const search = useSearch();
  const agreed = useRef(false);

  useWindowEvent('beforeunload', (event) => drafts.any && event.preventDefault());
  useEffect(() => {
    const { href, pathname } = location;
    agreed.current = false;
    onBackOrForward = (event) => {
      if (!drafts.any || agreed.current || location.pathname === pathname) return;
      // A step in the history cannot be cancelled. So it is undone, and taken again if the person agrees to leave.
      event.stopImmediatePropagation();
      history.pushState(null, '', href);
      drafts.ask(() => {
        agreed.current = true;
        history.back();
      });
    };
    return () => (onBackOrForward = undefined);
  }, [drafts, path, search]);

  const aroundNav: AroundNavHandler = (navigate, to, options) => {
    if (new URL(to, location.href).pathname === location.pathname) navigate(to, options);
    else drafts.leave(() => navigate(to, options));
  };
  return (
    <DraftsContext value={drafts}>
      <Router aroundNav={aroundNav}>{children}</Router>
      {asking && (
        <QuestionDialog
          title={t.unsavedTitle}
          message={t.unsavedMessage}
          confirmLabel={t.discard}
          cancelLabel={t.keepEditing}
          onConfirm={asking.discard}
          onClose={() => setAsking(null)}
        />
      )}
    </DraftsContext>
  );
}
