import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import fc from 'fast-check';
import { distinctive, redact, redactDeep, scrubError } from './redact';
import { streamRedactor } from './stream';

const S = 'Zq7xKp2mVw9Rt4Ln';

const CARRIERS = [
  (s) => `password=${s}`,
  (s) => `DB_PASS=${s} ./run`,
  (s) => `level=error api_key: ${s} retry=3`,
  (s) => `{"clientSecret": "${s} and more", "user": "app"}`,
  (s) => JSON.stringify({ line: JSON.stringify({ token: s }) }),
  (s) => `{'password': '${s}'}`,
  (s) => `postgres://app:${s}@db:5432/shop`,
  (s) => `redis://:${s}@cache`,
  (s) => `amqp://app:a@${s}@mq/`,
  (s) => `mongodb://app:a/${s}@db/`,
  (s) => `app:${s}@tcp(db:3306)/shop`,
  (s) => `Server=db;User Id=sa;Pwd=${s};Encrypt=true`,
  (s) => `https://git.example.com/x?access_token=${s}&page=2`,
  (s) => `https://${s}${s}@git.example.com/x`,
  (s) => `https://chat.example.com/send?key=${s}`,
  (s) => `https://hooks.slack.com/services/T000/B000/${s}`,
  (s) => `Authorization: Basic ${s}`,
  (s) => `"authorization":["Bearer ${s}"]`,
  (s) => `sent Bearer 1${s}`,
  (s) => `Cookie: theme=dark; sid=${s}`,
  (s) => `curl -H 'X-Api-Key: ${s}' https://example.com`,
  (s) => `curl -s -u admin:${s} https://example.com`,
  (s) => `mysql -h db -uroot -p${s} shop`,
  (s) => `redis-cli -h cache -a ${s} ping`,
  (s) => `sshpass -p '${s}' ssh -p 22 host`,
  (s) => `docker login -u ci -p ${s}`,
  (s) => `kubectl --token ${s} get pods`,
  (s) => `ALTER USER app WITH PASSWORD '${s}'`,
  (s) => `db:\n  password: |-\n    first\n    ${s}\n  user: app`,
  (s) => `<password>${s}</password>`,
  (s) => `- name: DB_PASSWORD\n  value: ${s}`,
  (s) => `{"name":"API_TOKEN","value":"${s}"}`,
  (s) => `-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4\n${s}\n-----END RSA PRIVATE KEY-----`,
  (s) => `-----BEGIN PRIVATE KEY-----\n${s}`,
  (s) => `using ghp_A${s}${s}`,
  (s) => `using sk-proj-A${s}${s}`,
  (s) => `eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.${s}`,
  (s) => `[["Accept","*/*"],["X-Api-Key","${s}"]]`,
  (s) => `密码：${s}`,
  (s) => `password=a&b;${s}`,
  (s) => `**Password:** ${s}`,
  (s) => `- **API key**: \`${s}\``,
  (s) => `*Password:* ${s}`,
  (s) => `**密码：**${s}`,
  (s) => `\`token\`: \`${s}\``,
  (s) => `<b>Password:</b> <code>${s}</code>`,
  (s) => `\n| Password | ${s} |`,
  (s) => `\n| User | Password |\n|---|---|\n| app | \`${s}\` |\n`,
  (s) => `map[Accept:[*/*] X-Api-Key:[${s}]]`,
  (s) => `Array ( [password] => ${s} )`,
  (s) => `["password"]=>\n  string(16) "${s}"`,
  (s) => `{:password=>"${s}"}`,
  (s) => `connect(password=b'${s}')`,
  (s) => `Config { token: Some("${s}") }`,
  (s) => `define('DB_PASSWORD', '${s}');`,
  (s) => `source.setPassword("${s}");`,
  (s) => `<add key="ApiKey" value="${s}"/>`,
  (s) => `\u001b[3mpassword\u001b[0m\u001b[2m=\u001b[0m${s}`,
  (s) => JSON.stringify(`\u001b[36mtoken\u001b[0m=${s}`),
  (s) => `{"dsn":"mysql:\\/\\/app:${s}@db\\/shop"}`,
  (s) => `{"url":"/cb?token\\u003d${s}"}`,
  (s) => `{&quot;password&quot;:&quot;${s}&quot;}`,
  (s) => `next=${encodeURIComponent(`/cb?access_token=${s}&page=2`)}`,
  (s) => encodeURIComponent(encodeURIComponent(`{"password":"${s}"}`)),
  (s) => encodeURIComponent(`postgres://app:${s}@db/shop`),
  (s) => `DB\\_PASSWORD\\=${s}`,
  (s) => `jdbc:oracle:thin:app/${s}@//db:1521/X`,
  (s) => `SECRET_KEY_BASE=${s}`,
  (s) => `DB_PASSWORD_PROD=${s}`,
  (s) => `{"user":"app","pass":"${s}"}`,
  (s) => `{"auths":{"registry":{"auth":"${s}"}}}`,
  (s) => `machine git.example.com login ci password ${s}`,
  (s) => `The password is ${s}.`,
  (s) => `aws configure set aws_secret_access_key ${s}`,
  (s) => `默认密码为${s}，请修改`,
  (s) => `requirepass ${s}`,
  (s) => `rabbitmqctl add_user app ${s}`,
  (s) => `ldapsearch -D cn=admin -w ${s}`,
  (s) => `openssl rsa -passin pass:${s}`,
  (s) => `oc login --token=sha256~${s}`,
  (s) => `https://api.telegram.org/bot123456:${s}/sendMessage`,
  (s) => `pass=${s}`,
  (s) => `password:\n  ${s}`,
  (s) => `Password (production): ${s}`,
  (s) => `The root password for this host is ${s}`,
  (s) => `Log in with admin / ${s}`,
  (s) => `vault login ${s}`,
  (s) => `htpasswd -b users admin ${s}`,
  (s) => `CREATE USER app IDENTIFIED WITH caching_sha2_password BY '${s}'`,
  (s) => `<Password><![CDATA[${s}]]></Password>`,
  (s) => `body=%7B%22client_secret%22%3A+%22${s}%22%7D`,
  (s) => `Wrong password: see token=${s}`,
  (s) => `密码：请使用password=${s}`,
];

