// The opt-in rtk route: the model's commands run as `rtk rewrite` prints them.
// It extends whichever executor dsh has mounted, sandboxed or local, in place. So that executor's
// configuration and confinement are inherited, and no failure here can leave dsh without one.
/** @import {Context, Execution, ShellRequest, ShellSpec} from './dsh.js' */
import { AsyncLocalStorage } from 'node:async_hooks'
import { execFile } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, isAbsolute, join } from 'node:path'
import { currentFolder } from './versions.js'

export const name = 'thresh-rtk'
export const inject = ['shell', 'tools', 'thresh']

/** @typedef {{typed: string, command: string}} Route The model's line, and what rtk makes of it. */

const DEFAULT_TIMEOUT_MS = 2000

/** Where rtk keeps its ledger and backups, as names under the workspace's .thresh folder. */
const RTK_STATE = { RTK_DB_PATH: 'rtk.db', RTK_TEE_DIR: 'rtk-tee', RTK_RECALL_DB: 'rtk-recall.db' }

/** @param {Context} ctx */
export function apply(ctx) {
  const { engine, settings } = ctx.thresh
  const binary = process.env.RTK_BIN || 'rtk'
  const timeout = timeoutMs(process.env.RTK_TIMEOUT_MS)
  let version = ''

  /** What rtk prints, whatever its exit code; nothing if it cannot run or is late.
   * @param {string[]} args @param {string} [cwd] @returns {Promise<string>} */
  const rtk = (args, cwd) =>
    new Promise(resolve => {
      execFile(binary, args, { cwd, timeout, killSignal: 'SIGKILL' }, (error, printed) => {
        const hasFinished = !error || typeof error.code === 'number'
        resolve(hasFinished ? printed.trim() : '')
      }).stdin?.end()
    })

  /** @param {Execution} exec @returns {Promise<Route | undefined>} */
  async function routeOf({ name, parent, agent, arguments: input }) {
    const typed = input?.command
    // A Code Mode program needs the original bytes.
    if (name !== 'bash' || parent || typeof typed !== 'string') return undefined
    if (!settings.value('rtkRewrite') || !settings.value('rtkAvailable')) return undefined
    version ||= await rtk(['--version'])
    if (!version) return undefined
    const { builtinsOnly } = await engine.request('route', { command: typed })
    if (builtinsOnly) return undefined
    const rewritten = await rtk(['rewrite', typed], agent && currentFolder(agent.session))
    return { typed, command: rewritten || typed }
  }

  // resolve() is synchronous, so rtk is asked just ahead of it, where waiting holds up no other conversation.
  /** @type {AsyncLocalStorage<Route | undefined>} */
  const routes = new AsyncLocalStorage()
  ctx.on('tools/execute', async (exec, next) => routes.run(await routeOf(exec).catch(() => undefined), next))

  ctx.effect(() => {
    const { shell } = ctx
    const inherited = shell.resolve
    shell.resolve = function (/** @type {ShellRequest} */ request) {
      const spec = inherited.call(this, request)
      const route = routes.getStore()
      if (!route || route.typed !== request.command) return spec
      const env = { ...pathWith(binary), ...stateInWorkspace(spec), ...spec.env }
      return { ...spec, command: withFallback(route, binary), env }
    }
    return () => Reflect.deleteProperty(shell, 'resolve')
  })
}

/** A value that is no whole number, or too large for a timer, counts as unset. */
function timeoutMs(value = '') {
  return /^[1-9]\d{0,8}$/.test(value) ? Number(value) : DEFAULT_TIMEOUT_MS
}

/**
 * dsh's sandbox may hide the rtk that the plugin sees, as it hides the temporary folder. Only the command's own shell
 * can tell, so the rewritten line starts with a test that runs the typed one in its place.
 * @param {Route} route @param {string} binary
 */
function withFallback({ typed, command }, binary) {
  if (command === typed) return typed
  const callsByName = /(?:^|[\s;&|(])rtk\s/.test(command)
  const programs = new Set(callsByName ? [binary, 'rtk'] : [binary])
  const allFound = [...programs].map(program => `command -v ${quoted(program)} >/dev/null`).join(' && ')
  return `{ ${allFound}; } || exec "$BASH" -c ${quoted(typed)} "$0"; ${command}`
}

/** Quotes text for bash on one line, so that the line numbers in its errors stay the same. @param {string} text */
function quoted(text) {
  return `$'${text.replace(/[\\']/g, '\\$&').replaceAll('\n', '\\n')}'`
}

/** A rewritten line calls rtk by its bare name. @param {string} binary @returns {Record<string, string>} */
function pathWith(binary) {
  return isAbsolute(binary) ? { PATH: `${process.env.PATH}${delimiter}${dirname(binary)}` } : {}
}

/** Under workspace-write, the workspace is the only lasting place that rtk may write to. @param {ShellSpec} spec */
function stateInWorkspace({ sandboxPolicy }) {
  if (sandboxPolicy?.mode !== 'workspace-write' || !sandboxPolicy.workspaceRoot) return {}
  const folder = join(sandboxPolicy.workspaceRoot, '.thresh')
  try {
    // This runs outside the sandbox, so it writes only into a folder that it has just made.
    mkdirSync(folder, { mode: 0o700 })
    writeFileSync(join(folder, '.gitignore'), '*\n', { flag: 'wx' })
  } catch {
    // It is there already, or rtk does without.
  }
  const unset = Object.entries(RTK_STATE).filter(([variable]) => !process.env[variable])
  return Object.fromEntries(unset.map(([variable, name]) => [variable, join(folder, name)]))
}
