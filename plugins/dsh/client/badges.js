// The line under a tool's card that gives its result's size before and after.
/** @import {StatusResult} from './types.js' */
import React from 'react'
import ReactDOM from 'react-dom'
import { box, button } from './controls.js'
import { sizes, t } from './text.js'

const CALL_ID = 'data-chat-call-id'

/**
 * dsh has no slot for adding to a card, so this goes by the call's id on the card's row.
 * Where that is missing or stands on two rows, only the panel lists the result.
 * @param {{results: StatusResult[], onOpen: (result: StatusResult) => void}} props
 */
export function Badges({ results, onOpen }) {
  const rowsByCall = Map.groupBy(useCallRows(), row => row.getAttribute(CALL_ID))
  return results.map(result => {
    // A result's id is its call's place in the log, a colon, and the call's id.
    const [row, twin] = rowsByCall.get(result.id.slice(result.id.indexOf(':') + 1)) ?? []
    if (!row || twin) return null
    const text = `${t(result.evicted ? 'evicted' : 'shortened')} · ${sizes(result)}`
    // Without a key, no text was stored that a link could open.
    const badge = result.key
      ? button('badge thresh-link', { title: t('open'), onClick: () => onOpen(result) }, text)
      : box('div', 'badge', text)
    return ReactDOM.createPortal(badge, row, result.id)
  })
}

/** The rows of the chat that hold a tool call. */
function useCallRows() {
  const [rows, setRows] = React.useState(/** @type {Element[]} */ ([]))
  React.useEffect(() => {
    const find = () => {
      const found = [...document.querySelectorAll(`[${CALL_ID}]`)]
      const isSame = (/** @type {Element[]} */ known) =>
        known.length === found.length && known.every((row, i) => row === found[i])
      setRows(known => (isSame(known) ? known : found))
    }
    const observer = new MutationObserver(find)
    observer.observe(document.body, { childList: true, subtree: true })
    find()
    return () => observer.disconnect()
  }, [])
  return rows
}
