import type { Role } from '@inquest/contracts';
import { Badge, Button, TextInput } from '@mantine/core';
import { isNotEmpty, useForm } from '@mantine/form';
import { useState, type ReactNode } from 'react';
import { useAction, usePaged } from '../api';
import { FormDialog, Page, PagedTable, RowActions, useCommonText, type Column } from '../ui';
import { PermissionList, PermissionPicker } from './Permissions';
import { useRoleName } from '../i18n/role-names';
import { useText } from './text';

function RoleDialog({ role, onClose }: { role?: Role; onClose: () => void }): ReactNode {
  const t = useText();
  const common = useCommonText();
  const form = useForm({
    initialValues: { name: role?.name ?? '', permissions: role?.permissions ?? [] },
    validate: { permissions: isNotEmpty(t.pickOne) },
  });
  const options = { inline: true, onSuccess: onClose };
  const create = useAction('createRole', options);
  const update = useAction('updateRole', options);
  return (
    <FormDialog
      title={role?.name ?? t.newRole}
      size="lg"
      onClose={onClose}
      form={form}
      action={role ? update : create}
      onSubmit={(values) => (role ? update.mutate({ id: role.id, ...values }) : create.mutate(values))}
    >
      <TextInput label={common.name} required data-autofocus {...form.getInputProps('name')} />
      <PermissionPicker {...form.getInputProps('permissions')} />
    </FormDialog>
  );
}

export default function RolesPage(): ReactNode {
  const t = useText();
  const common = useCommonText();
  const roles = usePaged('listRoles', {});
  const remove = useAction('deleteRole');
  const roleName = useRoleName();
  const [editing, setEditing] = useState<{ role?: Role } | null>(null);

  const columns: Column<Role>[] = [
    { title: common.name, width: 170, cell: ({ name }) => roleName(name) },
    { title: t.permissions, cell: ({ permissions }) => <PermissionList permissions={permissions} /> },
    { title: t.people, width: 80, align: 'right', cell: ({ memberCount }) => memberCount },
    {
      width: 140,
      cell: (role) =>
        role.builtIn ? (
          <Badge color="gray">{t.builtIn}</Badge>
        ) : (
          <RowActions
            name={role.name}
            warning={t.deleteRoleWarning}
            onEdit={() => setEditing({ role })}
            onDelete={() => remove.mutate({ id: role.id })}
          />
        ),
    },
  ];
  return (
    <Page
      title={t.roles}
      description={t.rolesHint}
      actions={<Button onClick={() => setEditing({})}>{t.newRole}</Button>}
    >
      <PagedTable paged={roles} columns={columns} />
      {editing && <RoleDialog role={editing.role} onClose={() => setEditing(null)} />}
    </Page>
  );
}
