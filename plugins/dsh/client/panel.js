// The dialog that the header's button opens.
/** @import {Bill, ContextUse, Gain, Status, StatusResult} from './types.js' */
import React from 'react'
import { billTables } from './bill.js'
import { Chart } from './chart.js'
import { box, button, Dialog, h, problem, toggle } from './controls.js'
import { host, useRemote } from './host.js'
import { compact, sizes, t } from './text.js'

/**
 * @param {object} props
 * @param {string} props.session
 * @param {boolean} props.running
 * @param {Status} [props.status]
 * @param {ContextUse} [props.context]
 * @param {string} [props.trouble]
 * @param {(on: boolean) => void} props.switchTo
 * @param {(result: StatusResult) => void} props.onOpen
 * @param {() => void} props.onClose
 */
export function Panel({ session, running, status, context, trouble, switchTo, onOpen, onClose }) {
  const { value: gain, error, update } = /** @type {ReturnType<typeof useRemote<Gain>>} */ (useRemote())
  // The bill takes a pass over the ledger, so it is fetched once for each request, and only while the panel is open.
  React.useEffect(() => {
    if (status) update(host.gain(session))
  }, [status?.steps.length, running])

  const sections = status
    ? [
        box('section', 'summary', figures(status, context, gain?.bill), box('p', 'note', t('estimates'))),
        h(Chart, { steps: status.steps }),
        gain ? billTables(gain) : problem(error),
        conversationSwitch(status.on, switchTo),
        resultList(status.results, onOpen),
        status.definitions > 0 && box('p', 'note', t('abridged', { tokens: compact(status.definitions) })),
      ]
    : []
  return h(Dialog, { title: t('panel'), onClose }, box('div', 'body', problem(trouble), ...sections))
}

/** @param {Status} status @param {ContextUse | undefined} context @param {Bill | null | undefined} bill */
function figures(status, context, bill) {
  /** @param {string} label @param {string} value */
  const figure = (label, value) => box('div', 'figure', h('strong', null, value), box('span', 'note', label))
  return box(
    'div',
    'figures',
    bill && figure(t(bill.savedPercent < 0 ? 'billAdded' : 'billSaved'), `${Math.abs(bill.savedPercent).toFixed(1)}%`),
    figure(t('net'), compact(status.net)),
    figure(t('results'), `${compact(status.before)} → ${compact(status.after)}`),
    context && figure(t('used'), `${compact(context.tokens)} / ${compact(context.window)}`),
  )
}

/** @param {StatusResult[]} results @param {(result: StatusResult) => void} onOpen */
function resultList(results, onOpen) {
  const rows = results
    .toReversed()
    .map(result =>
      button(
        'result',
        { key: result.id, title: result.label, disabled: !result.key, onClick: () => onOpen(result) },
        box('code', 'label', result.label),
        result.evicted && box('span', 'tag', t('evicted')),
        box('span', 'note', sizes(result)),
      ),
    )
  return h(
    'section',
    null,
    box('h3', 'heading', t('changed')),
    rows.length > 0 ? box('div', 'results', rows) : box('p', 'note', t('none')),
  )
}

/** @param {boolean} on @param {(on: boolean) => void} switchTo */
function conversationSwitch(on, switchTo) {
  const about = box('div', 'about', box('h3', 'heading', t('enabled')), box('p', 'note', t('alwaysMasked')))
  return box('div', 'bar', about, toggle(t('enabled'), on, switchTo))
}
