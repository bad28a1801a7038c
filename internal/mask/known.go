package mask

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"hash"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// This file finds values that were secrets elsewhere, without keeping the values.
//
// Each spelling of a value is kept as its length, its HMAC, and a short keyed hash of its last
// bytes, called the anchor. The scan hashes the bytes that end at each offset, and works out an
// HMAC only where it meets an anchor. An anchor is too short to give those bytes away.

const (
	// anchorBytes is also the length of the shortest value that can be known. The anchor is at the
	// end, since many tokens share their start.
	anchorBytes = 8
	anchorBits  = 24

	// A spelling is written as 4 bytes of anchor and form, 2 of length and 8 of HMAC.
	spellingBytes = 14

	// The filter goes by this many of an anchor's bits. With 1,000 values, one offset in 250 passes it by chance.
	filterBits = 20
)

// A filter has a bit for each anchor's first bits. Its size is fixed so that the scan checks no bounds.
type filter [1 << filterBits / 64]uint64

// A Fingerprint lets a Masker with the same key recognise one value. It does not reveal the value,
// and is safe to store. It reads "KIND HASHES".
type Fingerprint string

// A spelling is one way in which a value may be written.
type spelling struct {
	anchor  uint32
	length  int
	sum     uint64
	encoded bool // it is the middle of some base64
}

// A match is what a spelling's HMAC stands for.
type match struct {
	kind    string
	encoded bool
}

// Known is a set of values that are secret wherever they stand. The zero value is empty.
// It is safe for concurrent use.
type Known struct {
	mu    sync.Mutex
	count int
	// pending fingerprints are indexed only when a text is scanned, which most checks of a call never need.
	pending []Fingerprint
	matches map[uint64]match
	lengths map[uint32][]int // of the spellings with each anchor
	filter  *filter
}

// Add takes in fingerprints. It skips any that is damaged.
func (k *Known) Add(fingerprints ...Fingerprint) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.pending = append(k.pending, fingerprints...)
	k.count += len(fingerprints)
}

func (k *Known) size() int {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.count
}

// index makes the pending fingerprints ready to be looked up.
func (k *Known) index() {
	if k.matches == nil && len(k.pending) > 0 {
		const usualSpellings = 4
		size := usualSpellings * len(k.pending)
		k.matches, k.lengths, k.filter = make(map[uint64]match, size), make(map[uint32][]int, size), new(filter)
	}
	for _, fingerprint := range k.pending {
		kind, spellings := fingerprint.decode()
		for _, s := range spellings {
			k.matches[s.sum] = match{kind, s.encoded}
			lengths := k.lengths[s.anchor]
			if !slices.Contains(lengths, s.length) {
				k.lengths[s.anchor] = append(lengths, s.length)
			}
			bit := s.anchor >> (anchorBits - filterBits)
			k.filter[bit/64] |= 1 << (bit % 64)
		}
	}
	k.pending = k.pending[:0]
}

func (k *Known) holds(sum uint64) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.index()
	_, found := k.matches[sum]
	return found
}

// appendSpans adds the places in text where a known value stands.
func (k *Known) appendSpans(spans []span, text string, hasher func() *hasher) []span {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.count == 0 || len(text) < anchorBytes {
		return spans
	}
	k.index()
	h := hasher()
	for end := anchorBytes; ; end++ {
		end = nextAnchor(k.filter, h.multiplier, text, end)
		if end < 0 {
			return spans
		}
		for _, length := range k.lengths[h.anchor(text[:end])] {
			if length > end {
				continue
			}
			if found, ok := k.matches[h.sum(text[end-length:end])]; ok {
				spans = found.appendSpan(spans, text, end-length, end)
			}
		}
	}
}

func (m match) appendSpan(spans []span, text string, start, end int) []span {
	switch {
	case m.encoded:
		// The characters at either edge hold some bits of the value too.
		const reach = 4
		from := max(0, start-reach)
		start = from + skipBack(text[from:], start-from, base64Std)
		end = skip(text, skip(text[:min(len(text), end+reach)], end, base64Std), equals)
	case m.kind == privateKey && is(at(text, end), base64Std):
		return spans // a private key holds its public key, which is no secret
	}
	return append(spans, span{start, end, m.kind})
}

// nextAnchor returns the first offset, from end on, at which the bytes before it pass the filter, or -1.
// It is apart so that its loop stays in registers.
//
//go:noinline
func nextAnchor(filter *filter, multiplier uint64, text string, end int) int {
	_ = filter[0]
	data := bytesOf(text)
	passes := func(window []byte) uint64 {
		bit := binary.LittleEndian.Uint64(window) * multiplier >> (64 - filterBits)
		return filter[bit/64] >> (bit % 64)
	}
	const stride = 4 // offsets a turn, none waiting for the one before
	start := end - anchorBytes
	for ; start+anchorBytes+stride <= len(data); start += stride {
		block := (*[anchorBytes + stride]byte)(data[start:])
		if (passes(block[0:])|passes(block[1:])|passes(block[2:])|passes(block[3:]))&1 != 0 {
			break
		}
	}
	for ; start+anchorBytes <= len(data); start++ {
		if passes(data[start:])&1 != 0 {
			return start + anchorBytes
		}
	}
	return -1
}