describe('redact', () => {
  it.each(CARRIERS.map((carry) => carry(S)))('hides the secret in %j', (text) => {
    expect(redact(text)).not.toContain(S);
    expect(redact(redact(text))).toBe(redact(text));
  });

  it('hides any secret in any carrier, whatever surrounds it', () => {
    const words = fc.stringMatching(/^[a-z ]{0,20}$/);
    fc.assert(
      fc.property(
        fc.constantFrom(...CARRIERS),
        fc.stringMatching(/^[A-Z][0-9][A-Za-z0-9]{14,30}$/),
        words,
        words,
        (carry, secret, before, after) => {
          expect(redact(`${before} ${carry(secret)} ${after}`)).not.toContain(secret);
        },
      ),
      { seed: 1, numRuns: 1000 },
    );
  });

  it.each([
    'trace_id=4bf92f3577b34da6a3ce929d0e0e4736 span=00f067aa0ba902b7',
    'image shop@sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08',
    'pod token-service-7d9f8b6c5d-x2k4q and sk-learn-serving-7d9f8b6c5d-x2k4q restarted',
    'password authentication failed for user "app"',
    'invalid token: expired',
    "Access denied for user 'app'@'10.0.0.1' (using password: YES)",
    'secret "shop-tls" not found, secretName: shop-tls',
    'max_tokens=4096 token_count: 12',
    'http://shop:8080/users/a@example.com',
    'kubectl --token $TOKEN get pods; mysql -u root -p shop',
    'rate(http_requests_total{token=~"a|b"}[5m])',
    'missing bearer token',
    'Wrong password: tell the user to reset it',
    'Expired API key: rotate it, and restart nothing.',
    '**Password:** ask the DBA on call',
    'Password: **never** paste it in the chat',
    'Bad password: accounts get locked after five attempts',
    'Password: [in the vault](https://vault.example.com/shop)',
    'Password: https://vault.example.com/shop/db',
    'Token: `kubectl create token shop`',
    'Pass --token to the command, or set `password:` to the value of `db`.',
    '密码：请联系值班DBA获取，切勿重启主库。',
    '**密码：**请联系值班DBA获取',
    '密码：DBA提供',
    'helm upgrade db --set auth.existingSecret=shop-db-credentials',
    'imagePullSecret: registry\nexistingSecretKey: password',
    'Delete the secret: `alertmanager-main`',
    'token: /var/run/secrets/kubernetes.io/serviceaccount/token',
    'password = os.getenv("DB_PASSWORD")',
    'psql --password <your password> -U $db_user; export TOKEN=YOUR_TOKEN',
    'deploy ALL=(ALL) NOPASSWD: ALL',
    'The token is base64, and the secret prometheus-k8s-token-x2k4q holds it.',
    '| Secret | Use |\n|---|---|\n| shop-tls-2024 | TLS |',
    'GET /search?q=100%25%20cotton&amp;page=2',
  ])('leaves %j as it is', (text) => expect(redact(text)).toBe(text));

  it.each([
    ['password: swordfish', 'password: [REDACTED]'],
    ['bad password: swordfish for user bob', 'bad password: [REDACTED] for user bob'],
    ['password=tell the user', 'password=[REDACTED] the user'],
    ['password: "tell the user"', 'password: "[REDACTED]"'],
    ['密码：Abc12345，切勿重启主库。', '密码：[REDACTED]，切勿重启主库。'],
    ['密码：Abc12345切勿外传', '密码：[REDACTED]切勿外传'],
    ['password=春眠不觉晓', 'password=[REDACTED]'],
    ['**Password:** `swordfish` (rotated monthly)', '**Password:** `[REDACTED]` (rotated monthly)'],
    ['echo swordfish | docker login --password-stdin', 'echo [REDACTED] | docker login --password-stdin'],
    ['a%3Ftoken%3Dab%2Fcd%26page%3D2', 'a%3Ftoken%3D[REDACTED]%26page%3D2'],
  ])('hides only the secret in %j', (text, hidden) => expect(redact(text)).toBe(hidden));

  it('hides a secret in any carrier that is coloured or encoded for a URL', () => {
    const disguise = fc.constantFrom(encodeURIComponent, (text) => text.replace(/[=:]/g, '\u001b[2m$&\u001b[0m'));
    const carrier = fc.constantFrom(
      ...CARRIERS.filter((carry) => /^[ -~]+$/.test(carry(S)) && !/[\\%&<]/.test(carry(S))),
    );
    fc.assert(
      fc.property(carrier, disguise, (carry, hide) => !redact(hide(carry(S))).includes(S)),
      { seed: 2, numRuns: 600 },
    );
  });

  it('keeps the rest of a line, and keeps JSON valid', () => {
    expect(redact(`postgres://app:${S}@db/shop?password=${S}&ssl=1`)).toBe(
      'postgres://app:[REDACTED]@db/shop?password=[REDACTED]&ssl=1',
    );
    const nested = redact(JSON.stringify({ line: JSON.stringify({ token: `a"${S}`, user: 'app' }) }));
    expect(JSON.parse(JSON.parse(nested).line)).toEqual({ token: '[REDACTED]', user: 'app' });
  });

  it.each(CARRIERS.map((carry) => carry(S)).filter((text) => !text.includes('\n')))(
    'hides the secret in %j inside JSON, and keeps the JSON whole',
    (text) => {
      const hidden = redact(JSON.stringify({ text, next: 'kept' }));
      expect(hidden).not.toContain(S);
      expect(JSON.parse(hidden).next).toBe('kept');
    },
  );

  it('hides a quoted value to its end, and a YAML block to its last line', () => {
    expect(redact(`{"client-key-data": "${S.repeat(1000)}", "a": 1}`)).toBe(
      '{"client-key-data": "[REDACTED]", "a": 1}',
    );
    expect(redact(`  token: >\n    ${S}\n    ${S}\n  user: app`)).toBe('  token: >\n    [REDACTED]\n  user: app');
  });

  it('hides a known secret however it is encoded', () => {
    const secret = 'open "sesame"/1';
    const text = [secret, encodeURIComponent(secret), JSON.stringify(secret), btoa(secret)].join(' ');
    expect(redact(text, [secret])).toBe('[REDACTED] [REDACTED] "[REDACTED]" [REDACTED]');
  });

  /**
   * Gives the last characters of each redacted text. It runs in a new process, because in one that has compiled much
   * code, such as a worker of Jest, V8 stops optimising patterns and this takes nine times as long.
   */
  function endsOfHuge(cases, { times, ending, flags = [] }) {
    const script = `
      const { redact } = require(${JSON.stringify(resolve(__dirname, '../../../dist/libs/redaction/src'))});
      const texts = ${JSON.stringify(cases)}.map(([start, unit]) => start + unit.repeat(${times}) + ${JSON.stringify(ending)});
      console.log(JSON.stringify(texts.map((text) => redact(text).slice(-10))))`;
    return JSON.parse(execFileSync(process.execPath, [...flags, '-e', script], { encoding: 'utf8' }));
  }

  it.each(['eyJ', 'sk-A', 'ghp_A', 'Bearer 1', '?key=', 'password=', 'token="', 'authorization: ', 'cookie: a='])(
    'survives %s followed by one word of 10 MB',
    (start) => {
      const [end] = endsOfHuge([[start, 'a']], { times: 10_000_000, ending: ' end' });
      expect(end).toMatch(['cookie: a=', 'token="'].includes(start) ? /^\[REDACTED]$/ : / end$/);
    },
  );

  it('survives a key or a gap of megabytes, once V8 has stopped optimising patterns', () => {
    const cases = [
      ['-----BEGIN PRIVATE KEY-----', 'a'],
      ['authorization: bearer', ' '],
    ];
    const ends = endsOfHuge(cases, { times: 9_000_000, ending: '" end', flags: ['--no-regexp-optimization'] });
    expect(ends.map((end) => end.slice(-3))).toEqual(['end', 'end']);
  }, 120_000);

  it('replaces NUL bytes and broken surrogates, and keeps whole pairs', () => {
    expect(redact('a\0b\ud83d 😀')).toBe('a\uFFFDb\uFFFD 😀');
  });
});

