// A real OpenID provider, as a process of its own because Jest cannot load an ES module: `oidc-provider.mjs PORT CALLBACK`.
// Its parent sends it each account's claims.
import Provider from 'oidc-provider';

const [port, callback] = process.argv.slice(2);
const accounts = new Map();

new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: 'inquest', client_secret: 'secret', redirect_uris: [callback] }],
  claims: { openid: ['sub'], email: ['email', 'email_verified'], profile: ['name'], groups: ['groups'] },
  pkce: { required: () => true },
  findAccount: (_context, accountId) => ({ accountId, claims: () => accounts.get(accountId) }),
}).listen(Number(port), '127.0.0.1', () => process.send('ready'));

process.on('message', (claims) => {
  accounts.set(claims.sub, claims);
  process.send('stored');
});
process.on('disconnect', () => process.exit());
