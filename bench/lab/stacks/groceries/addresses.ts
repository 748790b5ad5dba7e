const host = (number: number): string => `127.0.14.${number}`;

export const NODE_EXPORTER = `${host(2)}:9100`;
export const BLACKBOX_EXPORTER = `${host(3)}:9115`;
export const NGINX = host(10);
export const WEB = `${NGINX}:8080`;
export const INTERNAL = `${NGINX}:8081`;
export const REPLICAS = {
  shopfront: [21, 22, 23].map((number) => `${host(number)}:5000`),
  checkout: [25, 26].map((number) => `${host(number)}:5000`),
  picker: [`${host(27)}:5000`],
  rota: [`${host(29)}:5000`],
};
export const SHOP_DB = host(31);
export const STAFF_DB = host(32);
export const CACHE = host(41);
export const BROKER = host(51);

export type Service = keyof typeof REPLICAS;
