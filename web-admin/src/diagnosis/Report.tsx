import type { Claim, Report as ReportData, SectionKind, SimilarCase } from '@inquest/contracts';
import { Anchor, Badge, Group, Stack, Text } from '@mantine/core';
import { memo, type ReactNode } from 'react';
import { Link } from 'wouter';
import { CodeBlock, Section, Time } from '../ui';
import { Claims, ClaimText, Part } from './Claims';
import classes from './Diagnosis.module.css';
import { useText } from './text';

/** The report's other sections have a place of their own on the page. */
const NARRATIVE: SectionKind[] = ['summary', 'verdict', 'evidence', 'actions', 'unverified'];

/** The card at the top already shows the proof and the impact. */
const isNotOnCard = ({ role }: Claim): boolean => role !== 'reason' && role !== 'impact';

export const Report = memo(function Report({ report }: { report: ReportData | null }): ReactNode {
  const t = useText();
  if (!report) return null;
  return (
    <Section title={t.report}>
      <Stack gap="md" lang={report.language}>
        {report.sections
          .filter(({ kind }) => NARRATIVE.includes(kind))
          .map((section) => ({ ...section, claims: section.claims.filter(isNotOnCard) }))
          .filter(({ claims }) => claims.length > 0)
          .map(({ kind, title, claims }) => (
            <Part key={kind} title={title}>
              <Claims claims={claims} first={kind === 'evidence' ? 4 : 8} />
            </Part>
          ))}
      </Stack>
    </Section>
  );
});

export function Runbook({ report }: { report: ReportData | null }): ReactNode {
  const section = report?.sections.find(({ kind }) => kind === 'runbook');
  if (!section) return null;
  return (
    <Section title={section.title}>
      <ul className={classes.rows}>
        {section.claims.map(({ command, ...claim }) => (
          <li key={claim.id}>
            <Stack gap={4}>
              {command && <CodeBlock>{command}</CodeBlock>}
              <ClaimText {...claim} />
            </Stack>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function SimilarCases({ cases }: { cases: SimilarCase[] }): ReactNode {
  const t = useText();
  if (cases.length === 0) return null;
  return (
    <Section title={t.similar} description={t.similarHint}>
      <ul className={classes.rows}>
        {cases.map(({ id, diagnosticId, title, state, cause, fix, occurrences, lastSeenAt }) => (
          <li key={id}>
            <Group gap={6}>
              <Anchor component={Link} href={`/diagnostics/${diagnosticId}`} fw={550}>
                {title}
              </Anchor>
              <Badge color={state === 'confirmed' || state === 'corrected' ? 'green' : 'gray'}>
                {t.caseStates[state]}
              </Badge>
            </Group>
            {cause && <div>{`${t.pastCause} ${cause}`}</div>}
            {fix && <div>{`${t.pastFix} ${fix}`}</div>}
            <Text size="xs" c="dimmed">
              {t.seen(occurrences)} <Time value={lastSeenAt} format="ago" />
            </Text>
          </li>
        ))}
      </ul>
    </Section>
  );
}
