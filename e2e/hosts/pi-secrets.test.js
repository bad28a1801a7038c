// pi lets an extension change a call's arguments, so there an edit that quotes a mask gets the real value back.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { assertOnlyMasks, playMaskedEdits, textUnder } from '../lib/masked-edits.js'
import pi from './drivers/pi.js'
import { Host } from './host.js'

const wanted = (process.env.THRESH_E2E_HOSTS ?? '').split(',').some(start => 'pi'.startsWith(start))

test('pi: edits that quote a mask', { skip: !wanted }, async t => {
  const host = await Host.bare(t, pi[0])
  await host.install()
  const [program, args] = pi[0].command()
  const agent = await host.boot([program, [...args, '--mode', 'json']])
  assert.match(JSON.stringify(agent.request.body.messages), /Equal tags mean equal values/)
  const values = await playMaskedEdits(t, host, {
    read: path => agent.call('read', { path }),
    edit: (path, oldText, newText) => agent.call('edit', { path, edits: [{ oldText, newText }] }),
    write: (path, content) => agent.call('write', { path, content }),
  })
  const events = await agent.finish()
  const session = textUnder(join(host.home, '.pi/agent/sessions'))
  assertOnlyMasks(
    { requests: JSON.stringify(agent.requests), events, session, store: textUnder(host.threshHome) },
    values,
  )
})
