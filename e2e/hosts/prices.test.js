// What the hosts that know their models' prices tell the engine of them.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { filesUnder } from '../lib/sandbox.js'
import opencode from './drivers/opencode.js'
import pi from './drivers/pi.js'
import { Host, isWanted } from './host.js'

/** Changes a settings file in the host's home. */
function editSettings(host, name, change) {
  const path = join(host.home, name)
  const settings = JSON.parse(host.read(path))
  change(settings)
  host.write(path, JSON.stringify(settings))
}

/** Runs a command, and returns the last step that the plugin sent, and the ledger. */
async function stepAfter(host, command) {
  const sent = join(host.root, 'sent.jsonl')
  const listener = `#!/bin/sh\ntee -a "${sent}" | "${host.binary}" "$@"\n`
  host.env.THRESH_BIN = host.write(join(host.root, 'listener'), listener, 0o755)
  const agent = await host.boot()
  await agent.shell(command)
  await agent.finish()
  const messages = host
    .read(sent)
    .trim()
    .split('\n')
    .map(line => JSON.parse(line))
  const ledger = filesUnder(join(host.threshHome, 'ledger')).map(file => host.read(file))
  return { step: messages.findLast(({ method }) => method === 'step').params, ledger: ledger.join('') }
}

// It leaves the entry that pi leaves when it has kept the cache warm.
const WARMER = `export default pi => pi.on('tool_result', () => {
  const none = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }
  const usage = { ...none, totalTokens: 0, cost: { ...none, total: 0 } }
  pi.appendUsage({ kind: 'cache_warm', provider: 'mock', model: 'm', usage })
})`

test("pi's prices, cache lifetime and warming", { skip: !isWanted(pi[0]) }, async t => {
  const host = await Host.bare(t, pi[0])
  await host.install()
  const terms = {
    cost: { input: 4, output: 8, cacheRead: 1.5, cacheWrite: 7 },
    promptCache: { short: 300, long: 3600 },
  }
  editSettings(host, '.pi/agent/models.json', ({ providers }) => Object.assign(providers.mock.models[0], terms))
  host.write(join(host.home, '.pi/agent/extensions/warmer.js'), WARMER)
  host.env.PI_CACHE_RETENTION = 'long'

  const { step, ledger } = await stepAfter(host, 'sleep 5')
  assert.match(ledger, /:0\.375,.*:1\.75\b/)
  assert.equal(step.api, 'openai-completions')
  assert.deepEqual([step.details.retention, step.details.promptCache], ['long', terms.promptCache])
  assert.ok(step.idleMs < 5000, `idle for ${step.idleMs} ms`)
})

test("OpenCode's prices, and the model behind an alias", { skip: !isWanted(opencode[0]) }, async t => {
  const host = await Host.bare(t, opencode[0])
  await host.install()
  const terms = { id: 'real-name', cost: { input: 4, output: 8, cache_read: 1.5, cache_write: 7 } }
  editSettings(host, '.config/opencode/opencode.json', ({ provider }) => Object.assign(provider.mock.models.m, terms))

  const { step, ledger } = await stepAfter(host, 'true')
  assert.match(ledger, /:0\.375,.*:1\.75\b/)
  assert.deepEqual([step.model, step.api, step.window], ['real-name', '@ai-sdk/openai-compatible', opencode[0].window])
})
