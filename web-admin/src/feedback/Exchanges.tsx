import { formatValue } from '@inquest/analysis/units';
import { withoutCitations } from '@inquest/client';
import type { Feedback, Output } from '@inquest/contracts';
import { Badge, Group, Paper, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useApi } from '../api';
import { Loaded, Time } from '../ui';
import { Markdown } from '../ui/Markdown';
import { useText } from './text';
import { useVoteText } from './vote-text';

type Exchange = Output<'listFeedbackExchanges'>['items'][number];

/** Nobody reads more than this before writing a lesson. */
const SHOWN = 20;

export function Exchanges({ rows }: { rows: Feedback[] }): ReactNode {
  const t = useText();
  const shown = rows.slice(0, SHOWN);
  const exchanges = useApi('listFeedbackExchanges', { feedbackIds: shown.map(({ id }) => id) });
  return (
    <Loaded query={exchanges}>
      {({ items }) => (
        <Stack gap="sm" miw={0}>
          {shown.map((row) => (
            <Card key={row.id} row={row} exchange={items.find(({ feedbackId }) => feedbackId === row.id)} />
          ))}
          {rows.length > SHOWN && <Text size="sm">{t.more(rows.length - SHOWN)}</Text>}
        </Stack>
      )}
    </Loaded>
  );
}

function Card({ row, exchange }: { row: Feedback; exchange?: Exchange }): ReactNode {
  const t = useText();
  const { reasons } = useVoteText();
  const heading = (text: string): ReactNode => (
    <Text size="xs" fw={600} c="dimmed" mt="xs">
      {text}
    </Text>
  );
  return (
    <Paper component="article" withBorder p="sm" fz="sm" style={{ overflowWrap: 'anywhere' }}>
      <Group gap="xs" fz="xs" c="dimmed">
        <Badge color="red">{reasons[row.reason]}</Badge>
        <Time value={row.createdAt} /> {row.userName}
      </Group>
      {row.comment && (
        <Text size="sm" fw={500} mt={6}>
          {row.comment}
        </Text>
      )}
      {heading(t.question)}
      {exchange?.question ?? t.gone}
      {exchange && (
        <>
          {heading(t.reply)}
          <Paper
            withBorder
            p="xs"
            mah={220}
            tabIndex={0}
            role="group"
            aria-label={t.reply}
            style={{ overflow: 'auto' }}
          >
            {/* The reviewer is shown the exchange, not its evidence. */}
            <Markdown>{withoutCitations(exchange.reply)}</Markdown>
          </Paper>
          {heading(t.trace)}
          {exchange.trace.steps.map(({ round, kind, tool, connectionName, target, status, durationMs }, index) => (
            <Text key={index} size="xs" ff="monospace" c={status === 'failed' ? 'red' : undefined} lineClamp={2}>
              {[
                round,
                connectionName,
                kind === 'model' ? t.modelCall : tool,
                status,
                durationMs !== null && formatValue(durationMs, 'milliseconds'),
                target,
              ]
                .filter((part) => part === 0 || part)
                .join(' · ')}
            </Text>
          ))}
        </>
      )}
    </Paper>
  );
}
