// The plugin in a stand-in for later versions of dsh. web-settings.test.js has the web client's part.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { threshBinary } from '../lib/sandbox.js'
import { bash, Dsh, keyIn, read } from './dsh.js'
import { githubToken, longLog, sourceLines } from './outputs.js'

test('a later dsh', async t => {
  const dsh = await Dsh.with(t, 'headless')
  dsh.upgrade('headless')
  dsh.write('build.log', longLog().text)
  dsh.write('token.txt', `${githubToken()}\n`)
  dsh.write('cart.js', `${sourceLines('cart', 300).join('\n')}\n`)
  async function doctor() {
    const child = dsh.start(threshBinary, ['doctor', 'dsh'])
    return { status: await child.exited, output: child.output }
  }

  for (const [lacks, said] of [
    ['eventAt', /lacks session.eventAt, so results are not shortened or evicted/],
    ['agent/pre-step', /lacks the event agent\/pre-step, so old results are not evicted/],
  ]) {
    await t.test(`without ${lacks}, dsh's terminal and doctor say so, and secrets are still masked`, async () => {
      const agent = await dsh.headless({ env: { LATER_DSH_LACKS: lacks } })
      assert.match(await bash(agent, 'cat token.txt'), /^\[masked /)
      assert.match(await agent.finish(), said)
      const { status, output } = await doctor()
      assert.match(output, said)
      assert.equal(status, 1)
    })
  }

  await t.test('with every seam, it shortens and evicts, and doctor is content again', async () => {
    const agent = await dsh.headless()
    await read(agent, 'missing.js')
    await read(agent, 'cart.js')
    keyIn(await bash(agent, 'sh -c "cat build.log"'))
    await agent.call('evict_tool_result', { targets: ['cart.js'] })
    assert.match(agent.request.results[1].text, /evicted/)
    assert.equal(await agent.finish(), 'done\n')
    const { status, output } = await doctor()
    assert.equal(status, 0, output)
  })

  await t.test('a damaged settings file is named, and dsh still starts', async () => {
    const file = dsh.write(`${dsh.home}/.dsh/thresh/settings.json`, '{"keepDays": ')
    const agent = await dsh.headless()
    assert.match(await bash(agent, 'cat token.txt'), /^\[masked /)
    assert.ok((await agent.finish()).includes(`cannot read ${file}`))
  })
})

test('the prompt says that an edit may quote a mask only where it may', async t => {
  const dsh = await Dsh.with(t, 'headless')
  async function firstRequest() {
    const agent = await dsh.headless()
    const request = JSON.stringify(agent.request.body)
    await agent.finish()
    return request
  }
  assert.ok((await firstRequest()).includes('works in an edit'))
  dsh.upgrade('headless')
  const later = await firstRequest()
  assert.ok(later.includes('or [masked ...] to a file') && !later.includes('works in an edit'))
})
