import assert from 'node:assert/strict'
import { mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { threshBinary } from '../lib/sandbox.js'
import { bash, Dsh, keyIn, runCode } from './dsh.js'
import { githubToken, longLog } from './outputs.js'

const log = longLog()

/** A stand-in that follows rtk's protocol, notes what it is asked, and goes by a word in the line. */
function standIn(dsh) {
  const asked = dsh.write(join(dsh.root, 'asked'), '')
  const script = `#!/bin/sh
case $1 in
  --version) echo 'rtk 0.0.0' ;;
  rewrite)
    echo "$2" >>${asked}
    case $2 in
      *decline*) exit 1 ;;
      *hang*) echo 'echo half a line'; sleep 60 ;;
      *allow*) echo "rtk $2" ;;
      *) echo "rtk $2"; exit 3 ;;
    esac ;;
  *) echo 'by rtk'; exec "$@" ;;
esac
`
  return { path: dsh.write(join(dsh.root, 'rtk/rtk'), script, 0o755), asked: () => dsh.read(asked) }
}

test('the rtk route, with a stand-in', async t => {
  const dsh = await Dsh.with(t, 'headless', '--rtk')
  const rtk = standIn(dsh)
  const env = { RTK_BIN: rtk.path, RTK_TIMEOUT_MS: '3000', PROJECT: 'kept', DSH_TOOLS_MODE: 'both' }
  const agent = await dsh.headless({ env, patch: [{ id: 'bash-sandbox', config: { timeoutMs: 4000 } }] })

  await t.test('takes what rtk prints, whatever its exit code', async () => {
    assert.equal(await bash(agent, 'expr allow'), 'by rtk\nallow\n')
    assert.equal(await bash(agent, 'expr ask'), 'by rtk\nask\n')
  })

  await t.test('runs the command unchanged if rtk declines or hangs', async () => {
    assert.equal(await bash(agent, 'expr decline'), 'decline\n')
    assert.equal(await bash(agent, 'expr hang'), 'hang\n')
  })

  await t.test('does not ask about builtins, or for a Code Mode program', async () => {
    const before = rtk.asked()
    assert.equal(await bash(agent, 'cd . && echo ok'), 'ok\n')
    const code = "return (await tools.bash({ command: 'expr nested', description: 'Print' })).stdout.text"
    assert.equal(await runCode(agent, code), 'nested\n')
    assert.equal(rtk.asked(), before)
  })

  await t.test('inherits workdir, environment, exit code and the configured timeout', async () => {
    dsh.write('sub/file', '')
    const shown = await bash(agent, `sh -c 'pwd; echo $PROJECT; exit 7'`, { workdir: 'sub' })
    assert.equal(shown, `by rtk\n${dsh.workspace}/sub\nkept\n[exit code: 7]`)
    assert.match(await bash(agent, 'sleep 60'), /^by rtk\n\[timed out after 4000ms\]/)
  })

  await t.test('covers background jobs', async () => {
    const [, job] = /job (\S+)/.exec(await bash(agent, 'expr job', { run_in_background: true }))
    assert.match(await agent.call('job_output', { job_id: job, wait: true }), /^by rtk\njob\n/)
  })

  await t.test('still denies a write outside the workspace', async () => {
    assert.match(await bash(agent, `touch ${dsh.home}/escaped`), /^by rtk\n.*\[sandbox: file access denied/s)
    assert.ok(!dsh.has(`${dsh.home}/escaped`))
  })

  await t.test("puts rtk's state where the sandbox lets it write", async () => {
    const command = `sh -c 'mkdir "$RTK_TEE_DIR" && touch "$RTK_DB_PATH" "$RTK_RECALL_DB"'`
    assert.equal(await bash(agent, command), 'by rtk\n')
    for (const name of ['rtk.db', 'rtk-tee', 'rtk-recall.db']) assert.ok(dsh.has(`.thresh/${name}`))
    assert.equal(dsh.read('.thresh/.gitignore'), '*\n')
  })

  await t.test('still masks, evicts and keeps the ledger', async () => {
    dsh.write('token', githubToken())
    assert.match(await bash(agent, 'cat token'), /^by rtk\n\[masked /)
    dsh.write('build.log', log.text)
    const key = keyIn(await bash(agent, 'sh -c "cat build.log"'))
    assert.ok(dsh.ledger().includes(key))
  })

  await agent.finish()

  const local = [
    { id: 'bash-sandbox', disabled: true },
    { id: 'permission', disabled: true },
    { insert: [{ id: 'bash-local', name: '@deepseek-ai/dsh-bash-local' }] },
  ]
  for (const [name, options, want] of [
    ['extends the local executor too', { env, patch: local }, 'by rtk\nok\n'],
    ['stands aside when rtk is absent', { env: { RTK_BIN: join(dsh.root, 'absent') } }, 'ok\n'],
    ['stands aside when rtkRewrite is false', { env, config: { rtkRewrite: false } }, 'ok\n'],
    ['stands aside when rtkAvailable is false', { env, config: { rtkAvailable: false } }, 'ok\n'],
  ]) {
    await t.test(name, async () => {
      const agent = await dsh.headless(options)
      assert.equal(await bash(agent, 'expr ok'), want)
      await agent.finish()
    })
  }

  await t.test('runs commands unchanged when the sandbox hides rtk', async t => {
    const hidden = mkdtempSync('/tmp/thresh-e2e-')
    t.after(() => rmSync(hidden, { recursive: true }))
    const agent = await dsh.headless({ env: { RTK_BIN: dsh.write(join(hidden, 'rtk'), dsh.read(rtk.path), 0o755) } })
    const command = `cat <<'EOF'\nit's a \\n, $HOME and "运费"\nEOF\nmissing-program\nexit 4 # last`
    const errors = '[stderr]\nbash: line 4: missing-program: command not found\n[exit code: 4]'
    assert.equal(await bash(agent, command), `it's a \\n, $HOME and "运费"\n${errors}`)
    assert.ok(rtk.asked().includes('missing-program'), 'the plugin did not see rtk')
    await agent.finish()
  })

  await t.test('RTK_BIN=thresh shortens and recalls inside the sandbox', async () => {
    const agent = await dsh.headless({ env: { RTK_BIN: threshBinary } })
    const shown = await bash(agent, 'sh -c "tail -n +2 build.log; exit 3"')
    assert.ok(shown.includes(log.error) && shown.length < 10_000 && shown.endsWith('[exit code: 3]'), shown)
    assert.match(shown, / recall /, 'the marker was not written inside the sandbox')
    const recalled = await bash(agent, `thresh recall ${keyIn(shown)} --lines 5000-5002`)
    assert.equal(recalled, `${log.lines.slice(5000, 5003).join('\n')}\n`)
    await agent.finish()
  })

  await t.test('is off again after an install without --rtk', async () => {
    await dsh.thresh('init', 'dsh', '--profile', 'headless')
    const agent = await dsh.headless({ env })
    assert.equal(await bash(agent, 'expr ok'), 'ok\n')
    await agent.finish()
  })
})

const skip = !process.env.RTK_BIN && 'set RTK_BIN to a real rtk'
test('the rtk route, with the real rtk', { skip }, async t => {
  const dsh = await Dsh.with(t, 'headless', '--rtk')
  dsh.write('notes.txt', '')
  await dsh.run('git', ['init', '-q'])
  const agent = await dsh.headless({ env: { RTK_BIN: process.env.RTK_BIN, RTK_TELEMETRY_DISABLED: '1' } })
  const status = await bash(agent, 'git status')
  assert.match(status, /notes.txt/)
  assert.doesNotMatch(status, /use "git add|\.thresh/)
  assert.match(await bash(agent, 'rtk gain'), /Total commands: +1\b/)
  await agent.finish()
})
