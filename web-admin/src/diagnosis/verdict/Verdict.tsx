import { answerOf, causeSentenceOf } from '@inquest/analysis/answer';
import { fullName, sentenceOf } from '@inquest/analysis/fault-names';
import type { Claim, SimilarCase } from '@inquest/contracts';
import { Anchor, Button, Group, Loader, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useCan } from '../../api';
import { useLanguage } from '../../i18n';
import { Claims, claimsOf, Part } from '../Claims';
import page from '../Diagnosis.module.css';
import { isActive, type Chain } from '../live/apply-events';
import { Facts } from './Facts';
import { rivalOf } from './rival';
import { useText } from './text';
import { translated } from './translate';
import { writtenVerdictOf } from './written';
import classes from './Verdict.module.css';

const NO_ANALYSIS = { onset: null, ruledOut: [], findings: [], edges: [], changes: [], gaps: [] };

/** What is broken, since when, the likely cause, how sure, what could not be checked and what to do: on one screen. */
export function Verdict({ chain, children }: { chain: Chain; children?: ReactNode }): ReactNode {
  const t = useText();
  const can = useCan();
  const language = useLanguage();
  const { task } = chain;
  const { report } = task;
  const failed = task.status === 'failed';
  const unexamined = failed ? [] : (task.analysis?.unexamined ?? []);
  const headsTheCard = ({ text }: Claim): boolean => unexamined.some((gap) => Object.values(gap).includes(text));
  const unchecked = claimsOf(report, ...(failed ? [] : (['gaps'] as const)), 'unchecked').filter(
    (claim) => !headsTheCard(claim),
  );
  const aside = (text: string): ReactNode => (
    <Text size="sm" c="dimmed">
      {report ? text : isActive(task) ? t.later : t.noReport}
    </Text>
  );
  return (
    <section className={classes.card} aria-label={t.verdict} data-tone={failed ? 'failed' : (task.verdict ?? 'open')}>
      {unexamined.length > 0 && <div className={classes.gaps}>{unexamined.map((gap) => gap[language]).join(' ')}</div>}
      {task.partial && !failed && <div className={classes.gaps}>{t.gaps}</div>}
      <div className={classes.answer}>
        <div aria-live="polite">
          <Answer chain={chain} />
        </div>
        <Facts chain={chain} />
      </div>
      <div className={classes.guidance}>
        <Part title={t.next}>
          {report ? (
            <Claims claims={translated(claimsOf(report, 'next_steps'), task, language)} first={3} />
          ) : (
            aside('')
          )}
          {failed && can('connections:manage') && !chain.steps.some(({ kind }) => kind === 'tool') && (
            <Button component={Link} href="/start" size="xs" mt="xs">
              {t.connect}
            </Button>
          )}
        </Part>
        {task.verdict === 'root_cause' && <PastFix cases={task.similarCases} />}
        {(unchecked.length > 0 || (!failed && unexamined.length === 0)) && (
          <Part title={t.unchecked}>
            {unchecked.length > 0 ? (
              <Claims claims={translated(unchecked, task, language)} first={2} />
            ) : (
              aside(t.allChecked)
            )}
          </Part>
        )}
      </div>
      <div className={classes.footer}>{children}</div>
    </section>
  );
}

/** What a person wrote down after a similar incident is often the quickest way out of this one. */
function PastFix({ cases }: { cases: SimilarCase[] }): ReactNode {
  const t = useText();
  const past = cases.find(({ fix }) => fix);
  if (!past) return null;
  return (
    <Part title={t.pastFix}>
      <Text size="sm" lineClamp={2}>
        {past.fix}
      </Text>
      <Anchor component={Link} href={`/diagnostics/${past.diagnosticId}`} size="xs" lineClamp={1}>
        {[past.title, past.cause].filter(Boolean).join(' · ')}
      </Anchor>
    </Part>
  );
}

function Answer({ chain: { task, steps } }: { chain: Chain }): ReactNode {
  const t = useText();
  const language = useLanguage();
  const { status, report } = task;
  const [top] = task.suspects;
  const rival = rivalOf(task.suspects);
  const written = writtenVerdictOf(task);
  const { analysis, suspects, partial } = task;
  // While it runs, the verdict arrives before the rest of the analysis.
  const answer =
    task.verdict && answerOf({ ...NO_ANALYSIS, ...analysis, verdict: task.verdict, suspects }, language, partial);
  const told = (...roles: Claim['role'][]): Pick<Claim, 'text' | 'evidenceIds'>[] =>
    (answer?.lines ?? [])
      .filter(({ role }) => roles.includes(role))
      .map(({ text, findingIds }) => ({ text, evidenceIds: findingIds }));
  const headline = (text: string): ReactNode => <h2 className={classes.headline}>{text}</h2>;

  if (status === 'failed') {
    const reasons = report ? claimsOf(report, 'gaps') : [{ text: task.error ?? '', evidenceIds: [] }];
    return (
      <>
        {headline(report?.headline ?? t.failed)}
        <Claims claims={reasons} first={4} />
      </>
    );
  }
  if (task.verdict === 'root_cause' && top) {
    const caveats = top.caveat ? [{ text: top.caveat[language], evidenceIds: [] }] : [];
    return (
      <>
        <div className={page.eyebrow}>{report ? t.cause : t.causeSoFar}</div>
        {headline(causeSentenceOf(top, analysis?.condition, language))}
        <Claims
          claims={[...(written.length > 0 ? written.slice(-1) : told('reason')), ...told('impact'), ...caveats]}
          first={4}
        />
        {task.suspects
          .filter(({ separate }) => separate)
          .map((other) => (
            <div key={fullName(other)} className={classes.dissent}>
              <Text size="sm" fw={620}>
                {t.separate(sentenceOf(other, language))}
              </Text>
              <Claims claims={[{ text: other.reason[language], evidenceIds: other.findingIds }]} />
            </div>
          ))}
        {rival && (
          <div className={classes.dissent}>
            <Text size="sm" fw={620}>
              {rival.namedByModel ? t.modelDissent(rival.name) : t.dissent(sentenceOf(rival, language))}
            </Text>
            <Claims
              claims={[
                { text: rival.reason[language], evidenceIds: rival.findingIds },
                ...(rival.objection ? [{ text: t.objection(rival.objection[language]), evidenceIds: [] }] : []),
              ]}
            />
          </div>
        )}
      </>
    );
  }
  if (isActive(task)) {
    const done = steps.filter((step) => !isActive(step)).length;
    return (
      <>
        <Group gap="xs" wrap="nowrap">
          {status === 'running' && <Loader size={18} color="blue" mb={6} />}
          {headline(status === 'queued' ? t.queued : status === 'running' ? t.working : t.approval)}
        </Group>
        <Text size="sm" c="dimmed" aria-live="off">
          {t.progress(done, steps.length)}
        </Text>
      </>
    );
  }
  if (status === 'cancelled') return headline(t.cancelled);
  return (
    <>
      {headline(answer?.headline ?? t.inconclusive)}
      <Claims claims={[...written, ...told('impact', undefined)]} first={4} />
    </>
  );
}
