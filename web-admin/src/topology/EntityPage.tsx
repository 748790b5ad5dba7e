import { Badge, Button, Group, SimpleGrid } from '@mantine/core';
import { useMemo, useState, type ReactNode } from 'react';
import { useLocation, useParams } from 'wouter';
import { useApi, useCan } from '../api';
import { DataTable, Loaded, Page, Section, Time } from '../ui';
import { BlindSpots } from './BlindSpots';
import { useDeclarationColumns } from './Declarations';
import { DeclareDialog, type Draft } from './DeclareDialog';
import { Drawing } from './Drawing';
import { Edges } from './Edges';
import { EntityFacts } from './EntityFacts';
import { neighbourhoodOf, placeOf, type Node } from './model';
import { useText } from './text';
import { useSystem } from './use-system';

const MOST_DRAWN = 13;
const MOST_ALIASES = 6;

function Neighbourhood({ node, moreAssumed }: { node: Node; moreAssumed: number }): ReactNode {
  const t = useText();
  const near = useMemo(() => neighbourhoodOf(node, MOST_DRAWN), [node]);
  const hidden = [...node.below, ...node.above].filter(({ other }) => !near.includes(other)).length;
  return (
    <>
      {near.length > 1 && (
        <Section title={t.neighbourhood}>
          <Drawing nodes={near} centre={node} note={hidden ? t.notDrawn(hidden) : undefined} />
        </Section>
      )}
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Edges node={node} side="below" note={moreAssumed ? t.moreAssumed(moreAssumed) : undefined} />
        <Edges node={node} side="above" />
      </SimpleGrid>
    </>
  );
}

export default function EntityPage(): ReactNode {
  const t = useText();
  const can = useCan();
  const [, navigate] = useLocation();
  const { id } = useParams<{ id: string }>();
  const [draft, setDraft] = useState<Draft | null>(null);
  const details = useApi('getSystemEntity', { id });
  const { map, nodes } = useSystem();
  const columns = useDeclarationColumns();
  const node = nodes.get(id);
  const layerNames: Record<string, string> = t.layers;
  return (
    <Loaded query={details}>
      {(entity) => (
        <Page
          key={id}
          title={entity.name}
          back={{ href: '/system', label: t.title }}
          description={
            <Group gap="2px 14px" style={{ overflowWrap: 'anywhere' }}>
              <span>
                {[layerNames[entity.layer], entity.technology, node && placeOf(node)].filter(Boolean).join(' · ')}
              </span>
              {entity.aliases.length > 0 && (
                <span>{t.knownAs(entity.aliases.slice(-MOST_ALIASES), entity.aliases.length)}</span>
              )}
              <span>
                {t.seen} <Time value={entity.seenAt} format="ago" />
              </span>
              {node?.neverCause && <Badge color="violet">{t.neverCause}</Badge>}
            </Group>
          }
          actions={
            can('incidents:write') && (
              <Button onClick={() => setDraft({ kind: 'edge', entity: node?.label ?? entity.name })}>
                {t.declare}
              </Button>
            )
          }
        >
          {entity.blindSpots.length > 0 && (
            <Section title={t.views.spots}>
              <BlindSpots spots={entity.blindSpots} here={id} onDeclare={setDraft} />
            </Section>
          )}
          <Loaded query={map}>{() => node && <Neighbourhood node={node} moreAssumed={entity.moreAssumed} />}</Loaded>
          <EntityFacts entity={entity} />
          {entity.declarations.length > 0 && <DataTable rows={entity.declarations} columns={columns} />}
          {draft && (
            <DeclareDialog
              draft={draft}
              nodes={nodes}
              onClose={() => setDraft(null)}
              // An entity that has become an alias of another no longer has a page.
              onSaved={({ kind, entity: { name } }) => kind === 'alias' && name === entity.name && navigate('/system')}
            />
          )}
        </Page>
      )}
    </Loaded>
  );
}
