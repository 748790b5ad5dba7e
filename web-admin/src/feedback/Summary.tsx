import type { FeedbackReason, Output } from '@inquest/contracts';
import { Button, SimpleGrid, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { DataTable, Section, Stat, type Column } from '../ui';
import { useText } from './text';
import { REASONS, useVoteText } from './vote-text';

type Totals = Output<'getFeedbackSummary'>;
type Cell = Totals['pendingMatrix'][number];

interface SummaryProps {
  totals: Totals;
  onPick: (agentId: string, reason: FeedbackReason) => void;
}

export function Summary({ totals: { pendingCount, byReason, pendingMatrix }, onPick }: SummaryProps): ReactNode {
  const t = useText();
  const { reasons } = useVoteText();
  const agents = [...new Map(pendingMatrix.map((cell) => [cell.agentId, cell])).values()];
  const nameOf = ({ agentName }: Cell): string => agentName ?? t.deletedAgent;
  const columns: Column<Cell>[] = [
    { title: t.agent, cell: nameOf },
    ...REASONS.map((reason): Column<Cell> => ({
      title: reasons[reason],
      align: 'right',
      cell: (agent) => {
        const count = pendingMatrix.find((cell) => cell.agentId === agent.agentId && cell.reason === reason)?.count;
        if (!count)
          return (
            <Text span size="sm" c="dimmed" px={8}>
              0
            </Text>
          );
        return (
          <Button
            size="compact-sm"
            variant="light"
            color="orange"
            aria-label={t.cell(count, nameOf(agent), reasons[reason])}
            onClick={() => onPick(agent.agentId, reason)}
          >
            {count.toLocaleString()}
          </Button>
        );
      },
    })),
  ];
  return (
    <>
      <SimpleGrid cols={{ base: 3, md: 6 }} spacing="xs">
        <Stat label={t.pending} value={pendingCount} highlighted={pendingCount > 0} />
        {REASONS.map((reason) => (
          <Stat key={reason} label={reasons[reason]} value={byReason[reason]} />
        ))}
      </SimpleGrid>
      {agents.length > 0 && (
        <Section title={t.matrix}>
          <DataTable rows={agents} columns={columns} rowKey={({ agentId }) => agentId} />
        </Section>
      )}
    </>
  );
}
