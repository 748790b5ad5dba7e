import { proxiedTool } from './proxied-tool';

async function linkOf(content, uiUrl) {
  const definition = { tool: { name: 'find', inputSchema: {} }, faultIn: () => null };
  const tool = proxiedTool(definition, { access: 'read', pinned: {} }, { call: async () => ({ content }) }, uiUrl);
  return (await tool.prepare({}).run()).link;
}
const pointing = (uri) => [{ type: 'resource_link', name: 'it', uri }];

it("links to the page that a result names, or else to the connection's UI", async () => {
  expect(await linkOf(pointing('https://example.com/issue/1'), 'https://example.com')).toBe(
    'https://example.com/issue/1',
  );
  expect(await linkOf(pointing('file:///notes'), 'https://example.com')).toBe('https://example.com');
  expect(await linkOf([], null)).toBeUndefined();
});
