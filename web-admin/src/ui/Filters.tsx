import { Group, NativeSelect, TagsInput, TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { IconSearch, IconTag } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { useUrlState } from '../api';
import { optionsOf } from './options';
import { useCommonText } from './text';

interface FilterProps<Value> {
  value: Value;
  onChange: (value: Value) => void;
  placeholder?: string;
}

/** Reports what was typed after a pause. The `/` key focuses it. */
export function SearchInput({ value, onChange, placeholder }: FilterProps<string>): ReactNode {
  const t = useCommonText();
  const [draft, setDraft] = useState<string | null>(null);
  const report = useDebouncedCallback((text: string) => {
    onChange(text);
    setDraft(null);
  }, 250);
  return (
    <TextInput
      type="search"
      flex="1 1 220px"
      maxLength={200}
      aria-label={t.search}
      placeholder={placeholder ?? t.search}
      leftSection={<IconSearch size={15} />}
      value={draft ?? value}
      onChange={({ currentTarget }) => {
        setDraft(currentTarget.value);
        report(currentTarget.value);
      }}
    />
  );
}

/** Takes matchers, such as `name=value`. Anything else stays in the box, marked, to be finished. */
export function LabelFilter({ value, onChange }: FilterProps<string[]>): ReactNode {
  const t = useCommonText();
  const [typed, setTyped] = useState('');
  const [refused, setRefused] = useState<string | undefined>();
  const isPair = (text: string): boolean => /^[^=]+(?:=|!~)/.test(text);
  return (
    <TagsInput
      flex="1 1 260px"
      aria-label={t.labelFilter}
      placeholder={value.length === 0 ? t.labelFilter : undefined}
      leftSection={<IconTag size={15} />}
      splitChars={[]}
      maxTags={20}
      value={value}
      error={refused !== undefined}
      searchValue={refused ?? typed}
      onSearchChange={setTyped}
      onInput={() => setRefused(undefined)}
      onChange={(tags) => {
        setRefused(tags.find((tag) => !isPair(tag)));
        onChange(tags.filter(isPair).map((tag) => tag.replace(/^([\w.]+!?)\s*=\s*"?([\w.*/:-]*)"?$/, '$1=$2')));
      }}
    />
  );
}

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

/** The value of `key` in the address, if it is one of `names`, and the control that chooses it or `any`. */
export function useChoiceFilter<Choice extends string>(
  key: string,
  names: Record<Choice, string>,
  { label, any }: { label: string; any: string },
): [Choice | undefined, ReactNode] {
  const [{ [key]: chosen = '' }, filter] = useUrlState({ [key]: '' });
  const choice = Object.hasOwn(names, chosen) ? (chosen as Choice) : undefined;
  const control = (
    <NativeSelect
      aria-label={label}
      value={choice ?? ''}
      data={optionsOf({ '': any, ...names })}
      onChange={({ currentTarget }) => filter({ [key]: currentTarget.value })}
    />
  );
  return [choice, control];
}
