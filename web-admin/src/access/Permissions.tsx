import type { Permission } from '@inquest/contracts';
import { Badge, Checkbox, Group, SimpleGrid, type CheckboxGroupProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { useCan } from '../api';
import { useLanguage } from '../i18n';
import { PERMISSION_TEXT } from './permission-text';
import { useText } from './text';

const ALL = Object.keys(PERMISSION_TEXT) as Permission[];

/** Offers only what the viewer has, since nobody can give more. */
export function PermissionPicker(props: Omit<CheckboxGroupProps, 'children'>): ReactNode {
  const t = useText();
  const language = useLanguage();
  const can = useCan();
  return (
    <Checkbox.Group label={t.permissions} inputWrapperOrder={['label', 'error', 'input']} {...props}>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing={8} my={6}>
        {ALL.filter(can).map((permission) => (
          <Checkbox
            key={permission}
            value={permission}
            label={PERMISSION_TEXT[permission][language]}
            description={permission}
          />
        ))}
      </SimpleGrid>
    </Checkbox.Group>
  );
}

export function PermissionList({ permissions }: { permissions: Permission[] }): ReactNode {
  const language = useLanguage();
  return (
    <Group gap={4}>
      {ALL.filter((permission) => permissions.includes(permission)).map((permission) => (
        <Badge key={permission} color="gray" fw={450} title={permission}>
          {PERMISSION_TEXT[permission][language]}
        </Badge>
      ))}
    </Group>
  );
}
