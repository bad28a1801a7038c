export const english = {
  // The header
  saved: 'Saved {tokens}',
  cost: 'Cost {tokens}',
  off: 'thresh off',
  down: 'thresh is not running',
  faulty: 'thresh has a problem',
  context: 'Context {share}',

  // The panel
  panel: 'thresh in this conversation',
  enabled: 'Shorten and evict',
  alwaysMasked: 'For this conversation only. It does not affect masking.',
  net: 'Net tokens saved',
  results: 'Tool results, in tokens',
  used: 'Context used',
  estimates: "Token counts are estimates. The net figure counts thresh's own markers, tools and retrievals against it.",
  chart: 'Context size by request',
  freed: '{tokens} tokens evicted',
  eviction: 'Eviction',
  changed: 'Shortened and evicted results',
  none: 'No result has been shortened yet.',
  shortened: 'Shortened',
  evicted: 'Evicted',
  sizes: '{before} → {after} tokens',

  // The viewer
  open: 'Open full text',
  full: 'Full text',
  shown: 'What the model saw',
  search: 'Search the full text',
  fromLine: 'From line',
  noMatch: 'No line matches.',
  unchanged: 'The model saw this result as it was.',
  unknown: 'What the model saw of this call was not kept.',
  more: 'Show more',
  close: 'Close',

  // The cards
  retrieve: 'Retrieve',
  evict: 'Evict',
  failed: 'Failed: {reason}',
  'asked.key': 'from {value}',
  'asked.lines': 'lines {value}',
  'asked.grep': 'lines matching “{value}”',
  'asked.query': 'passages about “{value}”',
  'asked.json': 'JSON path {value}',
  'asked.page': 'page {value}',
  'asked.targets': '{value}',

  // The settings page
  intro: 'Changes are saved and apply at once. Stored text stays on this machine.',
  notHere: 'These settings can be seen and changed only in a browser on the machine that runs dsh.',
  notSaved: 'Not saved: {reason}',
  reset: 'Reset',
  perLine: 'One per line',
}
