package datetime

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
)

// cronPhrases holds the wording of cRonstrue (copyright 2017 Brady Holt, MIT licence), by locale and key.
// A key ending in One, Range or Weekend is the form that a phrase takes with 1, with a range, or with Saturday or Sunday.
//
//go:embed cron_phrases.json
var cronPhrases []byte

type summarizer struct {
	cronParams
	schedule
	say map[string]string
}

// A wording gives the phrases of one field.
type wording struct {
	all, step, span string
	single          func(items string) string // the phrase around a value or a list
	name            func(value string, endsSpan bool) string
}

func summarize(fields schedule, p cronParams) string {
	var phrases map[string]map[string]string
	if err := json.Unmarshal(cronPhrases, &phrases); err != nil {
		panic("datetime: cron_phrases.json: " + err.Error())
	}
	s := summarizer{p, simplify(fields), phrases[p.Locale]}
	out := s.timeOfDay() + s.monthDay() + s.weekday() +
		s.field(s.schedule[months], s.wording("", "commaEveryX0Months", "commaX0ThroughX1", "commaOnlyInX0", "month")) +
		s.field(s.schedule[years], s.wording("", "commaEveryX0Years", "commaX0ThroughX1", "commaOnlyInX0", ""))
	if !p.Verbose {
		for _, obvious := range []string{", " + s.say["everyMinute"], ", " + s.say["everyHour"], s.say["commaEveryDay"]} {
			out = strings.TrimSuffix(strings.ReplaceAll(out, obvious+",", ","), obvious)
		}
	}
	if p.Locale == "fr" && !p.Verbose {
		out = strings.ReplaceAll(out, "de le ", "du ")
	}
	_, size := utf8.DecodeRuneInString(out)
	return strings.ToUpper(out[:size]) + out[size:]
}

// simplify gives each field the one spelling that its wording expects.
func simplify(s schedule) schedule {
	if s[seconds] == "0" {
		s[seconds] = ""
	}
	for place, value := range s {
		items := strings.Split(value, ",")
		if strings.Trim(value, "0123456789,") == "" {
			slices.SortFunc(items, func(a, b string) int { return cmp.Compare(js.ToNumber(a), js.ToNumber(b)) })
		}
		value = strings.Join(slices.Compact(items), ",")
		if step, ok := strings.CutPrefix(value, strconv.Itoa(cronFields[place].min)+"/"); ok && place != weekdays {
			value = "*/" + step
		}
		switch {
		case value == "?" || value == "*/1" || slices.Contains(items, "*"):
			value = "*"
		case place == weekdays && value == "L":
			value = "6"
		case place == hours && isSingle(value) && strings.ContainsAny(s[minutes]+s[seconds], "*/"):
			value += "-" + value
		case place >= months && !strings.ContainsAny(value, "*-,"):
			value = strings.Replace(value, "/", "-"+strconv.Itoa(cronFields[place].max)+"/", 1)
		}
		s[place] = value
	}
	return s
}

func isSingle(value string) bool { return !strings.ContainsAny(value, "*/-,") }

func fill(phrase string, values ...string) string {
	for _, value := range values {
		phrase = strings.Replace(phrase, "%s", value, 1)
	}
	return phrase
}

func withoutComma(phrase string) string { return strings.TrimPrefix(phrase, ", ") }

// wording takes the keys of its phrases. Values are named by the keys that start with names.
func (s summarizer) wording(all, step, span, single, names string) wording {
	return wording{
		s.say[all], s.say[step], s.say[span],
		func(items string) string {
			if first, _, _ := strings.Cut(items, ","); strings.Contains(first, "-") {
				return cmp.Or(s.say[single+"Range"], s.say[single])
			}
			if items == "1" {
				return cmp.Or(s.say[single+"One"], s.say[single])
			}
			return s.say[single]
		},
		func(value string, _ bool) string { return cmp.Or(s.say[names+value], value) },
	}
}

func (s summarizer) list(items []string) string {
	last, comma := len(items)-1, ""
	if last > 1 {
		comma = ","
	}
	return strings.Join(items[:last], ", ") + comma + s.say["spaceAnd"] + " " + items[last]
}

func (s summarizer) field(value string, w wording) string {
	span, step, stepped := strings.Cut(value, "/")
	from, to, ranged := strings.Cut(span, "-")
	switch items := strings.Split(value, ","); {
	case value == "":
		return ""
	case value == "*":
		return w.all
	case len(items) > 1:
		if !stepped {
			w.span = s.say["commaX0ThroughX1"]
		}
		for i, item := range items {
			if items[i] = s.field(item, w); !stepped && isSingle(item) {
				items[i] = w.name(item, false)
			} else if !stepped || i > 0 {
				items[i] = withoutComma(items[i])
			}
		}
		if stepped {
			return s.list(items)
		}
		return fill(w.single(value), s.list(items))
	case stepped && ranged:
		return fill(w.step, step) + ", " + withoutComma(s.field(span, w))
	case stepped && span != "*":
		return fill(w.step, step) + fill(s.say["commaStartingX0"], withoutComma(s.field(span, w)))
	case stepped:
		return fill(w.step, step)
	case ranged:
		return fill(w.span, w.name(from, false), w.name(to, true))
	}
	return fill(w.single(value), w.name(value, false))
}

func (s summarizer) clock(h, m, sec string) string {
	n, period := int(js.ToNumber(h)), ""
	if !s.Use24Hour {
		n, period = (n+11)%12+1, " "+[]string{cmp.Or(s.say["am"], "AM"), cmp.Or(s.say["pm"], "PM")}[n/12]
	}
	if sec != "" {
		sec = fmt.Sprintf(":%02s", sec)
	}
	return fmt.Sprintf("%02d:%02s%s%s", n, m, sec, period)
}

