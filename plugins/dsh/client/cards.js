// The cards for calls of thresh's own tools.
/** @import {ReactNode} from 'react' */
/** @import {CardProps, ShownPage} from './types.js' */
import React from 'react'
import { box, button, h } from './controls.js'
import { host, useRemote } from './host.js'
import { hasWords, t } from './text.js'
import { Viewer } from './viewer.js'

const TRAY = 'M1.5 9v3.5h11V9M7 1.5V9'
const OUT_OF_TRAY = `${TRAY}M4 4.5l3-3 3 3`
const INTO_TRAY = `${TRAY}M4 6l3 3 3-3`

/** @param {CardProps} props */
export function RetrieveCard({ sessionId: session, block }) {
  const { key } = argumentsOf(block)
  const hasKey = typeof key === 'string' && !block.isError
  return h(
    Card,
    { title: t('retrieve'), icon: OUT_OF_TRAY, block },
    hasKey && h(FullTextLink, { session, storeKey: key }),
  )
}

/** @param {CardProps} props */
export function EvictCard({ block }) {
  return h(Card, { title: t('evict'), icon: INTO_TRAY, block })
}

/** @param {{title: string, icon: string, block: CardProps['block'], children?: ReactNode}} props */
function Card({ title, icon, block, children }) {
  const [isOpen, setOpen] = React.useState(false)
  const answer = block.content?.map(part => part.text ?? '').join('') ?? ''
  const summary = block.isError
    ? box('span', 'label thresh-failure', t('failed', { reason: answer.replace(/^Error: /, '') }))
    : box('span', 'label', Object.entries(argumentsOf(block)).map(describeArgument).join(' · '))
  const picture = h('svg', { viewBox: '0 0 14 14', 'aria-hidden': true }, h('path', { d: icon }))
  /** @param {React.SyntheticEvent<HTMLDetailsElement>} event */
  const onToggle = event => setOpen(event.currentTarget.open)
  return h(
    'details',
    { className: 'thresh-card', onToggle },
    h('summary', null, picture, title, summary),
    answer && box('pre', 'text', answer),
    isOpen && children,
  )
}

/**
 * The link appears once the engine has found the text. The model may have given a tool's name in place of a key,
 * and an old text may have been cleaned up.
 * @param {{session: string, storeKey: string}} props
 */
function FullTextLink({ session, storeKey: key }) {
  const [isViewing, setViewing] = React.useState(false)
  const { value: found, update } = /** @type {ReturnType<typeof useRemote<ShownPage>>} */ (useRemote())
  React.useEffect(() => {
    update(host.show({ session, key, lines: '1' }))
  }, [key])
  if (!found) return null
  return h(
    React.Fragment,
    null,
    button('badge thresh-link', { onClick: () => setViewing(true) }, t('open')),
    isViewing && h(Viewer, { source: { session, key }, title: found.label || key, onClose: () => setViewing(false) }),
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
