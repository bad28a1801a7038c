// Words and numbers, in dsh's language.
import React from 'react'
import { english } from './words-en.js'
import { chinese } from './words-zh.js'

let words = english
/** @type {Set<() => void>} */
const listeners = new Set()

/** @param {string} locale */
export function setLanguage(locale) {
  words = locale.startsWith('zh') ? chinese : english
  for (const listener of listeners) listener()
}

/** @param {() => void} listener */
function subscribe(listener) {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

/** Renders a component again when the language changes. */
export function useLanguage() {
  React.useSyncExternalStore(subscribe, () => words)
}

/** Chooses between the two wordings of a text that the engine supplies. @param {string} en @param {string} zh */
export function either(en, zh) {
  return words === chinese ? zh : en
}

/** Translates. @param {keyof typeof english} key @param {Record<string, unknown>} [values] */
export function t(key, values = {}) {
  return words[key].replace(/\{(\w+)\}/g, (_, name) => String(values[name]))
}

/** @param {string} key @returns {key is keyof typeof english} */
export function hasWords(key) {
  return Object.hasOwn(english, key)
}

/** Writes 36600 as 36.6K, as dsh does in either language. @param {number} number */
export function compact(number) {
  return number.toLocaleString('en', { notation: 'compact', maximumFractionDigits: 1 })
}

/** @param {number} share */
export function percent(share) {
  return share.toLocaleString('en', { style: 'percent' })
}

/** @param {{before: number, after: number}} result */
export function sizes({ before, after }) {
  return t('sizes', { before: compact(before), after: compact(after) })
}
