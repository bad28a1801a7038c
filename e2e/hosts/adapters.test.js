// What only the adapters that run inside their hosts can get wrong.
import assert from 'node:assert/strict'
import { readdirSync, readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { describe, test } from 'node:test'
import { filesUnder } from '../lib/sandbox.js'
import { assertHolds, MARKER, MASK, retrieve, script } from './checks.js'
import claude from './drivers/claude.js'
import opencode from './drivers/opencode.js'
import pi from './drivers/pi.js'
import { Host, isWanted } from './host.js'
import { githubToken, sourceLines, testLog } from './samples.js'

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=='

/** `connect` gives a host MCP servers, and returns its further arguments and environment. */
const adapters = [
  {
    driver: claude[0],
    connect(host, mcpServers) {
      const file = host.write(join(host.root, 'mcp.json'), JSON.stringify({ mcpServers }))
      const projects = { [host.workspace]: { hasTrustDialogAccepted: true } }
      host.write(join(host.home, '.claude.json'), JSON.stringify({ projects }))
      return [['Edit,mcp__files,mcp__thresh', '--mcp-config', file], { ENABLE_TOOL_SEARCH: 'false' }]
    },
    mcpTool: (server, tool) => `mcp__${server}__${tool}`,
    edit: (path, from, to) => ['Edit', { file_path: path, old_string: from, new_string: to }],
    fork: () => ['--continue', '--fork-session'],
  },
  {
    driver: opencode[0],
    connect(_host, servers) {
      const mcp = Object.entries(servers).map(([name, { command, args }]) => [
        name,
        { type: 'local', command: [command, ...args] },
      ])
      return [[], { OPENCODE_CONFIG_CONTENT: JSON.stringify({ mcp: Object.fromEntries(mcp) }) }]
    },
    mcpTool: (server, tool) => `${server}_${tool}`,
    edit: (path, from, to) => ['edit', { filePath: path, oldString: from, newString: to }],
    fork: () => ['--continue', '--fork'],
  },
  {
    driver: pi[0],
    connect(host, servers) {
      const direct = Object.entries(servers).map(([name, server]) => [name, { ...server, exposure: 'direct' }])
      host.write(join(host.home, '.pi/agent/mcp.json'), JSON.stringify({ mcpServers: Object.fromEntries(direct) }))
      return [['--approve'], {}]
    },
    mcpTool: (server, tool) => `mcp__${server}__${tool}`,
    edit: (path, from, to) => ['edit', { path, edits: [{ oldText: from, newText: to }] }],
    fork: host => ['--fork', filesUnder(join(host.home, '.pi/agent/sessions'))[0]],
  },
]

describe('adapters', () => {
  for (const adapter of adapters.filter(({ driver }) => isWanted(driver))) {
    test(adapter.driver.name, t => check(t, adapter))
  }
})

/** The ledger's records of the results of a command. */
function booked(host, command) {
  return filesUnder(join(host.threshHome, 'ledger'))
    .flatMap(file => readFileSync(file, 'utf8').split('\n'))
    .filter(line => line.includes(JSON.stringify(command)))
}

/** Ends each `thresh serve` that runs this sandbox's own copy of the binary. */
function killEngines(host) {
  for (const pid of readdirSync('/proc').filter(name => /^\d+$/.test(name))) {
    try {
      if (readFileSync(`/proc/${pid}/cmdline`, 'utf8').startsWith(`${host.binary}\0serve`))
        process.kill(Number(pid), 'SIGKILL')
    } catch {
      // The process has already gone.
    }
  }
}

async function check(t, { driver, connect, mcpTool, edit, fork }) {
  const host = await Host.bare(t, driver)
  await host.install()
  await host.run(host.binary, ['init', driver.init, '--project'])
  const [program, args] = driver.command(host, false)
  const [more, env] = connect(host, {
    files: { command: 'node', args: [join(import.meta.dirname, '../lib/mcp-server.js')] },
    thresh: { command: host.binary, args: ['mcp'], env: { THRESH_HOME: host.threshHome } },
  })
  let agent = await host.boot([program, [...args, ...more], env])
  const source = (name, lines) => host.write(name, `${lines.join('\n')}\n`)

  let first
  await t.test('installed for both the user and the project, it acts once', async () => {
    const command = script(host, 'once', testLog('Once', 200))
    first = await agent.shell(command)
    assert.match(first, MARKER)
    assert.equal(booked(host, command).length, 1)
    assert.equal(JSON.stringify(agent.request.body).split('Tool results may be shortened').length, 2)
  })

  await t.test("an MCP server's results are shortened and masked, and `thresh mcp` gives them back", async () => {
    const token = githubToken()
    const log = testLog('Served', 700)
    const path = host.write('mcp.txt', `${log}GITHUB_TOKEN=${token}\n`)
    const shown = await agent.call(mcpTool('files', 'cat'), { path })
    assert.ok(MARKER.test(shown) && shown.length < 10_000, shown)
    const page = await agent.call(mcpTool('thresh', 'evict_retrieve'), { key: MARKER.exec(shown)[1], page: 2 })
    assert.ok(page.length > 16_000 && !MARKER.test(page), page)
    assert.ok(log.includes(page.replace(/\[page 2;.*$/, '')), page)

    const failure = host.write('mcp-error.txt', `no access with GITHUB_TOKEN=${token}\n`)
    assert.match(await agent.call(mcpTool('files', 'cat'), { path: failure, isError: true }), MASK)
    assert.ok(!JSON.stringify(agent.request.body).includes(token))
  })

  await t.test('an MCP tool is not given a mask to write', async () => {
    host.write('keys.env', `GITHUB_TOKEN=${githubToken()}\n`)
    const content = await agent.shell('cat keys.env')
    assert.match(await agent.call(mcpTool('files', 'cat'), { path: 'keys.env', content }), /thresh refused/)
  })

  await t.test('calls made together keep their own results, and what came before stays in view', async () => {
    const files = ['north', 'south', 'east'].map(name => [name, sourceLines(name, 80)])
    const shown = await agent.calls(files.map(([name, lines]) => driver.read(source(`${name}.js`, lines))))
    for (const [, lines] of files) assertHolds(shown.join('\n'), lines)
    for (const again of await agent.calls(files.map(([name]) => driver.shell(`cat ${name}.js`)))) {
      assert.match(again, /same as in result #/)
    }
  })

  if (driver.gets.eviction) {
    await t.test('a provider may give every call the same id', async () => {
      const [older, newer] = ['west', 'inland'].map(name => source(`${name}.js`, sourceLines(name, 150)))
      for (const path of [older, newer]) await agent.call(...driver.read(path), 'call_0')
      await agent.call('evict_tool_result', { targets: [older] })
      assert.deepEqual(
        agent.request.results.slice(-3, -1).map(({ text }) => MARKER.test(text)),
        [true, false],
      )
    })
  }

  await t.test('a file that was read can be edited', async () => {
    await agent.call(...edit(join(host.workspace, 'north.js'), 'northStep40(', 'renamed('))
    assert.match(host.read('north.js'), /renamed\(/)
  })

  await t.test('an image stays an image', async () => {
    await agent.call(...driver.read(host.write('pixel.png', Buffer.from(PIXEL, 'base64'))))
    assert.match(JSON.stringify(agent.request.body.messages.slice(-2)), /image\/png/)
  })

  await t.test('when the engine fails, secrets are masked and masks are not written', async () => {
    const real = `${host.binary}.real`
    renameSync(host.binary, real)
    host.write(host.binary, `#!/bin/sh\n[ "$1" = mask ] && exec "${real}" "$@"\nexit 1\n`, 0o755)
    killEngines(host)
    const shown = await agent.shell(script(host, 'degraded', `${testLog('Whole', 50)}GITHUB_TOKEN=${githubToken()}\n`))
    const refusal = await agent.shell(`echo '${MASK.exec(shown)?.[0]}' > mask.txt`)
    renameSync(real, host.binary)
    assertHolds(shown, testLog('Whole', 50).split('\n'))
    assert.match(shown, MASK)
    assert.match(refusal, /refused/i)
  })
  await agent.finish()

  await t.test("a fork gets its parent's text back", async () => {
    agent = await host.boot([program, [...args, ...more, ...fork(host)], env])
    assert.equal(agent.request.results[0].text.trim(), first.trim())
    assertHolds(await retrieve(agent, first, '21-22'), ['=== RUN   TestOnce10'])
    await agent.finish()
  })

  if (driver.init === 'opencode') {
    await t.test("a Code Mode program gets a tool's whole result", async () => {
      agent = await host.boot([program, args, { ...env, OPENCODE_EXPERIMENTAL_CODE_MODE: '1' }])
      const code = "return (await tools.files.cat({ path: 'mcp.txt' })).length"
      assert.equal(await agent.call('execute', { code }), String(host.read('mcp.txt').length))
      await agent.finish()
    })
  }

  if (driver.init === 'claude') {
    await t.test('a file that Claude Code attaches is masked', async () => {
      host.write('keys.txt', `GITHUB_TOKEN=${githubToken()}\n`)
      agent = await host.boot([program, ['-p', 'Look at @keys.txt']])
      assert.match(JSON.stringify(agent.request.body.messages), /GITHUB_TOKEN=\[masked /)
      await agent.finish()
    })
  }
}
