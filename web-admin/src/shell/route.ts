import type { LocalText, Permission } from '@inquest/contracts';
import type { Icon } from '@tabler/icons-react';
import type { ComponentType } from 'react';

/** `main` is the console's navigation. The others are the headings of the administration's. */
export const NAV_GROUPS = ['main', 'data', 'agent', 'access', 'system'] as const;

export interface Route {
  /** Such as `/diagnostics/:id`. Administration is under `/admin/`. */
  path: string;
  load: () => Promise<{ default: ComponentType }>;
  /** A person without this permission gets no entry in the navigation, and the page tells them why. */
  permission?: Permission | 'operator';
  nav?: { group: (typeof NAV_GROUPS)[number]; order: number; label: LocalText; icon: Icon };
}
