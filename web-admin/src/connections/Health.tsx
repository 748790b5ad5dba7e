import type { Connection, Output } from '@inquest/contracts';
import { Alert, Badge } from '@mantine/core';
import type { ReactNode } from 'react';
import { useServerText } from '../ui';
import { useText } from './text';

const COLOURS = { ok: 'teal', failing: 'red', unknown: 'gray', off: 'gray' };

export function HealthBadge({ enabled, health }: Connection): ReactNode {
  const state = !enabled ? 'off' : !health ? 'unknown' : health.ok ? 'ok' : 'failing';
  return (
    <Badge color={COLOURS[state]} miw="max-content">
      {useText().states[state]}
    </Badge>
  );
}

export function TestResult({ result }: { result?: Output<'testConnection'> }): ReactNode {
  const say = useServerText();
  if (!result) return null;
  return (
    <Alert color={result.ok ? 'teal' : 'red'} p="sm" style={{ overflowWrap: 'anywhere' }}>
      {say(result.message)}
    </Alert>
  );
}
