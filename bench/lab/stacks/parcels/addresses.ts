const host = (number: number): string => `127.0.12.${number}`;

export const NODE_EXPORTER = `${host(2)}:9100`;
export const BLACKBOX_EXPORTER = `${host(3)}:9115`;
export const HAPROXY = { web: `${host(10)}:8080`, metrics: `${host(10)}:8405` };
/** A service listens on port 3000 of its hosts, and has its metrics on 9464. */
export const HOSTS = {
  'tracking-web': [host(21), host(22)],
  shipments: [host(24), host(25)],
  geocoder: [host(27)],
  'label-printer': [host(28)],
  'invoice-exporter': [host(29)],
};
export const LEDGER = host(31);
export const WAREHOUSE = host(32);
export const POSTCODES = host(41);
export const BROKER = host(51);

export type Service = keyof typeof HOSTS;
