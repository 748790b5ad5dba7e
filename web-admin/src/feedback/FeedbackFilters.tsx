import type { Request } from '@inquest/contracts';
import { NativeSelect, SimpleGrid, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useApi, useCan, useUrlState } from '../api';
import { Loaded, optionsOf, useCommonText } from '../ui';
import { Summary } from './Summary';
import { useText } from './text';
import { useVoteText } from './vote-text';

export const FILTERS = { status: 'PENDING', agentId: '', reason: '', source: '', from: '', to: '' };

/** A date means that whole day, in the viewer's zone. */
export function toRequest({ from, to, ...rest }: typeof FILTERS): Request<'listFeedback'> {
  const instant = (local: string): string => (Number.isNaN(Date.parse(local)) ? '' : new Date(local).toISOString());
  const fields = { ...rest, from: from && instant(`${from}T00:00`), to: to && instant(`${to}T23:59:59.999`) };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value));
}

/** The summary, whose cells choose an agent and a reason, and a field for each filter. */
export function FeedbackFilters(): ReactNode {
  const t = useText();
  const common = useCommonText();
  const vote = useVoteText();
  const can = useCan();
  const [filters, setFilters] = useUrlState(FILTERS);
  const summary = useApi('getFeedbackSummary', {});
  const agents = useApi('listAgents', { limit: 500 }, { enabled: can('agents:read') }).data?.items ?? [];
  const filter = (
    field: keyof typeof FILTERS,
  ): { value: string; onChange: (event: { currentTarget: { value: string } }) => void } => ({
    value: filters[field],
    onChange: ({ currentTarget }) => setFilters({ [field]: currentTarget.value }),
  });
  const agentNames = Object.fromEntries([
    ...(summary.data?.pendingMatrix.map(({ agentId, agentName }) => [agentId, agentName ?? t.deletedAgent]) ?? []),
    ...agents.map(({ id, name }) => [id, name]),
  ]) as Record<string, string>;
  const choices = [
    ['status', common.status, t.statuses],
    ['agentId', t.agent, agentNames],
    ['reason', vote.reason, vote.reasons],
    ['source', t.source, t.sources],
  ] as const;
  return (
    <>
      <Loaded query={summary}>
        {(totals) => (
          <Summary totals={totals} onPick={(agentId, reason) => setFilters({ ...FILTERS, agentId, reason })} />
        )}
      </Loaded>
      <SimpleGrid cols={{ base: 2, sm: 3, md: 6 }} spacing="xs">
        {choices.map(([field, label, labels]) => (
          <NativeSelect key={field} label={label} data={optionsOf({ '': common.all, ...labels })} {...filter(field)} />
        ))}
        <TextInput type="date" label={t.from} {...filter('from')} />
        <TextInput type="date" label={t.to} {...filter('to')} />
      </SimpleGrid>
    </>
  );
}
