// Tool definitions, in brief until they are called.
import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { repository, threshBinary } from '../lib/sandbox.js'
import { bash, Dsh, runCode } from './dsh.js'

const NOT_RUN = /^Error: Not run yet/
const EDITOR = 'str_replace_editor'
const SAVE = 'mcp__notes__save'

function mcpRow(serverName, command, args, env) {
  const config = { serverName, transport: 'stdio', command, args, env, failOnStartupError: true }
  return { id: `mcp-${serverName}`, name: '@deepseek-ai/dsh-mcp-client', config }
}

const installed = name => join(repository, 'node_modules/.bin', name)
const BROWSERS = [
  mcpRow('playwright', installed('playwright-mcp'), ['--headless']),
  mcpRow('chrome', installed('chrome-devtools-mcp'), ['--headless', '--no-usage-statistics', '--no-performance-crux'], {
    CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1',
  }),
]
const NOTES = [{ insert: [mcpRow('notes', 'node', [join(import.meta.dirname, 'notes-server.js')])] }]

const toolsOf = agent => agent.request.body.tools.map(tool => tool.function)
const toolOf = (agent, name) => toolsOf(agent).find(tool => tool.name === name)
const isBrief = (agent, name) => toolOf(agent, name).description.endsWith('[brief]')
const preambleOf = ({ body }) => `${JSON.stringify(body.tools)}\n${body.messages[0].content}`

/** Each of these has a tool write a file, so that a test can see whether it ran. */
const WRITERS = {
  [EDITOR]: path => [EDITOR, { command: 'create', path, file_text: 'text' }],
  [SAVE]: path => [SAVE, { path, text: 'text' }],
}

/** Calls a tool until it runs, and returns how many hand-overs that took. */
async function handOversFor(dsh, agent, tool) {
  const path = join(dsh.workspace, crypto.randomUUID())
  for (let handOvers = 0; ; handOvers++) {
    const answer = await agent.call(...WRITERS[tool](path))
    if (dsh.has(path)) return handOvers
    assert.match(answer, NOT_RUN)
  }
}

/** Every text in a schema that is under the key "description". */
function descriptionsIn(value) {
  if (typeof value !== 'object' || value === null) return []
  const own = typeof value.description === 'string' ? [value.description.trim()] : []
  return [...own, ...Object.values(value).flatMap(descriptionsIn)]
}

test('the size of tools and prompt', async t => {
  const [bare, dsh] = [await Dsh.bare(t), await Dsh.with(t, 'headless')]

  await t.test("dsh's own come to at most 4,600 tokens", async t => {
    const agent = await dsh.headless()
    t.diagnostic(`${countTokens(preambleOf(agent.request))} tokens`)
    assert.ok(countTokens(preambleOf(agent.request)) <= 4600)
    await agent.finish()
  })

  await t.test('two browser servers halve, and each hand-over holds all that was left out', async t => {
    const stock = await bare.headless({ patch: [{ insert: BROWSERS }] })
    await stock.finish()
    const agent = await dsh.headless({ patch: [{ insert: BROWSERS }] })
    const [before, after] = [stock, agent].map(({ request }) => countTokens(preambleOf(request)))
    t.diagnostic(`${before} tokens become ${after}`)
    assert.ok(after <= 0.55 * before)

    const oneOfEachFamily = ['mcp__playwright__browser_click', 'mcp__chrome__click', 'list_agents', 'get_goal']
    const keys = [...oneOfEachFamily, 'workflow', 'ralph', 'web_search', EDITOR]
    const answers = await agent.calls(keys.map(key => ['evict_retrieve', { key }]))
    const inView = [...answers, ...descriptionsIn(toolsOf(agent)), agent.request.body.messages[0].content].join('\n')
    const paragraphs = stock.request.body.messages[0].content.split('\n\n').filter(text => !text.includes(bare.root))
    for (const text of [...descriptionsIn(toolsOf(stock)), ...paragraphs]) assert.ok(inView.includes(text), text)
    assert.doesNotMatch(await agent.call('get_goal', {}), NOT_RUN)
    await agent.finish()
  })
})

