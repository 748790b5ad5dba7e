import type { BlindSpot, Declaration } from '@inquest/contracts';
import { Anchor, Badge, Button, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useCan } from '../api';
import { useLanguage } from '../i18n';
import type { Draft } from './DeclareDialog';
import { useText } from './text';

const COLOURS = { high: 'red', medium: 'orange', low: 'gray' };

/** The page on which an admin fixes a blind spot, or the declaration that may fix it. */
const FIXES: Partial<Record<BlindSpot['code'], 'connections' | 'checks' | Declaration['kind']>> = {
  no_source: 'connections',
  source_failed: 'connections',
  source_empty: 'connections',
  unread: 'connections',
  not_understood: 'checks',
  idle_check: 'checks',
  unmonitored_store: 'alias',
  unmonitored_service: 'alias',
  which_store: 'edge',
  no_calls: 'edge',
};

interface Props {
  spots: BlindSpot[];
  /** The entity whose page this is. */
  here?: string;
  onDeclare: (draft: Draft) => void;
}

export function BlindSpots({ spots, here, onDeclare }: Props): ReactNode {
  const t = useText();
  const can = useCan();
  const language = useLanguage();
  function fixOf({ code, entityId, about }: BlindSpot): ReactNode {
    const fix = FIXES[code];
    const look = { size: 'compact-sm', variant: 'default' };
    if (fix === 'connections' || fix === 'checks') {
      return (
        can('connections:manage') && (
          <Button {...look} component={Link} href={`/admin/${fix}`}>
            {t.fixes[fix]}
          </Button>
        )
      );
    }
    return (
      fix &&
      can('incidents:write') && (
        <Button {...look} onClick={() => onDeclare({ kind: fix, entity: entityId ? about[0] : '' })}>
          {t.declare}
        </Button>
      )
    );
  }
  return (
    <Stack component="ol" gap="md" m={0} p={0}>
      {spots.map((spot, index) => (
        <Group key={index} component="li" align="flex-start" gap="sm">
          <Badge color={COLOURS[spot.harm]} w={72} mt={2}>
            {t.harms[spot.harm]}
          </Badge>
          <Stack gap={0} flex="1 1 220px" miw={0} style={{ overflowWrap: 'anywhere' }}>
            {spot.entityId && spot.entityId !== here ? (
              <Anchor component={Link} href={`/system/${spot.entityId}`} size="sm" fw={520}>
                {spot.text[language]}
              </Anchor>
            ) : (
              <Text size="sm" fw={520}>
                {spot.text[language]}
              </Text>
            )}
            <Text size="sm" c="dimmed">
              {spot.fix[language]}
            </Text>
          </Stack>
          {fixOf(spot)}
        </Group>
      ))}
    </Stack>
  );
}
