// Stands in for the versions of dsh after 0.1.0, none of which can be installed yet. A test puts this file in front of
// the installed plugin, which then runs in the real dsh but sees the services as the later source describes them:
//   - there is no `settings.register`;
//   - `connection.rpc.handle` throws, and `connection.fetch.register` serves a route to any host that dsh trusts;
//   - a session has `eventAt` and `inheritedEventCount`, in place of `events` and `header.seedLength`.
// LATER_DSH_LACKS names seams that a still later version might drop: `eventAt`, or an event.
import { buffer } from 'node:stream/consumers'
import * as plugin from './index.js'

const lacking = process.env.LATER_DSH_LACKS?.split(',') ?? []

export const { name, inject } = plugin

export function apply(ctx, config) {
  return plugin.apply(laterContext(ctx), config)
}

/** `original`, with some members replaced. */
function withMembers(original, members) {
  const get = (_, key) => {
    if (key in members) return members[key]
    return typeof original[key] === 'function' ? original[key].bind(original) : original[key]
  }
  return new Proxy(Object.setPrototypeOf(members, null), { get })
}

function laterContext(ctx) {
  const listen = (event, listener, options) =>
    lacking.includes(event) ? () => {} : ctx.on(event, (...args) => listener(...args.map(laterArgument)), options)
  return withMembers(ctx, {
    settings: {},
    connection: {
      rpc: {
        handle() {
          throw new Error('cannot get property "webServer" without inject')
        },
      },
      fetch: { register: route => serve(ctx, route) },
    },
    tokenMeter: {
      measure: session => ctx.get('tokenMeter').measure(session.real),
      estimateMessage: message => ctx.get('tokenMeter').estimateMessage(message),
    },
    on: listen,
    inject: (services, start) => ctx.inject(services, inner => start(laterContext(inner))),
  })
}

function laterArgument(argument) {
  if (argument?.surface) return laterSession(argument)
  if (!argument?.agent) return argument
  return withMembers(argument, {
    agent: withMembers(argument.agent, { session: laterSession(argument.agent.session) }),
  })
}

function laterSession(session) {
  const { seedLength, ...header } = session.header
  return withMembers(session, {
    real: session,
    header: { ...header, isSeeded: seedLength > 0 },
    inheritedEventCount: seedLength ?? 0,
    events: undefined,
    eventAt: lacking.includes('eventAt') ? undefined : seq => session.events[seq],
  })
}

function serve(ctx, { path, fetch }) {
  async function handler(incoming, outgoing) {
    const { method, headers } = incoming
    const request = new Request(new URL(path, 'http://dsh.internal'), { method, headers, body: await buffer(incoming) })
    const response = await fetch(request)
    outgoing.writeHead(response.status, Object.fromEntries(response.headers)).end(await response.text())
  }
  return ctx.get('webServer').register({ kind: 'exact', path, handler })
}
