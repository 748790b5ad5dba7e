import { useEffect, useLayoutEffect, useMemo, useRef, type ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { useUrlState } from '../../api';

import type { Chain } from '../live/apply-events';
import { OpenEvidence } from './Citation';
import { EvidenceNumbers } from './Citations';
import classes from './Evidence.module.css';
import { EvidencePanel } from './EvidencePanel';

/** In pixels. At the top of the page, less than this is not worth scrolling the title away for. */
const SMALL_MOVE = 80;

const show = (id: string): void =>
  navigate(id ? `?${new URLSearchParams({ evidence: id })}` : location.pathname, { replace: true });

/** Opens evidence beside the page. The address names it, so a link can point at one piece. */
export function EvidenceFrame({ chain, children }: { chain: Chain; children: ReactNode }): ReactNode {
  const [{ evidence: current }] = useUrlState({ evidence: '' });
  const numbers = useMemo(() => new Map(chain.evidence.map(({ id, number }) => [id, number])), [chain.evidence]);
  const opened = chain.evidence.find(({ id }) => id === current);
  const page = useRef<HTMLDivElement>(null);
  const opener = useRef<{ element: HTMLElement; top: number }>(null);

  // Reports that were exported or sent to a chat cite evidence by this fragment.
  useEffect(() => {
    const [, id] = /^#evidence-(.+)/.exec(location.hash) ?? [];
    if (id) show(id);
  }, []);

  // The page's width changes when the panel opens or closes, so it is scrolled to keep the clicked citation in place.
  const isOpen = opened !== undefined;
  useLayoutEffect(() => {
    if (!opener.current?.element?.isConnected) return;
    const { element, top } = opener.current;
    const moved = element.getBoundingClientRect().top - top;
    if (scrollY > 0 || moved > SMALL_MOVE) scrollBy(0, moved);
    if (!isOpen) element.focus({ preventScroll: true });
  }, [isOpen]);

  const context = useMemo(() => {
    const open = (id: string): void => {
      const focused = document.activeElement as HTMLElement;
      const element = id && page.current?.contains(focused) ? focused : opener.current?.element;
      if (element) opener.current = { element, top: element.getBoundingClientRect().top };
      show(id);
    };
    return { open, current };
  }, [current]);

  return (
    <EvidenceNumbers value={numbers}>
      <OpenEvidence value={context}>
        <div className={classes.frame} data-open={isOpen}>
          <div ref={page} className={classes.page}>
            {children}
          </div>
          {opened && <EvidencePanel chain={chain} evidence={opened} open={context.open} />}
        </div>
      </OpenEvidence>
    </EvidenceNumbers>
  );
}
