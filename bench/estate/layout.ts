import { itemAt } from '@inquest/analysis';

/** Each product has a namespace, a Postgres and a Redis, and three tiers of services. */
const TIERS = { front: 5, middle: 6, back: 8 };
const SERVICES_IN_A_PRODUCT = TIERS.front + TIERS.middle + TIERS.back;
/** The services of this product have no client metrics, so nothing says whom they call. */
const PRODUCT_WITHOUT_CALLS = 4;
/** These faults begin at the same time, one in each of the first products. */
const FAULTS = ['throttled', 'failing', 'locked', 'released', 'throttled'] as const;
/** The product whose back service has each of those faults. Two are another team's, and no namespace has two. */
const FAULTY_PRODUCTS = [0, 5, 2, 6, 4];

export type Fault = (typeof FAULTS)[number];

export interface Service {
  index: number;
  name: string;
  namespace: string;
  tier: keyof typeof TIERS;
  callees: Service[];
  /** Its request metrics start with its own name, and so no technology knows them. */
  hasOwnPrefix: boolean;
  measuresCalls: boolean;
  /** A `locked` fault is in the Postgres of the service's namespace. */
  fault?: Fault;
}

/** An alert on a service, and what should be named for it. */
export interface PlannedAlert {
  service: Service;
  fault: Fault;
  culprit: string;
}

export const databaseOf = (namespace: string): string => `${namespace}-db`;

/** The service at or beneath this one that has a fault. */
export function faultyBeneath(service: Service): Service | undefined {
  return service.fault ? service : service.callees.map(faultyBeneath).find(Boolean);
}

function servicesOf(product: number): Service[] {
  const namespace = `team${product}`;
  const places = Object.entries(TIERS).flatMap(([tier, count]) =>
    Array.from({ length: count }, (_, nth) => ({ tier: tier as Service['tier'], name: `${tier}${nth}x${product}` })),
  );
  return places.map((place, nth) => {
    const index = product * SERVICES_IN_A_PRODUCT + nth;
    const measuresCalls = product !== PRODUCT_WITHOUT_CALLS;
    return { ...place, index, namespace, callees: [], hasOwnPrefix: index % 4 === 3, measuresCalls };
  });
}

/** Front services call three middle ones, which call three back ones, of which one or two are another product's. */
export function layOut(products: number): Service[] {
  const all = Array.from({ length: products }, (_, product) => servicesOf(product));
  const pick = (product: number, tier: Service['tier'], nth: number): Service =>
    itemAt(
      itemAt(all, product % products).filter((service) => service.tier === tier),
      nth % TIERS[tier],
    );
  for (let product = 0; product < products; product++) {
    for (let nth = 0; nth < TIERS.front; nth++) {
      pick(product, 'front', nth).callees = [0, 1, 2].map((next) => pick(product, 'middle', nth + next));
    }
    const fault = FAULTS[product];
    const weak = pick(FAULTY_PRODUCTS[product] ?? product, 'back', fault ? 0 : 1);
    if (fault) weak.fault = fault;
    for (let nth = 0; nth < TIERS.middle; nth++) {
      const first = nth % 3 === 0 ? weak : pick(product, 'back', 2 + (nth % 2));
      const others = [pick(product, 'back', 4 + (nth % 2)), pick(product + 3, 'back', 6 + (nth % 2))];
      pick(product, 'middle', nth).callees = [first, ...others];
    }
  }
  return all.flat();
}

/** One for each front service that has a fault two calls below it. */
export function pagesOf(services: Service[]): PlannedAlert[] {
  return services.flatMap((service) => {
    const faulty = service.tier === 'front' ? faultyBeneath(service) : undefined;
    if (!faulty?.fault) return [];
    const culprit = faulty.fault === 'locked' ? databaseOf(faulty.namespace) : faulty.name;
    return [{ service, fault: faulty.fault, culprit }];
  });
}
