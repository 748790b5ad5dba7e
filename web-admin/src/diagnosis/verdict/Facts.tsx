import { isWorthShowing, levelOf } from '@inquest/analysis/fault-names';
import { formatValue } from '@inquest/analysis/units';
import type { ReactNode } from 'react';
import { Time } from '../../ui';
import { ClaimText } from '../Claims';
import page from '../Diagnosis.module.css';
import type { Chain } from '../live/apply-events';
import { rivalOf } from './rival';
import { useText } from './text';
import classes from './Verdict.module.css';

function Fact({ name, note, children }: { name: string; note?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div>
      <dt className={page.eyebrow}>{name}</dt>
      <dd>
        {children}
        {note && <div className={classes.note}>{note}</div>}
      </dd>
    </div>
  );
}

export function Facts({ chain: { task, evidence } }: { chain: Chain }): ReactNode {
  const t = useText();
  const { alert, analysis, verdict } = task;
  const [top, second] = task.suspects;
  const cause = verdict === 'root_cause' ? top : undefined;
  const symptom =
    alert?.summary || alert?.annotations.summary || alert?.annotations.description || task.query || task.title;
  const cited = evidence.find(({ kind }) => kind === 'alert' || kind === 'question');
  const startsAt = Date.parse(alert?.startsAt ?? '');
  const fired = startsAt > 0 ? startsAt : null;
  const onset = cause && analysis?.onset ? Date.parse(analysis.onset) : null;
  const lead = onset && fired ? Math.round((fired - onset) / 1000) : 0;
  return (
    <dl className={classes.facts}>
      <Fact name={alert ? t.broken : t.asked} note={task.service && !symptom.includes(task.service) && task.service}>
        <ClaimText
          text={symptom.length > 200 ? `${symptom.slice(0, 200)}…` : symptom}
          evidenceIds={cited ? [cited.id] : []}
        />
      </Fact>
      {(onset ?? fired) && (
        <Fact name={t.since} note={onset ? lead > 0 && t.beforeAlert(formatValue(lead, 'seconds')) : t.alertTime}>
          <Time value={onset ?? fired} />
        </Fact>
      )}
      {cause?.namedByModel && (
        <Fact name={t.sure} note={t.engineSaid(rivalOf(task.suspects)?.name)}>
          {t.byModel}
        </Fact>
      )}
      {verdict && task.status !== 'failed' && !cause?.namedByModel && (
        <Fact
          name={t.sure}
          note={cause && second && !second.separate && isWorthShowing(second) && t.runnerUp(second.name)}
        >
          {cause ? t.levels[levelOf(cause.confidence)] : t.notSure}
        </Fact>
      )}
    </dl>
  );
}
