import { ApiError } from '@inquest/client';
import type { PersonalThing } from '@inquest/contracts';
import { List } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { useAction } from '../api';
import { useConfirm } from '../ui';
import { useErrorText } from '../api/error-text';
import { useText } from './text';

/** Shares a diagnosis. If that would show something personal, it lists what, and asks first. */
export function useSharing(id: string): { share: () => void; isPending: boolean } {
  const t = useText();
  const confirm = useConfirm();
  const errorText = useErrorText();
  const attempt = useAction('shareDiagnostic', { done: t.shared, inline: true });
  const insist = useAction('shareDiagnostic', { done: t.shared });
  const ask = (personal: PersonalThing[]): void =>
    confirm({
      title: t.sharePersonalTitle,
      message: (
        <>
          {t.sharePersonal}
          <List size="sm" mt="xs">
            {personal.map(({ kind, name }) => (
              <List.Item key={`${kind} ${name}`}>{t.personalKinds[kind](name)}</List.Item>
            ))}
          </List>
        </>
      ),
      confirmLabel: t.shareAnyway,
      onConfirm: () => insist.mutate({ id, shared: true, includePersonal: true }),
    });
  const onError = (error: Error): void => {
    if (error instanceof ApiError && error.code === 'SHARES_PERSONAL') ask(error.problem.personal as PersonalThing[]);
    else notifications.show({ color: 'red', message: errorText(error) });
  };
  return {
    share: () => attempt.mutate({ id, shared: true }, { onError }),
    isPending: attempt.isPending || insist.isPending,
  };
}
