export const FRONT = 'frontend';
export const BACK_ENDS = ['catalog', 'inventory', 'checkout', 'payment'] as const;

export type BackEnd = (typeof BACK_ENDS)[number];
export type ServiceName = typeof FRONT | BackEnd;

export interface Route {
  /** How long its own work takes. */
  workMs: number;
  calls?: { service: BackEnd; path: string };
}

/** Two levels deep, so that a broken service has victims between itself and the alert. Callees come first. */
export const SHOP: Record<ServiceName, Record<string, Route>> = {
  inventory: { '/stock': { workMs: 8 } },
  payment: { '/charges': { workMs: 16 } },
  catalog: { '/products': { workMs: 6, calls: { service: 'inventory', path: '/stock' } } },
  checkout: { '/orders': { workMs: 10, calls: { service: 'payment', path: '/charges' } } },
  frontend: {
    '/browse': { workMs: 4, calls: { service: 'catalog', path: '/products' } },
    '/buy': { workMs: 4, calls: { service: 'checkout', path: '/orders' } },
  },
};

export const FAULTS = {
  slow: 'answers slowly',
  failing: 'fails most requests',
  leaking: 'leaks memory, and slows down as it does',
  cpu: 'burns its CPU',
  silent: 'answers 200 with nothing in it, which only its log shows',
};

export type FaultName = keyof typeof FAULTS;
