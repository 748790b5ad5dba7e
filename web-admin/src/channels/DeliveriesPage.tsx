import type { Delivery } from '@inquest/contracts';
import { Anchor, Badge, Group, Stack, Text } from '@mantine/core';
import { IconSend } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAction, useApi, usePaged } from '../api';
import { Empty, NoMatch, Page, PagedTable, RowButton, Time, useChoiceFilter, useCommonText, type Column } from '../ui';
import { useText } from './text';

const COLOURS = { pending: 'yellow', sent: 'teal', failed: 'red', held: 'orange', skipped: 'gray' };

function Outcome({ delivery: { status, attempts, error, nextAttemptAt } }: { delivery: Delivery }): ReactNode {
  const t = useText();
  return (
    <Stack gap={2}>
      <Group gap={6}>
        <Badge color={COLOURS[status]}>{t.statuses[status]}</Badge>
        {error && attempts > 0 && t.attempts(attempts)}
        {error && nextAttemptAt && (
          <span>
            {t.nextAttempt} <Time value={nextAttemptAt} />
          </span>
        )}
      </Group>
      {(error || status === 'held') && (
        <Text size="sm" c={error ? 'red' : 'dimmed'} style={{ overflowWrap: 'anywhere' }}>
          {error ?? t.heldHint}
        </Text>
      )}
    </Stack>
  );
}

export default function DeliveriesPage(): ReactNode {
  const t = useText();
  const common = useCommonText();
  const channels = useApi('listChannels', { limit: 500 }).data?.items ?? [];
  const names = Object.fromEntries(channels.map(({ id, name }) => [id, name]));
  const [channelId, channelFilter] = useChoiceFilter('channel', names, { label: t.channel, any: t.allChannels });
  const [status, statusFilter] = useChoiceFilter('status', t.statuses, { label: common.status, any: t.allStatuses });
  const paged = usePaged('listDeliveries', { channelId, status }, { refetchInterval: 3000 });
  const resend = useAction('resendDelivery');
  const nameOf = ({ kind, title }: Delivery): string =>
    ({ card: title, reply: t.reply(title), overflow: t.overflow })[kind];
  const columns: Column<Delivery>[] = [
    {
      title: t.what,
      cell: (row) =>
        row.incidentId ? (
          <Anchor component={Link} href={`/incidents/${row.incidentId}`} size="sm">
            {nameOf(row)}
          </Anchor>
        ) : (
          nameOf(row)
        ),
    },
    { title: t.channel, cell: ({ channelName }) => channelName },
    { title: common.status, width: '40%', cell: (row) => <Outcome delivery={row} /> },
    { title: t.lastSent, width: 130, cell: ({ sentAt }) => sentAt && <Time value={sentAt} format="ago" /> },
    {
      width: 100,
      align: 'right',
      cell: (row) => <RowButton label={t.resend} of={nameOf(row)} onClick={() => resend.mutate({ id: row.id })} />,
    },
  ];
  return (
    <Page title={t.deliveries} description={t.deliveriesHint}>
      <Group gap="xs">
        {channelFilter}
        {statusFilter}
      </Group>
      <PagedTable
        paged={paged}
        columns={columns}
        empty={
          channelId || status ? <NoMatch /> : <Empty icon={IconSend} title={t.noDeliveries} hint={t.noDeliveriesHint} />
        }
      />
    </Page>
  );
}
