import type { Stack } from '../stack';
import { tickets } from './tickets';

export const stacks = new Map<string, Stack>([['tickets', tickets]]);
