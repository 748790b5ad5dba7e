const PROXY_PATH = /\/api\/datasources\/proxy\/uid\/([\w-]+)\/*(?=\?|$)/;

/** The address at which a Grafana passes requests on to one of its data sources. */
export function proxyUrl(grafanaUrl: string, uid: string): string {
  const url = new URL(grafanaUrl);
  url.pathname = `${url.pathname.replace(/\/+$/, '')}/api/datasources/proxy/uid/${encodeURIComponent(uid)}`;
  return url.href;
}

/** Gives the uid of the data source, if the address goes through Grafana's proxy. */
export const proxiedUid = (url: string): string | undefined => PROXY_PATH.exec(url)?.[1];

export const withoutProxyPath = (url: string): string => url.replace(PROXY_PATH, '');
