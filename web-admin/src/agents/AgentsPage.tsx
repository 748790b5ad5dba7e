import type { Agent } from '@inquest/contracts';
import { Badge, Button, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useAction, usePaged } from '../api';
import { FormDialog, Page, PagedTable, useCommonText, type Column } from '../ui';
import { useModelOptions } from './AgentForm';
import { useText } from './text';

export default function AgentsPage(): ReactNode {
  const t = useText();
  const common = useCommonText();
  const agents = usePaged('listAgents', {});
  const models = useModelOptions();
  const [adding, setAdding] = useState(false);
  const allowed = (ids: string[] | null): ReactNode => (ids ? ids.length || t.nothing : t.all);
  const columns: Column<Agent>[] = [
    {
      title: common.name,
      cell: ({ name, isDefault }) => (
        <>
          {name} {isDefault && <Badge color="teal">{t.isDefault}</Badge>}
        </>
      ),
    },
    { title: t.model, cell: ({ modelId }) => models.find(({ value }) => value === modelId)?.label ?? t.defaultModel },
    { title: t.connections, cell: ({ connectionIds }) => allowed(connectionIds) },
    { title: t.knowledgeBases, cell: ({ knowledgeBaseIds }) => allowed(knowledgeBaseIds) },
  ];
  return (
    <Page title={t.agents} description={t.hint} actions={<Button onClick={() => setAdding(true)}>{t.newAgent}</Button>}>
      <PagedTable paged={agents} columns={columns} href={({ id }) => `/admin/agents/${id}`} />
      {adding && <NewAgent onClose={() => setAdding(false)} />}
    </Page>
  );
}

function NewAgent({ onClose }: { onClose: () => void }): ReactNode {
  const t = useText();
  const common = useCommonText();
  const [, navigate] = useLocation();
  const form = useForm({ initialValues: { name: '' } });
  const create = useAction('createAgent', { inline: true, onSuccess: ({ id }) => navigate(`/admin/agents/${id}`) });
  return (
    <FormDialog
      title={t.newAgent}
      onClose={onClose}
      form={form}
      action={create}
      onSubmit={create.mutate}
      submitLabel={common.add}
    >
      <TextInput label={common.name} required data-autofocus {...form.getInputProps('name')} />
    </FormDialog>
  );
}
