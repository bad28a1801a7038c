import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { test } from 'node:test'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { repository, threshBinary } from '../lib/sandbox.js'
import { Dsh, keyIn, read } from './dsh.js'

const chromium = process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim()

const orders = Array.from({ length: 100 }, (_, index) => ({
  id: 1000 + index,
  customer: `${['Amber', 'Birch', 'Cedar', 'Delta', 'Ember', 'Fjord', 'Grove'][index % 7]} & Co ${index}`,
  status: ['Paid', 'Pending', 'Shipped'][index % 3],
  total: `$${(index * 37) % 900}.50`,
}))

const rows = orders.map(
  ({ id, customer, status, total }) => `<tr><td><input type=checkbox aria-label="Select order ${id}">
    <td><a href="/orders/${id}">#${id}</a><td>${customer}<td>${status}<td>${total}
    <td><button onclick="document.title = 'Editing ${id}'">Edit</button>`,
)

/** Serves the table of orders until the test ends, and returns its address. */
async function serveOrders(t) {
  const server = createServer((_, response) => {
    response.setHeader('content-type', 'text/html')
    response.end(`<!doctype html><title>Orders</title><main><table>${rows.join('')}</table></main>`)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.after(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}/`
}

test("Playwright's snapshot of a table reaches the model with every row usable", async t => {
  const dsh = await Dsh.with(t, 'headless')
  const server = {
    serverName: 'browser',
    transport: 'stdio',
    command: 'node',
    args: [
      join(repository, 'node_modules/@playwright/mcp/cli.js'),
      ...['--headless', '--isolated', '--no-sandbox', '--executable-path', chromium],
    ],
    // A socket's path must be short, and Chromium puts one in its temporary folder.
    env: { TMPDIR: '/tmp' },
    cwd: dsh.workspace,
  }
  const agent = await dsh.headless({
    patch: [{ insert: [{ id: 'browser', name: '@deepseek-ai/dsh-mcp-client', config: server }] }],
  })
  await agent.call('evict_retrieve', { key: 'mcp__browser__browser_navigate' })
  const opened = await agent.call('mcp__browser__browser_navigate', { url: await serveOrders(t) })

  /** Returns the ref of each order's Edit button, from the one line that has all of the order's values. */
  const editRefs = shown =>
    orders.map(({ id, customer, status, total }) => {
      const row = shown.split('\n').find(line => line.includes(`"#${id}"`)) ?? ''
      assert.ok(row.includes(`orders/${id}) | ${customer} | ${status} | ${total} | `), `order ${id} in\n${shown}`)
      assert.match(row, new RegExp(`checkbox "Select order ${id}" \\[\\w+\\]`))
      return /button "Edit" \[(\w+)\]/.exec(row)[1]
    })

  await t.test('when it is read from the file that the server saved', async () => {
    const file = /\[Snapshot\]\((.+)\)/.exec(opened)[1]
    assert.equal(new Set(editRefs(await read(agent, file))).size, orders.length)
  })

  await t.test('in under 60% of its tokens, with refs that the browser takes', async t => {
    const shown = await agent.call('mcp__browser__browser_snapshot', {})
    const stored = await dsh.run(threshBinary, ['recall', keyIn(shown), '--lines', '1-'])
    t.diagnostic(`${countTokens(stored)} tokens became ${countTokens(shown)}`)
    assert.ok(countTokens(shown) < 0.6 * countTokens(stored))
    const refs = editRefs(shown)
    for (const index of [0, 57, 99]) {
      const clicked = await agent.call('mcp__browser__browser_click', { target: refs[index] })
      assert.ok(clicked.includes(`Page Title: Editing ${orders[index].id}`), clicked)
    }
  })

  await agent.finish()
})
