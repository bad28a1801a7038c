/** @type {typeof import('./words-en.js').english} */
export const chinese = {
  // The header
  saved: '已节省 {tokens}',
  cost: '多用 {tokens}',
  off: 'thresh 已关闭',
  down: 'thresh 未运行',
  faulty: 'thresh 出现问题',
  context: '上下文 {share}',

  // The panel
  panel: '本对话中的 thresh',
  enabled: '精简与移出',
  alwaysMasked: '仅对本对话生效，不影响密钥脱敏。',
  net: '净节省 token',
  results: '工具结果 token',
  used: '上下文占用',
  estimates: 'token 数均为估算。净节省已扣除 thresh 自身的标记、工具定义和取回的开销。',
  chart: '每次请求的上下文大小',
  freed: '移出 {tokens} token',
  eviction: '移出',
  changed: '已精简和已移出的结果',
  none: '还没有被精简的结果。',
  shortened: '已精简',
  evicted: '已移出',
  sizes: '{before} → {after} token',

  // The viewer
  open: '查看全文',
  full: '全文',
  shown: '模型看到的内容',
  search: '搜索全文',
  fromLine: '起始行',
  noMatch: '没有匹配的行。',
  unchanged: '模型看到的是原样的结果。',
  unknown: '未保存模型在这次调用中看到的内容。',
  more: '显示更多',
  close: '关闭',

  // The cards
  retrieve: '取回',
  evict: '移出',
  failed: '失败：{reason}',
  'asked.key': '来自 {value}',
  'asked.lines': '第 {value} 行',
  'asked.grep': '匹配“{value}”的行',
  'asked.query': '与“{value}”相关的段落',
  'asked.json': 'JSON 路径 {value}',
  'asked.page': '第 {value} 页',
  'asked.targets': '{value}',

  // The settings page
  intro: '修改会自动保存并立即生效。保存的原文只留在本机。',
  notHere: '只能在运行 dsh 的机器上，通过本机浏览器查看和修改这些设置。',
  notSaved: '未保存：{reason}',
  reset: '重置',
  perLine: '每行一项',
}