func (s summarizer) timeOfDay() string {
	sec, m, h := s.schedule[seconds], s.schedule[minutes], s.schedule[hours]
	switch from, to, ranged := strings.Cut(m, "-"); {
	case isSingle(sec + m + h):
		return s.say["atSpace"] + s.clock(h, m, sec)
	case sec == "" && ranged && isSingle(from+to+h) && js.ToNumber(from) <= js.ToNumber(to):
		return fill(s.say["everyMinuteBetweenX0AndX1"], s.clock(h, from, ""), s.clock(h, to, ""))
	case sec == "" && isSingle(m) && !strings.ContainsAny(h, "*/-"):
		times := strings.Split(h, ",")
		for i := range times {
			times[i] = s.clock(times[i], m, "")
		}
		return s.say["at"] + " " + s.list(times)
	}
	hourly := s.wording("everyHour", "everyX0Hours", "betweenX0AndX1", "atX0", "")
	hourly.name = func(value string, endsSpan bool) string {
		if endsSpan && m != "0" {
			return s.clock(value, "59", "")
		}
		return s.clock(value, "0", "")
	}
	parts := []string{
		s.clockField(seconds, s.wording("everySecond", "everyX0Seconds", "secondsX0ThroughX1PastTheMinute", "atX0SecondsPastTheMinute", "")),
		s.clockField(minutes, s.wording("everyMinute", "everyX0Minutes", "minutesX0ThroughX1PastTheHour", "atX0MinutesPastTheHour", "")),
		s.clockField(hours, hourly),
	}
	if m == "0" && sec == "" && !strings.Contains(h, "/") {
		parts[minutes] = s.say["everyHour"]
	} else if m == "0" {
		parts[minutes] = cmp.Or(s.say["onTheHour"], parts[minutes])
	}
	return strings.Join(slices.Compact(slices.DeleteFunc(parts, func(part string) bool { return part == "" })), ", ")
}

// clockField lists, when verbose, the values of a step that does not divide its field evenly.
func (s summarizer) clockField(place int, w wording) string {
	out, size := s.field(s.schedule[place], w), cronFields[place].max+1
	if step, err := strconv.Atoi(strings.TrimPrefix(s.schedule[place], "*/")); s.Verbose && err == nil && !isSingle(s.schedule[place]) && step < size && size%step != 0 {
		values := "0"
		for n := step; n < size; n += step {
			values += "," + strconv.Itoa(n)
		}
		out += ", " + s.field(values, w)
	}
	return out
}

func (s summarizer) monthDay() string {
	value := s.schedule[monthDays]
	switch nearest, isNearest := strings.CutSuffix(value, "W"); {
	case value == "*" && s.schedule[weekdays] != "*":
		return ""
	case value == "L":
		return s.say["commaOnTheLastDayOfTheMonth"]
	case value == "LW":
		return s.say["commaOnTheLastWeekdayOfTheMonth"]
	case value == "1W":
		return fill(s.say["commaOnTheX0OfTheMonth"], s.say["firstWeekday"])
	case isNearest:
		return fill(s.say["commaOnTheX0OfTheMonth"], fill(s.say["weekdayNearestDayX0"], nearest))
	case strings.HasPrefix(value, "L-"):
		return s.field(value[2:], s.wording("", "", "", "commaDaysBeforeTheLastDayOfTheMonth", ""))
	}
	w := s.wording("commaEveryDay", "commaEveryX0Days", "commaBetweenDayX0AndX1OfTheMonth", "commaOnDayX0OfTheMonth", "")
	w.name = func(value string, _ bool) string {
		if value == "L" {
			return s.say["lastDay"]
		}
		return fill(cmp.Or(s.say["dayX0"], "%s"), value)
	}
	return s.field(value, w)
}

func (s summarizer) weekday() string {
	value, withDates := s.schedule[weekdays], s.schedule[monthDays] != "*"
	w := s.wording("", "commaEveryX0DaysOfTheWeek", "commaX0ThroughX1", "commaOnlyOnX0", "day")
	if withDates {
		w = s.wording("", "commaEveryX0DaysOfTheWeek", "commaAndX0ThroughX1", "commaAndOnX0", "day")
	}
	var plain, clauses []string
	for item := range strings.SplitSeq(value, ",") {
		say := func(key string) string {
			if item[0] == '0' || item[0] == '6' {
				return cmp.Or(s.say[key+"Weekend"], s.say[key])
			}
			return s.say[key]
		}
		if weekday, nth, ok := strings.Cut(item, "#"); ok {
			clauses = append(clauses, strings.TrimSpace(say("commaOnThe"))+fill(s.say["spaceX0OfTheMonth"], say(ordinalWord(nth))+" "+s.say["day"+weekday]))
		} else if weekday, ok := strings.CutSuffix(item, "L"); ok && weekday != "" {
			clauses = append(clauses, fill(s.say["commaOnTheLastX0OfTheMonth"], s.say["day"+weekday]))
		} else {
			plain = append(plain, cmp.Or(weekday, "6"))
		}
	}
	out := s.field(strings.Join(plain, ","), w)
	for _, clause := range clauses {
		if out != "" {
			clause = s.say["spaceAnd"] + " " + withoutComma(clause)
		} else if withDates {
			clause = "," + s.say["spaceAnd"] + " " + withoutComma(clause)
		}
		out += clause
	}
	return out
}
