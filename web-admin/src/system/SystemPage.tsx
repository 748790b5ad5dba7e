import type { FailedJob, Output } from '@inquest/contracts';
import { Alert, SimpleGrid, Text } from '@mantine/core';
import { IconCheck } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useAction, useApi, usePaged } from '../api';
import { defineText, plural } from '../i18n';
import { RowButton, DataTable, Empty, Loaded, Page, PagedTable, Section, Stat, Time, type Column } from '../ui';

const useText = defineText({
  en: {
    title: 'System health',
    replicas: (count: number) => (count ? plural(count, 'replica') : 'Down'),
    noRedis: 'Redis cannot be used, so work starts a few seconds late',
    redis: (up: boolean): string => (up ? 'Up' : 'Down'),
    queues: 'Queues',
    job: 'Job',
    open: 'Waiting or running',
    retrying: 'Retrying',
    failed: 'Failed',
    oldest: 'Oldest',
    idle: 'No work is waiting',
    failedJobs: 'Failed jobs',
    failedHint:
      'These used up their attempts. Fix the cause, then retry. A diagnosis that failed is run again from its own page.',
    error: 'Why',
    noFailures: 'No job has failed',
    retry: 'Retry',
    retried: 'It will run again.',
    dismiss: 'Dismiss',
    storesNothing: 'Alerts are being refused',
  },
  zh: {
    title: '系统状态',
    replicas: (count) => (count ? `${count} 个副本` : '不可用'),
    noRedis: 'Redis 不可用，任务会晚几秒开始',
    redis: (up) => (up ? '正常' : '不可用'),
    queues: '队列',
    job: '任务',
    open: '等待或运行中',
    retrying: '重试中',
    failed: '失败',
    oldest: '最早',
    idle: '没有等待中的任务',
    failedJobs: '失败的任务',
    failedHint: '这些任务已用完重试次数。请先排除原因再重试。失败的诊断请在其页面中重新运行。',
    error: '原因',
    noFailures: '没有失败的任务',
    retry: '重试',
    retried: '任务将重新运行。',
    dismiss: '忽略',
    storesNothing: '告警正被拒收',
  },
});

const LIVE = { refetchInterval: 3000 };

export default function SystemPage(): ReactNode {
  const t = useText();
  const health = useApi('getSystemHealth', {}, LIVE);
  const failed = usePaged('listFailedJobs', {}, LIVE);
  const retry = useAction('retryJob', { done: t.retried });
  const dismiss = useAction('retryJob');
  const queueColumns: Column<Output<'getSystemHealth'>['queues'][number]>[] = [
    { title: t.job, cell: ({ name }) => name },
    ...(['open', 'retrying', 'failed'] as const).map((count) => ({
      title: t[count],
      align: 'right' as const,
      cell: (queue: Record<typeof count, number>) => queue[count],
    })),
    { title: t.oldest, align: 'right', cell: ({ oldestAt }) => oldestAt && <Time value={oldestAt} format="ago" /> },
  ];
  const jobColumns: Column<FailedJob>[] = [
    {
      title: t.job,
      cell: ({ name, payload }) => (
        <div style={{ overflowWrap: 'anywhere' }}>
          {name}
          <Text size="xs" c="dimmed" ff="monospace">
            {JSON.stringify(payload)}
          </Text>
        </div>
      ),
    },
    { title: t.error, cell: ({ error }) => error },
    { title: t.failed, cell: ({ failedAt }) => <Time value={failedAt} /> },
    {
      width: 90,
      cell: ({ id, name, final }) => (
        <RowButton
          label={final ? t.dismiss : t.retry}
          of={name}
          onClick={() => (final ? dismiss : retry).mutate({ id })}
        />
      ),
    },
  ];
  return (
    <Page title={t.title} description={health.data && `Inquest ${health.data.version}`}>
      <Loaded query={health}>
        {({ services, redis, redisFault, writeFault, queues }) => (
          <>
            {writeFault && (
              <Alert color="red" title={t.storesNothing}>
                {writeFault}
              </Alert>
            )}
            {redisFault && (
              <Alert color="yellow" title={t.noRedis}>
                {redisFault}
              </Alert>
            )}
            <SimpleGrid cols={{ base: 2, sm: 4 }} spacing="xs">
              {services.map(({ name, replicas }) => (
                <Stat key={name} label={name} value={t.replicas(replicas)} highlighted={replicas === 0} />
              ))}
              <Stat label="Redis" value={t.redis(redis)} highlighted={!redis} />
            </SimpleGrid>
            <Section title={t.queues}>
              <DataTable
                rows={queues}
                columns={queueColumns}
                rowKey={({ name }) => name}
                empty={<Empty icon={IconCheck} title={t.idle} />}
              />
            </Section>
          </>
        )}
      </Loaded>
      <Section title={t.failedJobs} description={t.failedHint}>
        <PagedTable paged={failed} columns={jobColumns} empty={<Empty icon={IconCheck} title={t.noFailures} />} />
      </Section>
    </Page>
  );
}
