// The plugin's own small files, in the folder thresh of dsh's home.
/** @import {Context} from './dsh.js' */
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'

/** One JSON value on disk. */
export class StateFile {
  /** @param {Context} ctx @param {string} name */
  constructor(ctx, name) {
    const home = ctx.get('dshHomePath')?.() ?? (process.env.DSH_HOME || join(homedir(), '.dsh'))
    this.path = join(home, 'thresh', name)
  }

  /** @returns {any} The value, or undefined if there is no file. */
  read() {
    try {
      // TextDecoder drops the byte-order mark that an editor may have added.
      return JSON.parse(new TextDecoder().decode(readFileSync(this.path)))
    } catch (error) {
      const { code, message } = /** @type {NodeJS.ErrnoException} */ (error)
      if (code === 'ENOENT') return undefined
      throw new Error(`cannot read ${this.path}: ${message}`)
    }
  }

  /** Replaces the file in one step. An empty list or object leaves no file. @param {object} value */
  write(value) {
    if (Object.keys(value).length === 0) {
      rmSync(this.path, { force: true })
      return
    }
    const draft = `${this.path}.${process.pid}`
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 })
    writeFileSync(draft, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600 })
    renameSync(draft, this.path)
  }
}
