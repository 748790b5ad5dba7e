import type { AlertMapping } from '@inquest/contracts';
import { Badge, Button, Group, Paper, Stack, Text, Textarea } from '@mantine/core';
import { useEffect, useState, type ReactNode } from 'react';
import { AlertName } from '../alerts/AlertCells';
import { useText as useAlertText } from '../alerts/text';
import { useAction, useApi } from '../api';
import { ErrorAlert, Time } from '../ui';
import { useText } from './text';

const CODE = { resize: 'vertical', spellCheck: false, styles: { input: { fontFamily: 'monospace' } } } as const;

export const writeMapping = (mapping: Partial<AlertMapping>): string => JSON.stringify(mapping, null, 2);

/** The server checks its fields. */
export function readMapping(text: string): AlertMapping | undefined {
  try {
    return JSON.parse(text) as AlertMapping;
  } catch {
    return undefined;
  }
}

/** A mapping, and what it makes of a sample payload. */
export function MappingFields({ value, onChange }: { value: string; onChange: (value: string) => void }): ReactNode {
  const t = useText();
  const alertText = useAlertText();
  const [payload, setPayload] = useState('');
  const presets = useApi('listMappingPresets', {});
  const preview = useAction('previewAlerts', { inline: true, refresh: false });
  const mapping = readMapping(value);
  const { items = [], rejected = [], warning } = preview.data ?? {};
  // A preview is valid only for the mapping and the sample that it was made from.
  const { reset } = preview;
  useEffect(() => reset(), [value, payload, reset]);
  return (
    <Stack gap="xs">
      <Textarea
        label={t.mapping}
        description={t.mappingHint}
        rows={10}
        {...CODE}
        value={value}
        error={!mapping && t.notJson}
        onChange={({ currentTarget }) => onChange(currentTarget.value)}
      />
      <Group gap={6} fz="sm">
        {t.preset}
        {presets.data?.items.map((preset) => (
          <Button
            key={preset.name}
            size="compact-xs"
            variant="default"
            onClick={() => onChange(writeMapping(preset.mapping))}
          >
            {preset.name}
          </Button>
        ))}
      </Group>
      <Textarea
        label={t.sample}
        rows={4}
        {...CODE}
        value={payload}
        onChange={({ currentTarget }) => setPayload(currentTarget.value)}
      />
      <Button
        variant="light"
        size="xs"
        w="fit-content"
        disabled={!mapping || !payload}
        loading={preview.isPending}
        onClick={() => preview.mutate({ mapping, payload })}
      >
        {t.preview}
      </Button>
      <ErrorAlert error={preview.error} />
      {items.map((alert, index) => (
        <Paper key={index} withBorder p="xs">
          <AlertName alert={alert}>
            <Badge color={alert.status === 'firing' ? 'red' : 'green'}>{alertText.states[alert.status]}</Badge>
            <Text span size="sm" c="dimmed">
              {alert.startsAt ? (
                <>
                  {alertText.started} <Time value={alert.startsAt} />
                </>
              ) : (
                t.onArrival
              )}
            </Text>
          </AlertName>
        </Paper>
      ))}
      {warning && (
        <Text size="sm" c="orange">
          {warning}
        </Text>
      )}
      {rejected.map(({ index, reason }) => (
        <Text key={index} size="sm" c="red">
          #{index + 1}: {reason}
        </Text>
      ))}
      {preview.data && items.length + rejected.length === 0 && <Text size="sm">{t.noAlert}</Text>}
    </Stack>
  );
}
