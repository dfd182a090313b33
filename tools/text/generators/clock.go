package generators

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
	"github.com/glovebox-mcp/glovebox/tools/text"
)

const (
	isoLayout = "2006-01-02T15:04:05.000Z07:00"
	// maxUnixSeconds is how far from 1970 a JavaScript date can be.
	maxUnixSeconds = 8.64e12
)

type nowParams struct {
	Format        string  `default:"iso" options:"iso|unix|unix-ms|rfc2822|http|sql|local|all" help:"The form of the result; all gives every form as JSON."`
	Timezone      string  `default:"UTC" help:"An IANA time zone, such as Europe/Paris."`
	OffsetSeconds float64 `help:"Whole seconds to add; negative for the past."`
}

func timestampNow() text.Utility {
	return text.Utility{
		ID:           "timestamp_now",
		Name:         "current timestamp",
		Description:  "Gives the present time, or a time some seconds away from it, in ISO 8601, Unix and other forms.",
		Tags:         []string{"now", "current time", "today", "epoch", "clock", "what time is it", "current date", "current timestamp"},
		Aliases:      []string{"date +%s", "now()"},
		Produces:     []text.Type{text.String, text.JSON},
		Examples:     []text.Example{{Params: `{"timezone":"Asia/Tokyo"}`, OutputMatches: `^\d{4}-\d\d-\d\dT[\d:.]{12}\+09:00$`}},
		IgnoresInput: true,
		Run:          text.Func(func(_ string, p nowParams) (text.Value, error) { return p.write(time.Now()) }),
	}
}

func (p nowParams) write(now time.Time) (text.Value, error) {
	offset := math.Trunc(p.OffsetSeconds)
	if math.Abs(float64(now.Unix())+offset) > maxUnixSeconds {
		return text.Value{}, errors.New("offsetSeconds leads outside the range of dates that can be written")
	}
	name := cmp.Or(js.Trim(p.Timezone), "UTC")
	zone, err := time.LoadLocation(name)
	if err != nil {
		if !slices.Contains([]string{"unix", "unix-ms", "http"}, p.Format) {
			return text.Value{}, fmt.Errorf("unknown time zone %q; give an IANA name such as Europe/Paris", name)
		}
		zone = time.UTC
	}
	at := time.UnixMilli(now.UnixMilli() + int64(offset)*1000).In(zone)
	forms := js.NewObject().
		Set("iso", js.String(at.Format(isoLayout))).
		Set("unix", js.Int(at.Unix())).
		Set("unixMs", js.Int(at.UnixMilli())).
		Set("rfc2822", js.String(at.Format(time.RFC1123Z))).
		Set("http", js.String(at.UTC().Format("Mon, 02 Jan 2006 15:04:05 GMT"))).
		Set("sql", js.String(at.Format(time.DateTime))).
		Set("local", js.String(at.Format("Monday, January 2, 2006 at 3:04:05 PM MST"))).
		Set("timezone", js.String(name)).
		Set("utcOffset", js.String(at.Format("-07:00"))).
		Set("offsetSeconds", js.Number(offset))
	if p.Format == "all" {
		return text.OfJSON(forms), nil
	}
	return text.OfString(js.Text(forms.Get(strings.Replace(p.Format, "-ms", "Ms", 1)))), nil
}
