import { Textarea } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useAction } from '../api';
import { required } from '../required';
import { FormDialog } from '../ui';
import { usePlace } from './place';
import { useText } from './text';
import { parseObject } from './values';

const EXAMPLE = JSON.stringify({ mcpServers: { wiki: { url: 'https://wiki.example.com/mcp' } } }, null, 2);

export function ImportDialog({ onClose }: { onClose: () => void }): ReactNode {
  const t = useText();
  const { owner } = usePlace();
  const action = useAction('importConnections', { inline: true, onSuccess: onClose, done: t.imported });
  const form = useForm({
    initialValues: { json: '' },
    validate: { json: (text) => (parseObject(text.trim()) ? null : t.notJson) },
  });
  const submit = ({ json }: { json: string }): void => {
    const file = required(parseObject(json.trim()), 'a JSON object');
    // VS Code says `servers`, and people also paste just the inner object.
    action.mutate({ owner, mcpServers: (file.mcpServers ?? file.servers ?? file) as never });
  };
  return (
    <FormDialog title={t.import} size="lg" onClose={onClose} form={form} action={action} onSubmit={submit}>
      <Textarea
        label={t.importLabel}
        description={t.importHint}
        placeholder={EXAMPLE}
        rows={12}
        spellCheck={false}
        styles={{ input: { fontFamily: 'monospace' } }}
        data-autofocus
        {...form.getInputProps('json')}
      />
    </FormDialog>
  );
}
