import type { Claim, Report, SectionKind } from '@inquest/contracts';
import { Anchor, Badge, Box, Text } from '@mantine/core';
import { IconAlertTriangle, IconCheck } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { CodeBlock } from '../ui';
import classes from './Diagnosis.module.css';
import { Citations } from './evidence/Citations';
import { useLocalTimes } from './local-times';
import { useText } from './text';

export const claimsOf = (report: Report | null, ...kinds: SectionKind[]): Claim[] =>
  report?.sections.filter(({ kind }) => kinds.includes(kind)).flatMap(({ claims }) => claims) ?? [];

type ClaimProps = Pick<Claim, 'text' | 'evidenceIds'> & Partial<Pick<Claim, 'verification' | 'problems' | 'command'>>;

/** A click anywhere on a claim opens its first evidence. The keyboard reaches each through its citations. */
export function ClaimText({ text, evidenceIds, verification, problems = [], command }: ClaimProps): ReactNode {
  const t = useText();
  const localTimes = useLocalTimes();
  const [first] = evidenceIds;
  const badge = { component: 'span', size: 'sm', ml: 4 } as const;
  return (
    <>
      <div
        className={classes.claim}
        data-cites={first}
        data-verification={verification}
        onClick={({ currentTarget }) => getSelection()?.isCollapsed && currentTarget.querySelector('button')?.click()}
      >
        <span>{localTimes(text)}</span> <Citations ids={evidenceIds} />
        {verification === 'verified' && (
          <Badge {...badge} color="green" title={t.verifiedHint} leftSection={<IconCheck size={11} />}>
            {t.verified}
          </Badge>
        )}
        {verification === 'suggested' && (
          <Badge {...badge} color="gray" title={t.suggestedHint}>
            {t.suggested}
          </Badge>
        )}
        {verification === 'unverified' && (
          <Badge {...badge} color="orange" title={t.unverifiedHint} leftSection={<IconAlertTriangle size={11} />}>
            {t.unverified}
          </Badge>
        )}
      </div>
      {problems.map((problem) => (
        <Text key={problem} size="xs" c="orange">
          {problem}
        </Text>
      ))}
      {command && (
        <Box mt={4}>
          <CodeBlock>{command}</CodeBlock>
        </Box>
      )}
    </>
  );
}

const STEP = 24;

/** The first items of a long list, and a button that shows more. */
export function useFirst<Item>(items: Item[], first: number): [shown: Item[], more: ReactNode] {
  const t = useText();
  const [extra, setExtra] = useState(0);
  const next = Math.min(STEP, items.length - first - extra);
  const more = next > 0 && (
    <Anchor component="button" type="button" fz="xs" mt={6} display="block" onClick={() => setExtra(extra + next)}>
      {t.showMore(next)}
    </Anchor>
  );
  return [items.slice(0, first + extra), more];
}

export function Claims({ claims, first = 6 }: { claims: ClaimProps[]; first?: number }): ReactNode {
  const [shown, more] = useFirst(claims, first);
  return (
    <>
      <ul className={classes.list}>
        {shown.map((claim, index) => (
          <li key={index}>
            <ClaimText {...claim} />
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}

export function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <h3 className={classes.eyebrow}>{title}</h3>
      {children}
    </div>
  );
}
