package engine

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"

	fastjson "github.com/segmentio/encoding/json"

	"thresh/internal/fold"
)

// A conversation's log has one event a line: JSON, then for each of its views a tab and the
// line hashes in base64, then a tab and ".". The hashes are most of a log, and every hook call
// reads them, so they stay out of the JSON.

const recordEnd = "\t."

func (ev event) views() []*fold.View {
	var lists [][]fold.View
	if ev.Result != nil {
		lists = [][]fold.View{ev.Result.Views, ev.Result.Written}
	} else if ev.Replaced != nil {
		lists = [][]fold.View{ev.Replaced.Views}
	}
	var views []*fold.View
	for _, list := range lists {
		for i := range list {
			views = append(views, &list[i])
		}
	}
	return views
}

func (ev event) encode() []byte {
	line, _ := json.Marshal(ev) // it holds nothing that JSON cannot
	for _, v := range ev.views() {
		raw, _ := binary.Append(nil, binary.LittleEndian, v.Hashes)
		line = base64.RawStdEncoding.AppendEncode(append(line, '\t'), raw)
	}
	return append(line, recordEnd...)
}

func decodeEvent(line []byte, scratch *[]byte) (ev event, ok bool) {
	line, ok = bytes.CutSuffix(line, []byte(recordEnd))
	head, rest, _ := bytes.Cut(line, []byte{'\t'})
	if !ok || fastjson.Unmarshal(head, &ev) != nil {
		return ev, false
	}
	for _, v := range ev.views() {
		var field []byte
		var err error
		field, rest, _ = bytes.Cut(rest, []byte{'\t'})
		if *scratch, err = base64.RawStdEncoding.AppendDecode((*scratch)[:0], field); err != nil {
			return ev, false
		}
		v.Hashes = make([]uint32, len(*scratch)/4)
		for i := range v.Hashes {
			v.Hashes[i] = binary.LittleEndian.Uint32((*scratch)[4*i:])
		}
	}
	return ev, true
}
