import type { AlertFormat } from '@inquest/contracts';
import { Button, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAction } from '../api';
import { CodeBlock } from '../ui';
import { SNIPPETS } from './snippets';
import { useText } from './text';

/** What to paste into a sender, with a button that makes its ingest-only key and fills it in. */
export function ReceiverSnippet({ format = 'alertmanager' }: { format?: AlertFormat }): ReactNode {
  const t = useText();
  const makeKey = useAction('createKey', { refresh: false });
  const key = makeKey.data?.key;
  return (
    <Stack gap="xs">
      <Group justify="space-between" gap="xs">
        <Text size="sm" flex="1 1 280px">
          {t.steps[format]}
        </Text>
        {!key && (
          <Button
            size="xs"
            variant="light"
            loading={makeKey.isPending}
            onClick={() => makeKey.mutate({ name: `${format} alerts`, scopes: ['alerts:ingest'] })}
          >
            {t.makeKey}
          </Button>
        )}
      </Group>
      {key && (
        <Text size="sm" fw={600} role="status">
          {t.keyShownOnce}
        </Text>
      )}
      <CodeBlock>{SNIPPETS[format](`${location.origin}/v1/ingest/${format}`, key ?? 'YOUR_KEY')}</CodeBlock>
      {['localhost', '127.0.0.1', '[::1]'].includes(location.hostname) && (
        <Text size="xs" c="dimmed">
          {t.loopback}
        </Text>
      )}
    </Stack>
  );
}
