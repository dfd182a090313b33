package datetime

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/language"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
)

// localeData is drawn from Unicode CLDR 48 (Unicode License), for the Gregorian calendar and Latin digits.
//
//go:embed locales.json
var localeData []byte

type locale struct {
	Months, ShortMonths, Days, ShortDays, Periods []string
	// Layouts are the strftime patterns of %c, %x and %X, in which {month} stands for one of DateMonths.
	Layouts    map[string]string
	DateMonths []string
	// Zones maps a tz database abbreviation and offset to the locale's name; other zones are an offset from GMT.
	Zones map[string]string
	GMT   string

	english bool
}

var locales = sync.OnceValue(func() (all map[string]locale) {
	if err := json.Unmarshal(localeData, &all); err != nil {
		panic("datetime: locales.json: " + err.Error())
	}
	return all
})

func loadLocale(name string) (locale, error) {
	tag, err := language.Parse(cmp.Or(js.Trim(name), "en"))
	if err != nil {
		return locale{}, fmt.Errorf("locale %q is not a language tag such as en-US or de", name)
	}
	base, _ := tag.Base()
	region, _ := tag.Region()
	for _, key := range []string{base.String() + "-" + region.String(), base.String()} {
		if l, ok := locales()[key]; ok {
			l.english = base.String() == "en"
			return l, nil
		}
	}
	return locale{}, fmt.Errorf("there are no date names for locale %q: use one of %s", name, strings.Join(slices.Sorted(maps.Keys(locales())), ", "))
}

func (l locale) zoneName(t time.Time) string {
	if name, ok := l.Zones[t.Format("MST-0700")]; ok {
		return name
	}
	offset := strings.TrimSuffix(t.Format("-07:00"), ":00")
	return l.GMT + strings.TrimSuffix(offset[:1]+strings.TrimPrefix(offset[1:], "0"), "+0")
}
