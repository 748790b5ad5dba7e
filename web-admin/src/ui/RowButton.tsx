import { Button } from '@mantine/core';
import type { ReactNode } from 'react';

interface RowButtonProps {
  label: string;
  /** The row's name, for a screen reader. */
  of: string;
  danger?: boolean;
  onClick: () => void;
}

export function RowButton({ label, of, danger, onClick }: RowButtonProps): ReactNode {
  return (
    <Button
      size="compact-xs"
      variant="subtle"
      color={danger ? 'red' : undefined}
      aria-label={`${label} ${of}`}
      onClick={onClick}
    >
      {label}
    </Button>
  );
}
