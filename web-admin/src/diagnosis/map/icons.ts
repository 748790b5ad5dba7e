import type { Entity } from '@inquest/contracts';
import {
  IconArrowsSplit,
  IconCertificate,
  IconClock,
  IconDatabase,
  IconDeviceSdCard,
  IconServer,
  IconStack2,
  IconWorld,
  type TablerIcon,
} from '@tabler/icons-react';

/** Most boxes are services, so services have no icon. */
export const ICONS: Partial<Record<Entity['kind'], TablerIcon>> = {
  node: IconServer,
  host: IconServer,
  volume: IconDeviceSdCard,
  database: IconDatabase,
  queue: IconStack2,
  certificate: IconCertificate,
  proxy: IconArrowsSplit,
  endpoint: IconWorld,
  job: IconClock,
};
