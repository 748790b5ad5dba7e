import { Button, Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { useConfirm } from './Confirm';
import { useCommonText } from './text';

interface RowButtonProps {
  label: string;
  /** The row's name, for a screen reader. */
  of: string;
  danger?: boolean;
  loading?: boolean;
  onClick: () => void;
}

export function RowButton({ label, of, danger, loading, onClick }: RowButtonProps): ReactNode {
  return (
    <Button
      size="compact-xs"
      variant="subtle"
      color={danger ? 'red' : undefined}
      aria-label={`${label} ${of}`}
      loading={loading}
      onClick={onClick}
    >
      {label}
    </Button>
  );
}

interface RowActionsProps {
  name: string;
  /** By default, "Delete NAME?". */
  question?: string;
  /** What deleting it does. */
  warning: string;
  onEdit: () => void;
  onDelete: () => void;
  /** Further buttons, which come first. */
  children?: ReactNode;
}

/** Edit, and Delete, which asks first. */
export function RowActions({ name, question, warning, onEdit, onDelete, children }: RowActionsProps): ReactNode {
  const t = useCommonText();
  const confirm = useConfirm();
  const ask = (): void => confirm({ title: question ?? t.deleteNamed(name), message: warning, onConfirm: onDelete });
  return (
    <Group gap={4} justify="flex-end" wrap="nowrap">
      {children}
      <RowButton label={t.edit} of={name} onClick={onEdit} />
      <RowButton danger label={t.delete} of={name} onClick={ask} />
    </Group>
  );
}
