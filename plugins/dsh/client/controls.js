// The small parts that every view is built from.
/** @import {ComponentProps, ReactNode, SyntheticEvent} from 'react' */
import React from 'react'
import { t } from './text.js'

export const h = React.createElement

/** An element with the class thresh-NAME. @param {string} tag @param {string} name @param {...ReactNode} children */
export function box(tag, name, ...children) {
  return h(tag, { className: `thresh-${name}` }, ...children)
}

/** @param {string} name @param {ComponentProps<'button'>} props @param {...ReactNode} children */
export function button(name, props, ...children) {
  return h('button', { type: 'button', className: `thresh-${name}`, ...props }, ...children)
}

/** @param {string} label @param {boolean} on @param {(on: boolean) => void} set */
export function toggle(label, on, set) {
  return button('switch', { role: 'switch', 'aria-label': label, 'aria-checked': on, onClick: () => set(!on) })
}

/** @param {string | undefined} message */
export function problem(message) {
  return message ? h('p', { className: 'thresh-error', role: 'alert' }, message) : null
}

/** @param {{title: string, onClose: () => void, children?: ReactNode}} props */
export function Dialog({ title, onClose, children }) {
  const dialog = React.useRef(/** @type {HTMLDialogElement | null} */ (null))
  const heading = React.useRef(/** @type {HTMLElement | null} */ (null))
  React.useEffect(() => {
    dialog.current?.showModal()
    // The browser would focus the first control, where a stray key could change something.
    heading.current?.focus()
  }, [])

  // Only a dialog that the browser closes gives the focus back to whatever opened it.
  const close = () => dialog.current?.close()
  // React passes a dialog's events on to the dialog that opened it.
  const isOwn = (/** @type {SyntheticEvent} */ event) => event.target === dialog.current
  /** @param {SyntheticEvent} event */
  const closeOnBackdrop = event => {
    if (!isOwn(event)) return
    event.preventDefault()
    close()
  }
  const top = box(
    'header',
    'bar',
    h('h2', { ref: heading, className: 'thresh-title', tabIndex: -1, title }, title),
    button('close', { 'aria-label': t('close'), onClick: close }, '✕'),
  )
  return h(
    'dialog',
    {
      ref: dialog,
      className: 'thresh-dialog',
      'aria-label': title,
      onClose: (/** @type {SyntheticEvent} */ event) => isOwn(event) && onClose(),
      onMouseDown: closeOnBackdrop,
    },
    box('div', 'sheet', top, children),
  )
}

/** Hides a piece that fails in this version of dsh. */
export class Guard extends React.Component {
  state = { failed: false }
  static getDerivedStateFromError = () => ({ failed: true })
  render() {
    return this.state.failed ? null : this.props.children
  }
}
