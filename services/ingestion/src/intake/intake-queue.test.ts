import { IntakeQueue } from './intake-queue';

it("sheds a workspace's load with 503 while too much of it waits, and no other's", async () => {
  const queue = new IntakeQueue(undefined);
  let finish;
  const large = queue.admit('busy', 64 * 2 ** 20, () => new Promise((resolve) => (finish = resolve)));
  const small = (workspaceId) => queue.admit(workspaceId, 100, async () => 'stored');
  await expect(small('busy')).rejects.toMatchObject({ status: 503 });
  expect(await small('other')).toBe('stored');
  finish();
  await large;
  expect(await small('busy')).toBe('stored');
});
