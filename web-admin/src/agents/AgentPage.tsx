import type { Agent } from '@inquest/contracts';
import { Badge, Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLocation, useParams } from 'wouter';
import { useAction, useApi } from '../api';
import { Loaded, Page, Section, useCommonText, useConfirm } from '../ui';
import { AgentForm } from './AgentForm';
import { Experiences } from './Experiences';
import { useText } from './text';

export default function AgentPage(): ReactNode {
  const t = useText();
  return (
    <Loaded query={useApi('getAgent', useParams<{ id: string }>())}>
      {(agent) => (
        <Page title={agent.name} back={{ href: '/admin/agents', label: t.agents }} actions={<Actions agent={agent} />}>
          <Experiences agentId={agent.id} />
          <Section title={t.settings}>
            <AgentForm key={agent.id} agent={agent} />
          </Section>
        </Page>
      )}
    </Loaded>
  );
}

function Actions({ agent: { id, name, isDefault } }: { agent: Agent }): ReactNode {
  const t = useText();
  const common = useCommonText();
  const [, navigate] = useLocation();
  const update = useAction('updateAgent');
  const remove = useAction('deleteAgent', { onSuccess: () => navigate('/admin/agents') });
  const confirm = useConfirm();
  if (isDefault) return <Badge color="teal">{t.isDefault}</Badge>;
  return (
    <>
      <Button variant="default" onClick={() => update.mutate({ id, isDefault: true })}>
        {t.makeDefault}
      </Button>
      <Button
        variant="light"
        color="red"
        onClick={() =>
          confirm({ title: common.deleteNamed(name), message: t.deleteWarning, onConfirm: () => remove.mutate({ id }) })
        }
      >
        {common.delete}
      </Button>
    </>
  );
}
