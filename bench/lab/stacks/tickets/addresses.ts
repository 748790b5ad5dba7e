const host = (number: number): string => `127.0.11.${number}`;

export const NODE_EXPORTER = `${host(2)}:9100`;
export const BLACKBOX_EXPORTER = `${host(3)}:9115`;
export const TRAEFIK = { web: `${host(10)}:8080`, internal: `${host(10)}:8081`, metrics: `${host(10)}:8082` };
export const REPLICAS = {
  boxoffice: [21, 22, 23].map((number) => `${host(number)}:8000`),
  pricing: [26, 27].map((number) => `${host(number)}:8000`),
  newsletter: [`${host(29)}:8000`],
};
export const TICKETS_DB = host(31);
export const MAILING_DB = host(32);
export const CACHE = host(41);

export type Service = keyof typeof REPLICAS;
