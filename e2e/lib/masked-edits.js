// The edits that an agent makes to a file with secrets, for each host that can put a masked value back.
import assert from 'node:assert/strict'
import { randomBytes } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { filesUnder } from './sandbox.js'

const madeUp = bytes => `Fk9${randomBytes(bytes).toString('hex')}Zq`

/**
 * Plays them in `sandbox`, whose agent has the tools `read(path)`, `edit(path, from, to)` and `write(path, content)`.
 * It returns the real values, which must be in no request, log or store.
 */
export async function playMaskedEdits(t, sandbox, { read, edit, write }) {
  // A dollar sign and a backslash would be harmed by a careless replacement.
  const values = [`${madeUp(6)}$&\\x`, madeUp(20), madeUp(16)]
  const lines = ([password, token, key]) => [`DB_PASSWORD=${password}`, `API_TOKEN=${token}`, `OLD_API_KEY=${key}`]
  sandbox.write('.env', `PORT=3000\n${lines(values).join('\n')}\n`)
  const masks = (await read('.env')).match(/\[masked [^\]]*\]/g)
  assert.equal(masks.length, values.length)
  const [password, token, key] = lines(masks)

  /** Checks that the file has these lines, with real values for the masks. */
  function assertFileIs(...shown) {
    const real = line => masks.reduce((text, mask, i) => text.replace(mask, () => values[i]), line)
    assert.equal(sandbox.read('.env'), `${shown.map(real).join('\n')}\n`)
  }

  await t.test('a line is added beside a secret', async () => {
    await edit('.env', password, `${password}\nDB_POOL=5`)
    assertFileIs('PORT=3000', password, 'DB_POOL=5', token, key)
  })

  const renamed = token.replace('API_', 'GITHUB_')
  await t.test('its key is renamed', async () => {
    await edit('.env', token, renamed)
    assertFileIs('PORT=3000', password, 'DB_POOL=5', renamed, key)
  })

  await t.test('it is deleted', async () => {
    await edit('.env', `${key}\n`, '')
    assertFileIs('PORT=3000', password, 'DB_POOL=5', renamed)
  })

  await t.test('the file is rewritten', async () => {
    await write('.env', `# Secrets\n${renamed}\n${password}\nPORT=4000\n`)
    assertFileIs('# Secrets', renamed, password, 'PORT=4000')
  })

  await t.test('a mask is refused in another file, once its value has gone, and where it would show', async () => {
    assert.match(await write('copy.env', `${password}\n`), /thresh refused .* have a command do it/)
    assert.ok(!sandbox.has('copy.env'))
    assert.match(await edit('.env', 'PORT=4000', key), /thresh refused/)
    assert.match(await edit('.env', password, `NOTE=${masks[0]}`), /thresh refused .* no longer be recognised/)
    assertFileIs('# Secrets', renamed, password, 'PORT=4000')
  })

  await t.test("an edit that fails in the host does not show the value in the host's error", async () => {
    await write('.env', `${password}\n${password}\n`)
    await edit('.env', password, `# ${password}`)
    assertFileIs(password, password)
  })
  return values
}

/** All that the files under a folder hold. */
export function textUnder(folder) {
  return filesUnder(folder)
    .map(file => readFileSync(file, 'utf8'))
    .join('\n')
}

/** Checks that each place holds masks, and none of the values. */
export function assertOnlyMasks(places, values) {
  for (const [place, text] of Object.entries(places)) {
    assert.match(text, /\[masked |"secrets":/, place)
    // JSON would spell a value's symbols differently, but not its start.
    for (const value of values) assert.ok(!text.includes(value.slice(0, 12)), `a value is in ${place}`)
  }
}
