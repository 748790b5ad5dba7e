import { Avatar, Menu, Stack, Text, UnstyledButton, useMantineColorScheme } from '@mantine/core';
import { IconApi, IconCheck, IconClock, IconLanguage, IconLogout, IconSelector, IconUser } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { startAt, useAction, useSession } from '../api';
import { setZone, useOtherLanguage, useZone } from '../i18n';
import { useCommonText } from '../ui/text';
import classes from './Layout.module.css';
import { useText } from './text';

const tick = (chosen: boolean): ReactNode => <IconCheck size={15} visibility={chosen ? undefined : 'hidden'} />;

export function AccountMenu({ onLeave }: { onLeave?: () => void }): ReactNode {
  const t = useText();
  const common = useCommonText();
  const { user, workspace, workspaces } = useSession();
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  const other = useOtherLanguage();
  const utc = useZone() === 'utc';
  const signOut = useAction('signOut', { refresh: false, onSuccess: () => startAt('/') });
  const move = useAction('switchWorkspace', { refresh: false, onSuccess: () => startAt('/') });
  return (
    <Menu position="top-start" width={230}>
      <Menu.Target>
        <UnstyledButton className={classes.link} title={t.account}>
          <Avatar name={user.name} size={26} color="teal" aria-hidden />
          <Stack gap={0} flex={1} miw={0}>
            <Text span size="sm" fw={550} c="var(--mantine-color-text)" truncate>
              {user.name}
            </Text>
            <Text span size="xs" c="dimmed" truncate>
              {workspace.name}
            </Text>
          </Stack>
          <IconSelector size={15} />
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        {workspaces.length > 1 && (
          <>
            <Menu.Label>{t.workspaces}</Menu.Label>
            {workspaces.map(({ id, name }) => (
              <Menu.Item
                key={id}
                leftSection={tick(id === workspace.id)}
                onClick={() => move.mutate({ workspaceId: id })}
              >
                {name}
              </Menu.Item>
            ))}
          </>
        )}
        <Menu.Label>{t.theme}</Menu.Label>
        {(['auto', 'light', 'dark'] as const).map((scheme) => (
          <Menu.Item key={scheme} leftSection={tick(scheme === colorScheme)} onClick={() => setColorScheme(scheme)}>
            {t.themes[scheme]}
          </Menu.Item>
        ))}
        <Menu.Divider />
        <Menu.Item leftSection={<IconLanguage size={15} />} onClick={other.choose}>
          {other.name}
        </Menu.Item>
        <Menu.Item leftSection={<IconClock size={15} />} onClick={() => setZone(utc ? 'local' : 'utc')}>
          {utc ? common.showLocal : common.showUtc}
        </Menu.Item>
        <Menu.Divider />
        <Menu.Item leftSection={<IconUser size={15} />} component={Link} href="/account" onClick={onLeave}>
          {t.myAccount}
        </Menu.Item>
        <Menu.Item leftSection={<IconApi size={15} />} component="a" href="/docs" target="_blank">
          {t.reference}
        </Menu.Item>
        <Menu.Item leftSection={<IconLogout size={15} />} onClick={() => signOut.mutate({})}>
          {t.signOut}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
