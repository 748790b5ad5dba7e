export const FRONT = 'frontend';
export const BACK_ENDS = ['catalog', 'inventory', 'checkout', 'payment'] as const;
export const STORE = 'orders-db';

export type BackEnd = (typeof BACK_ENDS)[number];
export type ServiceName = typeof FRONT | BackEnd;

export interface Route {
  /** How long its own work takes. */
  workMs: number;
  calls?: { service: BackEnd; path: string };
  /** The SQL that it runs on the shop's database. */
  query?: string;
}

/**
 * Calls go two levels deep, so that a broken service has victims between itself and the alert. Callees are listed
 * first.
 */
export const SHOP: Record<ServiceName, Record<string, Route>> = {
  inventory: { '/stock': { workMs: 8, query: 'SELECT units FROM stock WHERE product = 7' } },
  payment: { '/charges': { workMs: 16, query: 'INSERT INTO charges (cents) VALUES (1999)' } },
  catalog: { '/products': { workMs: 6, calls: { service: 'inventory', path: '/stock' } } },
  checkout: { '/orders': { workMs: 10, calls: { service: 'payment', path: '/charges' } } },
  frontend: {
    '/browse': { workMs: 4, calls: { service: 'catalog', path: '/products' } },
    '/buy': { workMs: 4, calls: { service: 'checkout', path: '/orders' } },
  },
};

export const STORE_FAULTS = {
  lock: 'has a table locked by a transaction that was left open',
  connections: 'has every connection taken by idle sessions',
  down: 'is stopped',
};

export const SERVICE_FAULTS = {
  slow: 'answers slowly',
  failing: 'fails most requests',
  leaking: 'leaks memory, and slows down as it does',
  cpu: 'burns its CPU',
  silent: 'answers 200 with nothing in it, which only its log shows',
};

export const FAULTS = { ...STORE_FAULTS, ...SERVICE_FAULTS };

export type StoreFault = keyof typeof STORE_FAULTS;
export type ServiceFault = keyof typeof SERVICE_FAULTS;

/** What to break, and how. */
export type Breakage = { target: typeof STORE; fault: StoreFault } | { target: BackEnd; fault: ServiceFault };
