package config

// A help says what a setting does, for `thresh settings` and dsh's settings page.
type help struct{ english, chinese string }

// helps returns every setting's help, by its name.
func helps() map[string]help {
	return map[string]help{
		"maskThresholdBytes": {
			"A result still larger than this after reducing is evicted on entry",
			"精简后仍大于此字节数的结果在进入上下文时即被移出",
		},
		"stubMaxBytes": {
			"Cap on the stub that stands for an evicted result",
			"被移出结果的占位摘要的字节上限",
		},
		"previewBytes": {
			"The most useful lines shown under a stub on entry; 0 leaves the bare stub",
			"占位摘要下方预览的字节数；0 表示不预览",
		},
		"persistOriginal": {
			"Store originals. False allows only changes that lose nothing",
			"保存原文。关闭后只做无损改动",
		},
		"registerEvictTool": {
			"Offer evict_tool_result and evict_retrieve to the model",
			"向模型提供 evict_tool_result 和 evict_retrieve",
		},
		"foldRepeats": {
			"Replace lines that are still in the context with a reference",
			"将上下文中已有的行替换为引用",
		},
		"numberEveryLine": {
			"Keep every line number that the host adds to a read",
			"保留宿主为读取结果添加的每一个行号",
		},
		"excludeCommands": {
			"Commands whose output is only masked, by their first words",
			"输出只脱敏、不精简的命令（按开头的词匹配）",
		},
		"disabledReducers": {
			"Reducers and filters to turn off, by name",
			"要关闭的精简器和过滤器名称",
		},
		"autoEvict": {
			"Evict stale results under pressure, or when it pays",
			"在上下文紧张或划算时自动移出过时结果",
		},
		"evictDefinitions": {
			"Send the definitions of seldom used tools in brief, until they are called",
			"不常用工具的定义先以简要形式发送，调用时再补全",
		},
		"keepDefinitions": {
			"Tools or MCP servers whose definitions always stay whole; * is a wildcard",
			"始终保留完整定义的工具或 MCP 服务器；可用 * 通配",
		},
		"pressureShare": {
			"Share of the context window at which stale results are evicted",
			"上下文窗口占用达到此比例时移出过时结果",
		},
		"budgetTokens": {
			"Context size at which stale results are evicted whatever the window; 0 for none",
			"上下文达到此 token 数时移出过时结果；0 表示不限",
		},
		"cacheRead": {
			"Price of a cached token, relative to plain input; 0 takes the provider's",
			"缓存命中 token 的相对价格；0 表示使用提供商默认值",
		},
		"cacheWrite": {
			"Price of a token written to the cache; 0 takes the provider's",
			"写入缓存 token 的相对价格；0 表示使用提供商默认值",
		},
		"cacheSeconds": {
			"How long the provider's cache lasts; 0 takes the provider's",
			"提供商缓存的有效秒数；0 表示使用默认值",
		},
		"shareKeys": {
			"Let evict_retrieve open other conversations' keys",
			"允许 evict_retrieve 读取其他对话的键",
		},
		"maskSecrets": {
			"Mask credentials before the model or the store sees them",
			"在模型和存储看到之前对凭据脱敏",
		},
		"secretPatterns": {
			"Further secrets, as regular expressions; group 1 or the whole match is masked",
			"额外的密钥正则表达式；脱敏第 1 个分组或整个匹配",
		},
		"secretAllow": {
			"Regular expressions for values that are never masked",
			"永不脱敏的值（正则表达式）",
		},
		"hostLimitBytes": {
			"The ledger's baseline: most that a host shows of one result, where it does not say",
			"账本基线：宿主未说明时，单个结果最多显示的字节数",
		},
		"keepDays": {
			"Days that stored text outlives its last use; 0 keeps it for ever",
			"原文自最后一次使用起保留的天数；0 表示永久保留",
		},
		"fsync": {
			"Flush each stored text to disk, so that it survives a power cut",
			"每次保存都刷写到磁盘，以防断电丢失",
		},
		"rtkAvailable": {
			"dsh's rtk route: true probes rtk --version, false takes rtk to be absent",
			"dsh 的 rtk 通道：开启时探测 rtk --version，关闭时视为未安装",
		},
		"rtkRewrite": {
			"dsh's rtk route: let rtk rewrite commands",
			"dsh 的 rtk 通道：允许 rtk 改写命令",
		},
	}
}
