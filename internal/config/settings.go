// Package config defines the settings, once, and finds the files that hold them.
package config

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"sync"
)

// Settings is the one schema. The TOML files, the hosts' settings and dsh's settings page all use its tags.
type Settings struct {
	MaskThresholdBytes int      `name:"maskThresholdBytes" max:"1048576" help:"A result still larger than this after reducing is evicted on entry" zh:"精简后仍大于此字节数的结果在进入上下文时即被移出"`
	StubMaxBytes       int      `name:"stubMaxBytes" min:"128" max:"65536" help:"Cap on the stub that stands for an evicted result" zh:"被移出结果的占位摘要的字节上限"`
	PreviewBytes       int      `name:"previewBytes" max:"1048576" help:"The most useful lines shown under a stub on entry; 0 leaves the bare stub" zh:"占位摘要下方预览的字节数；0 表示不预览"`
	PersistOriginal    bool     `name:"persistOriginal" help:"Store originals. False allows only changes that lose nothing" zh:"保存原文。关闭后只做无损改动"`
	RegisterEvictTool  bool     `name:"registerEvictTool" help:"Offer evict_tool_result and evict_retrieve to the model" zh:"向模型提供 evict_tool_result 和 evict_retrieve"`
	FoldRepeats        bool     `name:"foldRepeats" help:"Replace lines that are still in the context with a reference" zh:"将上下文中已有的行替换为引用"`
	NumberEveryLine    bool     `name:"numberEveryLine" help:"Keep every line number that the host adds to a read" zh:"保留宿主为读取结果添加的每一个行号"`
	ExcludeCommands    []string `name:"excludeCommands" help:"Commands whose output is only masked, by their first words" zh:"输出只脱敏、不精简的命令（按开头的词匹配）"`
	DisabledReducers   []string `name:"disabledReducers" help:"Reducers and filters to turn off, by name" zh:"要关闭的精简器和过滤器名称"`
	AutoEvict          bool     `name:"autoEvict" help:"Evict stale results under pressure, or when it pays" zh:"在上下文紧张或划算时自动移出过时结果"`
	EvictDefinitions   bool     `name:"evictDefinitions" help:"Send the definitions of seldom used tools in brief, until they are called" zh:"不常用工具的定义先以简要形式发送，调用时再补全"`
	KeepDefinitions    []string `name:"keepDefinitions" help:"Tools or MCP servers whose definitions always stay whole; * is a wildcard" zh:"始终保留完整定义的工具或 MCP 服务器；可用 * 通配"`
	PressureShare      float64  `name:"pressureShare" min:"0.1" max:"1" help:"Share of the context window at which stale results are evicted" zh:"上下文窗口占用达到此比例时移出过时结果"`
	BudgetTokens       int      `name:"budgetTokens" max:"100000000" help:"Context size at which stale results are evicted whatever the window; 0 for none" zh:"上下文达到此 token 数时移出过时结果；0 表示不限"`
	CacheRead          float64  `name:"cacheRead" max:"1" help:"Price of a cached token, relative to plain input; 0 takes the provider's" zh:"缓存命中 token 的相对价格；0 表示使用提供商默认值"`
	CacheWrite         float64  `name:"cacheWrite" max:"10" help:"Price of a token written to the cache; 0 takes the provider's" zh:"写入缓存 token 的相对价格；0 表示使用提供商默认值"`
	CacheSeconds       int      `name:"cacheSeconds" max:"31536000" help:"How long the provider's cache lasts; 0 takes the provider's" zh:"提供商缓存的有效秒数；0 表示使用默认值"`
	ShareKeys          bool     `name:"shareKeys" help:"Let evict_retrieve open other conversations' keys" zh:"允许 evict_retrieve 读取其他对话的键"`
	MaskSecrets        bool     `name:"maskSecrets" help:"Mask credentials before the model or the store sees them" zh:"在模型和存储看到之前对凭据脱敏"`
	SecretPatterns     []string `name:"secretPatterns" help:"Further secrets, as regular expressions; group 1 or the whole match is masked" zh:"额外的密钥正则表达式；脱敏第 1 个分组或整个匹配"`
	SecretAllow        []string `name:"secretAllow" help:"Regular expressions for values that are never masked" zh:"永不脱敏的值（正则表达式）"`
	HostLimitBytes     int      `name:"hostLimitBytes" min:"1" max:"1048576" help:"The ledger's baseline: most that a host shows of one result, where it does not say" zh:"账本基线：宿主未说明时，单个结果最多显示的字节数"`
	KeepDays           int      `name:"keepDays" max:"36500" help:"Days that stored text outlives its last use; 0 keeps it for ever" zh:"原文自最后一次使用起保留的天数；0 表示永久保留"`
	Fsync              bool     `name:"fsync" help:"Flush each stored text to disk, so that it survives a power cut" zh:"每次保存都刷写到磁盘，以防断电丢失"`
	RtkAvailable       bool     `name:"rtkAvailable" help:"dsh's rtk route: true probes rtk --version, false takes rtk to be absent" zh:"dsh 的 rtk 通道：开启时探测 rtk --version，关闭时视为未安装"`
	RtkRewrite         bool     `name:"rtkRewrite" help:"dsh's rtk route: let rtk rewrite commands" zh:"dsh 的 rtk 通道：允许 rtk 改写命令"`
}

