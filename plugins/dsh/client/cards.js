// The cards for calls of thresh's own tools.
/** @import {ReactNode} from 'react' */
/** @import {CardProps} from './types.js' */
import React from 'react'
import { box, button, h } from './controls.js'
import { hasWords, t } from './text.js'
import { Viewer } from './viewer.js'

const TRAY = 'M1.5 9v3.5h11V9M7 1.5V9'
const OUT_OF_TRAY = `${TRAY}M4 4.5l3-3 3 3`
const INTO_TRAY = `${TRAY}M4 6l3 3 3-3`

/** @param {CardProps} props */
export function RetrieveCard({ sessionId: session, block }) {
  const [isViewing, setViewing] = React.useState(false)
  const { key } = argumentsOf(block)
  const canOpen = typeof key === 'string' && key !== '' && !block.isError
  return card(
    t('retrieve'),
    OUT_OF_TRAY,
    block,
    canOpen && button('badge thresh-link', { onClick: () => setViewing(true) }, t('open')),
    canOpen && isViewing && h(Viewer, { source: { session, key }, onClose: () => setViewing(false) }),
  )
}

/** @param {CardProps} props */
export function EvictCard({ block }) {
  return card(t('evict'), INTO_TRAY, block)
}

/** @param {string} title @param {string} icon @param {CardProps['block']} block @param {...ReactNode} footer */
function card(title, icon, block, ...footer) {
  const answer = block.content?.map(part => part.text ?? '').join('') ?? ''
  const summary = block.isError
    ? t('failed', { reason: answer.replace(/^Error: /, '') })
    : Object.entries(argumentsOf(block)).map(describeArgument).join(' · ')
  const picture = h('svg', { viewBox: '0 0 14 14', 'aria-hidden': true }, h('path', { d: icon }))
  return h(
    'details',
    { className: 'thresh-card' },
    h('summary', null, picture, title, box('span', block.isError ? 'label thresh-failure' : 'label', summary)),
    answer && box('pre', 'text', answer),
    ...footer,
  )
}

/** @param {[string, unknown]} argument */
function describeArgument([name, given]) {
  const value = [given]
    .flat()
    .map(item => (typeof item === 'string' ? item : JSON.stringify(item)))
    .join(', ')
  const key = `asked.${name}`
  return hasWords(key) ? t(key, { value }) : `${name}: ${value}`
}

/** A call's arguments may be cut off, or no JSON at all.
 * @param {CardProps['block']} block @returns {Record<string, unknown>} */
function argumentsOf(block) {
  try {
    return { ...JSON.parse(block.call?.argsRaw ?? block.argsRaw ?? '') }
  } catch {
    return {}
  }
}
