import type { Backtest } from '@inquest/contracts';
import { Alert, Button, Group, Paper, Progress, SimpleGrid, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAction, useCan } from '../api';
import { useLanguage } from '../i18n';
import { Empty, Stat } from '../ui';
import { Outages } from './Outages';
import { useText } from './text';

export const isUnderWay = (backtest?: Backtest): boolean =>
  backtest?.status === 'finding' || backtest?.status === 'diagnosing';

function UnderWay({ backtest: { id, status, counts } }: { backtest: Backtest }): ReactNode {
  const t = useText();
  const can = useCan();
  const cancel = useAction('cancelBacktest');
  const finding = status === 'finding';
  const label = finding ? t.finding : t.progress(counts.done, counts.outages);
  return (
    <Paper withBorder p="md">
      <Group justify="space-between" mb="xs" wrap="nowrap">
        <div>
          <Text fw={600} role="status">
            {label}
          </Text>
          <Text size="sm" c="dimmed">
            {t.givesWay}
          </Text>
        </div>
        {can('diagnostics:write') && (
          <Button variant="default" flex="none" loading={cancel.isPending} onClick={() => cancel.mutate({ id })}>
            {t.cancel}
          </Button>
        )}
      </Group>
      <Progress aria-label={label} animated={finding} value={finding ? 100 : (100 * counts.done) / counts.outages} />
    </Paper>
  );
}

function Problems({ title, color, lines }: { title: string; color: string; lines: string[] }): ReactNode {
  if (!lines.length) return null;
  return (
    <Alert color={color} title={title} p="sm" style={{ overflowWrap: 'anywhere' }}>
      {lines.map((line) => (
        <div key={line}>{line}</div>
      ))}
    </Alert>
  );
}

function Verdicts({ backtest }: { backtest: Backtest }): ReactNode {
  const { id, counts } = backtest;
  const t = useText();
  const can = useCan();
  const keep = useAction('keepBacktestCases');
  const keepButton = counts.keepable > 0 && can('knowledge:write') && (
    <Button variant="light" loading={keep.isPending} onClick={() => keep.mutate({ id })}>
      {t.keep(counts.keepable)}
    </Button>
  );
  const marked = counts.right + counts.wrong;
  return (
    <>
      <SimpleGrid cols={{ base: 2, md: counts.compared ? 5 : 4 }} spacing="xs">
        <Stat label={t.outages} value={counts.outages} />
        <Stat label={t.rootCause} value={counts.rootCause} />
        <Stat label={t.inconclusive} value={counts.inconclusive} />
        <Stat label={t.score} value={marked ? t.scoreOf(counts.right, marked) : '–'} />
        {counts.compared > 0 && (
          <Stat
            label={t.changedCount}
            value={t.share(counts.changed, counts.compared)}
            highlighted={counts.changed > 0}
          />
        )}
      </SimpleGrid>
      <Problems title={t.notKept} color="yellow" lines={keep.data?.refused ?? []} />
      <Outages backtest={backtest} action={keepButton} />
    </>
  );
}

export function Results({ backtest }: { backtest: Backtest }): ReactNode {
  const t = useText();
  const language = useLanguage();
  const { status, reason, errors, counts } = backtest;
  const failed = status === 'failed';
  return (
    <Stack gap="md">
      {isUnderWay(backtest) && <UnderWay backtest={backtest} />}
      {status === 'cancelled' && (
        <Alert color="gray" p="sm">
          {t.cancelled} {counts.outages > 0 && t.progress(counts.done, counts.outages)}
        </Alert>
      )}
      <Problems title={failed ? t.failed : t.unread} color={failed ? 'red' : 'yellow'} lines={errors} />
      {reason && (
        <Empty title={t.none} hint={reason[language]}>
          {reason.code === 'no_connection' && (
            <Button component={Link} href="/start">
              {t.connect}
            </Button>
          )}
        </Empty>
      )}
      {counts.outages > 0 && <Verdicts backtest={backtest} />}
      {counts.leftOut > 0 && (
        <Text size="sm" c="dimmed">
          {t.leftOut(counts.leftOut)}
        </Text>
      )}
    </Stack>
  );
}
