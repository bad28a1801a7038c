// What the provider counted for this conversation, and the calls that the agent made only because of thresh.
/** @import {ReactNode} from 'react' */
/** @import {Bill, Gain} from './types.js' */
import { box, h } from './controls.js'
import { compact, percent, t } from './text.js'

const PRICES = /** @type {const} */ (['cached', 'written', 'uncached', 'reasoning', 'answer'])
const CAUSES = /** @type {const} */ (['retrievals', 'refusals', 'handOvers', 'wentBack'])

/** @param {Gain} gain */
export function billTables({ bill, caused }) {
  const causes = CAUSES.map(cause => [t(`caused.${cause}`), caused[cause]])
  return box('div', 'tables', bill && providerCounts(bill), table([t('caused'), t('calls')], causes))
}

/** @param {Bill} bill */
function providerCounts({ tokens, costs, cost }) {
  const rows = PRICES.filter(price => tokens[price] > 0).map(price => [
    t(`price.${price}`),
    compact(tokens[price]),
    percent(costs[price] / cost),
  ])
  return table([t('counted'), t('tokens'), t('ofBill')], rows)
}

/** @param {string[]} headings @param {ReactNode[][]} rows */
function table(headings, rows) {
  /** @param {'th' | 'td'} tag @param {ReactNode[]} cells */
  const row = (tag, cells) => h('tr', null, ...cells.map(cell => h(tag, null, cell)))
  const body = h('tbody', null, ...rows.map(cells => row('td', cells)))
  return box('table', 'table', h('thead', null, row('th', headings)), body)
}