it('streams no part of a secret, however the text is cut into pieces', () => {
  fc.assert(
    fc.property(fc.constantFrom(...CARRIERS), fc.integer({ min: 1, max: 20 }), (carry, size) => {
      const text = `Try ${carry(S)}\n`;
      const sent = text
        .match(new RegExp(`[^]{1,${size}}`, 'g'))
        .map(streamRedactor())
        .join('');
      expect(sent).toMatch(/^Try /);
      expect(sent).not.toContain(S.slice(0, 4));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

it('streams a long reply as it would redact it whole', () => {
  const key = `secret="${`${S} `.repeat(200)}"`;
  const parts = fc.array(fc.constantFrom(key, `password=${S}`, `token: "${S} ${S}"`, '😀 so far so good. '.repeat(40)));
  fc.assert(
    fc.property(parts, fc.integer({ min: 5, max: 60 }), (texts, size) => {
      const text = `${texts.join('\n')}\nend\n`;
      const pieces = text.match(new RegExp(`[^]{1,${size}}`, 'g'));
      expect(pieces.map(streamRedactor()).join('')).toBe(redact(text));
    }),
    { seed: 1, numRuns: 50 },
  );
});

describe('redactDeep', () => {
  it('hides fields by name, pairs by their name field, and secrets inside other text', () => {
    const at = new Date(0);
    expect(
      redactDeep({
        Password: 1234,
        env: [{ name: 'API_KEY', value: 'x' }],
        'set-cookie': ['a'],
        note: `token=${S}`,
        at,
      }),
    ).toEqual({
      Password: '[REDACTED]',
      env: [{ name: 'API_KEY', value: '[REDACTED]' }],
      'set-cookie': ['[REDACTED]'],
      note: 'token=[REDACTED]',
      at,
    });
  });

  it('hides the value of a pair in any of its forms, and leaves a list of names', () => {
    const given = (value) => ({
      headers: [
        ['Cookie', value],
        ['Accept', '*/*'],
      ],
      tags: [{ Key: 'db_password', Value: value }],
      attributes: [{ key: 'auth.token', value: { stringValue: value } }],
      required: ['token', 'user'],
    });
    expect(redactDeep(given(S))).toEqual(given('[REDACTED]'));
  });

  it('leaves a plain word in data, even when it is the password', () => {
    const secrets = distinctive(['prometheus', 'prometheus:prometheus', '1234']);
    const series = { name: 'prometheus_tsdb_head_series', labels: { job: 'prometheus', pod: 'web-12345' } };
    expect(redactDeep(series, secrets)).toEqual(series);
    expect(redact(`sent ${btoa('prometheus:prometheus')} password=prometheus`, secrets)).not.toMatch(/prometheus|cHJv/);
  });

  it('survives any depth', () => {
    const deep = JSON.parse(`${'['.repeat(3000)}${']'.repeat(3000)}`);
    expect(JSON.stringify(redactDeep(deep))).toContain('nested too deeply');
  });
});

it('redacts an error before cutting it to 500 characters', () => {
  const text = scrubError(new Error(`${'x'.repeat(490)} ${S} ${'y'.repeat(100)}`), [S]);
  expect(text).toHaveLength(500);
  expect(text).not.toContain(S.slice(0, 4));
});
