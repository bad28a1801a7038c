// What the views ask of the host's side (../web.js).
/** @import {Call, Gain, SettingsView, ShownPage, Status} from './types.js' */
import React from 'react'

/** @type {Call} */
let call

/** @param {Call} caller */
export function connect(caller) {
  call = caller
}

export const host = {
  /** Gives null if `revision` is still the latest. @param {object} query @returns {Promise<Status | null>} */
  status: query => call('thresh', 'status', query),
  /** @param {object} query @returns {Promise<ShownPage>} */
  show: query => call('thresh', 'show', query),
  /** @param {string} session @returns {Promise<Gain>} */
  gain: session => call('thresh', 'gain', { session }),
  /** @returns {Promise<SettingsView>} */
  settings: () => call('thresh-settings', 'describe', {}),
  /** @param {string} name @param {unknown} value @returns {Promise<SettingsView>} */
  choose: (name, value) => call('thresh-settings', 'choose', { name, value }),
}

/**
 * Holds the outcome of the newest request that was given to `update`.
 * @template T
 * @returns {{value?: T, error?: string, update: (request: Promise<T>) => Promise<void>}}
 */
export function useRemote() {
  const [outcome, setOutcome] = React.useState(/** @type {{value?: T, error?: string}} */ ({}))
  const newest = React.useRef(/** @type {unknown} */ (undefined))
  const update = async (/** @type {Promise<T>} */ request) => {
    newest.current = request
    const next = await request.then(
      value => ({ value }),
      error => ({ error: error.message }),
    )
    if (newest.current === request) setOutcome(next)
  }
  return { ...outcome, update }
}
