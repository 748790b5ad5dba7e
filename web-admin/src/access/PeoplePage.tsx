import type { Invitation, Member } from '@inquest/contracts';
import { Badge, Button, Group, NativeSelect } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useAction, useApi, useCan, usePaged, useSession } from '../api';
import { RowButton, Empty, Page, PagedTable, Section, Time, useCommonText, useConfirm, type Column } from '../ui';
import { InviteDialog } from './InviteDialog';
import { useRoleName } from '../i18n/role-names';
import { useText } from './text';

export default function PeoplePage(): ReactNode {
  const t = useText();
  const common = useCommonText();
  const me = useSession();
  const can = useCan();
  const members = usePaged('listMembers', {});
  const invitations = usePaged('listInvitations', {});
  const update = useAction('updateMember', { done: common.saved });
  const remove = useAction('removeMember');
  const withdraw = useAction('revokeInvitation');
  const confirm = useConfirm();
  const roleName = useRoleName();
  const [inviting, setInviting] = useState(false);
  const { data: allRoles } = useApi('listRoles', { limit: 500 });
  const roles = (allRoles?.items ?? []).filter(({ permissions }) => permissions.every(can)).map(({ name }) => name);
  const mayChange = (member: Member): boolean => roles.includes(member.role) && (!member.operator || me.operator);

  const askToChange = ({ id, name }: Member, role: string): void =>
    confirm({
      title: t.changeRoleTitle(name, roleName(role)),
      message: t.changeRoleWarning,
      confirmLabel: t.changeRole,
      onConfirm: () => update.mutate({ id, role }),
    });
  const askToRemove = ({ id, name, keyCount }: Member): void =>
    confirm({
      title: t.removeTitle(name),
      message: `${t.removeWarning} ${keyCount ? t.keysStop(keyCount) : ''}`,
      confirmLabel: t.remove,
      onConfirm: () => remove.mutate({ id }),
    });

  const memberColumns: Column<Member>[] = [
    {
      title: common.name,
      cell: ({ id, name, operator }) => (
        <Group gap={6}>
          {name}
          {id === me.user.id && <Badge color="gray">{t.you}</Badge>}
          {operator && <Badge color="violet">{t.operator}</Badge>}
        </Group>
      ),
    },
    { title: t.email, cell: ({ email }) => email },
    {
      title: t.role,
      width: 200,
      cell: (member) =>
        mayChange(member) ? (
          <NativeSelect
            size="xs"
            aria-label={t.roleOf(member.name)}
            data={roles.map((value) => ({ value, label: roleName(value) }))}
            value={member.role}
            onChange={({ target }) => askToChange(member, target.value)}
          />
        ) : (
          roleName(member.role)
        ),
    },
    { title: t.joined, hideOnPhone: true, cell: ({ joinedAt }) => <Time value={joinedAt} format="ago" /> },
    {
      cell: (member) =>
        mayChange(member) && <RowButton danger label={t.remove} of={member.name} onClick={() => askToRemove(member)} />,
    },
  ];
  const invitationColumns: Column<Invitation>[] = [
    { title: t.email, cell: ({ email }) => email },
    { title: t.role, cell: ({ role }) => roleName(role) },
    { title: t.expires, cell: ({ expiresAt }) => <Time value={expiresAt} /> },
    {
      cell: ({ id, email }) => (
        <RowButton danger label={t.withdraw} of={email} onClick={() => withdraw.mutate({ id })} />
      ),
    },
  ];

  return (
    <Page
      title={t.people}
      description={t.peopleHint}
      actions={
        <Button disabled={!roles.length} onClick={() => setInviting(true)}>
          {t.invite}
        </Button>
      }
    >
      <PagedTable paged={members} columns={memberColumns} />
      <Section title={t.invitations}>
        <PagedTable paged={invitations} columns={invitationColumns} empty={<Empty title={t.noInvitations} />} />
      </Section>
      {inviting && <InviteDialog roles={roles} onClose={() => setInviting(false)} />}
    </Page>
  );
}
