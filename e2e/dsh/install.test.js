import assert from 'node:assert/strict'
import { copyFileSync, cpSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { threshBinary } from '../lib/sandbox.js'
import { bash, Dsh, keyIn, pluginSource, tarball } from './dsh.js'
import { longLog } from './outputs.js'

async function assertShortens(dsh, env) {
  dsh.write('build.log', longLog().text)
  const agent = await dsh.headless({ env })
  keyIn(await bash(agent, 'sh -c "cat build.log"'))
  assert.equal(await agent.finish(), 'done\n')
}

test('thresh init dsh', async t => {
  const dsh = await Dsh.bare(t)
  const state = profile => ({
    manifest: JSON.parse(dsh.read(dsh.profile(profile, 'package.json'))),
    files: readdirSync(dsh.profile(profile)).filter(name => name.includes('thresh')),
  })

  await t.test('installs into both profiles, and the installer is then not needed', async () => {
    const installer = join(dsh.root, 'a folder with spaces')
    copyFileSync(threshBinary, installer)
    await dsh.run(installer, ['init', 'dsh'])
    rmSync(installer)
    assert.ok(state('web').manifest.dsh.profile.bundles.includes('dsh-thresh'))
    await assertShortens(dsh)
  })

  await t.test('twice is the same as once', async () => {
    const before = state('headless')
    await dsh.thresh('init', 'dsh', '--profile', 'headless')
    assert.deepEqual(state('headless'), before)
  })

  await t.test('--uninstall leaves nothing, in the profile named alone', async () => {
    await dsh.thresh('init', 'dsh', '--profile', 'headless', '--uninstall')
    assert.doesNotMatch(JSON.stringify(state('headless')), /thresh/)
    assert.ok(!dsh.has(dsh.profile('headless', 'node_modules/dsh-thresh')))
    assert.ok(dsh.has(dsh.profile('web', 'node_modules/dsh-thresh/index.js')))
    const agent = await dsh.headless()
    assert.match(await bash(agent, 'cat build.log'), /Omitted \d+ bytes/)
    await agent.finish()
  })
})

test('dsh plugin add, with the tarball and nothing on PATH', async t => {
  const dsh = await Dsh.bare(t)
  await dsh.add('headless', tarball)
  await assertShortens(dsh)
})

test('dsh plugin add, with a tarball for six platforms whose binaries have lost their execute bit', async t => {
  const dsh = await Dsh.bare(t)
  const [own, other] = [dsh.write('own', readFileSync(threshBinary)), dsh.write('other', 'for another platform')]
  const here = `linux/${process.arch.replace('x64', 'amd64')}`
  const platforms = ['linux', 'darwin', 'windows'].flatMap(os => [`${os}/amd64`, `${os}/arm64`])
  await dsh.run(join(pluginSource, 'pack'), [
    'all.tgz',
    ...platforms.map(name => `${name}=${name === here ? own : other}`),
  ])
  await dsh.add('headless', './all.tgz')
  for (const binary of ['darwin-arm64/thresh', 'win32-x64/thresh.exe'])
    assert.ok(dsh.has(dsh.profile('headless', 'node_modules/dsh-thresh/bin', binary)))
  await assertShortens(dsh)
})

test('dsh plugin add, with a link and THRESH_BIN', async t => {
  const dsh = await Dsh.bare(t)
  await dsh.add('headless', `link:${pluginSource}`)
  await assertShortens(dsh, { THRESH_BIN: threshBinary })
  await dsh.run(threshBinary, ['doctor', 'dsh'], { env: { THRESH_BIN: threshBinary } })
})

test('dsh plugin add, with a git URL and thresh on PATH', async t => {
  const dsh = await Dsh.bare(t)
  const cwd = join(dsh.root, 'repository')
  cpSync(pluginSource, join(cwd, 'plugins/dsh'), { recursive: true })
  const commit = 'git init -q && git add -A && git -c user.name=t -c user.email=t@example.invalid commit -qm plugin'
  await dsh.run('sh', ['-c', commit], { cwd })
  await dsh.add('headless', `git+file://${cwd}#path:plugins/dsh`)
  dsh.link('thresh', threshBinary)
  await assertShortens(dsh)
  await dsh.thresh('doctor', 'dsh')
})
