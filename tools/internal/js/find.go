package js

// FindFrom returns the first match in subject at or after the index from, or nil.
// The match's Start and End count characters, not bytes.
func (r *Regexp) FindFrom(subject []rune, from int) (*Match, error) {
	m, err := r.re.FindRunesMatchStartingAt(subject, from)
	if m == nil || err != nil {
		return nil, err
	}
	match := &Match{Start: m.RuneIndex, End: m.RuneIndex + m.RuneLength, Groups: make([]string, m.GroupCount())}
	for i := range match.Groups {
		match.Groups[i] = m.GroupByNumber(i).String()
	}
	return match, nil
}

// Captures returns the number of capture groups in the pattern.
func (r *Regexp) Captures() int { return len(r.re.GetGroupNumbers()) - 1 }
