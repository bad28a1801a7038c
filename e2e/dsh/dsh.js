// The real dsh, in a sandbox, talking to a model that the test plays.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { zstdDecompressSync } from 'node:zlib'
import { chatCompletions } from '../lib/chat-completions.js'
import { Model } from '../lib/model.js'
import { filesUnder, repository, Sandbox, threshBinary, until } from '../lib/sandbox.js'

export const pluginSource = join(repository, 'plugins/dsh')
export const tarball = join(repository, 'dist/dsh-thresh.tgz')

const wire = chatCompletions(({ headers }) => ({
  conversation: headers['x-deepseek-harness-session-id'],
  ...(headers['x-deepseek-harness-compact'] && { aside: 'summary' }),
}))

export class Dsh extends Sandbox {
  /** A dsh with no plugin yet. */
  static async bare(t) {
    const dsh = new Dsh(t)
    dsh.model = await Model.start(t, wire)
    dsh.link('dsh', join(repository, 'node_modules/@deepseek-ai/dsh/lib/bin.js'))
    Object.assign(dsh.env, {
      DEEPSEEK_API_KEY: 'scripted',
      DEEPSEEK_BASE_URL: dsh.model.url,
      DEEPSEEK_SEARCH_BASE_URL: dsh.model.url,
      DSH_TELEMETRY_DISABLED: '1',
      npm_config_update_notifier: 'false',
    })
    return dsh
  }

  /** A dsh whose profile has the plugin, as a user would install it. */
  static async with(t, profile, ...flags) {
    const dsh = await Dsh.bare(t)
    await dsh.run(threshBinary, ['init', 'dsh', '--profile', profile, ...flags])
    return dsh
  }

  add(profile, spec) {
    return this.run('dsh', ['plugin', '--profile', profile, 'add', spec])
  }

  /** From the next start on, the profile's plugin sees dsh as later-dsh.js describes it. */
  upgrade(profile) {
    const folder = this.profile(profile, 'thresh-plugin')
    this.write(join(folder, 'later-dsh.js'), readFileSync(new URL('later-dsh.js', import.meta.url)))
    const manifest = join(folder, 'package.json')
    this.write(manifest, this.read(manifest).replace('./index.js', './later-dsh.js'))
  }

  profile(name, ...path) {
    return join(this.home, '.dsh/profiles', name, ...path)
  }

  /** Starts one headless task. `finish()` on the returned agent ends it and gives what dsh printed. */
  async headless(options) {
    const child = this.#boot('headless', ['run the script'], options)
    const agent = await this.model.next()
    agent.host = child
    agent.finish = async () => {
      child.expected = true
      agent.say('done')
      assert.equal(await child.exited, 0, child.output)
      return child.output
    }
    return agent
  }

  async web({ args = [], ...options } = {}) {
    const child = this.#boot('web', ['--port', '0', '--no-open', ...args], options)
    const url = await until('dsh to listen', () => {
      assert.ok(!child.died, child.output)
      return /http:\/\/127\.0\.0\.1:\d+/.exec(child.output)?.[0]
    })
    return new Web(this, child, url)
  }

  /** All that dsh has logged of its sessions. It appends one zstd frame at a time. */
  sessionLogs() {
    let text = ''
    for (const file of filesUnder(join(this.home, '.dsh/sessions'))) {
      for (let rest = readFileSync(file); rest.length > 0; ) {
        const { buffer, engine } = zstdDecompressSync(rest, { info: true })
        text += buffer
        rest = rest.subarray(engine.bytesWritten)
      }
    }
    return text
  }

  /** The engine's ledger, as text. */
  ledger() {
    return filesUnder(join(this.threshHome, 'ledger'))
      .map(file => readFileSync(file, 'utf8'))
      .join('')
  }

  /** `config` is the plugin's, and `patch` holds further rows of dsh's own configuration. */
  #boot(profile, args, { env, config, window, patch = [] } = {}) {
    const rows = [
      ...(config ? [{ id: 'thresh', config }] : []),
      ...(window
        ? [{ id: 'llm-deepseek', config: { models: [{ id: 'deepseek-v4-flash', contextWindow: window }] } }]
        : []),
      ...patch,
    ]
    const overlay = this.write(join(this.root, 'overlay.yml'), JSON.stringify(rows))
    const child = this.start('dsh', ['--profile', profile, '--patch', overlay, ...args], { env })
    child.exited.then(status => {
      child.died = true
      if (!child.expected) this.model.fail(new Error(`dsh ended with ${status}:\n${child.output}`))
    })
    return child
  }
}

/** The web profile, driven through the API that its own client uses. */
class Web {
  constructor(dsh, host, url) {
    Object.assign(this, { dsh, host, url })
  }

  async api(method, payload) {
    const reply = await fetch(`${this.url}/api/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ type: 'client-request', rpcId: crypto.randomUUID(), method, payload }),
    })
    const { result } = await reply.json()
    assert.ok(result.ok, `${method}: ${result.error?.message}`)
    return result.value
  }

  /** Opens a conversation and returns its agent, at its first request. */
  async open(options) {
    const { workspace } = await this.api('workspace.create', { path: this.dsh.workspace })
    const { sessionId } = await this.api('session.create', { workspaceId: workspace.workspaceId, ...options })
    await this.#prompt(sessionId)
    return this.dsh.model.next()
  }

  /** Ends the agent's turn, and waits until dsh has. */
  async rest(agent, text = 'done') {
    agent.say(text)
    await until('the turn to end', async () => {
      const { items } = await this.api('session.list', {})
      return !items.find(item => item.sessionId === agent.id).running
    })
  }

  /** Starts another turn of a conversation at rest, loading it from disk if need be. */
  async resume(agent) {
    await this.#prompt(agent.id)
    return agent.listen()
  }

  async fork(agent) {
    const { sessionId } = await this.api('session.fork', { sessionId: agent.id })
    await this.#prompt(sessionId)
    return this.dsh.model.next()
  }

  stop() {
    this.host.expected = true
    return this.host.stop()
  }

  #prompt(sessionId) {
    return this.api('session.prompt', {
      sessionId,
      mode: 'queue',
      content: [{ type: 'text', text: 'Run the script.' }],
    })
  }
}

export function bash(agent, command, more) {
  return agent.call('bash', { command, description: 'Run a command', ...more })
}

export function read(agent, path, more) {
  return agent.call('read', { file_path: path, ...more })
}

export function runCode(agent, code) {
  return agent.call('run_code', { code, description: 'Run a program' })
}

/** The key in the first marker of a result. */
export function keyIn(text) {
  const key = /\[thresh ([0-9a-z]{8,})/.exec(text)?.[1]
  assert.ok(key, `no marker in:\n${text.slice(0, 2000)}`)
  return key
}

/** Retrieves lines `first` to `last` and checks them against `lines`, which is the whole stored text. */
export async function assertRetrieves(agent, key, lines, first, last) {
  const page = await agent.call('evict_retrieve', { key, lines: `${first}-${last}` })
  const body = page.split('\n').filter(line => line !== '' && !line.startsWith('[thresh '))
  assert.deepEqual(body, lines.slice(first - 1, last))
}
