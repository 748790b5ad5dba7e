import { serviceOfAlert, subjectOf } from './subject';

it.each([
  [{ service: 'checkout', pod: 'web-0' }, 'checkout'],
  [{ app: 'checkout' }, 'checkout'],
  [{ service: 'scraper', exported_service: 'checkout' }, 'checkout'],
  [{ service: 'kube-state-metrics', deployment: 'ledger' }, 'ledger'],
  [{ service: 'node-exporter' }, null],
  [{ job: 'checkout', pod: 'checkout-0' }, null],
])('gives an alert with the labels %j the service %s, which is also the one that it is grouped by', (labels, name) => {
  expect(serviceOfAlert({ labels })).toBe(name);
  if (name) expect(subjectOf(labels).services[0]).toBe(name);
});

it('prefers the service that a caller names to any label', () => {
  expect(serviceOfAlert({ labels: { exported_service: 'cart' }, service: 'checkout' })).toBe('checkout');
});

it('keeps a service whose name has the word "probe"', () => {
  expect(serviceOfAlert({ labels: { service: 'probe-api', pod: 'web-0' } })).toBe('probe-api');
  expect(serviceOfAlert({ labels: {}, service: 'space-probes' })).toBe('space-probes');
});

it('lists an exporter only among the candidates', () => {
  const subject = subjectOf({ job: 'kube-state-metrics', pod: 'web-0' }, { ownerOfPod: () => 'shop' });
  expect(subject).toMatchObject({ services: ['shop'], candidates: ['shop', 'kube-state-metrics'] });
});
