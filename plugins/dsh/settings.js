// The host's settings: the plugin's config, under what the user has chosen in the web client.
/** @import {Context, SettingsScope, Values} from './dsh.js' */
/** @import {Configuration, Problem, Sidecar} from './sidecar.js' */
import { isDeepStrictEqual } from 'node:util'
import { StateFile } from './state.js'
import { settingsSection } from './versions.js'

export class Settings {
  /** The engine's last answer. @type {Configuration | undefined} */
  #configuration
  /** The plugin's section of dsh's settings file, where dsh allows one. @type {SettingsScope | undefined} */
  #section
  /** Holds the choices where there is no section. Otherwise it is a copy, so that they survive an upgrade of dsh. */
  #file
  /** @type {Values} */
  #chosen = {}
  /** @type {Promise<unknown>} */
  #lastChoice = Promise.resolve()
  #config
  #engine
  #notify
  #onApplied

  /**
   * @param {Context} ctx
   * @param {object} parts
   * @param {Sidecar} parts.engine
   * @param {Values} parts.config
   * @param {(message: string) => void} parts.notify
   * @param {() => Promise<void>} parts.onApplied
   */
  constructor(ctx, { engine, config, notify, onApplied }) {
    this.#engine = engine
    this.#config = config
    this.#notify = notify
    this.#onApplied = onApplied
    this.#file = new StateFile(ctx, 'settings.json')
    this.#orNotify(() => {
      this.#chosen = this.#file.read() ?? {}
    })
  }

  /** The value in force, wherever it was set. @param {string} name */
  value(name) {
    return this.#configuration?.schema.find(setting => setting.name === name)?.value
  }

  /** Hands the settings to the engine. It never rejects, as that would stop dsh from booting. */
  async apply() {
    this.#configuration = await this.#engine.configure({ ...this.#config, ...this.#chosen })
    for (const { message } of this.#configuration?.problems ?? []) this.#notify(`thresh: ${message}`)
    await this.#onApplied()
  }

  /** Takes the choices from dsh's settings file if dsh allows that, and follows edits to it. @param {Context} ctx */
  async followSection(ctx) {
    const section = settingsSection(ctx)
    if (!section) return
    this.#section = section
    const load = () => {
      const chosen = section.get()
      if (!isDeepStrictEqual(chosen, this.#chosen)) this.#orNotify(() => this.#file.write(chosen))
      this.#chosen = chosen
      return this.apply()
    }
    section.watch(load)
    await load()
  }

  /** All that the settings page shows. */
  async describe() {
    await this.apply()
    if (!this.#configuration) throw new Error('thresh serve is not running')
    return { ...this.#configuration, chosen: Object.keys(this.#chosen) }
  }

  /**
   * Sets one value, or resets it if `value` is undefined. Choices are made one at a time, so that none undoes another.
   * @param {string} name @param {unknown} value
   */
  choose(name, value) {
    const choice = this.#lastChoice.then(() => this.#save(name, value)).then(() => this.describe())
    this.#lastChoice = choice.catch(() => {})
    return choice
  }

  /** @param {string} name @param {unknown} value */
  async #save(name, value) {
    const chosen = { ...(this.#section ? this.#section.get() : this.#file.read()), [name]: value }
    if (value === undefined) {
      delete chosen[name]
    } else {
      /** @type {{problems: Problem[]}} */
      const { problems } = await this.#engine.request('validate', { settings: { [name]: value } })
      if (problems.length > 0) throw new Error(problems.map(problem => problem.message).join('\n'))
    }
    if (this.#section) {
      await this.#section.replace(chosen)
      this.#orNotify(() => this.#file.write(chosen))
    } else {
      this.#file.write(chosen)
    }
    this.#chosen = chosen
  }

  /** Runs a use of the file that the plugin can do without. @param {() => void} use */
  #orNotify(use) {
    try {
      use()
    } catch (error) {
      this.#notify(`thresh: ${/** @type {Error} */ (error).message}`)
    }
  }
}
