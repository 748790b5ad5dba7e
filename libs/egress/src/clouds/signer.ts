/** Gives the headers that authorise one request. */
export type Signer = (method: string, url: URL, body: unknown) => Promise<Record<string, string>>;
