import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import type { FastifyInstance, FastifyRequest } from 'fastify';

const LOOPBACK = ['127.0.0.1', 'localhost', '::1'];

/** The page may load and contact nothing but the service. The pose tracker's WebAssembly glue needs `eval`. */
const HEADERS = {
  'content-security-policy':
    "default-src 'self' blob: data:; script-src 'self' blob: 'unsafe-eval'; style-src 'self' 'unsafe-inline'; frame-ancestors 'self'",
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
};

/** The access token for a service on that address; none on loopback. STANDIN_TOKEN keeps it the same across restarts. */
export function tokenFor(host: string): string | undefined {
  return LOOPBACK.includes(host) ? undefined : process.env.STANDIN_TOKEN || randomBytes(18).toString('base64url');
}

const urlOf = (text: string): URL | undefined => (URL.canParse(text) ? new URL(text) : undefined);
const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** Cookies are shared by all ports of a host. */
const cookieName = (request: FastifyRequest): string => `standin-${request.socket.localPort}`;

function tokensIn(request: FastifyRequest): (string | undefined)[] {
  const cookie = new RegExp(`(?:^|; *)${cookieName(request)}=([^;]*)`).exec(request.headers.cookie ?? '')?.[1];
  return [
    new URLSearchParams(request.url.split('?')[1]).get('token') ?? undefined,
    /^Bearer (.+)$/i.exec(request.headers.authorization ?? '')?.[1],
    cookie && Buffer.from(cookie, 'base64url').toString(),
  ];
}

/** Refuses requests that a foreign web page made, and off loopback those without the token. */
export function guardAccess(app: FastifyInstance, host: string, token: string | undefined): void {
  const names = new Set(
    [...LOOPBACK, ...(token ? [host, hostname(), `${hostname()}.local`] : [])].map((name) => name.toLowerCase()),
  );

  const refusalOf = (request: FastifyRequest): [status: number, message: string] | undefined => {
    const asked = urlOf(`http://${request.headers.host}`);
    const name = asked?.hostname.replace(/^\[|\]$/g, '') ?? '';
    // A foreign name that resolves to this machine would give a web page our origin. An address cannot be so misused.
    if (!names.has(name) && !(token && isIP(name)))
      return [403, 'This Host is not ours. Use the address that `standin serve` printed.'];
    const { origin } = request.headers;
    if (origin !== undefined && urlOf(origin)?.host !== asked?.host)
      return [403, 'Pages from another Origin may not use this service.'];
    if (token && !tokensIn(request).some((given) => given && timingSafeEqual(digest(given), digest(token)))) {
      return [401, 'The access token is missing or wrong. Use the address that `standin serve` printed.'];
    }
    return undefined;
  };

  app.addHook('onRequest', (request, reply, done) => {
    reply.headers(HEADERS);
    const refusal = refusalOf(request);
    if (refusal) return void reply.code(refusal[0]).send({ type: 'error', message: refusal[1] });
    if (token)
      reply.header(
        'set-cookie',
        `${cookieName(request)}=${Buffer.from(token).toString('base64url')}; HttpOnly; SameSite=Strict; Path=/`,
      );
    done();
  });
}
