import { isInferred } from '@inquest/analysis/edge-origins';
import { Anchor, Badge, Group, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Link as RouterLink } from 'wouter';
import { useAction, useCan } from '../api';
import { RowButton, Section } from '../ui';
import { referenceTo, type Link, type Node } from './model';
import { useText } from './text';

const SHOWN_AT_FIRST = 10;
const COLOURS: Partial<Record<string, string>> = { declared: 'teal', traffic: 'yellow', layers: 'orange' };

interface Props {
  node: Node;
  side: 'below' | 'above';
  note?: string;
}

/** The edges on one side of an entity, each with where it came from. */
export function Edges({ node, side, note }: Props): ReactNode {
  const t = useText();
  const can = useCan();
  const [isWhole, setWhole] = useState(false);
  const declare = useAction('createDeclaration', { done: t.declared });
  const links = node[side];
  function button(kind: 'edge' | 'no_edge', { other }: Link): ReactNode {
    const ends =
      side === 'below'
        ? { entity: referenceTo(node), other: referenceTo(other) }
        : { entity: referenceTo(other), other: referenceTo(node) };
    return (
      <RowButton
        danger={kind === 'no_edge'}
        label={t.edgeActions[kind]}
        of={other.label}
        onClick={() => declare.mutate({ kind, ...ends })}
      />
    );
  }
  return (
    <Section title={t[side]} description={note ?? (links.length === 0 && t.noEdges)}>
      {(isWhole ? links : links.slice(0, SHOWN_AT_FIRST)).map((link) => (
        <Group key={link.other.id} gap="xs" py={3}>
          <Anchor
            component={RouterLink}
            href={`/system/${link.other.id}`}
            size="sm"
            style={{ overflowWrap: 'anywhere' }}
          >
            {link.other.label}
          </Anchor>
          <Text size="xs" c="dimmed" flex={1}>
            {link.relation === 'runs_on' && t.runsOn[side]}
          </Text>
          <Badge color={COLOURS[link.origin ?? ''] ?? 'gray'}>{t.origins[link.origin ?? 'unknown']}</Badge>
          {can('incidents:write') && isInferred(link) && button('edge', link)}
          {can('incidents:write') && button('no_edge', link)}
        </Group>
      ))}
      {!isWhole && links.length > SHOWN_AT_FIRST && (
        <Anchor component="button" size="sm" onClick={() => setWhole(true)}>
          {t.showAll(links.length)}
        </Anchor>
      )}
    </Section>
  );
}
