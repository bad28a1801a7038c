// What the web client shows of one conversation.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { until } from '../lib/sandbox.js'
import { DESKTOP, launch, PHONE, PHONE_ON_ITS_SIDE, Tab } from './browser.js'
import { bash, Dsh, keyIn, read } from './dsh.js'
import { longLog, sourceLines } from './outputs.js'

const MARKUP = '<img src=x onerror="window.injected=1"><b>bold</b>'
const log = longLog()

/** Plays a turn with reads, an eviction, an edit, a failed build and a retrieval. It gives what the build showed. */
async function playTurn(dsh, web, agent) {
  dsh.write('build.log', `${log.text}${MARKUP}\n`)
  dsh.write('Makefile', 'build:\n\t@cat build.log; exit 1\n')
  const names = ['cart', 'stock', 'price', 'order', 'refund', 'invoice']
  for (const name of names) dsh.write(`src/${name}.js`, `${sourceLines(name, 300).join('\n')}\n`)
  for (const name of names.slice(0, 4)) await read(agent, `src/${name}.js`)
  await agent.call('evict_tool_result', { targets: ['src/cart.js', 'src/stock.js'] })
  for (const name of [...names.slice(4), 'order']) await read(agent, `src/${name}.js`)
  await agent.call('evict_tool_result', { targets: ['src/never-read.js'] })
  await agent.call('evict_retrieve', { key: 'workflow' })
  const edit = { old_string: sourceLines('price', 300)[7], new_string: '// Free for now.' }
  await agent.call('edit', { file_path: 'src/price.js', ...edit })
  const built = await bash(agent, 'make build', { description: 'Build the project' })
  await agent.call('evict_retrieve', { key: keyIn(built), grep: 'onerror' })
  await web.rest(agent, 'The build fails in src/ledger.c.')
  return built
}

/** The texts and icons of dsh's own header that the button covers. It runs in the page. */
function coveredBy(button) {
  const own = button.getBoundingClientRect()
  const overlaps = ({ left, right, top, bottom }) =>
    left < own.right && right > own.left && top < own.bottom && bottom > own.top
  return [...button.closest('header').querySelectorAll('button, span, svg')]
    .filter(element => !element.closest('.thresh-header') && overlaps(element.getBoundingClientRect()))
    .map(element => element.outerHTML)
}

