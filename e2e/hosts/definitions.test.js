// OpenCode's own tools, in brief until they are called.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import opencode from './drivers/opencode.js'
import { Host } from './host.js'

const [driver] = opencode
const NOT_RUN = /Not run yet/
const TODOS = { todos: [{ content: 'Look at the cart', status: 'pending', priority: 'high' }] }

const toolOf = (agent, name) => agent.request.body.tools.find(tool => tool.function.name === name).function
const isBrief = (agent, name) => toolOf(agent, name).description.includes('[brief]')

/** What the provider's cache needs to stay the same. OpenCode itself adds `question` in a headless run's fork. */
function preambleOf({ body }) {
  const tools = body.tools.filter(tool => tool.function.name !== 'question')
  return JSON.stringify([tools, body.messages.filter(({ role }) => role === 'system')])
}

test("OpenCode's definitions", async t => {
  const host = await Host.bare(t, driver)
  const stock = await host.boot()
  await stock.finish()
  await host.install()
  const agent = await host.boot()

  await t.test('core tools stay whole, and the others are brief', () => {
    assert.deepEqual(toolOf(agent, 'bash'), toolOf(stock, 'bash'))
    for (const name of ['task', 'todowrite', 'webfetch']) assert.ok(isBrief(agent, name), name)
    assert.match(toolOf(agent, 'task').description, /explore/)
  })

  await t.test('a first call brings the definition, and the second runs', async () => {
    const answer = await agent.call('todowrite', TODOS)
    assert.match(answer, NOT_RUN)
    assert.ok(answer.includes(toolOf(stock, 'todowrite').description.trim()))
    assert.match(await agent.call('todowrite', TODOS), /Look at the cart/)
  })

  await t.test('a definition that was fetched ahead costs no call', async () => {
    assert.match(await agent.call('evict_retrieve', { key: 'task' }), /When NOT to use the Task tool/)
    agent.send([driver.delegate('Look around.')])
    const child = await host.next()
    assert.ok(isBrief(child, 'webfetch'))
    child.say('nothing here')
    await agent.listen()
    assert.match(agent.request.results.at(-1).text, /nothing here/)
  })

  await t.test('the list is the same in every request, after a restart and in a fork', async () => {
    await agent.finish()
    const requests = [...agent.requests]
    for (const flags of [['--continue'], ['--continue', '--fork']]) {
      const again = await host.boot(['opencode', ['run', ...flags, 'again']])
      assert.doesNotMatch(await again.call('todowrite', TODOS), NOT_RUN)
      await again.finish()
      requests.push(...again.requests)
    }
    assert.equal(new Set(requests.map(preambleOf)).size, 1)
  })

  await t.test('a later conversation has the tools that were called whole', async () => {
    const later = await host.boot()
    assert.deepEqual(toolOf(later, 'todowrite'), toolOf(stock, 'todowrite'))
    assert.deepEqual(toolOf(later, 'task'), toolOf(stock, 'task'))
    assert.ok(isBrief(later, 'webfetch'))
    await later.finish()
  })

  await t.test('gain lists only tools that were really offered', async () => {
    const { unusedDefinitions } = JSON.parse(await host.thresh('gain', '--format', 'json'))
    const requestsWith = tool => unusedDefinitions.find(({ name }) => name === tool)?.requests
    assert.deepEqual(['webfetch', 'question', 'invalid', 'task'].map(requestsWith), [11, 2, undefined, undefined])
  })
})
