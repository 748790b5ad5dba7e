import { isInferred } from '@inquest/analysis/edge-origins';
import { Badge, Group, NativeSelect, Paper, Text } from '@mantine/core';
import { useMemo, type ReactNode } from 'react';
import { useUrlState } from '../api';
import { DataTable, NoMatch, SearchInput, Time, type Column } from '../ui';
import { Drawing } from './Drawing';
import { placeOf, search, type Link, type Node } from './model';
import { useText } from './text';

/** A drawing of more is no longer readable. */
const MOST_DRAWN = 40;

export function EntityList({ nodes }: { nodes: Map<string, Node> }): ReactNode {
  const t = useText();
  const layerNames: Record<string, string> = t.layers;
  const [filter, setFilter] = useUrlState({ search: '', layer: '' });
  const all = useMemo(() => [...nodes.values()], [nodes]);
  const rows = useMemo(
    () => search(all, filter.search).filter(({ layer }) => !filter.layer || layer === filter.layer),
    [all, filter.search, filter.layer],
  );
  const drawn = useMemo(() => rows.filter(({ layer }) => layer !== 'host'), [rows]);
  const layers = [...new Set(all.map(({ layer }) => layer))].map((value) => ({
    value,
    label: `${layerNames[value] ?? value} (${all.filter(({ layer }) => layer === value).length})`,
  }));
  const countOf = (links: Link[]): string => t.edgeCount(links.length, links.filter(isInferred).length);
  const columns: Column<Node>[] = [
    {
      title: t.entity,
      cell: ({ name, neverCause }) => (
        <Group gap="xs">
          {name}
          {neverCause && <Badge color="violet">{t.neverCause}</Badge>}
        </Group>
      ),
    },
    { title: t.layer, cell: ({ layer, technology }) => [layerNames[layer], technology].filter(Boolean).join(' · ') },
    ...(all.some(placeOf) ? [{ title: t.place, cell: placeOf }] : []),
    { title: t.below, cell: ({ below }) => countOf(below) },
    { title: t.above, cell: ({ above }) => countOf(above) },
    { title: t.seen, hideOnPhone: true, cell: ({ seenAt }) => <Time value={seenAt} format="ago" /> },
  ];
  return (
    <>
      <Group gap="xs">
        <SearchInput
          placeholder={t.searchHint}
          value={filter.search}
          onChange={(text) => setFilter({ search: text })}
        />
        <NativeSelect
          aria-label={t.layer}
          data={[{ value: '', label: t.everything(all.length) }, ...layers]}
          value={filter.layer}
          onChange={({ currentTarget }) => setFilter({ layer: currentTarget.value })}
        />
      </Group>
      {drawn.length > MOST_DRAWN && (
        <Text size="sm" c="dimmed">
          {t.tooMany(rows.length)}
        </Text>
      )}
      {drawn.length > 1 && drawn.length <= MOST_DRAWN && (
        <Paper withBorder p="md">
          <Drawing nodes={drawn} />
        </Paper>
      )}
      <DataTable rows={rows} columns={columns} href={({ id }) => `/system/${id}`} empty={<NoMatch />} />
    </>
  );
}
