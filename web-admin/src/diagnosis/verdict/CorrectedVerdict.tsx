import { REVIEW_WORDING } from '@inquest/client';
import type { Review } from '@inquest/contracts';
import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLanguage } from '../../i18n';
import { Time } from '../../ui';
import page from '../Diagnosis.module.css';
import type { Chain } from '../live/apply-events';
import { Facts } from './Facts';
import { useText } from './text';
import classes from './Verdict.module.css';

interface Props {
  chain: Chain;
  correction: NonNullable<Review['correction']>;
  children?: ReactNode;
}

/** The card of a diagnosis whose cause a person gave. The verdict's advice and confidence were for another cause. */
export function CorrectedVerdict({ chain, correction, children }: Props): ReactNode {
  const t = useText();
  const words = REVIEW_WORDING[useLanguage()];
  const { task } = chain;
  return (
    <section className={classes.card} aria-label={t.verdict} data-tone="corrected">
      <div className={classes.answer}>
        <div aria-live="polite">
          <div className={page.eyebrow}>{words.cause}</div>
          <h2 className={classes.headline}>{correction.cause}</h2>
          <Text size="sm" c="dimmed">
            {words.byPerson} <Time value={correction.correctedAt} />
          </Text>
        </div>
        <Facts chain={{ ...chain, task: { ...task, verdict: null } }} />
      </div>
      <div className={classes.guidance}>
        {task.headline && (
          <div>
            <div className={page.eyebrow}>{words.rejected}</div>
            <Text size="sm" c="dimmed">
              {task.headline}
            </Text>
          </div>
        )}
      </div>
      <div className={classes.footer}>{children}</div>
    </section>
  );
}
