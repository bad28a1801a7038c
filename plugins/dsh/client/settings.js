// The settings page. The engine supplies its groups, settings and rules.
/** @import {ComponentProps} from 'react' */
/** @import {Setting} from '../sidecar.js' */
/** @import {Group, SettingsView} from './types.js' */
import React from 'react'
import { box, button, h, problem, toggle } from './controls.js'
import { host, useRemote } from './host.js'
import { either, t } from './text.js'

/** @typedef {{text?: string, refusal?: string}} Draft What was typed and not yet saved, and why the host refused it. */

/** Drafts outlive the page, so a value that was refused as it closed is still there. @type {Map<string, Draft>} */
const drafts = new Map()

export function SettingsPage() {
  const { value: view, error, update } = /** @type {ReturnType<typeof useRemote<SettingsView>>} */ (useRemote())
  React.useEffect(() => {
    update(host.settings())
  }, [])
  const onSaved = (/** @type {SettingsView} */ next) => update(Promise.resolve(next))
  const isRemote = error?.includes('HTTP 403')
  const general = view?.problems.filter(({ name }) => !view.schema.some(setting => setting.name === name))
  return box(
    'div',
    'settings',
    box('h2', 'title', 'thresh'),
    view && box('p', 'note', t('intro')),
    problem(isRemote ? t('notHere') : error),
    problem(general?.map(({ message }) => message).join('\n')),
    view?.groups.map((group, i) => h(Section, { key: group.title, group, isFirst: i === 0, view, onSaved })),
  )
}

/**
 * The first group is always in view. The others are folded away, unless one of their settings has a problem.
 * @param {{group: Group, isFirst: boolean, view: SettingsView, onSaved: (view: SettingsView) => void}} props
 */
function Section({ group, isFirst, view, onSaved }) {
  const faultOf = (/** @type {string} */ name) => view.problems.find(problem => problem.name === name)?.message
  const [startsOpen] = React.useState(group.settings.some(name => faultOf(name) || drafts.get(name)?.refusal))
  const fields = group.settings.map(name => {
    const setting = view.schema.find(setting => setting.name === name)
    const isChosen = view.chosen.includes(name)
    return setting && h(Field, { key: name, setting, isChosen, fault: faultOf(name), onSaved })
  })
  if (isFirst) return h('section', null, fields)
  const summary = h('summary', null, either(group.title, group.titleZh))
  return h('details', { className: 'thresh-group', open: startsOpen }, summary, fields)
}

/** @param {{setting: Setting, isChosen: boolean, fault?: string, onSaved: (view: SettingsView) => void}} props */
function Field({ setting, isChosen, fault, onSaved }) {
  const { name, type, value } = setting
  const { draft, edit, save, saveDraft } = useDraft(setting, onSaved)
  const message = draft?.refusal ? t('notSaved', { reason: draft.refusal }) : fault

  /** @type {ComponentProps<'input'>} */
  const typing = {
    className: 'thresh-input',
    'aria-label': name,
    'aria-invalid': Boolean(message),
    spellCheck: false,
    value: draft?.text ?? [value].flat().join('\n'),
    onChange: event => edit(event.target.value),
    onBlur: saveDraft,
  }
  const control = () => {
    if (type === 'boolean') return toggle(name, Boolean(value), save)
    if (type === 'strings') return h('textarea', { ...typing, rows: 2, placeholder: t('perLine') })
    return h('input', { ...typing, inputMode: 'decimal', onKeyDown: event => event.key === 'Enter' && saveDraft() })
  }
  const reset = isChosen && button('link', { onClick: () => save(undefined) }, t('reset'))
  const about = box(
    'div',
    'about',
    h('div', null, either(setting.help, setting.helpZh)),
    box('div', 'bar', box('code', 'note', name), reset),
  )
  return box('div', 'field', about, control(), problem(message))
}

/** @param {Setting} setting @param {(view: SettingsView) => void} onSaved */
function useDraft({ name, type }, onSaved) {
  const [, render] = React.useReducer(count => count + 1, 0)

  /** @param {unknown} value */
  async function save(value) {
    const sent = drafts.get(name)
    /** @type {string | undefined} */
    let refusal
    try {
      onSaved(await host.choose(name, value))
    } catch (error) {
      refusal = /** @type {Error} */ (error).message
    }
    if (drafts.get(name) !== sent) return // More has been typed meanwhile.
    if (refusal) drafts.set(name, { ...sent, refusal })
    else drafts.delete(name)
    render()
  }

  function saveDraft() {
    const { text, refusal } = drafts.get(name) ?? {}
    if (text !== undefined && !refusal) save(parse(text, type))
  }
  // Escape closes dsh's settings while the field has the focus, and then no blur comes.
  React.useEffect(() => saveDraft, [])

  /** @param {string} text */
  function edit(text) {
    drafts.set(name, { text })
    render()
  }
  return { draft: drafts.get(name), edit, save, saveDraft }
}

/** Text that is no number goes as it is, for the engine to say what it wants.
 * @param {string} text @param {string} type */
function parse(text, type) {
  if (type === 'strings') return text.split('\n').filter(line => line.trim())
  const isNumber = text.trim() !== '' && Number.isFinite(Number(text))
  return isNumber ? Number(text) : text
}
