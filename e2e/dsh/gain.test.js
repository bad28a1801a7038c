import assert from 'node:assert/strict'
import { test } from 'node:test'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { bash, Dsh, keyIn, read } from './dsh.js'
import { longLog, sourceLines } from './outputs.js'

/** Runs one script, and returns the tokens of each request. With thresh it also retrieves, which must count against it. */
async function play(dsh) {
  dsh.write('build.log', longLog().text)
  const agent = await dsh.headless()
  const build = await bash(agent, 'sh -c "cat build.log; exit 3"')
  if (build.includes('[thresh ')) await agent.call('evict_retrieve', { key: keyIn(build), lines: '1-100' })
  for (const name of ['cart', 'stock', 'price']) {
    dsh.write(`${name}.js`, `${sourceLines(name, 300).join('\n')}\n`)
    await read(agent, `${name}.js`)
    await agent.call('edit', {
      file_path: `${name}.js`,
      old_string: `${name}Step50(total)`,
      new_string: `${name}Step50(sum)`,
    })
    await read(agent, `${name}.js`)
    await bash(agent, 'echo ok')
  }
  await agent.call('grep', { pattern: 'export function' })
  await agent.finish()
  return agent.requests.map(({ body }) => {
    const texts = body.messages.flatMap(message => [
      message.content ?? '',
      ...(message.tool_calls ?? []).map(call => call.function.arguments),
    ])
    return countTokens([JSON.stringify(body.tools), ...texts].join('\n'))
  })
}

test('what thresh reports agrees with the requests', async t => {
  const stock = await Dsh.bare(t)
  const dsh = await Dsh.with(t, 'headless')
  const [without, withThresh] = [await play(stock), await play(dsh)]

  const gain = JSON.parse(await dsh.thresh('gain', '--format', 'json'))
  const sum = numbers => numbers.reduce((total, number) => total + number)

  function assertNear(t, reported, measured) {
    t.diagnostic(`thresh says ${reported} tokens, and the requests ${measured}`)
    assert.ok(Math.abs(reported - measured) <= 0.1 * measured)
  }

  await t.test("gain's net tokens are within 10% of the difference in the last request", t => {
    assertNear(t, gain.net, without.at(-1) - withThresh.at(-1))
  })

  await t.test('so is its saving over all requests', t => {
    assertNear(t, gain.requests.saved, sum(without) - sum(withThresh))
  })

  await t.test('discover reads the log that stock dsh wrote', async t => {
    const { conversations, requests, calls, skipped, toolOutput } = JSON.parse(
      await stock.thresh('discover', '--format', 'json'),
    )
    assert.deepEqual(
      { conversations, requests, calls, skipped },
      { conversations: 1, requests: without.length, calls: without.length - 1, skipped: [] },
    )
    assertNear(t, toolOutput.without, without.at(-1) - without[0])
    assert.ok(toolOutput.with < toolOutput.without / 2)
  })

  await t.test('its share of the bill is that of the tokens, and it names what was never called', async () => {
    const { bill, promptTokens, unusedDefinitions } = JSON.parse(await stock.thresh('discover', '--format', 'json'))
    // This model has no cache and writes next to nothing. It counts fewer tokens than thresh estimates.
    assert.ok(Math.abs(bill.savedPercent - promptTokens.savedPercent) < 2, JSON.stringify([bill, promptTokens]))
    const unused = unusedDefinitions.map(({ name }) => name)
    assert.ok(unused.includes('workflow') && !unused.includes('grep'))
  })

  await t.test('it counts the calls that thresh caused, in a log that was made with it', async () => {
    const { caused } = JSON.parse(await dsh.thresh('discover', '--format', 'json'))
    assert.deepEqual([caused.retrievals, caused.handOvers], [1, 0])
  })
})
