const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  // Mantine writes its theme into style elements.
  "style-src 'self' 'unsafe-inline'",
  // External images are blocked, so that text from a log or a model cannot make a browser call another server.
  "img-src 'self' data: blob:",
  "font-src 'self' data:",
  "connect-src 'self'",
  "manifest-src 'self'",
  "form-action 'self'",
  "base-uri 'none'",
  "frame-ancestors 'none'",
];

export function securityHeaders(publicUrl: string): Record<string, string> {
  return {
    'content-security-policy': POLICY.join('; '),
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'same-origin',
    'cross-origin-resource-policy': 'same-origin',
    'cache-control': 'no-store',
    ...(publicUrl.startsWith('https:') && { 'strict-transport-security': 'max-age=15552000' }),
  };
}
