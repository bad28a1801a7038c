import assert from 'node:assert/strict'
import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { threshBinary, until } from '../lib/sandbox.js'
import { assertRetrieves, bash, Dsh, keyIn } from './dsh.js'
import { githubToken, longLog } from './outputs.js'

const log = longLog()
const NOT_MASKING = /secrets are not being masked/g

/** A thresh that notes the process of each engine, so that a test can signal it. */
function tracedBinary(dsh) {
  const pids = join(dsh.root, 'engine.pid')
  const script = `#!/bin/sh\n[ "$1" != serve ] || echo $$ >${pids}\nexec ${threshBinary} "$@"\n`
  return { path: dsh.write(join(dsh.root, 'traced'), script, 0o755), pid: () => Number(readFileSync(pids, 'utf8')) }
}

function isGone(pid) {
  try {
    return /^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'))
  } catch {
    return true
  }
}

test('an engine that fails in mid-run', async t => {
  const dsh = await Dsh.with(t, 'headless')
  const binary = tracedBinary(dsh)
  const token = githubToken()
  dsh.write('build.log', log.text)
  dsh.write('token.txt', `${token}\n`)
  const agent = await dsh.headless({ env: { THRESH_BIN: binary.path }, config: { previewBytes: 0, stubMaxBytes: 300 } })
  const key = keyIn(await bash(agent, 'sh -c "cat build.log"'))

  /** Has the engine signalled while a command runs, so that the result is the first to meet the failure. */
  async function signalDuringCommand(signal) {
    const pid = binary.pid()
    const shown = bash(agent, `touch ${signal}; until [ -e go-${signal} ]; do sleep 0.05; done; cat token.txt; exit 2`)
    await until('the command to start', () => dsh.has(signal))
    process.kill(pid, signal)
    dsh.write(`go-${signal}`, '')
    assert.match(await shown, /^\[masked github[^\]]*\]\n\[exit code: 2\]$/)
    await until('the old engine to end', () => isGone(pid))
  }

  await t.test('when killed, it is restarted with its keys and settings', async () => {
    await signalDuringCommand('SIGKILL')
    await assertRetrieves(agent, key, log.lines, 100, 110)
    dsh.write('words.js', Array.from({ length: 900 }, () => `// ${crypto.randomUUID()}\n`).join(''))
    assert.ok((await bash(agent, 'cat words.js')).length <= 300)
  })

  await t.test('when hung, the result is still masked, and the engine is replaced', async () => {
    await signalDuringCommand('SIGSTOP')
    await assertRetrieves(agent, key, log.lines, 200, 210)
  })

  await t.test('when removed, dsh works as without it, but refuses to write a placeholder', async () => {
    const mask = (await bash(agent, 'cat token.txt')).trim()
    rmSync(binary.path)
    process.kill(binary.pid(), 'SIGKILL')
    assert.equal(await bash(agent, 'echo ok'), 'ok\n')
    assert.match(await bash(agent, 'cat build.log'), /Omitted \d+ bytes/)
    await agent.call('read', { file_path: 'token.txt' })
    for (const content of [mask, `[thresh ${key}: 90 lines]`, 'one\n[L2]\ntwo\n']) {
      assert.match(await agent.call('write', { file_path: 'token.txt', content }), /^Error: Refused/)
    }
    assert.equal(dsh.read('token.txt'), `${token}\n`)
    assert.match(await agent.call('evict_retrieve', { key }), /^Error: thresh: /)
  })

  assert.equal((await agent.finish()).match(NOT_MASKING).length, 1)
})

test('a binary that is missing from the start', async t => {
  const dsh = await Dsh.with(t, 'headless')
  rmSync(dsh.profile('headless', 'thresh-plugin/bin'), { recursive: true })
  const agent = await dsh.headless()
  assert.ok(!agent.request.body.tools.some(tool => tool.function.name.startsWith('evict_')))
  assert.equal(await bash(agent, 'echo ok'), 'ok\n')
  assert.equal((await agent.finish()).match(NOT_MASKING).length, 1)
})

test('an engine that never answers', async t => {
  const dsh = await Dsh.with(t, 'headless')
  const pids = join(dsh.root, 'hung.pids')
  const script = `#!/bin/sh\n[ "$1" != serve ] || { echo $$ >>${pids}; exec sleep 600; }\nexec ${threshBinary} "$@"\n`
  dsh.write('app.env', `A=1\nGITHUB=${githubToken()}\nB=2\n`)
  const agent = await dsh.headless({ env: { THRESH_BIN: dsh.write(join(dsh.root, 'hung'), script, 0o755) } })
  assert.match(await agent.call('read', { file_path: 'app.env' }), /\n1: A=1\n2: GITHUB=\[masked [^\]]*\]\n3: B=2\n/)
  assert.equal(await bash(agent, 'echo ok'), 'ok\n')
  assert.doesNotMatch(await agent.finish(), NOT_MASKING)
  for (const pid of dsh.read(pids).trim().split('\n')) await until('the hung engine to end', () => isGone(pid))
})

test('an unwritable store, and bad settings', async t => {
  const dsh = await Dsh.with(t, 'headless')
  const lines = log.lines.slice(0, 700)
  dsh.write('build.log', `${lines.join('\n')}\n${githubToken()}\n`)
  // Permissions would not stop root, but a file in the way stops anyone.
  const env = { THRESH_HOME: join(dsh.write(join(dsh.root, 'file'), ''), 'thresh') }
  const agent = await dsh.headless({ env, config: { stubMaxBytes: 'large', colour: true } })
  const shown = await bash(agent, 'sh -c "cat build.log; exit 3"')
  // Like lines may take their brief form, which needs no store.
  assert.deepEqual(shown.match(/unit_\d+/g), lines.join('\n').match(/unit_\d+/g))
  assert.ok(shown.includes(log.error) && !shown.includes('[thresh '), shown)
  assert.match(shown, /\n\[masked [^\]]*\]\n\[exit code: 3\]$/)
  const printed = await agent.finish()
  assert.match(printed, /thresh: .*stubMaxBytes/)
  assert.match(printed, /thresh: .*colour/)
})
