import { reviewedMarkdown, withLinkedCitations } from '@inquest/client';
import { ActionIcon, Button, Menu } from '@mantine/core';
import {
  IconChevronDown,
  IconDots,
  IconLock,
  IconPlayerStop,
  IconRefresh,
  IconTrash,
  IconUsers,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { saveFile, useAction, useCan, useSession, useWork } from '../api';
import { useCommonText, useConfirm } from '../ui';
import { postMortem } from './export/post-mortem';
import { type Chain, isActive } from './live/apply-events';
import { runAgain } from './run-again';
import { useText } from './text';
import { useSharing } from './use-sharing';

const BUTTON = { variant: 'default', size: 'xs' } as const;

export function Actions({ task, evidence }: Pick<Chain, 'task' | 'evidence'>): ReactNode {
  const t = useText();
  const common = useCommonText();
  const can = useCan();
  const [, navigate] = useLocation();
  const confirm = useConfirm();
  const { id, shared } = task;
  const mine = useSession().user.id === task.ownerId;
  const cancel = useAction('cancelDiagnostic');
  const sharing = useSharing(id);
  const unshare = useAction('shareDiagnostic', { done: t.unshared });
  const rerun = useWork(runAgain, { onSuccess: (next) => navigate(`/diagnostics/${next.id}`) });
  const remove = useAction('deleteDiagnostic', { onSuccess: () => navigate('/diagnostics', { replace: true }) });
  const mayWrite = can('diagnostics:write');
  return (
    <>
      {mayWrite && isActive(task) && (
        <Button
          {...BUTTON}
          leftSection={<IconPlayerStop size={14} />}
          loading={cancel.isPending}
          onClick={() => cancel.mutate({ id })}
        >
          {t.stop}
        </Button>
      )}
      {mayWrite && !isActive(task) && (
        <Button
          {...BUTTON}
          leftSection={<IconRefresh size={14} />}
          loading={rerun.isPending}
          onClick={() => rerun.mutate(task)}
        >
          {t.rerun}
        </Button>
      )}
      {mayWrite && mine && !shared && (
        <Button {...BUTTON} leftSection={<IconUsers size={14} />} loading={sharing.isPending} onClick={sharing.share}>
          {t.share}
        </Button>
      )}
      <ExportMenu task={task} evidence={evidence} />
      {(mine || (mayWrite && can('settings:manage'))) && (
        <Menu>
          <Menu.Target>
            <ActionIcon variant="default" size={30} aria-label={t.more}>
              <IconDots size={16} />
            </ActionIcon>
          </Menu.Target>
          <Menu.Dropdown>
            {mine && shared && (
              <Menu.Item leftSection={<IconLock size={15} />} onClick={() => unshare.mutate({ id, shared: false })}>
                {t.unshare}
              </Menu.Item>
            )}
            <Menu.Item
              c="red"
              leftSection={<IconTrash size={15} />}
              onClick={() =>
                confirm({ title: t.deleteTitle, message: t.deleteMessage, onConfirm: () => remove.mutate({ id }) })
              }
            >
              {common.delete}
            </Menu.Item>
          </Menu.Dropdown>
        </Menu>
      )}
    </>
  );
}

function ExportMenu({ task, evidence }: Pick<Chain, 'task' | 'evidence'>): ReactNode {
  const t = useText();
  const { id, report } = task;
  const snapshot = useAction('exportSnapshot', {
    refresh: false,
    onSuccess: (zip) => saveFile(`snapshot-${id}.zip`, zip),
  });
  const url = `${location.origin}/diagnostics/${id}`;
  if (!report) return null;
  return (
    <Menu>
      <Menu.Target>
        <Button {...BUTTON} rightSection={<IconChevronDown size={14} />} loading={snapshot.isPending}>
          {t.export}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item
          onClick={() => saveFile(`report-${id}.md`, withLinkedCitations(reviewedMarkdown(report, task), url))}
        >
          {t.markdown}
        </Menu.Item>
        <Menu.Item onClick={() => saveFile(`post-mortem-${id}.md`, postMortem(report, evidence, url, task))}>
          {t.postMortem}
        </Menu.Item>
        <Menu.Item disabled={!task.analysis} onClick={() => snapshot.mutate({ id })}>
          {t.snapshot}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
