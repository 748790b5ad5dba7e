import { formatValue } from '@inquest/analysis/units';
import type { Diagnostic, Finding } from '@inquest/contracts';
import { Badge, Group, Text } from '@mantine/core';
import { memo, type ReactNode } from 'react';
import { useLanguage, useLocale } from '../../i18n';
import { CodeBlock, Section } from '../../ui';
import { Claims, ClaimText, useFirst } from '../Claims';
import page from '../Diagnosis.module.css';
import { FindingChart } from './FindingChart';
import classes from './Findings.module.css';
import { useText } from './text';

interface GroupProps {
  task: Diagnostic;
  findings: Finding[];
}

/** The prime suspect's strongest finding, the alert's own, the suspect's others, then the rest in the engine's order. */
function ranked({ analysis, suspects }: Diagnostic): Finding[] {
  const leading = suspects[0]?.findingIds ?? [];
  const rank = ({ id, kind }: Finding): number =>
    leading.includes(id) ? leading.indexOf(id) : kind === 'alert' ? 0.5 : leading.length + 1;
  return (analysis?.findings ?? []).toSorted((a, b) => rank(a) - rank(b));
}

export const Findings = memo(function Findings({ task }: { task: Diagnostic }): ReactNode {
  const t = useText();
  const findings = ranked(task);
  const ofKind = (wanted: Finding['kind']): Finding[] => findings.filter(({ kind }) => kind === wanted);
  const charted = findings.filter(({ kind, chart }) => chart || !['log', 'trace', 'change'].includes(kind));
  const charts = <Charts key="charts" task={task} findings={charted} />;
  const logs = <Patterns key="logs" title={t.logs} task={task} findings={ofKind('log')} />;
  const spans = <Patterns key="spans" title={t.spans} task={task} findings={ofKind('trace')} />;
  const commits = <Commits key="commits" findings={findings} />;
  // The group that holds the strongest evidence is shown first.
  const [strongest] = findings.filter(({ kind }) => kind !== 'change');
  if (!strongest || charted.includes(strongest)) return [commits, charts, logs, spans];
  return strongest.kind === 'log' ? [commits, logs, spans, charts] : [commits, spans, charts, logs];
});

/** Shows the commits of a release that is blamed. Other changes are in the timeline. */
function Commits({ findings }: { findings: Finding[] }): ReactNode {
  const t = useText();
  const language = useLanguage();
  const claims = findings
    .filter(({ code }) => code === 'change.commits' || code === 'change.commit')
    .map(({ id, text }) => ({ text: text[language], evidenceIds: [id] }));
  if (claims.length === 0) return null;
  return (
    <Section title={t.commits}>
      <Claims claims={claims} />
    </Section>
  );
}

function Subject({ task, finding: { entity, pod } }: { task: Diagnostic; finding: Finding }): ReactNode {
  const t = useText();
  return (
    <Group gap={6} wrap="nowrap" miw={0} flex={1}>
      <Text size="sm" fw={620} truncate title={pod}>
        {entity.name}
      </Text>
      {task.verdict === 'root_cause' && task.suspects[0]?.name === entity.name && (
        <Badge color="red" size="sm" flex="none">
          {t.cause}
        </Badge>
      )}
    </Group>
  );
}

function Shift({ finding: { normal, now, unit } }: { finding: Finding }): ReactNode {
  if (now === undefined) return null;
  return (
    <span className={classes.shift}>
      {normal !== undefined && `${formatValue(normal, unit)} → `}
      <b>{formatValue(now, unit)}</b>
    </span>
  );
}

function Charts({ task, findings }: GroupProps): ReactNode {
  const t = useText();
  const language = useLanguage();
  const [shown, more] = useFirst(
    findings.filter(({ chart }) => chart),
    6,
  );
  const plain = findings
    .filter(({ chart }) => !chart)
    .map(({ id, text }) => ({ text: text[language], evidenceIds: [id] }));
  if (findings.length === 0) return null;
  const key = shown.length > 0 && (
    <div className={classes.key} aria-hidden>
      <span data-mark="band">{t.normal}</span>
      <span data-mark="onset">{t.onsetKey}</span>
      {!!task.analysis?.changes.length && <span data-mark="change">{t.change}</span>}
      {shown.some(({ chart }) => chart?.threshold !== undefined) && <span data-mark="threshold">{t.threshold}</span>}
    </div>
  );
  return (
    <Section title={t.metrics} actions={key}>
      <Claims claims={plain} />
      <div className={classes.charts}>
        {shown.map((finding) => (
          <figure key={finding.id}>
            <Group gap={6} wrap="nowrap" mb={4}>
              <Subject task={task} finding={finding} />
              <Shift finding={finding} />
            </Group>
            <FindingChart finding={finding} analysis={task.analysis} height={132} />
            <figcaption>
              <ClaimText text={finding.text[language]} evidenceIds={[finding.id]} />
              <Text size="xs" c="dimmed" truncate title={finding.selector ?? finding.signal}>
                {finding.signal}
              </Text>
            </figcaption>
          </figure>
        ))}
      </div>
      {more}
    </Section>
  );
}

function Patterns({ title, task, findings }: GroupProps & { title: string }): ReactNode {
  const t = useText();
  const language = useLanguage();
  const locale = useLocale();
  const [shown, more] = useFirst(findings, 4);
  if (findings.length === 0) return null;
  return (
    <Section title={title}>
      <ul className={page.rows}>
        {shown.map((finding) => (
          <li key={finding.id}>
            <Group gap={8} wrap="nowrap">
              <Subject task={task} finding={finding} />
              {finding.kind === 'trace' && <Shift finding={finding} />}
              {finding.kind === 'log' && finding.direction && (
                <Badge color="orange">{t.directions[finding.direction]}</Badge>
              )}
              {finding.count !== undefined && finding.count > 0 && (
                <Badge color="gray">× {finding.count.toLocaleString(locale)}</Badge>
              )}
            </Group>
            <ClaimText text={finding.text[language]} evidenceIds={[finding.id]} />
            {finding.examples?.[0] && (
              <details className={classes.examples} open={finding === findings[0]}>
                <summary>{t.examples}</summary>
                <CodeBlock>{finding.examples.join('\n')}</CodeBlock>
              </details>
            )}
          </li>
        ))}
      </ul>
      {more}
    </Section>
  );
}
