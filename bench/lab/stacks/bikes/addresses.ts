const host = (number: number): string => `127.0.13.${number}`;

export const SERVICE_PORT = 8080;
export const NODE_EXPORTER = `${host(2)}:9100`;
export const BLACKBOX_EXPORTER = `${host(3)}:9115`;
export const FRONT_DOOR = host(10);
export const CADDY = { riders: `${FRONT_DOOR}:8000`, backoffice: `${FRONT_DOOR}:8001`, admin: `${FRONT_DOOR}:2019` };
export const HOSTS = {
  'rider-api': [host(21), host(22), host(23)],
  stations: [host(25), host(26)],
  fares: [host(27)],
  'city-reports': [host(29)],
};
export const MEMBERS = host(31);
export const MEMBERS_STANDBY = host(32);
export const INSIGHTS = host(33);
export const FLEET = host(41);

export type Service = keyof typeof HOSTS;

export const addressesOf = (service: Service, port = SERVICE_PORT): string[] =>
  HOSTS[service].map((each) => `${each}:${port}`);
