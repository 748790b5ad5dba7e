import { Group, NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import { useUrlState } from '../api';
import { LabelFilter, SearchInput, useCommonText } from '../ui';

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

/** The status in the address, if it is one of these, and the control that chooses it. */
export function useStatusFilter<Status extends string>(
  names: Record<Status, string>,
  any: string,
): [Status | undefined, ReactNode] {
  const common = useCommonText();
  const [chosen, filter] = useUrlState({ status: '' });
  const status = Object.hasOwn(names, chosen.status) ? (chosen.status as Status) : undefined;
  const control = (
    <NativeSelect
      aria-label={common.status}
      value={status ?? ''}
      data={Object.entries({ '': any, ...names }).map(([value, label]) => ({ value, label }))}
      onChange={({ currentTarget }) => filter({ status: currentTarget.value })}
    />
  );
  return [status, control];
}
