import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Dsh, keyIn, read } from './dsh.js'
import { sourceLines } from './outputs.js'

function assertWhole(shown, lines) {
  assert.deepEqual(
    lines.filter(line => !shown.includes(line)),
    [],
    shown,
  )
}

test('reads and re-reads', async t => {
  const dsh = await Dsh.with(t, 'web')
  let web = await dsh.web()
  const agent = await web.open()
  const lines = sourceLines('cart', 200)
  lines[104] = '\t\t// 结算前先检查库存，缺货则回滚'
  dsh.write('cart.js', `${lines.join('\r\n')}\r\n`)
  let handle

  await t.test('an edit built from a shortened read applies, with tabs, CRLF and Chinese', async () => {
    const shown = await read(agent, 'cart.js')
    handle = /^\[(result #\w+)\]$/m.exec(shown)?.[1]
    assertWhole(shown, lines)
    assert.ok(!shown.includes(`105: ${lines[104]}`), 'the read was not shortened')
    // The prompt tells the model that rows such as [L106] are not the file's text.
    const rows = shown.split('\n').filter(row => !/^\[L\d+\]$/.test(row))
    const at = rows.findIndex(row => row.includes('库存'))
    const seen = rows.slice(at - 1, at + 2).join('\n')
    const edit = { file_path: 'cart.js', old_string: seen, new_string: seen.replace('缺货则回滚', '缺货则等待') }
    assert.match(await agent.call('edit', edit), /\[the change is now at line 105; lines below did not move\]/)
    lines[104] = lines[104].replace('缺货则回滚', '缺货则等待')
    assert.equal(dsh.read('cart.js'), `${lines.join('\r\n')}\r\n`)
  })

  await t.test('a read after the edit shows only the change', async () => {
    const shown = await read(agent, 'cart.js')
    assert.ok(shown.includes(lines[104]), shown)
    assert.ok(shown.includes(`[cart.js:1-100 same as in ${handle}]`), shown)
    assert.ok(lines.filter(line => shown.includes(line)).length < 15, shown)
  })

  await t.test('repeated call ids do not confuse results', async () => {
    const files = ['left', 'right'].map(name => [`${name}.js`, sourceLines(name, 60)])
    for (const [name, lines] of files) dsh.write(name, `${lines.join('\n')}\n`)
    const first = await agent.calls(files.map(([name]) => ['read', { file_path: name }, 'call_0']))
    for (const [i, [name, lines]] of files.entries()) {
      assertWhole(first[i], lines)
      assert.ok(!(await agent.call('read', { file_path: name }, 'call_0')).includes(lines[30]))
    }
  })

  await t.test('a subagent gets the full text', async () => {
    agent.send([['subagent', { description: 'Read the cart', prompt: 'Read cart.js.', run_in_background: false }]])
    const child = await dsh.model.next()
    assertWhole(await read(child, 'cart.js'), lines)
    child.say('read it')
    await agent.listen()
  })

  await t.test('what is visible is still known after a restart, and in a fork', async () => {
    const later = sourceLines('later', 80)
    dsh.write('later.js', `${later.join('\n')}\n`)
    await read(agent, 'later.js')
    await web.rest(agent)
    await web.stop()
    web = await dsh.web()
    for (const start of [() => web.fork(agent), () => web.resume(agent)]) {
      assert.ok(!(await read(await start(), 'later.js')).includes(later[40]))
    }
  })

  await t.test('overwriting a file that was seen only in preview is refused, until the rest is seen', async () => {
    const text = `${sourceLines('big', 950).join('\n')}\n`
    assert.ok(text.length > 40_000)
    dsh.write('big.js', text)
    const preview = await read(agent, 'big.js')
    const write = () => agent.call('write', { file_path: 'big.js', content: 'export {}\n' })
    assert.match(await write(), /^Error: .*big\.js/s)
    assert.equal(dsh.read('big.js'), text)
    const rest = await agent.call('evict_retrieve', { key: keyIn(preview) })
    assertWhole(preview + rest, sourceLines('big', 950))
    assert.doesNotMatch(await write(), /^Error/)
  })

  await t.test('after compaction the same agent gets the full text', async () => {
    await agent.refuse(400, "This model's maximum context length is 1000 tokens. However, you requested 90000 tokens.")
    assert.ok(dsh.model.asides.some(request => request.aside === 'summary'))
    assert.ok(!JSON.stringify(agent.request.body).includes('cartStep50'))
    assertWhole(await read(agent, 'cart.js'), lines)
  })
})

test("a reference is made whole when dsh's compaction takes its target", async t => {
  const dsh = await Dsh.with(t, 'headless')
  const lines = sourceLines('cart', 400)
  dsh.write('cart.js', `${lines.join('\n')}\n`)
  const agent = await dsh.headless()
  await read(agent, 'cart.js')
  assert.ok(!(await read(agent, 'cart.js', { offset: 151, limit: 100 })).includes(lines[200]))
  await agent.refuse(400, "This model's maximum context length is 1000 tokens. However, you requested 90000 tokens.")
  assertWhole(agent.request.results.at(-1).text, lines.slice(150, 250))
  await agent.finish()
})
