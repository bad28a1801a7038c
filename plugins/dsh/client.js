// Starts the web client. dsh loads one plain script for a plugin, and a plugin has no build step when it is installed
// from a folder or from git. So this script fetches the modules in client/ from the host, and links them here.
/** @import {Assets, Call, ClientContext} from './client/types.js' */
window.__ModuleLoader__.load({
  id: 'dsh-thresh',
  factory(require) {
    const IMPORT = /^(import [^']+ from) '(?:\.\/)?([\w.-]+)'$/gm

    /** Calls the host by whichever route its version has (see versions.js).
     * @param {ClientContext['connection']} connection @returns {Call} */
    function callerOf(connection) {
      /** @type {Call} */
      const byChannel = async (channel, endpoint, payload) =>
        (await connection.rpc.call(`/${channel}`, endpoint, payload)).value
      /** @type {Call} */
      const byRoute = async (channel, endpoint, payload) => {
        const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(payload) }
        const reply = await fetch(`api/${channel}/${endpoint}`, post)
        if (!reply.ok) throw new Error(`${channel}/${endpoint}: HTTP ${reply.status}`)
        return reply.json()
      }
      const route = byChannel('thresh', 'ping', {}).then(
        () => byChannel,
        () => byRoute,
      )
      return async (channel, endpoint, payload) => {
        const { value, error } = await (await route)(channel, endpoint, payload)
        if (error) throw new Error(error)
        return value
      }
    }

    /** Imports main.js, having given each module a URL. @param {Assets} assets
     * @returns {Promise<typeof import('./client/main.js')>} */
    function importClient(assets) {
      window.__threshRequire = require
      /** @type {Map<string, string>} */
      const urls = new Map()
      /** @param {string} name @returns {string} */
      const urlOf = name => {
        if (!urls.has(name)) {
          // What is not ours, such as React, comes from dsh.
          const source = assets[name] ?? `export default window.__threshRequire('${name}')`
          const linked = source.replace(IMPORT, (_, start, imported) => `${start} '${urlOf(imported)}'`)
          urls.set(name, URL.createObjectURL(new Blob([linked], { type: 'text/javascript' })))
        }
        return String(urls.get(name))
      }
      return import(urlOf('main.js'))
    }

    /** @param {ClientContext} ctx */
    async function start(ctx) {
      const call = callerOf(ctx.connection)
      const assets = await call('thresh', 'assets', {})
      const client = await importClient(assets)
      client.start(ctx, call, assets)
    }

    return {
      // There is no top-level `inject`, because a service missing from it would replace the whole page with an error.
      apply(/** @type {ClientContext} */ ctx) {
        ctx.inject(['slots', 'connection'], ctx => {
          start(ctx).catch(error => console.warn('thresh: its views are hidden:', error))
        })
      },
    }
  },
})
