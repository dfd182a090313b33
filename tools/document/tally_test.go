package document

import (
	"slices"
	"strconv"
	"testing"
)

func TestTallyIsExactUntilThinnedAndCloseAfter(t *testing.T) {
	const values = 200_000
	var c tally
	for i := range values {
		c.add(strconv.Itoa(i))
	}
	for _, value := range []string{"1", "2", "3", "4", "4", "3", "4"} {
		c.add(value)
	}
	if want := []frequency{{"4", 4}, {"3", 3}, {"1", 2}}; c.unique() != values || !slices.Equal(c.top, want) {
		t.Errorf("got %d values and %v, want %d and %v", c.unique(), c.top, values, want)
	}
	if c.thin(); c.unique() < values*98/100 || c.unique() > values*102/100 {
		t.Errorf("the estimate of %d is %d", values, c.unique())
	}
}
