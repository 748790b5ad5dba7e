import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import { useUrlState } from '../api';
import { LabelFilter, SearchInput } from '../ui';

interface Filters {
  /** For a list operation. */
  query: { search: string | undefined; label: string[] };
  narrowed: boolean;
  addLabel: (pair: string) => void;
}

/** The search and the labels in the address. */
export function useFilters(): Filters {
  const [{ search, label }, filter] = useUrlState({ search: '', label: [] });
  return {
    query: { search: search || undefined, label },
    narrowed: search !== '' || label.length > 0,
    addLabel: (pair) => filter({ label: [...new Set([...label, pair])] }),
  };
}

export function FilterBar({ children, mb }: { children?: ReactNode; mb?: string }): ReactNode {
  const [{ search, label }, filter] = useUrlState({ search: '', label: [] });
  return (
    <Group gap="xs" align="center" mb={mb}>
      <SearchInput value={search} onChange={(value) => filter({ search: value })} />
      <LabelFilter value={label} onChange={(value) => filter({ label: value })} />
      {children}
    </Group>
  );
}
