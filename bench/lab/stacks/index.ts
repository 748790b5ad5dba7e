import type { Stack } from '../stack';
import { bikes } from './bikes';
import { groceries } from './groceries';
import { parcels } from './parcels';
import { tickets } from './tickets';

export const stacks = new Map<string, Stack>([
  ['tickets', tickets],
  ['parcels', parcels],
  ['bikes', bikes],
  ['groceries', groceries],
]);
