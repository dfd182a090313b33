package numbers

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"sync"

	"github.com/glovebox-mcp/glovebox/tools/internal/js"
)

// wordValues holds every number word, as a cardinal and as an ordinal.
var wordValues = sync.OnceValue(func() map[string]int64 {
	values := map[string]int64{"oh": 0, "nought": 0}
	add := func(word string, value int64) { values[word], values[ordinalOf(word)] = value, value }
	for i, word := range unitNames {
		add(word, int64(i))
	}
	for i, word := range tensNames {
		add(word, int64(i+2)*10)
	}
	add("hundred", 100)
	for i, word := range scaleNames {
		add(word, int64(math.Pow10(3*i+3)))
	}
	return values
})

func (p wordsParams) read(value string) (string, error) {
	words := strings.FieldsFunc(strings.ToLower(value), func(r rune) bool { return js.IsSpace(r) || r == '-' || r == ',' })
	negative := len(words) > 0 && (words[0] == "minus" || words[0] == "negative")
	if negative {
		words = words[1:]
	}
	// "A" counts as one only where no number follows it: a dollar, but a hundred dollars.
	for i := 1; i < len(words); i++ {
		if words[i-1] == "a" && (isMajorUnit(words[i]) || isMinorUnit(words[i])) {
			words[i-1] = "one"
		}
	}
	words = slices.DeleteFunc(words, func(word string) bool { return word == "and" || word == "a" })
	if len(words) == 0 {
		return "", fmt.Errorf("%.40q holds no number", value)
	}
	read := readAmount
	switch p.Style {
	case "year":
		read = readYear
	case "currency":
		read = readMoney
	}
	d, err := read(words)
	if d.negative = negative; p.Style == "currency" {
		return d.round(2).format(2), err
	}
	return d.format(0), err
}

func isMajorUnit(word string) bool {
	return slices.Contains([]string{"dollar", "pound", "euro"}, strings.TrimSuffix(word, "s"))
}

func isMinorUnit(word string) bool {
	return slices.Contains([]string{"cent", "cents", "penny", "pennies", "pence"}, word)
}

func readMoney(words []string) (decimal, error) {
	major, minor := words, []string(nil)
	if i := slices.IndexFunc(words, isMajorUnit); i >= 0 {
		major, minor = words[:i], words[i+1:]
	} else if isMinorUnit(words[len(words)-1]) {
		major, minor = []string{"zero"}, words
	}
	amount, err := readAmount(major)
	if err != nil || len(minor) == 0 {
		return amount, err
	}
	if isMinorUnit(minor[len(minor)-1]) {
		minor = minor[:len(minor)-1]
	}
	cents, err := readWhole(minor)
	if err != nil {
		return decimal{}, err
	}
	majorCents, _ := new(big.Int).SetString(amount.round(2).shift(2).format(0), 10)
	total := cents.Add(cents, majorCents).String()
	return newDecimal(false, total, len(total)-2), nil
}

// readYear reads two pairs of digits, as in "nineteen oh five", or else an ordinary number.
func readYear(words []string) (decimal, error) {
	amount, err := readAmount(words)
	for i := min(2, len(words)-1); err != nil && i > 0; i-- {
		rest := words[i:]
		if len(rest) == 2 && rest[0] == "oh" {
			rest = rest[1:]
		}
		century, centuryErr := readWhole(words[:i])
		year, yearErr := readWhole(rest)
		if centuryErr == nil && yearErr == nil && len(century.String()) == 2 && len(year.String()) <= 2 {
			return newDecimal(false, century.String()+padZeros(year.String(), 2), 4), nil
		}
	}
	return amount, err
}

// readAmount reads a whole number, then any digits after "point", then any scale: "one point five million".
func readAmount(words []string) (decimal, error) {
	var fraction []byte
	places := 0
	if point := slices.Index(words, "point"); point >= 0 {
		digits := words[point+1:]
		if scale := slices.Index(scaleNames[:], words[len(words)-1]); scale >= 0 {
			digits, places = digits[:len(digits)-1], 3*scale+3
		}
		for _, word := range digits {
			digit, known := wordValues()[word]
			if !known || digit > 9 {
				return decimal{}, fmt.Errorf("only single digits may follow \"point\", not %.40q", word)
			}
			fraction = append(fraction, byte('0'+digit))
		}
		if len(fraction) == 0 {
			return decimal{}, errors.New(`digits must follow "point"`)
		}
		if words = words[:point]; point == 0 {
			words = []string{"zero"}
		}
	}
	n, err := readWhole(words)
	if err != nil {
		return decimal{}, err
	}
	whole := n.String()
	return newDecimal(false, whole+string(fraction), len(whole)+places), nil
}

// readWhole refuses words in an order that no number has, such as "five six", rather than add them up.
func readWhole(words []string) (*big.Int, error) {
	if len(words) == 0 {
		return nil, errors.New("a number is missing")
	}
	total := new(big.Int)
	var group, lastScale int64
	for _, word := range words {
		value, known := wordValues()[word]
		var fits bool
		switch {
		case !known:
			return nil, fmt.Errorf("%.40q is not a number word", word)
		case value == 0:
			fits = len(words) == 1
		case value < 100:
			fits = group%100 == 0 || value < 10 && group%10 == 0 && group%100 >= 20
			group += value
		case value == 100:
			fits, group = group < 100, max(group, 1)*100
		case lastScale == 0 || value < lastScale:
			fits = group > 0 || lastScale == 0
			total.Add(total, new(big.Int).Mul(big.NewInt(max(group, 1)), big.NewInt(value)))
			group, lastScale = 0, value
		case value > lastScale: // two thousand million
			fits = true
			total.Mul(total.Add(total, big.NewInt(group)), big.NewInt(value))
			group, lastScale = 0, value
		}
		if !fits || len(total.String()) > maxSpelledDigits {
			return nil, fmt.Errorf("%q is out of place in the number; for a year such as \"nineteen ten\", set style to year", word)
		}
	}
	return total.Add(total, big.NewInt(group)), nil
}