// A hasher makes the keyed hashes of spellings. It is not safe for concurrent use.
type hasher struct {
	mac        hash.Hash
	multiplier uint64
	buffer     []byte
}

func newHasher(mac hash.Hash) *hasher {
	h := &hasher{mac: mac}
	h.multiplier = h.sum("\x00anchor") | 1
	return h
}

func (h *hasher) sum(text string) uint64 {
	h.mac.Reset()
	h.mac.Write(bytesOf(text))
	h.buffer = h.mac.Sum(h.buffer[:0])
	return binary.LittleEndian.Uint64(h.buffer[len(h.buffer)-8:]) // tags show the other end
}

func (h *hasher) anchor(text string) uint32 {
	last := binary.LittleEndian.Uint64(bytesOf(text[len(text)-anchorBytes:]))
	return uint32(last * h.multiplier >> (64 - anchorBits))
}

// fingerprint covers a value as it is, as URLs and JSON escape it, and in base64 at each alignment.
func (h *hasher) fingerprint(kind, value string) Fingerprint {
	var raw []byte
	var seen []string
	add := func(text string, encoded bool) {
		if len(text) < anchorBytes || slices.Contains(seen, text) {
			return
		}
		seen = append(seen, text)
		head := h.anchor(text)
		if encoded {
			head |= 1 << anchorBits
		}
		raw = binary.LittleEndian.AppendUint32(raw, head)
		raw = binary.LittleEndian.AppendUint16(raw, uint16(len(text)))
		raw = binary.LittleEndian.AppendUint64(raw, h.sum(text))
	}
	add(value, false)
	if kind != privateKey { // a key has many rows, and is found in base64 by decoding
		for _, text := range escapings(value) {
			if distinctive(text) {
				add(text, false)
			}
		}
		for _, text := range base64Middles(value) {
			add(text, true)
		}
	}
	return Fingerprint(kind + " " + base64.RawStdEncoding.EncodeToString(raw))
}

func (f Fingerprint) decode() (kind string, spellings []spelling) {
	kind, hashes, _ := strings.Cut(string(f), " ")
	raw, err := base64.RawStdEncoding.DecodeString(hashes)
	if err != nil || len(raw)%spellingBytes != 0 || !validKind(kind) {
		return "", nil
	}
	spellings = make([]spelling, 0, len(raw)/spellingBytes)
	for record := range slices.Chunk(raw, spellingBytes) {
		head := binary.LittleEndian.Uint32(record)
		spellings = append(spellings, spelling{
			anchor:  head & (1<<anchorBits - 1),
			encoded: head>>anchorBits != 0,
			length:  max(anchorBytes, int(binary.LittleEndian.Uint16(record[4:]))),
			sum:     binary.LittleEndian.Uint64(record[6:]),
		})
	}
	return kind, spellings
}

// escapings returns value as URLs and string literals write it, and as it reads if it came from a URL.
func escapings(value string) []string {
	if all(value, dotted) {
		return nil
	}
	quoted, _ := json.Marshal(value) // a string always encodes
	unescaped, _ := url.PathUnescape(value)
	return []string{
		url.QueryEscape(value),
		unescaped,
		string(quoted[1 : len(quoted)-1]),
		strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value),
		strings.ReplaceAll(value, "/", `\/`),
	}
}

// base64Middles returns the characters of base64 that depend on value alone, for each of the
// three places in a group of bytes at which it can start.
func base64Middles(value string) []string {
	const groupBytes, bitsPerChar = 3, 6
	var middles []string
	for before := range groupBytes {
		encoded := base64.RawStdEncoding.EncodeToString(append(make([]byte, before), value...))
		first := (before*8 + bitsPerChar - 1) / bitsPerChar
		end := (before + len(value)) * 8 / bitsPerChar
		middles = append(middles, encoded[first:end])
	}
	return middles
}

// distinctive reports whether value could not be mistaken for ordinary text, and so may be masked wherever it stands.
func distinctive(value string) bool {
	const longNumber, longPhrase = 16, 20
	switch {
	case len(value) < anchorBytes || len(value) > maxSecret || containsAny(value, dashes, "\n"):
		return false
	case all(value, digit):
		return len(value) >= longNumber
	case all(value, letter|hyphen|underscore|dot|blank):
		return random(value) || len(value) >= longPhrase || (mixedCase(value) && oddness(value) >= jumbledOddness)
	}
	// A short word with one symbol in it, such as p@ssword, is what manuals write.
	return !stockWord(value) && (has(value, digit|upper) || len(value) >= minRandom)
}
