// Notices when this version of dsh lacks something that the plugin relies on. dsh gives no error for an event
// that it has renamed, so without these checks thresh could stop working and nobody would know.
/** @import {Context, Session} from './dsh.js' */
import { basename } from 'node:path'
import { StateFile } from './state.js'
import { hasFailed } from './versions.js'

/** The events that come before every successful tool result, and what is lost without each. */
const NEEDED_EVENTS = /** @type {const} */ ([
  ['agent/pre-step', 'old results are not evicted'],
  ['tools/pre-execute', 'writes are not checked for masks'],
  ['tools/execute', 'secrets are not masked in its log'],
  ['tools/post-execute', 'results are not shortened'],
])

export class Seams {
  /** What has gone wrong since dsh started. @type {Set<string>} */
  faults = new Set()
  #file
  #notify

  /** @param {Context} ctx @param {(message: string) => void} notify */
  constructor(ctx, notify) {
    this.#file = new StateFile(ctx, `faults-${profileName(ctx)}.json`)
    this.#notify = notify
    this.#watch(ctx)
  }

  /** Tells dsh's terminal, the web client and `thresh doctor`. @param {string} message */
  report = message => {
    if (this.faults.has(message)) return
    this.faults.add(message)
    this.#notify(`${message}. Run \`thresh doctor\` for what to do.`)
    this.#save()
  }

  /** @param {Context} ctx */
  #watch(ctx) {
    const heard = new Set()
    for (const [name] of NEEDED_EVENTS) {
      const note = (/** @type {any[]} */ ...args) => {
        heard.add(name)
        const next = args.at(-1)
        return next()
      }
      ctx.on(name, note, { prepend: true })
    }

    let sawTurnStart = false
    const stop = ctx.on('session/event', (session, event) => {
      if (event.type === 'turn/start') {
        sawTurnStart = true
        this.#checkSession(session)
      }
      // A call that failed may have skipped some events, and so may one that began before the plugin loaded.
      if (!sawTurnStart || event.type !== 'tool/result' || hasFailed(event.data.message)) return
      stop()
      for (const [name, loss] of NEEDED_EVENTS) {
        if (!heard.has(name)) this.#lacks(`the event ${name}`, loss)
      }
      // Everything has now been tried, so what an earlier version of dsh lacked no longer counts.
      this.#save()
    })
  }

  /** @param {Session} session */
  #checkSession(session) {
    const loss = 'results are not shortened or evicted'
    if (!session.eventAt && !session.events) this.#lacks('session.eventAt', loss)
    if (!session.surface?.nodes) this.#lacks('session.surface', loss)
  }

  /** @param {string} seam @param {string} loss */
  #lacks(seam, loss) {
    this.report(`thresh: this version of dsh lacks ${seam}, so ${loss}`)
  }

  #save() {
    try {
      this.#file.write([...this.faults])
    } catch (error) {
      this.#notify(`thresh: cannot leave a note for \`thresh doctor\`: ${error}`)
    }
  }
}

/** dsh resolves a plugin's paths from its profile's folder. @param {Context} ctx */
function profileName(ctx) {
  return decodeURIComponent(basename(ctx.root.baseUrl ?? ''))
}
