// Loaded into Inquest. The names of the outside servers exist only in the test's proxy, so no resolver is asked.
require('node:dns/promises').lookup = (host) =>
  Promise.reject(Object.assign(new Error(`getaddrinfo ENOTFOUND ${host}`), { code: 'ENOTFOUND' }));
