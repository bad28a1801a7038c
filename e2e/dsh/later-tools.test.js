import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { bash, Dsh, read } from './dsh.js'
import { githubToken } from './outputs.js'

test('the tools of a later dsh', async t => {
  const dsh = await Dsh.with(t, 'headless')
  const standIn = { id: 'later-tools', name: join(import.meta.dirname, 'later-tools.js') }
  const agent = await dsh.headless({ patch: [{ insert: [standIn] }] })
  const adding = (path, line) => ({ input: `*** Begin Patch\n*** Add File: ${path}\n+${line}\n*** End Patch\n` })

  await t.test('apply_patch cannot write a mask, and counts as an edit', async () => {
    dsh.write('.env', `GITHUB_TOKEN=${githubToken()}\n`)
    const masked = (await bash(agent, 'cat .env')).trim()
    assert.match(await agent.call('apply_patch', adding('copy.env', masked)), /thresh refused/)
    assert.ok(!dsh.has('copy.env'))
    assert.equal(await agent.call('apply_patch', adding('notes.txt', 'plain')), 'Patched.')
    assert.match(dsh.ledger(), /"tool":"edit"/)
  })

  await t.test('a relative path is taken from the folder that the session has moved to', async () => {
    const worktree = join(dsh.workspace, 'worktree')
    await agent.call('cd', { cwd: worktree })
    await read(agent, 'notes.txt')
    assert.ok(dsh.ledger().includes(join(worktree, 'notes.txt')), dsh.ledger())
  })
  await agent.finish()
})