// Defaults returns the settings in force when nothing is set.
func Defaults() Settings {
	return Settings{
		MaskThresholdBytes: 32 << 10,
		StubMaxBytes:       512,
		PreviewBytes:       8 << 10,
		PersistOriginal:    true,
		RegisterEvictTool:  true,
		FoldRepeats:        true,
		AutoEvict:          true,
		EvictDefinitions:   true,
		PressureShare:      0.7,
		BudgetTokens:       400_000,
		MaskSecrets:        true,
		HostLimitBytes:     30_000,
		KeepDays:           30,
		RtkAvailable:       true,
		RtkRewrite:         true,
	}
}

// A Problem is a setting or file that was ignored.
type Problem struct {
	Name    string `json:"name"`
	Message string `json:"message"`
}

// A Field describes one setting and its present value.
type Field struct {
	Name    string  `json:"name"`
	Type    string  `json:"type"`
	Default any     `json:"default"`
	Value   any     `json:"value"`
	Min     float64 `json:"min"`
	Max     float64 `json:"max,omitempty"`
	Help    string  `json:"help"`
	HelpZh  string  `json:"helpZh"`
}

// Schema describes every setting.
func (s Settings) Schema() []Field {
	types := map[reflect.Kind]string{reflect.Bool: "boolean", reflect.Int: "integer", reflect.Float64: "number", reflect.Slice: "strings"}
	plain := func(v reflect.Value) any {
		if list, ok := v.Interface().([]string); ok {
			return append([]string{}, list...) // [] rather than null
		}
		return v.Interface()
	}
	defaults := reflect.ValueOf(Defaults())
	var fields []Field
	for f, value := range reflect.ValueOf(s).Fields() {
		low, _ := strconv.ParseFloat(f.Tag.Get("min"), 64)
		high, _ := strconv.ParseFloat(f.Tag.Get("max"), 64)
		fields = append(fields, Field{
			f.Tag.Get("name"), types[f.Type.Kind()], plain(defaults.FieldByIndex(f.Index)), plain(value),
			low, high, f.Tag.Get("help"), f.Tag.Get("zh"),
		})
	}
	return fields
}

// settingNames lists the names of all settings.
var settingNames = sync.OnceValue(func() []string {
	var names []string
	for field := range reflect.TypeFor[Settings]().Fields() {
		names = append(names, field.Tag.Get("name"))
	}
	return names
})

// Apply sets values decoded from TOML or JSON. A bad one is reported and changes nothing.
func (s *Settings) Apply(values map[string]any) []Problem {
	if len(values) == 0 {
		return nil
	}
	schema := s.Schema()
	var problems []Problem
	for _, name := range slices.Sorted(maps.Keys(values)) {
		i := slices.IndexFunc(schema, func(f Field) bool { return f.Name == name })
		if i < 0 {
			problems = append(problems, Problem{name, fmt.Sprintf("unknown setting %q; `thresh settings` lists them", name)})
		} else if value, want := schema[i].convert(values[name]); value == nil {
			problems = append(problems, Problem{name, fmt.Sprintf("%s must be %s", name, want)})
		} else {
			reflect.ValueOf(s).Elem().Field(i).Set(reflect.ValueOf(value))
		}
	}
	return problems
}

// convert returns raw as the field's type, or else nil and what was wanted.
func (f Field) convert(raw any) (value any, want string) {
	switch f.Type {
	case "boolean":
		if on, ok := raw.(bool); ok {
			return on, ""
		}
		return nil, "true or false"
	case "strings":
		items, ok := raw.([]any)
		list := make([]string, len(items))
		for i := 0; ok && i < len(items); i++ {
			list[i], ok = items[i].(string)
		}
		if !ok {
			return nil, "a list of strings"
		}
		return list, ""
	}
	if whole, ok := raw.(int64); ok {
		raw = float64(whole)
	}
	number, ok := raw.(float64)
	ok = ok && number >= f.Min && number <= f.Max
	switch {
	case f.Type == "number" && ok:
		return number, ""
	case f.Type == "number":
		return nil, fmt.Sprintf("a number from %g to %g", f.Min, f.Max)
	case ok && number == math.Trunc(number):
		return int(number), ""
	}
	return nil, fmt.Sprintf("a whole number from %.0f to %.0f", f.Min, f.Max)
}
