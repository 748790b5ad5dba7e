import type { AuditChange } from '@inquest/contracts';
import { Anchor, Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useLanguage } from '../i18n';
import { KIND_TEXT } from './audit-text';
import { useText } from './text';

const SHOWN_AT_FIRST = 3;

const isWords = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

function Change({ change: { kind, name, action, fields } }: { change: AuditChange }): ReactNode {
  const t = useText();
  const language = useLanguage();
  const show = (value: unknown): string => {
    const text = isWords(value)
      ? value.join(', ')
      : typeof value === 'object'
        ? value && JSON.stringify(value)
        : String(value);
    return text || t.noValue;
  };
  const lines =
    action === 'changed'
      ? fields.map(({ field, before, after }) => `${field}: ${show(before)} → ${show(after)}`)
      : [
          fields
            .filter(({ field }) => field !== 'name')
            .map(({ field, before, after }) => `${field}: ${show(before ?? after)}`)
            .join(' · '),
        ];
  return (
    <div style={{ overflowWrap: 'anywhere' }}>
      {`${t.changeActions[action]} ${KIND_TEXT[kind]?.[language] ?? kind} `}
      <b>{name}</b>
      {lines.map((line) => (
        <Text key={line} size="xs" c="dimmed">
          {line}
        </Text>
      ))}
    </div>
  );
}

/** What one entry of the audit log changed, with the old and new values. */
export function AuditChanges({ changes }: { changes: AuditChange[] }): ReactNode {
  const t = useText();
  const [shown, setShown] = useState(SHOWN_AT_FIRST);
  return (
    <Stack gap={4} align="flex-start">
      {changes.slice(0, shown).map((change) => (
        <Change key={`${change.kind} ${change.id}`} change={change} />
      ))}
      {changes.length > shown && (
        <Anchor component="button" size="xs" onClick={() => setShown(changes.length)}>
          {t.moreChanges(changes.length - shown)}
        </Anchor>
      )}
    </Stack>
  );
}
