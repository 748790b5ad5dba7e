import type { Incident } from '@inquest/contracts';
import { Button } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useAction, useCan, useSession } from '../api';
import { AssignDialog } from './AssignDialog';
import { isActive } from './IncidentCells';
import { MergeDialog } from './MergeDialog';
import { SilenceDialog } from './SilenceDialog';
import { useText } from './text';

type DialogName = 'assign' | 'silence' | 'merge';

interface ActionButtonProps {
  operation: 'takeIncident' | 'acknowledgeIncident' | 'resolveIncident' | 'reopenIncident';
  id: string;
  label: string;
}

function ActionButton({ operation, id, label }: ActionButtonProps): ReactNode {
  const action = useAction(operation);
  return (
    <Button variant="default" loading={action.isPending} onClick={() => action.mutate({ id })}>
      {label}
    </Button>
  );
}

export function IncidentActions({ incident }: { incident: Incident }): ReactNode {
  const t = useText();
  const can = useCan();
  const { user } = useSession();
  const [dialog, show] = useState<DialogName | null>(null);
  const close = (): void => show(null);
  const { id, status, assignee, silenceable } = incident;
  const active = isActive(incident);
  const opener = (name: DialogName): ReactNode => (
    <Button variant="default" onClick={() => show(name)}>
      {t[name]}
    </Button>
  );
  return (
    <>
      {can('incidents:write') && (
        <>
          {active && assignee?.id !== user.id && <ActionButton operation="takeIncident" id={id} label={t.take} />}
          <ActionButton
            operation={status === 'open' ? 'acknowledgeIncident' : 'reopenIncident'}
            id={id}
            label={status === 'open' ? t.acknowledge : active ? t.unacknowledge : t.reopen}
          />
          {active && <ActionButton operation="resolveIncident" id={id} label={t.resolve} />}
          {opener('assign')}
          {opener('merge')}
        </>
      )}
      {silenceable && can('alerts:silence') && opener('silence')}
      {dialog === 'assign' && <AssignDialog incident={incident} onClose={close} />}
      {dialog === 'silence' && <SilenceDialog id={id} onClose={close} />}
      {dialog === 'merge' && <MergeDialog id={id} onClose={close} />}
    </>
  );
}