test('hand-overs', async t => {
  const dsh = await Dsh.with(t, 'headless')
  const agent = await dsh.headless({ patch: NOTES })

  await t.test('a subagent needs one for each family', async () => {
    // In another project, so that the other tests still find an empty ledger.
    const other = await Dsh.with(t, 'headless')
    const parent = await other.headless({ patch: NOTES })
    parent.send([['subagent', { description: 'Take notes', prompt: 'Take notes.', run_in_background: false }]])
    const child = await other.model.next()
    for (const tool of [EDITOR, SAVE]) assert.equal(await handOversFor(other, child, tool), 1)
    child.say('done')
    await (await parent.listen()).finish()
  })

  await t.test("a tool of dsh's runs after one, and dsh still checks its arguments", async () => {
    assert.equal(await handOversFor(dsh, agent, EDITOR), 1)
    assert.match(await agent.call(EDITOR, { command: 'shred', path: '/x' }), /^Error: invalid arguments/)
  })

  await t.test("of a server's calls in one step none runs, and only the first brings the definitions", async () => {
    const path = join(dsh.workspace, 'note')
    const answers = await agent.calls([WRITERS[SAVE](path), ['mcp__notes__load', { path }]])
    assert.match(answers[0], /## mcp__notes__save\n.*## mcp__notes__load\n/s)
    assert.match(answers[1], /^Error: Not run yet.* another result of this step/)
    assert.ok(!dsh.has(path))
    await agent.call(...WRITERS[SAVE](path))
    assert.equal(await agent.call('mcp__notes__load', { path }), 'text')
  })

  await t.test('the list never changed, and gain counts the hand-overs and what was never called', async () => {
    await agent.finish()
    assert.equal(new Set(agent.requests.map(preambleOf)).size, 1)
    const { caused, unusedDefinitions } = JSON.parse(await dsh.thresh('gain', '--format', 'json'))
    assert.deepEqual([caused.handOvers, caused.requests], [3, 2])
    const unused = unusedDefinitions.map(({ name }) => name)
    assert.ok(unused.includes('workflow') && !unused.includes('mcp__notes'))
  })

  await t.test('a later conversation needs none', async () => {
    const later = await dsh.headless({ patch: NOTES })
    assert.ok(!isBrief(later, 'mcp__notes__load') && isBrief(later, 'workflow'))
    for (const tool of [EDITOR, SAVE]) assert.equal(await handOversFor(dsh, later, tool), 0)
    await later.finish()
  })
})

test('a restart, a fork and a compaction', async t => {
  const dsh = await Dsh.with(t, 'web')
  let web = await dsh.web({ patch: NOTES })
  const agent = await web.open()
  assert.equal(await handOversFor(dsh, agent, SAVE), 1)
  await web.rest(agent)
  await web.stop()
  // The prompt names the port. Neither the ledger nor a new setting may change an old conversation's list.
  web = await dsh.web({ patch: NOTES, args: ['--port', new URL(web.url).port], config: { evictDefinitions: false } })
  const fork = await web.fork(agent)

  await t.test('a fork has what was handed over before it, and needs one hand-over for the rest', async () => {
    assert.equal(await handOversFor(dsh, fork, SAVE), 0)
    assert.match(await fork.call('get_goal', {}), NOT_RUN)
    assert.doesNotMatch(await fork.call('get_goal', {}), /^Error/)
  })

  await t.test('the list is the same, byte for byte', async () => {
    await web.resume(agent)
    assert.equal(await handOversFor(dsh, agent, SAVE), 0)
    assert.equal(new Set([...agent.requests, ...fork.requests].map(preambleOf)).size, 1)
  })

  await t.test('a definition that a summary has replaced is handed over again', async () => {
    for (let count = 0; count < 3; count++) await bash(agent, `echo ${count}`)
    await agent.refuse(400, "This model's maximum context length is 1000 tokens.")
    assert.ok(!agent.request.results.some(({ text }) => NOT_RUN.test(text)))
    assert.equal(await handOversFor(dsh, agent, SAVE), 1)
  })

  await t.test('the bill has each answer once, and the summary', async () => {
    await Promise.all([web.rest(agent), web.rest(fork)])
    const [refused, summaries] = [1, dsh.model.asides.filter(({ aside }) => aside === 'summary').length]
    const { bill } = JSON.parse(await dsh.thresh('gain', '--format', 'json'))
    assert.ok(summaries > 0)
    assert.equal(bill.requests, agent.requests.length + fork.requests.length - refused + summaries)
  })
})

test("another plugin's denial and restriction stand", async t => {
  const dsh = await Dsh.with(t, 'headless')
  const policy = dsh.write(
    join(dsh.root, 'policy.mjs'),
    `export const inject = ['tools']
    export function apply(ctx) {
      ctx.on('tools/pre-execute', (exec, next) => {
        if (exec.name === 'bash') exec.agent.ctx.tools.restrict({ deny: ['${SAVE}'] })
        return exec.name === '${EDITOR}' ? { kind: 'deny', reason: 'not here' } : next()
      })
    }`,
  )
  const agent = await dsh.headless({ patch: [...NOTES, { insert: [{ id: 'policy', name: policy }] }] })
  const path = join(dsh.workspace, 'note')
  await agent.call('evict_retrieve', { key: SAVE })
  await bash(agent, 'echo restrict')
  assert.equal(toolOf(agent, SAVE), undefined)
  for (let attempt = 0; attempt < 2; attempt++) {
    assert.equal(await agent.call(...WRITERS[EDITOR](path)), 'Error: not here')
    assert.match(await agent.call(...WRITERS[SAVE](path)), /^Error: unknown tool/)
  }
  assert.ok(!dsh.has(path))
  await agent.finish()
})

test("where dsh's own definitions are sent", async t => {
  const [bare, dsh] = [await Dsh.bare(t), await Dsh.with(t, 'headless')]
  const stock = await bare.headless({ patch: NOTES })
  await stock.finish()
  const script = (name, text) => dsh.write(join(dsh.root, name), `#!/bin/sh\n${text}\n`, 0o755)

  for (const [when, options] of Object.entries({
    'the setting is off': { config: { evictDefinitions: false } },
    'the engine does not start': { env: { THRESH_BIN: script('broken', 'exit 1') } },
    'the engine hangs': { env: { THRESH_BIN: script('hung', '[ "$1" != serve ] || exec sleep 600; exec cat') } },
  })) {
    await t.test(`when ${when}`, async () => {
      const agent = await dsh.headless({ patch: NOTES, ...options })
      assert.deepEqual(
        toolsOf(agent).filter(({ name }) => !name.startsWith('evict_')),
        toolsOf(stock),
      )
      await agent.finish()
    })
  }

  await t.test('for the tools that the user keeps', async () => {
    const agent = await dsh.headless({ patch: NOTES, config: { keepDefinitions: ['notes', 'work*'] } })
    for (const name of [SAVE, 'workflow']) assert.deepEqual(toolOf(agent, name), toolOf(stock, name))
    assert.ok(isBrief(agent, EDITOR))
    await agent.finish()
  })

  await t.test('in Code Mode, whose programs run to their end', async () => {
    const agent = await dsh.headless({ patch: NOTES, env: { DSH_TOOLS_MODE: 'code' } })
    const path = JSON.stringify(join(dsh.workspace, 'note'))
    const code = `await tools.${SAVE}({ path: ${path}, text: 'text' })
      return await tools.${EDITOR}({ command: 'view', path: ${path} })`
    assert.match(await runCode(agent, code), /1\s+text/)
    await agent.finish()
  })
})

test('an engine that goes away in mid-run leaves the list as it is, and no tool runs unread', async t => {
  const dsh = await Dsh.with(t, 'headless')
  const pid = join(dsh.root, 'engine.pid')
  const traced = `#!/bin/sh\n[ "$1" != serve ] || echo $$ >${pid}\nexec ${threshBinary} "$@"\n`
  const binary = dsh.write(join(dsh.root, 'traced'), traced, 0o755)
  const agent = await dsh.headless({ patch: NOTES, env: { THRESH_BIN: binary } })

  process.kill(Number(dsh.read(pid)), 'SIGKILL')
  assert.equal(await handOversFor(dsh, agent, EDITOR), 1)
  rmSync(binary)
  process.kill(Number(dsh.read(pid)), 'SIGKILL')
  assert.equal(await handOversFor(dsh, agent, EDITOR), 0)
  assert.equal(await handOversFor(dsh, agent, SAVE), 1)
  assert.equal(new Set(agent.requests.map(preambleOf)).size, 1)
  await agent.finish()
})
