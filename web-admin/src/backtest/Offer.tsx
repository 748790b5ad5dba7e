import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import { useAction, useApi, useCan } from '../api';
import { Section } from '../ui';
import { useText } from './text';

export const openBacktest = ({ id }: { id: string }): void => navigate(`/backtests/${id}`);

export function useMayBacktest(): boolean {
  const can = useCan();
  return can('diagnostics:write') && can('alerts:read');
}

export function StartButton(): ReactNode {
  const t = useText();
  const start = useAction('startBacktest', { onSuccess: openBacktest });
  return (
    <Button loading={start.isPending} onClick={() => start.mutate({})}>
      {t.start}
    </Button>
  );
}

export function BacktestOffer(): ReactNode {
  const t = useText();
  const allowed = useMayBacktest();
  const { data } = useApi('listBacktests', { limit: 1 }, { enabled: allowed });
  if (!allowed || !data) return null;
  const [latest] = data.items;
  const action =
    latest && !latest.reason && latest.status !== 'cancelled' ? (
      <Button component={Link} href="/backtests" variant="default">
        {t.see}
      </Button>
    ) : (
      <StartButton />
    );
  return <Section title={t.offer} description={t.hint} actions={action} />;
}
