import { useElementSize } from '@mantine/hooks';
import { useMemo, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { draw } from '../diagnosis/map/layout';
import { Picture, SMALLEST_SCALE } from '../diagnosis/map/ServiceMap';
import classes from '../diagnosis/map/ServiceMap.module.css';
import { graphOf, type Node } from './model';
import { useText } from './text';

/** A click on an entity opens its page. */
export function Drawing({ nodes, centre, note }: { nodes: Node[]; centre?: Node; note?: string }): ReactNode {
  const t = useText();
  const [, navigate] = useLocation();
  const { ref, width } = useElementSize();
  const room = Math.floor(width / 50) * 50;
  const drawing = useMemo(() => room > 0 && draw(graphOf(nodes, centre), room / SMALLEST_SCALE), [nodes, centre, room]);
  return (
    <>
      <div ref={ref} className={classes.canvas} tabIndex={0} role="group" aria-label={t.views.map}>
        {drawing && <Picture drawing={drawing} open={(id) => navigate(`/system/${id}`)} />}
      </div>
      <div className={classes.key}>
        {t.key} {note}
      </div>
    </>
  );
}