test('the web client', async t => {
  const dsh = await Dsh.with(t, 'web')
  const web = await dsh.web({ window: 64_000 })
  const agent = await web.open()
  const built = await playTurn(dsh, web, agent)

  const browser = await launch(t, dsh)
  const tab = await Tab.open(browser, web.url)
  const { page, header, dialog, text } = tab
  const buildBadge = tab.row('Build the project').locator('.thresh-badge')
  const hasFocus = locator => locator.evaluate(element => element === document.activeElement)

  await t.test("a shortened result keeps dsh's card, and opens to its full text", async () => {
    assert.match(await buildBadge.textContent(), /^Shortened · [\d.]+K → [\d.K]+ tokens$/)
    await buildBadge.click()
    await text.getByText(log.lines[100]).waitFor()
    const firstPage = await text.textContent()
    await tab.press('Show more')
    await until('the next page', async () => (await text.textContent()).length > firstPage.length)
    assert.ok(log.text.startsWith(await text.textContent()))
    await tab.press('What the model saw')
    assert.equal(await text.textContent(), built)
    await tab.press('Full text')
  })

  await t.test('the full text has the line numbers that markers cite, and can start at any', async () => {
    const numberOf = line => text.getByText(line).evaluate(row => getComputedStyle(row, '::before').content)
    assert.equal(await numberOf(log.lines[100]), '"101"')
    await dialog.getByRole('textbox', { name: 'From line' }).fill('9000')
    assert.equal(await numberOf(log.lines[9004]), '"9005"')
    assert.ok((await text.textContent()).startsWith(log.lines[8999]))
    await dialog.getByRole('textbox', { name: 'From line' }).clear()
  })

  await t.test('the full text can be searched, and HTML in it stays text', async () => {
    await dialog.getByRole('searchbox').fill('[7777/')
    await text.getByText(`7777:${log.lines[7776]}`).waitFor()
    await dialog.getByRole('searchbox').fill('ONERROR')
    await text.getByText(MARKUP).waitFor()
  })

  await t.test('closing a dialog with its button gives the focus back', async () => {
    await tab.press('Close')
    await dialog.waitFor({ state: 'detached' })
    assert.ok(await hasFocus(buildBadge))
  })

  await t.test("the cards of thresh's tools say what was asked, and whether it failed", async () => {
    const [evict, missed, definition, retrieve] = await page.locator('.thresh-card').all()
    assert.equal(await evict.locator('summary').textContent(), 'Evictsrc/cart.js, src/stock.js')
    assert.match(await missed.locator('.thresh-failure').textContent(), /^Failed: .*never-read/)
    assert.match(await retrieve.locator('summary').textContent(), /^Retrievefrom \w+ · lines matching “onerror”$/)
    for (const card of [definition, retrieve]) await card.locator('summary').click()
    await retrieve.getByText(MARKUP).waitFor()
    assert.equal(await page.evaluate('window.injected'), undefined)
    await retrieve.getByRole('button', { name: 'Open full text' }).click()
    await dialog.getByRole('heading', { name: 'make build' }).waitFor()
    await tab.escape()
    assert.equal(await definition.locator('.thresh-failure, .thresh-link').count(), 0)
    await definition.locator('summary').click()
  })

  await t.test('every link under a card opens a text', async () => {
    assert.equal(await tab.row('Edit').locator('.thresh-link').count(), 0, 'an edit has no stored text')
    const links = await page.locator('[data-chat-call-id] > .thresh-link').all()
    assert.ok(links.length > 0)
    for (const link of links) {
      await link.click()
      await text.filter({ hasText: /\S/ }).waitFor()
      await tab.escape()
    }
  })

  await t.test('the header opens a panel, with the focus on no control', async () => {
    assert.match(await header.textContent(), /^Saved [\d.]+KContext \d+%$/)
    await header.click()
    assert.ok(await hasFocus(dialog.getByRole('heading', { name: 'thresh in this conversation' })))
    assert.equal(await dialog.locator('.thresh-dot').count(), 1)
    await tab.press(/^src\/cart.js Evicted/)
    await text.getByText('cartWeights[155]').waitFor()
    assert.equal(await text.locator('[data-line]').count(), 0, "a read's lines have two numbers")
    await tab.escape()
    await dialog.getByText('Context size by request').waitFor()
    await tab.escape()
    assert.ok(await hasFocus(header))
  })

  await t.test('the panel has the bill and the calls that thresh caused, as `thresh gain` counts them', async () => {
    const { bill, caused, net } = JSON.parse(await dsh.thresh('gain', '--format', 'json'))
    const compact = number => number.toLocaleString('en', { notation: 'compact', maximumFractionDigits: 1 })
    const figure = label => dialog.locator('.thresh-figure', { hasText: label }).locator('strong').textContent()
    const cell = label => dialog.getByRole('row', { name: label }).getByRole('cell').nth(1).textContent()
    await header.click()
    assert.equal(await figure('Saved on the bill'), `${bill.savedPercent.toFixed(1)}%`)
    assert.equal(await figure('Net tokens saved'), compact(net))
    const sent = agent.requests.reduce((sum, { bytes }) => sum + Math.ceil(bytes / 4), 0)
    assert.equal(await cell('Input, not cached'), compact(sent))
    assert.equal(await cell("Calls of thresh's tools"), '3')
    assert.equal(await cell('Definitions handed over'), '1')
    assert.equal(caused.retrievals + caused.handOvers, 4)
    await tab.escape()
  })

  /** Goes through each view at each size of window. */
  async function assertLaidOut(tab, name) {
    const { page, header, dialog } = tab
    for (const size of [DESKTOP, PHONE, PHONE_ON_ITS_SIDE]) {
      const check = async (view, selector) => {
        await tab.shoot(`${view}-${name}-${size.width}`)
        await tab.assertFits(selector)
        if (size === DESKTOP) await tab.assertReadable()
      }
      await page.setViewportSize(size)
      await until('the header to settle', async () => (await header.evaluate(coveredBy)).length === 0, 5000)
      await check('chat', '.thresh-header')

      await header.click()
      await dialog.locator('table').first().waitFor()
      await check('panel', 'dialog')
      const scrolling = await dialog.locator('.thresh-body').boundingBox()
      assert.ok(scrolling.height > Math.min(400, size.height * 0.7), `the panel is ${scrolling.height} px high`)
      await tab.press(/^make build/)
      await tab.text.getByText(log.lines[0]).waitFor()
      await check('viewer', 'dialog + dialog')
      await tab.escape()
      await tab.escape()

      await tab.openSettings()
      await (await tab.setting('secretAllow')).waitFor()
      await check('settings', '.thresh-settings')
      await tab.escape()
    }
    await page.close()
  }

  await t.test('each view fits a desktop and a phone, and can be read', () => assertLaidOut(tab, 'en-light'))

  await t.test('and so in Chinese, in the dark theme', async () => {
    const tab = await Tab.open(browser, web.url, { locale: 'zh-CN', colorScheme: 'dark' })
    await tab.headerSays(/^已节省/)
    await tab.openSettings()
    assert.match(await (await tab.setting('keepDays')).textContent(), /\p{Script=Han}/u)
    await tab.escape()
    await assertLaidOut(tab, 'zh-dark')
  })

  await t.test("without the plugin's channel, dsh's own page still works", async () => {
    const prepare = page => page.route('**/thresh/assets', route => route.fulfill({ status: 404 }))
    const { page } = await Tab.open(browser, web.url, { prepare })
    await page.getByText('The build fails in src/ledger.c.').waitFor()
    assert.equal(await page.locator('[class^=thresh-]').count(), 0)
  })
})
