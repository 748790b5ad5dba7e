import { Anchor } from '@mantine/core';
import { memo, useState, type ReactNode } from 'react';
import { useApi, useCan } from '../../api';
import { useLanguage } from '../../i18n';
import { required } from '../../required';
import { Section, Time, useTimeFormat } from '../../ui';
import { ClaimText } from '../Claims';
import type { Chain } from '../live/apply-events';
import { useText } from '../text';
import { momentsOf } from './moments';
import classes from './Timeline.module.css';

/** A busy workspace deploys all day. This many uncited changes are shown at first, and as many related alerts. */
const FIRST_OF_A_KIND = 3;

export const Timeline = memo(function Timeline({ chain }: { chain: Chain }): ReactNode {
  const t = useText();
  const language = useLanguage();
  const format = useTimeFormat();
  const [whole, setWhole] = useState(false);
  const { incidentId } = chain.task;
  const can = useCan();
  const alerts = useApi(
    'listAlerts',
    { incidentId: incidentId ?? undefined, limit: 100 },
    { enabled: incidentId !== null && can('alerts:read'), refetchInterval: 30_000 },
  ).data;
  // In a storm only the newest alerts are loaded, so a count is a lower bound.
  const alertsFired = alerts?.nextCursor ? t.alertsFiredAtLeast : t.alertsFired;
  const all = momentsOf(chain, alerts?.items ?? [], { ...t, alertsFired, language });
  if (!chain.task.analysis || all.length < 2) return null;
  const anchor = required(
    all.find(({ kind }) => kind !== 'change' && kind !== 'related'),
    'a moment of the incident',
  ).time;
  const folded = ['change', 'related'].flatMap((minor) =>
    all
      .filter(({ kind, evidenceIds }) => !whole && kind === minor && evidenceIds.length === 0)
      .sort((a, b) => Math.abs(a.time - anchor) - Math.abs(b.time - anchor))
      .slice(FIRST_OF_A_KIND),
  );
  const moments = all.filter((moment) => !folded.includes(moment));
  const days = moments.map(({ time }) => format(time, 'date'));
  return (
    <Section title={t.timeline}>
      <ol className={classes.timeline}>
        {moments.map(({ time, kind, text, evidenceIds }, index) => (
          <li key={index} data-kind={kind}>
            <div className={classes.when}>
              <Time value={time} format="time" />
              {days[index] !== days[index - 1] && <div>{days[index]}</div>}
            </div>
            <div className={classes.what}>
              <span className={classes.dot} role="img" aria-label={t.moments[kind]} title={t.moments[kind]} />
              <ClaimText text={text} evidenceIds={evidenceIds} />
            </div>
          </li>
        ))}
      </ol>
      {folded.length > 0 && (
        <Anchor component="button" fz="xs" mt={6} onClick={() => setWhole(true)}>
          {t.showMore(folded.length)}
        </Anchor>
      )}
    </Section>
  );
});
