import { formatValue } from '@inquest/analysis/units';
import type { Evidence, ToolAudit } from '@inquest/contracts';
import { ActionIcon, Badge, Button, CloseButton, Group, Stack, Text, Title } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { IconChevronDown, IconChevronUp, IconExternalLink } from '@tabler/icons-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { queryClient } from '../../api';
import { useLanguage } from '../../i18n';
import { CodeBlock, Time, useCommonText } from '../../ui';
import { Part } from '../Claims';
import { FindingChart } from '../findings/FindingChart';
import type { Chain } from '../live/apply-events';
import { useLocalTimes } from '../local-times';
import { useText as usePageText } from '../text';
import { Citations } from './Citations';
import classes from './Evidence.module.css';
import { useText } from './text';

interface PanelProps {
  chain: Chain;
  evidence: Evidence;
  /** An empty id closes the panel. */
  open: (id: string) => void;
}

export function EvidencePanel({ chain, evidence, open }: PanelProps): ReactNode {
  const t = useText();
  const common = useCommonText();
  const { statuses } = usePageText();
  const panel = useRef<HTMLElement>(null);
  const { id, number, kind, status } = evidence;
  const [before, after] = [-1, 1].map((step) => chain.evidence[chain.evidence.indexOf(evidence) + step]);
  useHotkeys([
    ['Escape', () => open(''), { preventDefault: false }],
    ['K', () => before && open(before.id)],
    ['J', () => after && open(after.id)],
  ]);
  useEffect(() => {
    if (!panel.current?.contains(document.activeElement)) panel.current?.focus({ preventScroll: true });
    panel.current?.scrollTo(0, 0);
  }, [id]);
  const arrow = { variant: 'subtle', color: 'gray' } as const;
  return (
    <aside ref={panel} tabIndex={-1} className={classes.panel} aria-label={t.panel(number)}>
      <Group gap={6} wrap="nowrap" className={classes.bar}>
        <Title order={2}>{t.panel(number)}</Title>
        <Badge color="gray">{t.kinds[kind]}</Badge>
        {status !== 'ok' && <Badge color={status === 'failed' ? 'red' : 'yellow'}>{statuses[status]}</Badge>}
        <ActionIcon
          {...arrow}
          ml="auto"
          aria-label={t.previous}
          disabled={!before}
          onClick={() => before && open(before.id)}
        >
          <IconChevronUp size={16} />
        </ActionIcon>
        <ActionIcon {...arrow} aria-label={t.next} disabled={!after} onClick={() => after && open(after.id)}>
          <IconChevronDown size={16} />
        </ActionIcon>
        <CloseButton aria-label={common.close} onClick={() => open('')} />
      </Group>
      <Details chain={chain} evidence={evidence} />
    </aside>
  );
}

function Details({ chain, evidence }: Omit<PanelProps, 'open'>): ReactNode {
  const t = useText();
  const language = useLanguage();
  const localTimes = useLocalTimes();
  const { finding, stepId, from, to, link, query, excerpt } = evidence;
  const audit = chain.toolAudits.find((item) => item.stepId === stepId);
  // The stream carries no audits, so one that was written since the chain was read has to be fetched.
  const missing = !audit && chain.steps.find((step) => step.id === stepId)?.auditId;
  useEffect(() => {
    if (missing) void queryClient.invalidateQueries({ queryKey: ['getEvidenceChain'] });
  }, [missing]);
  const result = finding && stepId && chain.evidence.find((item) => item.stepId === stepId && !item.finding);
  const stored = finding ? finding.examples?.join('\n\n') : excerpt;
  return (
    <Stack gap="md" p="md">
      <Text fw={550}>{finding ? localTimes(finding.text[language]) : evidence.title}</Text>
      {finding?.chart && <FindingChart finding={finding} analysis={chain.task.analysis} height={180} />}
      <Fields
        fields={[
          [t.source, evidence.source],
          [
            t.range,
            from && to && (
              <>
                <Time value={from} /> – <Time value={to} />
              </>
            ),
          ],
          [t.from, result && <Citations ids={[result.id]} />],
        ]}
      />
      {query && (
        <Part title={t.query}>
          <CodeBlock>{query}</CodeBlock>
        </Part>
      )}
      {link && /^https?:\/\//i.test(link) && (
        <Button
          component="a"
          href={link}
          target="_blank"
          rel="noreferrer"
          variant="default"
          size="xs"
          w="fit-content"
          rightSection={<IconExternalLink size={14} />}
        >
          {t.open}
        </Button>
      )}
      {stored && (
        <Part title={evidence.status === 'failed' ? t.error : finding ? t.examples : t.excerpt}>
          <CodeBlock>{stored}</CodeBlock>
        </Part>
      )}
      {audit && <Audit audit={audit} />}
    </Stack>
  );
}

function Audit({ audit }: { audit: ToolAudit }): ReactNode {
  const t = useText();
  const { statuses } = usePageText();
  const outcomes: Record<string, string> = {
    ...statuses,
    started: statuses.running,
    needs_approval: statuses.awaiting_approval,
  };
  const took = audit.durationMs === null ? '' : ` · ${formatValue(Math.round(audit.durationMs) || 1, 'milliseconds')}`;
  return (
    <Part title={t.audit}>
      <Fields
        fields={[
          [t.tool, [audit.connectionName, audit.tool].filter(Boolean).join(' · ')],
          [t.called, <Time value={audit.startedAt} />],
          [t.outcome, (outcomes[audit.status] ?? t.unknown) + took],
          [t.approvedBy, audit.approvedByName],
          [t.auditId, audit.id],
          [
            t.arguments,
            Object.keys(audit.arguments).length > 0 && (
              <CodeBlock>{JSON.stringify(audit.arguments, null, 2)}</CodeBlock>
            ),
          ],
        ]}
      />
    </Part>
  );
}

function Fields({ fields }: { fields: [name: string, value: ReactNode][] }): ReactNode {
  return (
    <dl className={classes.fields}>
      {fields
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
