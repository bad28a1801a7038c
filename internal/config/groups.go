package config

// A Group is a heading of a settings page, with the names of the settings under it.
type Group struct {
	Title    string   `json:"title"`
	TitleZh  string   `json:"titleZh"`
	Settings []string `json:"settings"`
}

// Groups arranges every setting for a settings page. The first group holds the few that people change most.
func Groups() []Group {
	groups := []Group{
		{"Common", "常用", []string{"maskSecrets", "autoEvict", "maskThresholdBytes", "excludeCommands"}},
		{"Secrets", "密钥", []string{"secretPatterns", "secretAllow"}},
		{"Tool definitions", "工具定义", []string{"evictDefinitions", "keepDefinitions"}},
		{"Shortening", "精简", []string{
			"foldRepeats", "numberEveryLine", "previewBytes", "stubMaxBytes", "disabledReducers",
		}},
		{"Eviction and retrieval", "移出与取回", []string{
			"registerEvictTool", "pressureShare", "budgetTokens", "shareKeys",
		}},
		{"Prices and figures", "价格与统计", []string{"cacheRead", "cacheWrite", "cacheSeconds", "hostLimitBytes"}},
		{"Stored text", "保存的原文", []string{"persistOriginal", "keepDays", "fsync"}},
		{"The rtk route", "rtk 通道", []string{"rtkRewrite", "rtkAvailable"}},
	}
	placed := map[string]bool{}
	for _, group := range groups {
		for _, name := range group.Settings {
			placed[name] = true
		}
	}
	other := Group{Title: "Other", TitleZh: "其他"}
	for _, field := range Defaults().Schema() {
		if !placed[field.Name] {
			other.Settings = append(other.Settings, field.Name)
		}
	}
	if len(other.Settings) > 0 {
		groups = append(groups, other)
	}
	return groups
}
